//! The certificates that Go and git accept, presented by OpenSSL.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::site::{User, config_map};
use crate::support::{Tree, run, tool};

const HOST: &str = "subjectAltName=IP:127.0.0.1";

/// Makes `NAME.pem` and `NAME.key`. Without extensions the certificate is of version 1.
fn issue(tree: &Tree, name: &str, curve: &str, common_name: &str, extensions: &str, signing: &str) {
    tree.write("extensions", extensions.replace(' ', "\n"));
    let extensions = if extensions.is_empty() { "" } else { "-extfile extensions" };
    let request = format!("-newkey ec -pkeyopt ec_paramgen_curve:{curve} -nodes -subj /CN={common_name}");
    // Since OpenSSL 3.2, only `req` still writes version 1.
    let has_flag = run(tree.command(tool("openssl")).args(["req", "-help"]));
    let lines = if extensions.is_empty() && (has_flag.stdout + &has_flag.stderr).contains("-x509v1") {
        vec![format!("req -x509v1 -config /dev/null {request} -keyout {name}.key -out {name}.pem {signing}")]
    } else {
        vec![
            format!("req {request} -keyout {name}.key -out request"),
            format!("x509 -req -in request -out {name}.pem {extensions} {signing}"),
        ]
    };
    for line in lines {
        run(tree.command(tool("openssl")).args(line.split_whitespace())).success();
    }
}

fn authority(curve: &str, constraints: &str) -> Tree {
    let tree = Tree::new(&[("a.yaml", &config_map("a", "secure"))]);
    issue(&tree, "ca", curve, "authority", &format!("basicConstraints=CA:TRUE {constraints}"), "-signkey ca.key");
    tree
}

struct Server(Child, String);

impl Server {
    fn start(tree: &Tree, options: &str) -> Self {
        let words = format!("s_server -accept 127.0.0.1:0 -WWW -cert server.pem -key server.key {options}");
        let mut command = tree.command(tool("openssl"));
        command.args(words.split_whitespace()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Server(command.spawn().unwrap(), String::new());
        let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        server.1 = lines.find_map(|line| Some(format!("https://{}", line.strip_prefix("ACCEPT ")?))).unwrap();
        std::thread::spawn(move || lines.count());
        server
    }

    fn serves_a_file(&self, trusted: &Tree) -> bool {
        let mut user = User::listing(&[&format!("{}/a.yaml", self.1)]);
        user.set("SSL_CERT_FILE", trusted.path("ca.pem")).build().stdout.contains("secure")
    }

    /// It has no repository, which shows only once the connection is made.
    fn is_reached_by_git(&self, trusted: &Tree, variables: &[(&str, &str)]) -> bool {
        let mut user = User::listing(&[&format!("{}/org/app.git//base", self.1)]);
        for (name, file) in [("GIT_SSL_CAINFO", "ca.pem")].iter().chain(variables) {
            user.set(name, trusted.path(file));
        }
        user.build().failure().contains("does not speak git's smart HTTP")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

const BY_CA: &str = "-CA ca.pem -CAkey ca.key";

#[test]
fn every_curve_and_hash_is_checked() {
    for (ca_curve, curve, hash) in [
        ("P-521", "P-256", "sha512"),
        ("P-521", "P-521", "sha256"),
        ("P-384", "P-256", "sha512"),
        ("P-256", "P-384", "sha512"),
    ] {
        let tree = authority(ca_curve, "");
        issue(&tree, "server", curve, "server", HOST, &format!("{BY_CA} -{hash}"));
        for options in ["-tls1_2", "-tls1_3", "-groups P-521"] {
            assert!(Server::start(&tree, options).serves_a_file(&tree), "{ca_curve} {curve} {hash} {options}");
        }
        assert!(!Server::start(&tree, "").serves_a_file(&authority(ca_curve, "")), "{ca_curve} {hash}");
    }
}

#[test]
fn unusual_forms_are_accepted_as_by_go_and_by_git() {
    let (tree, namesake) = (authority("P-256", ""), authority("P-256", ""));
    for (common_name, extensions, by_go, by_git) in [
        ("server", &*format!("{HOST} basicConstraints=critical,CA:TRUE"), true, true),
        ("server", "subjectAltName=DNS:other.test basicConstraints=CA:TRUE", false, false),
        ("127.0.0.1", "basicConstraints=CA:FALSE", false, true),
        ("127.0.0.1", "", false, true),
        ("127.0.0.2", "", false, false),
        ("127.0.0.1", "subjectAltName=DNS:other.test", false, false),
    ] {
        issue(&tree, "server", "P-256", common_name, extensions, BY_CA);
        let server = Server::start(&tree, "");
        assert_eq!(
            (server.serves_a_file(&tree), server.is_reached_by_git(&tree, &[])),
            (by_go, by_git),
            "{extensions}"
        );
        assert!(!server.serves_a_file(&namesake) && !server.is_reached_by_git(&namesake, &[]), "{extensions}");
        assert!(server.is_reached_by_git(&namesake, &[("GIT_SSL_NO_VERIFY", "true")]), "{extensions}");
    }
}

#[test]
fn a_common_name_is_subject_to_the_authority_s_constraints() {
    let tree = authority("P-256", "nameConstraints=permitted;IP:10.0.0.0/255.0.0.0");
    issue(&tree, "server", "P-256", "127.0.0.1", "", BY_CA);
    assert!(!Server::start(&tree, "").is_reached_by_git(&tree, &[]));
}

#[test]
fn a_client_certificate_may_be_of_version_1() {
    let tree = authority("P-256", "");
    issue(&tree, "server", "P-256", "server", HOST, BY_CA);
    issue(&tree, "client", "P-256", "client", "", BY_CA);
    let described = run(tree.command(tool("openssl")).args(["x509", "-text", "-in", "client.pem"])).success();
    assert!(described.contains("Version: 1"));
    let server = Server::start(&tree, "-Verify 1 -CAfile ca.pem -verify_return_error");
    assert!(server.is_reached_by_git(&tree, &[("GIT_SSL_CERT", "client.pem"), ("GIT_SSL_KEY", "client.key")]));
    assert!(!server.is_reached_by_git(&tree, &[]));
}
