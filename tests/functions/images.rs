//! Modules from a real registry, pushed by the real `oras`.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::errors::entry;
use crate::fixtures::{APP, PROBE, assert_mentions, build, declaring, files, tree};
use crate::support::{Run, Tree, run, testdata, tool};

/// The login that testdata/functions/htpasswd accepts.
const USER: &str = "reader";
const PASSWORD: &str = "open-sesame";

struct Registry {
    address: String,
    server: Child,
    files: Tree,
}

impl Registry {
    fn start(needs_login: bool) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let mut config =
            format!("version: 0.1\nstorage: {{filesystem: {{rootdirectory: store}}}}\nhttp: {{addr: '{address}'}}\n");
        if needs_login {
            config +=
                &format!("auth: {{htpasswd: {{realm: test, path: '{}'}}}}\n", testdata("functions/htpasswd").display());
        }
        let files = Tree::new(&[("config.yaml", &config)]);
        let mut command = files.command(tool("docker-registry"));
        let server =
            command.args(["serve", "config.yaml"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let registry = Registry { address, server, files };
        let is_up = |_| {
            std::thread::sleep(Duration::from_millis(50));
            TcpStream::connect(&registry.address).is_ok()
        };
        assert!((0..600).any(is_up), "the registry did not start");
        registry
    }

    /// Pushes to the tag `v1`, and returns the manifest's digest. A run's name for the image must be its own, since
    /// tests share a cache and ports come round again.
    fn push(&self, file: &str, content: &[u8]) -> String {
        self.files.write(file, content);
        let flags = ["push", "--plain-http", "-u", USER, "-p", PASSWORD, "--format", "go-template={{.digest}}"];
        run(self.files.command(tool("oras")).args(flags).args([&self.image(":v1"), file])).success().trim().to_owned()
    }

    fn image(&self, version: &str) -> String {
        format!("{}/team/probe-{}{version}", self.address, self.server.id())
    }

    fn stop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.stop();
    }
}

fn using(image: &str) -> Tree {
    tree("transformers", &declaring(&format!("wasip1: {{image: '{image}'}}")))
}

#[track_caller]
fn assert_quiet_success(run: Run) {
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.as_str()), (0, APP, ""));
}

#[test]
fn an_image_works_offline_once_it_is_cached() {
    let mut registry = Registry::start(false);
    let digest = registry.push("probe.wasm", &PROBE);
    let (tagged, pinned) = (using(&registry.image(":v1")), using(&registry.image(&format!("@{digest}"))));
    assert_mentions(&build(&tagged, &["--offline"]).failure(), &["not in the cache", "step.yaml:7"]);
    assert_mentions(&build(&using(&registry.image(":v2")), &[]).failure(), &["404"]);
    assert_quiet_success(build(&tagged, &[]));
    let mut fn_run = crate::fixtures::krmfn(&tagged);
    fn_run.args(["fn", "run", &format!("oci://{}", registry.image(":v1"))]);
    assert_quiet_success(crate::support::run_with_input(&mut fn_run, APP));

    registry.stop();
    assert_quiet_success(build(&pinned, &[]));
    assert_quiet_success(build(&tagged, &["--offline"]));
    let stale = build(&tagged, &[]);
    assert_mentions(&stale.stderr, &["stale-function-image"]);
    assert_eq!(stale.success(), APP);
}

#[test]
fn a_tag_that_moves_is_followed() {
    let registry = Registry::start(false);
    let tree = using(&registry.image(":v1"));
    registry.push("notes.txt", b"no module");
    assert_mentions(&build(&tree, &[]).failure(), &["not a WASM module"]);
    registry.push("probe.wasm", &PROBE);
    assert_quiet_success(build(&tree, &[]));
}

#[test]
fn content_that_does_not_match_its_digest_is_refused() {
    let registry = Registry::start(false);
    let digest = registry.push("probe.wasm", &PROBE);
    let tree = using(&registry.image(&format!("@{digest}")));
    let stored = files(&registry.files.path("store/docker/registry/v2/blobs"));
    let mut refusals = 0;
    for (path, whole) in stored.iter().map(|path| (path, fs::read(path).unwrap())).filter(|(_, whole)| whole != b"{}") {
        let is_module = whole == *PROBE;
        let altered = if is_module {
            vec![0; whole.len()]
        } else {
            String::from_utf8_lossy(&whole).replace("probe.wasm", "other.wasm").into()
        };
        fs::write(path, altered).unwrap();
        let _ = fs::remove_dir_all(tree.home().join(".cache"));
        assert_mentions(&tree.krmfn(&["build"]).failure(), &["does not match the digest"]);
        fs::write(path, whole).unwrap();
        refusals += 1;
    }
    assert_eq!(refusals, 2, "the manifest and the module");
}

#[test]
fn stored_logins_are_used_and_never_shown() {
    let registry = Registry::start(true);
    registry.push("probe.wasm", &PROBE);
    let tree = using(&registry.image(":v1"));
    assert_mentions(&build(&tree, &[]).failure(), &["401", &format!("docker login {}", registry.address)]);

    let wrong = BASE64_STANDARD.encode("reader:wrong-password");
    let store = |config: serde_json::Value| tree.write("../home/.docker/config.json", config.to_string());
    store(serde_json::json!({"auths": {&registry.address: {"auth": wrong}}}));
    let refusal = build(&tree, &[]).failure();
    assert!(refusal.contains("401") && !refusal.contains(&wrong) && !refusal.contains("wrong-password"), "{refusal}");

    run(tree.command(tool("oras")).args(["login", "--plain-http", "-u", USER, "-p", PASSWORD, &registry.address]))
        .success();
    assert_quiet_success(build(&tree, &[]));

    store(serde_json::json!({"credHelpers": {&registry.address: "test"}}));
    let answer = serde_json::json!({"Username": USER, "Secret": PASSWORD});
    let helper = format!("#!/bin/sh\nread -r host\n[ \"$1 $host\" = 'get {}' ] && echo '{answer}'\n", registry.address);
    tree.write_executable("bin/docker-credential-test", helper);
    assert_quiet_success(run(crate::fixtures::krmfn(&tree).env("PATH", tree.path("bin")).arg("build")));
}

/// The files that `docker build` would put in each layer, under an index that also lists an attestation.
fn run_image_of(layers: &[&[(&str, &[u8])]]) -> Run {
    let mut blobs = std::collections::HashMap::new();
    let mut store = |content: Vec<u8>| {
        let digest = format!("sha256:{}", data_encoding::HEXLOWER.encode(&Sha256::digest(&content)));
        let descriptor = serde_json::json!({"digest": digest, "size": content.len()});
        blobs.insert(digest, content);
        descriptor
    };
    let mut layer = |files: &&[(&str, &[u8])]| {
        let folder = Tree::new(&[]);
        files.iter().for_each(|(path, content)| drop(folder.write(path, content)));
        store(folder.command(tool("tar")).args(["-czf", "-", "."]).output().unwrap().stdout)
    };
    let manifest = serde_json::json!({"layers": layers.iter().map(&mut layer).collect::<Vec<_>>()});
    let mut manifests = [store("{}".into()), store(manifest.to_string().into())];
    for (manifest, architecture) in manifests.iter_mut().zip(["unknown", "amd64"]) {
        manifest["platform"] = serde_json::json!({"architecture": architecture});
    }
    blobs.insert("v1".to_owned(), serde_json::json!({"manifests": manifests}).to_string().into());
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for request in server.incoming_requests() {
                let blob = blobs[request.url().rsplit('/').next().unwrap()].clone();
                request.respond(tiny_http::Response::from_data(blob)).unwrap();
            }
        });
        let run = build(&using(&format!("{}/probe:v1", server.server_addr())), &[]);
        server.unblock();
        run
    })
}

#[test]
fn an_image_from_scratch_with_one_module_runs() {
    let (module, other): (&[u8], &[u8]) = (&PROBE, b"\0asm\x01\0\0\0");
    assert_quiet_success(run_image_of(&[&[("bin/function", module), ("LICENSE", b"text")]]));
    assert_quiet_success(run_image_of(&[&[("a", other), ("old/b", other)], &[("a", module), (".wh.old", b"")]]));
    for layer in [&[("a", module), ("b", other)][..], &[("a", b"text")]] {
        assert_mentions(&run_image_of(&[layer]).failure(), &["exactly one WASM module"]);
    }
}

/// Debian's registry issues no tokens itself, so this one is a stand-in.
#[test]
fn a_login_is_exchanged_for_a_token() {
    let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
    let address = server.server_addr().to_string();
    let login = BASE64_STANDARD.encode(format!("{USER}:{PASSWORD}"));
    let digest = data_encoding::HEXLOWER.encode(&Sha256::digest(&*PROBE));
    let manifest =
        serde_json::json!({"layers": [{"mediaType": "application/wasm", "digest": format!("sha256:{digest}")}]});
    let challenge = format!("WWW-Authenticate: Bearer realm=\"http://{address}/token\",service=\"test\"");
    let (serving, basic) = (server.clone(), format!("Basic {login}"));
    let thread = std::thread::spawn(move || {
        for request in serving.incoming_requests() {
            let header = request.headers().iter().find(|header| header.field.equiv("Authorization"));
            let (status, body) = match (request.url(), header.map_or("", |header| header.value.as_str())) {
                ("/token?service=test&scope=repository%3Aprobe%3Apull", given) if given == basic => {
                    (200, br#"{"token": "t"}"#.to_vec())
                }
                ("/v2/probe/manifests/v1", "Bearer t") => (200, manifest.to_string().into()),
                (_, "Bearer t") => (200, PROBE.clone()),
                _ => (401, Vec::new()),
            };
            let response = tiny_http::Response::from_data(body).with_status_code(status);
            request.respond(response.with_header(challenge.parse::<tiny_http::Header>().unwrap())).unwrap();
        }
    });
    let tree = using(&format!("{address}/probe:v1"));
    assert_mentions(&build(&tree, &[]).failure(), &["401"]);
    tree.write(
        "../home/.docker/config.json",
        serde_json::json!({"auths": {format!("http://{address}/v1/"): {"auth": login}}}).to_string(),
    );
    assert_quiet_success(build(&tree, &[]));
    server.unblock();
    thread.join().unwrap();
}

/// Docker Hub counts each GET of a manifest as a pull.
#[test]
fn a_cached_tag_is_looked_up_without_a_pull_where_the_registry_allows() {
    let digest_of = |content: &[u8]| format!("sha256:{}", data_encoding::HEXLOWER.encode(&Sha256::digest(content)));
    let manifest = serde_json::json!({"layers": [{"mediaType": "application/wasm", "digest": digest_of(&PROBE)}]});
    let header = format!("Docker-Content-Digest: {}", digest_of(manifest.to_string().as_bytes()));
    for (status_of_head, expected) in [(200, &["GET", "HEAD"][..]), (405, &["GET", "HEAD", "GET"])] {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let tree = using(&format!("{}/probe:v1", server.server_addr()));
        let serve = || {
            let mut methods = Vec::new();
            for request in server.incoming_requests() {
                let is_manifest = request.url().contains("/manifests/");
                methods.extend(is_manifest.then(|| request.method().to_string()));
                let status = if *request.method() == tiny_http::Method::Head { status_of_head } else { 200 };
                let body = if is_manifest { manifest.to_string().into() } else { PROBE.clone() };
                let response = tiny_http::Response::from_data(body).with_status_code(status);
                request.respond(response.with_header(header.parse::<tiny_http::Header>().unwrap())).unwrap();
            }
            methods
        };
        let (builds, methods) = std::thread::scope(|scope| {
            let serving = scope.spawn(serve);
            let builds = [build(&tree, &[]), build(&tree, &[])];
            server.unblock();
            (builds, serving.join().unwrap())
        });
        builds.into_iter().for_each(assert_quiet_success);
        assert_eq!(methods, expected);
    }
}

#[test]
fn the_wording_of_each_failure() {
    let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
    let (address, serving) = (server.server_addr().to_string(), server.clone());
    let layer = serde_json::json!({"mediaType": "application/wasm", "digest": format!("sha256:{}", "0".repeat(64))});
    let thread = std::thread::spawn(move || {
        for request in serving.incoming_requests() {
            let (status, challenge, body) = match request.url().split('/').nth(2).unwrap() {
                "private" => (401, "Basic", String::new()),
                "realmless" => (401, "Bearer service=\"test\"", String::new()),
                "garbled" => (200, "", "<html>".to_owned()),
                "empty" => (200, "", "{}".to_owned()),
                "altered" => (200, "", serde_json::json!({"layers": [layer]}).to_string()),
                _ => (404, "", String::new()),
            };
            let challenge = tiny_http::Header::from_bytes("WWW-Authenticate", challenge).unwrap();
            request
                .respond(tiny_http::Response::from_string(body).with_status_code(status).with_header(challenge))
                .unwrap();
        }
    });
    let tree = Tree::new(&[]);
    let refusal = |name: &str| entry(name, &tree, tree.krmfn(&["fn", "run", &format!("oci://{address}/{name}:v1")]));
    let mut transcript = ["missing", "private", "realmless", "garbled", "empty", "altered"].map(refusal).concat();
    tree.write("../home/.docker/config.json", "{");
    transcript += &refusal("private");
    server.unblock();
    thread.join().unwrap();
    insta::assert_snapshot!(transcript.replace(&address, "host"));
}
