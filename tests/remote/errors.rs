//! The wording of each error.

use crate::http::{Reply, Server};
use crate::site::{APP, Site, User, listing};
use crate::support::{KRMFN, Run, run};

/// The words of a refused build, which must point at the first entry. Source lines would vary with the port.
#[track_caller]
pub fn entry(heading: &str, run: Run) -> String {
    let message = run.failure();
    assert!(message.contains("kustomization.yaml:2:3"), "{message}");
    let wording = message.lines().map(str::trim).filter(|line| line.starts_with("error") || line.starts_with("= "));
    format!("# {heading}\n{}\n\n", wording.collect::<Vec<_>>().join("\n"))
}

fn without_places(transcript: &str, site: &Site) -> String {
    let transcript = transcript.replace(site.http.url.trim_start_matches("http://"), "host");
    transcript.replace(site.tree.root().to_str().unwrap(), "/srv")
}

#[test]
fn servers() {
    let site = Site::new();
    site.git(".", &["init", "-q", "org/empty.git"]);
    site.git(".", &["init", "-q", "--object-format=sha256", "org/sha256.git"]);
    let other = Server::start(&site.tree.root(), None);
    other.require("other:login");
    let elsewhere = other.url.clone();
    site.http.answer(move |request| match request.target.split('/').nth(1).unwrap() {
        "sso" => Reply::redirect("/login"),
        "login" => Reply::new(200, "Content-Type: text/html\r\n", "<!DOCTYPE html>\n<form>Sign in</form>"),
        "private" => Reply::status(401),
        "forbidden" => Reply::status(403),
        "loop" => Reply::redirect(&request.target),
        "huge" => Reply::Raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99000000000\r\n\r\nkind: ".to_vec()),
        "garbled" => Reply::new(200, "Content-Type: application/x-git-upload-pack-advertisement\r\n", "nonsense"),
        "dumb" => Reply::new(200, "Content-Type: text/plain\r\n", ""),
        "moved" => Reply::redirect(&format!("{elsewhere}{}", request.target)),
        "invalid" => Reply::redirect("http://["),
        "ftp" => Reply::redirect("ftp://localhost/map.yaml"),
        "broken" => Reply::status(500),
        "stalled" => Reply::Raw(b"HTTP/1.1 200 OK\r\n".to_vec()),
        _ => Reply::Git,
    });
    let refusal = |rest| entry(rest, User::listing(&[&format!("{}/{rest}", site.http.url)]).build());
    let cases = [
        "org/app.git//base?ref=mian",
        "org/app.git//base?ref=0123abc",
        "org/app.git//base?ref=0123456789012345678901234567890123456789",
        "org/app.git//bsae",
        "org/app.git//base/map.yaml",
        "org/empty.git",
        "org/missing.git//base",
        "org/missing/base",
        "org/app/main/missing.yaml",
        "sso/app.git//base",
        "sso/app/map.yaml",
        "private/app.git",
        "forbidden/app.git",
        "loop/map.yaml",
        "huge/map.yaml",
        "garbled/app.git",
        "org/app.git//..",
        "org/sha256.git",
        "private/map.yaml",
        "dumb/app.git",
        "moved/app.git",
        "invalid/map.yaml",
        "ftp/map.yaml",
        "broken/app.git",
        "stalled/app.git?timeout=200ms",
        "stalled/map.yaml?timeout=200ms",
    ];
    insta::assert_snapshot!(without_places(&cases.map(refusal).concat(), &site).replace(&other.url, "http://other"));
}

#[test]
fn settings() {
    let site = Site::new();
    site.http.require("other:login");
    let secure = site.url("").replace("http:", "https:");
    let with_git = |(url, config): (&str, &str)| entry(config, User::listing(&[url]).configure_git(config).build());
    let cases = [
        (&*site.url(""), "[unclosed"),
        (&site.url(""), "[credential] helper = \"!echo username=me && echo password=wrong && :\""),
        (&site.url(""), "[http] proxy = ://"),
        (&site.url(""), "[url \"git://\"] insteadOf = http://"),
        (&secure, "[http] sslCAInfo = none.pem"),
        (&secure, "[http] sslCAInfo = kustomization.yaml"),
        (&secure, "[http] sslCert = kustomization.yaml"),
    ];
    let mut transcript = cases.map(with_git).concat();
    for url in ["http://localhost:port/org/app.git", "git@localhost:-a/app.git"] {
        transcript += &entry(url, User::listing(&[url]).build_offline());
    }
    for url in [site.url(""), format!("{}/map.yaml", site.http.url)] {
        transcript += &entry("--offline", User::listing(&[&url]).build_offline());
    }
    let user = User::listing(&["http://localhost:port/map.yaml"]);
    transcript += &entry("no port", user.build());
    transcript += &run(user.command(KRMFN).env_remove("HOME").args(["cache", "dir"])).failure();
    transcript += &run(user.command(KRMFN).env("KRMFN_CACHE_DIR", "/dev/null").args(["cache", "clean"])).failure();
    insta::assert_snapshot!(without_places(&transcript, &site));
}

/// A script stands in for ssh, whose words change with its version.
#[test]
fn ssh() {
    let mut user = User::listing(&["ssh://git@localhost:2222/org/app.git"]);
    let mut transcript = entry("no ssh", user.set("PATH", "/nowhere").build());
    user.set("PATH", std::env::var_os("PATH").unwrap());
    for (variant, said) in [
        ("simple", ""),
        ("ssh", ""),
        ("ssh", "Permission denied (publickey)."),
        ("ssh", "Host key verification failed."),
    ] {
        user.set("GIT_SSH_VARIANT", variant).set("GIT_SSH_COMMAND", format!("echo '{said}' >&2; :"));
        transcript += &entry(format!("{variant} {said}").trim_end(), user.build());
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn contents() {
    let site = Site::new();
    let user = User::listing(&[]);
    let refusal = |url: &str| entry(url, user.list(&[url]).build_with(&["--enable-helm", "."]));
    let chart = "{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: b, repository: 'file:///'}]}";
    site.link("link", "/");
    let files = [
        ("reach/kustomization.yaml", &*listing(&[&site.file_url("//base")])),
        ("helm/kustomization.yaml", "helmCharts:\n- name: a\n"),
        ("helm/charts/a/Chart.yaml", chart),
    ];
    site.commit(APP, &files);
    site.git(APP, &["tag", "tree", "HEAD^{tree}"]);
    let urls = [site.url("//link"), site.url("//reach"), site.url("//helm"), site.file_url("?ref=tree")];
    let mut transcript = urls.map(|url| refusal(&url)).concat();
    transcript += &refusal(&site.file_url("").replace("app.git", "none"));
    for url in ["../../../../a", "../none.git"] {
        site.add_submodule(APP, "lib", url, &site.first);
        transcript += &refusal(&site.url(""));
    }
    site.commit(APP, &[(".gitmodules", "")]);
    transcript += &refusal(&site.url(""));
    insta::with_settings!({filters => [("[0-9a-f]{40}", "HASH")]}, {
        insta::assert_snapshot!(without_places(&transcript, &site));
    });
}
