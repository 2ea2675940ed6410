//! A repository of applications, a chart repository on loopback, and WASM functions.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex};

use tiny_http::{Response, Server};

use crate::support::{KRMFN, Run, Tree, repository, run, testdata, tool};

pub const ALL: (&str, &str) = ("KRMFN_ALLOW_EXEC", "all");

pub fn config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}

pub fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    run(Command::new("cp").arg("-R").arg(from.join(".")).arg(to)).success();
}

/// A copy of testdata/argocd/repository.
pub fn examples() -> Tree {
    let tree = Tree::new(&[]);
    copy(&testdata("argocd/repository"), &tree.root());
    tree
}

fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("argocd");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

static BUNDLED: LazyLock<PathBuf> = LazyLock::new(|| {
    run(Command::new(repository().join("functions/install")).arg(scratch("plugins"))).success();
    scratch("plugins")
});

pub fn add_bundled_functions(tree: &Tree) {
    copy(&BUNDLED, &tree.path("kustomize/plugin"));
}

pub static ECHO: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let flags = ["--edition=2024", "--target=wasm32-wasip1", "--crate-type=cdylib", "-Copt-level=s", "-o"];
    run(Command::new("rustc").args(flags).arg(scratch("echo.wasm")).arg(testdata("argocd/echo.rs"))).success();
    std::fs::read(scratch("echo.wasm")).unwrap()
});

/// `krmfn render` as Argo CD starts it for the Application `shop`. Tests share a cache, since modules compile slowly.
pub fn command(tree: &Tree, path: &str) -> Command {
    let mut command = tree.command(KRMFN);
    command.arg("render").current_dir(tree.path(path)).env("KRMFN_CACHE_DIR", scratch("cache"));
    command.envs([("ARGOCD_APP_NAME", "shop"), ("ARGOCD_APP_NAMESPACE", "store"), ("ARGOCD_APP_SOURCE_PATH", path)]);
    command
}

/// Also checks that the repository is left as it was.
#[track_caller]
pub fn render(tree: &Tree, path: &str, variables: &[(&str, &str)], flags: &[&str]) -> Run {
    let before = contents(&tree.root());
    let outcome = run(command(tree, path).envs(variables.iter().copied()).args(flags));
    assert!(before == contents(&tree.root()), "the repository was changed");
    outcome
}

/// Every path below a folder, with its content.
pub fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        found.push((entry.path(), std::fs::read(entry.path()).unwrap_or_default()));
        if entry.file_type().unwrap().is_dir() {
            found.extend(contents(&entry.path()));
        }
    }
    found.sort();
    found
}

/// The `metadata.name` of each object, in order.
pub fn names(stream: &str) -> Vec<String> {
    let documents = yaml_rust2::YamlLoader::load_from_str(stream).unwrap();
    documents.iter().filter_map(|object| object["metadata"]["name"].as_str()).map(str::to_owned).collect()
}

#[track_caller]
pub fn expect(text: &str, phrases: &[&str]) {
    let missing: Vec<_> = phrases.iter().filter(|phrase| !text.contains(**phrase)).collect();
    assert!(missing.is_empty(), "{missing:?} not in:\n{text}");
}

/// Serves the chart `web` to the application `umbrella`.
pub struct Charts {
    server: Arc<Server>,
    pub traffic: Arc<Traffic>,
}

#[derive(Default)]
pub struct Traffic {
    pub requests: AtomicUsize,
    /// Nothing is answered while this is held.
    pub gate: Mutex<()>,
    pub logins: Mutex<Vec<String>>,
}

impl Charts {
    pub fn serve(tree: &Tree) -> Self {
        let folder = tree.home().join("served");
        run(tree.command(tool("helm")).args(["package", "charts/web", "--destination"]).arg(&folder)).success();
        run(tree.command(tool("helm")).args(["repo", "index"]).arg(&folder)).success();
        let charts = Charts { server: Arc::new(Server::http("127.0.0.1:0").unwrap()), traffic: Arc::default() };
        let (file, url) = ("apps/umbrella/Chart.yaml", format!("\"http://{}\"", charts.server.server_addr()));
        tree.write(file, tree.read(file).replace("CHART_REPOSITORY", &url));
        let (server, traffic) = (charts.server.clone(), charts.traffic.clone());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                traffic.requests.fetch_add(1, SeqCst);
                drop(traffic.gate.lock());
                let logins = request.headers().iter().filter(|header| header.field.equiv("Authorization"));
                traffic.logins.lock().unwrap().extend(logins.map(|header| header.value.to_string()));
                let file = std::fs::read(folder.join(&request.url()[1..]));
                let status = if file.is_ok() { 200 } else { 404 };
                let _ = request.respond(Response::from_data(file.unwrap_or_default()).with_status_code(status));
            }
        });
        charts
    }
}

impl Drop for Charts {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
