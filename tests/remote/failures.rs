//! What goes wrong is retried if it may pass, and ends in time if it will not.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::http::Reply;
use crate::site::{Site, User, config_map};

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
