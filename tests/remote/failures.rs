//! What goes wrong is retried if it may pass, and explained if it will not.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::http::Reply;
use crate::site::{Site, User, config_map};

#[test]
fn errors_say_what_is_wrong() {
    let site = Site::new();
    site.git(".", &["init", "-q", "org/empty.git"]);
    site.http.answer(|request| match request.target.split('/').nth(1).unwrap() {
        "sso" => Reply::redirect("/login"),
        "login" => Reply::new(200, "Content-Type: text/html\r\n", "<!DOCTYPE html>\n<form>Sign in</form>"),
        "private" => Reply::status(401),
        "forbidden" => Reply::status(403),
        "loop" => Reply::redirect(&request.target),
        "huge" => Reply::Raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99000000000\r\n\r\nkind: ".to_vec()),
        "garbled" => Reply::new(200, "Content-Type: application/x-git-upload-pack-advertisement\r\n", "nonsense"),
        _ => Reply::Git,
    });
    let mut transcript = String::new();
    for rest in [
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
    ] {
        let message = User::listing(&[&format!("{}/{rest}", site.http.url)]).build().failure();
        assert!(message.contains("kustomization.yaml:2:3"), "{message}");
        let wording =
            message.lines().filter(|line| line.starts_with("error") || line.contains("= ") || line.starts_with("help"));
        transcript += &format!("# {rest}\n{}\n\n", wording.map(str::trim).collect::<Vec<_>>().join("\n"));
    }
    insta::assert_snapshot!(transcript.replace(site.http.url.trim_start_matches("http://"), "host"));
}

#[test]
fn a_local_repository_has_the_same_errors() {
    let site = Site::new();
    User::listing(&[&site.file_url("//base?ref=mian")]).build().fails_with("did you mean `main`?");
    User::listing(&[&site.file_url(&format!("?ref={}", "1".repeat(40)))]).build().fails_with("it has no commit");
    User::listing(&[&site.file_url("").replace("app.git", "none")]).build().fails_with("there is no git repository");
}

#[test]
fn transient_failures_are_retried() {
    let site = Site::new();
    let (requests, packs) = (AtomicUsize::new(0), AtomicUsize::new(0));
    site.http.answer(move |request| {
        if requests.fetch_add(1, Ordering::Relaxed) == 0 {
            Reply::status(503)
        } else if request.wants_pack() && packs.fetch_add(1, Ordering::Relaxed) == 0 {
            Reply::HalfOfGit
        } else {
            Reply::Git
        }
    });
    User::listing(&[&site.url("//base")]).build().has_value("second");
    assert_eq!(site.http.packs(), 2);

    let requests = AtomicUsize::new(0);
    site.http.answer(move |_| match requests.fetch_add(1, Ordering::Relaxed) {
        0 => Reply::Raw(Vec::new()),
        1 => Reply::status(429),
        _ => Reply::new(200, "", config_map("a", "late")),
    });
    User::listing(&[&format!("{}/a.yaml", site.http.url)]).build().has_value("late");
}

#[test]
fn a_lasting_failure_is_not_retried() {
    let site = Site::new();
    User::listing(&[&format!("{}/org/app/a.yaml", site.http.url)]).build().fails_with("404");
    assert_eq!(site.http.requests().len(), 1);
}

#[test]
fn a_stalled_server_meets_the_deadline() {
    let site = Site::new();
    site.http.answer(|request| match &*request.target {
        "/a.yaml?timeout=1" => Reply::Raw(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nkind: ".to_vec()),
        _ if request.wants_pack() => Reply::StalledGit,
        _ => Reply::Git,
    });
    User::listing(&[&site.url("//base?timeout=2s")]).build().fails_with("it timed out after 2s");
    User::listing(&[&format!("{}/a.yaml?timeout=1", site.http.url)]).build().fails_with("it timed out");
}
