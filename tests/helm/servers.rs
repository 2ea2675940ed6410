//! A chart repository and an OCI registry, on loopback.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use tiny_http::{Response, Server};

use crate::support::{testdata, tool};
use crate::workshop::Workshop;

pub const PASSWORD: &str = "open-sesame";
/// The user `me` with that password, for HTTP and for htpasswd.
const AUTHORIZATION: &str = "Basic bWU6b3Blbi1zZXNhbWU=";
const HTPASSWD: &str = "me:$2b$04$abcdefghijklmnopqrstuuXcjcm5avyCiJoD2uS24xa2lb6fjMB3G";

/// Packages the chart `web` at these versions, outside the tree.
fn package(workshop: &Workshop, versions: &[&str]) -> PathBuf {
    let chart = testdata("helm/web");
    for version in versions {
        workshop.shell(&format!("helm package '{}' --version {version} -d ~/served", chart.display())).success();
    }
    workshop.tree.home().join("served")
}

pub struct ChartRepository {
    pub url: String,
    server: Arc<Server>,
    downloads: Arc<Mutex<usize>>,
}

impl ChartRepository {
    pub fn public(workshop: &Workshop, versions: &[&str]) -> Self {
        Self::start(workshop, versions, None)
    }

    pub fn private(workshop: &Workshop) -> Self {
        Self::start(workshop, &["1.0.0"], Some(AUTHORIZATION))
    }

    fn start(workshop: &Workshop, versions: &[&str], authorization: Option<&'static str>) -> Self {
        let folder = package(workshop, versions);
        workshop.shell("helm repo index ~/served").success();
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let downloads = Arc::new(Mutex::new(0));
        let repository = ChartRepository {
            url: format!("http://{}", server.server_addr()),
            server: server.clone(),
            downloads: downloads.clone(),
        };
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let given = request.headers().iter().find(|header| header.field.equiv("Authorization"));
                let is_allowed = authorization.is_none() || given.map(|header| header.value.as_str()) == authorization;
                let name = request.url().trim_start_matches('/').split('?').next().unwrap().to_owned();
                let (status, body) = match std::fs::read(folder.join(&name)) {
                    _ if !is_allowed => (401, Vec::new()),
                    Ok(content) => (200, content),
                    Err(_) => (404, Vec::new()),
                };
                *downloads.lock().unwrap() += usize::from(status == 200 && name.ends_with(".tgz"));
                let _ = request.respond(Response::from_data(body).with_status_code(status));
            }
        });
        repository
    }

    /// How many archives it has served.
    pub fn downloads(&self) -> usize {
        *self.downloads.lock().unwrap()
    }
}

impl Drop for ChartRepository {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// Holds `charts/web` at 1.0.0, behind a login. The workshop is left logged in.
pub struct Registry {
    pub host: String,
    process: Child,
}

impl Registry {
    pub fn start(workshop: &Workshop) -> Self {
        Self::start_with(workshop, "", "--plain-http")
    }

    /// Its certificate is `~/registry.pem`.
    pub fn start_secure(workshop: &Workshop) -> Self {
        let certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=registry \
                       -addext subjectAltName=IP:127.0.0.1 -out ~/registry.pem -keyout ~/registry.key";
        workshop.shell(certify).success();
        Self::start_with(workshop, "tls: {certificate: registry.pem, key: registry.key}, ", "--ca-file ~/registry.pem")
    }

    fn start_with(workshop: &Workshop, tls: &str, flags: &str) -> Self {
        let home = workshop.tree.home();
        let config = "{version: 0.1, storage: {inmemory: {}}, http: {addr: '127.0.0.1:0'}, \
                      log: {accesslog: {disabled: true}}, auth: {htpasswd: {realm: test, path: htpasswd}}}";
        std::fs::write(home.join("registry.yaml"), config.replace("addr:", &format!("{tls}addr:"))).unwrap();
        std::fs::write(home.join("htpasswd"), HTPASSWD).unwrap();
        let mut command = workshop.command(tool("docker-registry"));
        command.args(["serve", "registry.yaml"]).current_dir(&home).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut registry = Registry { host: String::new(), process: command.spawn().unwrap() };

        let mut log = BufReader::new(registry.process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address = |line: String| Some(line.split_once("listening on ")?.1.split(['"', ',']).next()?.to_owned());
        registry.host = log.find_map(address).expect("the registry did not start");
        std::thread::spawn(move || log.count());

        package(workshop, &["1.0.0"]);
        let host = &registry.host;
        workshop.shell(&format!("helm registry login {host} {flags} -u me -p {PASSWORD}")).success();
        workshop.shell(&format!("helm push ~/served/web-1.0.0.tgz oci://{host}/charts {flags}")).success();
        registry
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
