//! Certificates and proxies.

use std::io::{BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;

use crate::errors::entry;
use crate::http::{Reply, Request, Server, basic, listen};
use crate::site::{APP, LOGIN, Site, User, config_map};
use crate::support::{run, tool};

/// Makes `NAME.pem` and `NAME.key`, signed by the certificate `issuer` or else by itself.
pub fn certify(site: &Site, name: &str, subject: &str, issuer: Option<&str>) -> PathBuf {
    let mut words = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN={name} \
         -addext subjectAltName={subject} -out {name}.pem -keyout {name}.key"
    );
    words.extend(issuer.map(|by| format!(" -CA {by}.pem -CAkey {by}.key -addext basicConstraints=CA:FALSE")));
    run(site.tree.command(tool("openssl")).args(words.split(' '))).success();
    site.tree.path(&format!("{name}.pem"))
}

pub fn https(site: &Site, name: &str, client_authority: Option<&str>) -> Server {
    #[expect(deprecated, reason = "it is the provider that krmfn is built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let certificate = |name| CertificateDer::from_pem_file(site.tree.path(&format!("{name}.pem"))).unwrap();
    let verifier = client_authority.map_or_else(WebPkiClientVerifier::no_client_auth, |authority| {
        let mut roots = rustls::RootCertStore::empty();
        roots.add(certificate(authority)).unwrap();
        WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build().unwrap()
    });
    let key = PrivateKeyDer::from_pem_file(site.tree.path(&format!("{name}.key"))).unwrap();
    let builder = rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
    let config = builder.with_client_cert_verifier(verifier).with_single_cert(vec![certificate(name)], key).unwrap();
    Server::start(&site.tree.root(), Some(config.into()))
}

fn user_of(server: &Server) -> User {
    User::listing(&[&format!("{}/{APP}//base", server.url)])
}

#[test]
fn a_private_authority_is_trusted_only_when_named() {
    let site = Site::new();
    let authority = certify(&site, "authority", "DNS:authority.test", None);
    certify(&site, "server", "IP:127.0.0.1", Some("authority"));
    let server = https(&site, "server", None);
    user_of(&server).build().fails_with("the server's certificate is not trusted");
    user_of(&server).set("GIT_SSL_CAINFO", &authority).build().has_value("second");
    user_of(&server).set("GIT_SSL_NO_VERIFY", "true").build().has_value("second");
    let setting = format!("[http \"{}\"]\nsslCAInfo = {}\n", server.url, authority.display());
    user_of(&server).configure_git(&setting).build().has_value("second");

    let insecure = site.http.url.clone();
    server.answer(move |request| match &*request.target {
        "/a.yaml" => Reply::new(200, "", config_map("a", "secure")),
        _ => Reply::redirect(&insecure),
    });
    let mut user = User::listing(&[&format!("{}/a.yaml", server.url)]);
    user.build().fails_with("SSL_CERT_FILE");
    user.set("SSL_CERT_FILE", &authority).build().has_value("secure");
    user.list(&[&format!("{}/b.yaml", server.url)]).build().fails_with("from HTTPS to an insecure URL");
}

#[test]
fn a_self_signed_certificate_must_be_trusted_and_name_the_host() {
    let site = Site::new();
    let (right, wrong) =
        (certify(&site, "right", "IP:127.0.0.1", None), certify(&site, "wrong", "DNS:other.test", None));
    user_of(&https(&site, "right", None)).set("GIT_SSL_CAINFO", right).build().has_value("second");
    for name in ["right", "wrong"] {
        user_of(&https(&site, name, None)).set("GIT_SSL_CAINFO", &wrong).build().fails_with("is not trusted");
    }
}

#[test]
fn a_client_certificate_is_a_credential() {
    let site = Site::new();
    let authority = certify(&site, "authority", "IP:127.0.0.1", None);
    let client = certify(&site, "client", "DNS:client.test", Some("authority"));
    let server = https(&site, "authority", Some("authority"));
    let mut user = User::listing(&[&format!("{}/{APP}//base?ref={}", server.url, site.first)]);
    user.set("GIT_SSL_CAINFO", authority).set("GIT_SSL_KEY", client.with_extension("key"));
    user.set("GIT_SSL_CERT", client).build().has_value("first");
    user.set("GIT_SSL_CERT", "").build().fails_with("cannot fetch");
}

#[test]
fn https_is_tunnelled_through_the_proxy() {
    let site = Site::new();
    let authority = certify(&site, "server", "IP:127.0.0.1", None);
    let server = https(&site, "server", None);
    let (sender, tunnels) = mpsc::channel();
    let address = server.url.replace("https://", "");
    let port = listen(move |mut client| {
        sender.send(Request::read(&mut BufReader::new(&client)).unwrap()).unwrap();
        let upstream = TcpStream::connect(&address).unwrap();
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| std::io::copy(&mut &upstream, &mut &client));
            let _ = std::io::copy(&mut &client, &mut &upstream);
            let _ = upstream.shutdown(Shutdown::Both);
        });
    });
    let mut user = user_of(&server);
    user.set("GIT_SSL_CAINFO", authority).set("HTTPS_PROXY", format!("http://{LOGIN}@127.0.0.1:{port}"));
    user.build().has_value("second");
    let seen: Vec<_> = tunnels.try_iter().collect();
    assert_eq!((&*seen[0].method, seen[0].header("proxy-authorization")), ("CONNECT", &*basic(LOGIN)));
    user.set("NO_PROXY", "example.com,127.0.0.1").build().has_value("second");
    assert_eq!(tunnels.try_iter().count(), 0);
}

#[test]
fn plain_http_is_handed_to_the_proxy_whole() {
    let site = Site::new();
    let (proxy, origin) = (Server::start(&site.tree.root(), None), site.http.url.clone());
    proxy.answer(move |request| {
        request.target = request.target.strip_prefix(&origin).unwrap().to_owned();
        let is_right =
            request.header("proxy-authorization") == basic(LOGIN) && origin.ends_with(request.header("host"));
        if is_right { Reply::Git } else { Reply::status(407) }
    });
    let setting = format!("[http]\nproxy = {}\n", proxy.url.replace("://", &format!("://{LOGIN}@")));
    user_of(&site.http).configure_git(&setting).build().has_value("second");
    assert_eq!((proxy.packs(), site.http.requests().len()), (1, 0));
}

#[test]
fn the_wording_of_each_failure() {
    let site = Site::new();
    let certificate = certify(&site, "server", "IP:127.0.0.1", None);
    let server = https(&site, "server", None);
    server.answer(|_| Reply::redirect("http://localhost/a.yaml"));
    let mut user = User::listing(&[&format!("{}/a.yaml", server.url)]);
    let mut transcript = entry("a repository", user_of(&server).build()) + &entry("a file", user.build());
    transcript += &entry("a redirect", user.set("SSL_CERT_FILE", certificate).build());
    insta::assert_snapshot!(transcript.replace(&server.url, "https://host"));
}
