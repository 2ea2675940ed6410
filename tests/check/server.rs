//! A real API server on loopback.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::{Run, Tree, run, run_with_input, tool};

const PATIENCE_SECONDS: usize = 300;

pub struct Server {
    tree: Tree,
    port: u16,
    processes: Vec<Child>,
}

impl Server {
    pub fn start() -> Self {
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [clients, peers, port] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let (clients, peers) = (format!("http://127.0.0.1:{clients}"), format!("http://127.0.0.1:{peers}"));
        let tree = Tree::new(&[("tokens", "test,test,test,system:masters\n")]);
        let certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
        run(tree.command(tool("openssl")).args(certificate.split(' ')).args(["-keyout", "key", "-out", "cert"]))
            .success();
        let mut server = Server { tree, port, processes: Vec::new() };
        server.spawn(&format!(
            "etcd --data-dir etcd --listen-client-urls {clients} --advertise-client-urls {clients} \
             --listen-peer-urls {peers} --initial-advertise-peer-urls {peers} --initial-cluster default={peers}"
        ));
        server.spawn(&format!(
            "kube-apiserver --etcd-servers {clients} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
             --secure-port {port} --tls-cert-file cert --tls-private-key-file key --token-auth-file tokens \
             --service-account-issuer test --service-account-key-file key --service-account-signing-key-file key \
             --endpoint-reconciler-type none"
        ));
        let is_ready = |_| {
            std::thread::sleep(Duration::from_secs(1));
            server.kubectl(&["get", "--raw", "/readyz"], "").code == 0
        };
        assert!((0..PATIENCE_SECONDS).any(is_ready), "kube-apiserver did not start");
        server
    }

    fn spawn(&mut self, line: &str) {
        let (program, arguments) = line.split_once(' ').unwrap();
        let mut command = self.tree.command(tool(program));
        self.processes.push(command.args(arguments.split(' ')).stderr(Stdio::null()).spawn().unwrap());
    }

    fn kubectl(&self, arguments: &[&str], input: &str) -> Run {
        let address = format!("--server=https://127.0.0.1:{}", self.port);
        let login = [&address, "--certificate-authority=cert", "--token=test"];
        run_with_input(self.tree.command(tool("kubectl")).args(login).args(arguments), input)
    }

    pub fn await_definitions(&self) {
        let timeout = format!("--timeout={PATIENCE_SECONDS}s");
        self.kubectl(&["wait", "crd", "--all", "--for=condition=established", &timeout], "").success();
    }

    /// The names of the objects that it takes.
    pub fn send(&self, verb: &[&str], objects: &str) -> BTreeSet<String> {
        let run = self.kubectl(&[verb, &["--validate=strict", "--output=name", "--filename=-"]].concat(), objects);
        assert_ne!(run.stdout, "", "{}", run.stderr);
        run.stdout.lines().filter_map(|line| Some(line.split_once('/')?.1.to_owned())).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for process in &mut self.processes {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
