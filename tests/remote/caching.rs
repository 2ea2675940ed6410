//! What is fetched, how often, and what survives.

use std::process::Stdio;
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::time::Duration;

use crate::http::Reply;
use crate::site::{APP, Site, User, listing};
use crate::support::{KRMFN, Tree, run};

#[test]
fn twenty_references_are_one_shallow_fetch() {
    let site = Site::new();
    let user = User::listing(&[]);
    let names: Vec<_> = (0..20).map(|number| format!("team-{number}")).collect();
    for (name, path) in names.iter().zip(["//base", "/overlay"].iter().cycle()) {
        let base = site.url(&format!("{path}?ref=main"));
        user.tree.write(&format!("{name}/kustomization.yaml"), format!("namespace: {name}\n{}", listing(&[&base])));
    }
    let output = user.list(&names.iter().map(String::as_str).collect::<Vec<_>>()).build().success();
    assert_eq!(output.matches("value: second").count(), 20);
    let requests = site.http.requests();
    assert_eq!(requests.len(), 3, "capabilities, refs and a pack: {requests:?}");
    assert!(String::from_utf8_lossy(&requests[2].body).contains("deepen 1"));
}

#[test]
fn different_refs_are_fetched_at_the_same_time() {
    let site = Site::new();
    let urls = ["a", "b", "c", "d", "e", "f"].map(|name| {
        site.commit(APP, &[("base/kustomization.yaml", &format!("resources: [map.yaml]\nnamespace: {name}\n"))]);
        site.git(APP, &["branch", name]);
        site.url(&format!("//base?ref={name}"))
    });
    let (waiting, count) = (Arc::new((Mutex::new(0), Condvar::new())), urls.len());
    site.http.answer(move |request| {
        if !request.wants_pack() {
            return Reply::Git;
        }
        let mut arrived = waiting.0.lock().unwrap();
        *arrived += 1;
        waiting.1.notify_all();
        let wait = waiting.1.wait_timeout_while(arrived, Duration::from_secs(20), |arrived| *arrived < count);
        if wait.unwrap().1.timed_out() { Reply::status(400) } else { Reply::Git }
    });
    User::listing(&urls.each_ref().map(String::as_str)).build().has_value("second");
}

#[test]
fn a_commit_needs_no_request_the_second_time() {
    let site = Site::new();
    let user = User::listing(&[&site.pinned()]);
    assert_eq!(user.build().stderr, "");
    site.http.requests();
    user.build().has_value("first");
    assert!(site.http.requests().is_empty());
}

#[test]
fn a_branch_is_checked_again_and_fetched_only_if_it_has_moved() {
    let site = Site::new();
    let user = User::listing(&[&site.url("//base?ref=main")]);
    user.build().has_value("second");
    user.build().has_value("second");
    assert_eq!(site.http.packs(), 1);
    site.set_value("third");
    user.build_offline().has_value("second");
    assert!(site.http.requests().is_empty());
    user.build().has_value("third");
    site.http.go_down();
    user.build().fails_with("the connection failed");
}

#[test]
fn a_tag_is_followed_when_it_moves_but_outlives_its_server() {
    let site = Site::new();
    let user = User::listing(&[&site.url("//base?ref=v1")]);
    user.build().has_value("first");
    site.git(APP, &["tag", "--force", "v1", "main"]);
    user.build().has_value("second");
    site.http.go_down();
    user.build().has_value("second");
}

#[test]
fn offline_with_an_empty_cache() {
    let site = Site::new();
    for url in [site.pinned(), format!("{}/a.yaml", site.http.url)] {
        User::listing(&[&url]).build_offline().fails_with("not in the cache");
    }
    assert!(site.http.requests().is_empty());
}

#[test]
fn concurrent_builds_share_a_cache() {
    let site = Site::new();
    let user = User::listing(&[&site.url("//base")]);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| user.build().has_value("second"));
        }
        scope.spawn(|| user.tree.krmfn(&["cache", "clean"]).success());
    });
}

#[test]
fn a_kill_in_mid_fetch_leaves_nothing_behind() {
    let site = Site::new();
    let user = User::listing(&[&site.pinned()]);
    let (sender, receiver) = mpsc::channel();
    site.http.answer(
        move |request| {
            if request.wants_pack() && sender.send(()).is_ok() { Reply::StalledGit } else { Reply::Git }
        },
    );
    let mut child = user.command(KRMFN).arg("build").stdout(Stdio::null()).spawn().unwrap();
    receiver.recv_timeout(Duration::from_secs(60)).unwrap();
    drop(receiver);
    child.kill().unwrap();
    child.wait().unwrap();
    let leftovers = || user.cache().join("krmfn-store-1/tmp").read_dir().unwrap().count();
    assert_eq!(leftovers(), 1);
    user.build_offline().fails_with("not in the cache");
    user.build().has_value("first");
    assert_eq!(leftovers(), 0);
}

#[test]
fn an_unusable_cache_costs_only_time() {
    let site = Site::new();
    let mut user = User::listing(&[&site.pinned()]);
    let (below_a_file, scratch) = (user.tree.path("kustomization.yaml/cache"), user.tree.home());
    user.set("KRMFN_CACHE_DIR", below_a_file).set("TMPDIR", &scratch).build().has_value("first");
    assert_eq!(scratch.read_dir().unwrap().count(), 0);
}

#[test]
fn cache_dir_follows_the_environment() {
    let tree = Tree::new(&[]);
    let dir = |variables: &[(&str, &str)]| run(tree.command(KRMFN).args(["cache", "dir"]).envs(variables.to_vec()));
    assert_eq!(dir(&[]).success(), format!("{}/.cache/krmfn\n", tree.home().display()));
    assert_eq!(dir(&[("XDG_CACHE_HOME", "/x")]).success(), "/x/krmfn\n");
    assert_eq!(dir(&[("XDG_CACHE_HOME", "/x"), ("KRMFN_CACHE_DIR", "/k")]).success(), "/k\n");
    dir(&[("HOME", "")]).fails_with("there is no cache folder");
}

#[test]
fn cache_clean_removes_checkouts_and_nothing_else() {
    let site = Site::new();
    let mut user = User::listing(&[&site.pinned()]);
    let own_folder = user.tree.root();
    user.set("KRMFN_CACHE_DIR", own_folder).build().success();
    run(user.command(KRMFN).args(["cache", "clean"])).success();
    assert_eq!(user.tree.path("krmfn-store-1").read_dir().unwrap().count(), 0);
    user.build_offline().fails_with("not in the cache");
    user.build().has_value("first");
}

#[test]
fn progress_is_shown_on_a_terminal() {
    let site = Site::new();
    let user = User::listing(&[&site.url("//base?ref=v1")]);
    let mut on_a_terminal = user.command(crate::support::tool("script"));
    let shown = run(on_a_terminal.env("KRMFN", KRMFN).args(["-qec", "\"$KRMFN\" build", "/dev/null"])).success();
    assert!(shown.contains(&format!("Fetching {}", site.url("?ref=v1"))), "{shown}");
}
