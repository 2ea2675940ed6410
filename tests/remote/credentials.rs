//! Logins come from where git finds them, and the cache gives away nothing that they protect.

use crate::http::{Reply, Server, basic};
use crate::site::{APP, LOGIN, PASSWORD, Site, User, config_map};

fn private_site() -> Site {
    let site = Site::new();
    site.http.require(LOGIN);
    site
}

fn with_login(url: &str, login: &str) -> String {
    url.replace("://", &format!("://{login}@"))
}

#[test]
fn every_source_of_a_login() {
    let site = private_site();
    let (host, base) = (&site.http.url, site.url("//base"));
    let stored = format!("https://other:wrong@example.com\n{}\n", with_login(host, LOGIN));
    let helper = format!("#!/bin/sh\n[ \"$1\" = --flag ] && echo username=me && echo password={PASSWORD}\n");
    let askpass = format!("#!/bin/sh\ncase $1 in Username*) echo me ;; Password*://me@*) echo {PASSWORD} ;; esac\n");
    let netrc = format!("machine example.com login a password b\nmachine 127.0.0.1\n login me\n password {PASSWORD}\n");
    for (file, content, settings) in [
        ("../home/.git-credentials", &stored, "[credential]\nhelper = store".to_owned()),
        ("../home/logins", &stored, "[credential]\nhelper = store --file ~/logins".to_owned()),
        ("bin/git-credential-mine", &helper, format!("[credential \"{host}\"]\nhelper = mine --flag")),
        ("../home/askpass", &askpass, "[core]\naskPass = ~/askpass".to_owned()),
        ("../home/.netrc", &netrc, String::new()),
        (
            "../home/more",
            &format!("[http]\nextraHeader = Authorization: {}", basic(LOGIN)),
            "[include]\npath = more".into(),
        ),
        ("unused", &String::new(), format!("[url \"{}\"]\ninsteadOf = {host}", with_login(host, LOGIN))),
    ] {
        let user = User::listing(&[&base]);
        user.tree.write_executable(file, content);
        user.configure_git(&settings).build().has_value("second");
    }
    let mut user = User::listing(&[&base]);
    let askpass = user.tree.write_executable("askpass", askpass);
    user.set("GIT_ASKPASS", askpass).build().has_value("second");
    User::listing(&[&with_login(&base, LOGIN)]).build().has_value("second");
    let mut user = User::listing(&[&base]);
    user.set("GIT_CONFIG_COUNT", "1").set("GIT_CONFIG_KEY_0", "http.extraHeader");
    user.set("GIT_CONFIG_VALUE_0", format!("Authorization: {}", basic(LOGIN))).build().has_value("second");
}

#[test]
fn a_helper_is_asked_once_and_told_the_outcome() {
    let site = private_site();
    let user = User::listing(&[&site.url("//base"), &site.url("//overlay?ref=v1")]);
    let script =
        format!("#!/bin/sh\necho \"$1\" $(cat) >> \"$HOME/log\"\necho username=me; echo password={PASSWORD}\n");
    let helper = user.tree.write_executable("helper", script);
    user.configure_git(&format!("[credential]\nhelper = {}\n", helper.display())).build().success();
    let place = site.http.url.replace("http://", "protocol=http host=");
    let store = format!("store {place} username=me password={PASSWORD}\n");
    assert_eq!(user.tree.read("../home/log"), format!("get {place}\n{store}{store}"));
    site.http.require("me:changed");
    user.build().fails_with("the server refused the credentials");
    assert!(user.tree.read("../home/log").ends_with(&store.replace("store", "erase")));
}

#[test]
fn the_cache_serves_a_private_commit_only_to_the_login_that_fetched_it() {
    let site = private_site();
    let user = User::listing(&[]);
    for url in [site.pinned(), site.url("//base?ref=v1")] {
        site.http.require(LOGIN);
        user.list(&[&url]).log_in(LOGIN).build().has_value("first");
        user.configure_git("").build().fails_with("it needs a login");
        user.build_offline().fails_with("not in the cache");
        user.log_in("me:wrong").build().fails_with("the server refused the credentials");
        user.build_offline().fails_with("not in the cache");
        site.http.go_down();
        user.build().fails_with("the connection failed");
        user.log_in(LOGIN).build().has_value("first");
        user.build_offline().has_value("first");
    }
}

#[test]
fn a_revoked_login_loses_its_cached_commit() {
    let site = private_site();
    let user = User::listing(&[&site.pinned()]);
    user.log_in(LOGIN).build().success();
    user.build().success();
    assert_eq!(site.http.packs(), 1);
    site.http.require("me:changed");
    user.build().fails_with("the server refused the credentials");
    user.build_offline().fails_with("not in the cache");
}

#[test]
fn knowing_a_private_commits_hash_is_not_enough() {
    let site = private_site();
    let user = User::listing(&[&site.pinned()]);
    user.log_in(LOGIN).build().success();
    site.commit("org/public.git", &[("file", "")]);
    site.http.answer(|request| if request.target.starts_with("/org/public") { Reply::Git } else { Reply::status(401) });
    user.configure_git("").list(&[&site.pinned().replace("app.git", "public.git")]).build().fails_with("has no commit");
}

#[test]
fn a_private_submodule_of_a_public_repository_stays_private() {
    let site = Site::new();
    let files = [("kustomization.yaml", "resources: [map.yaml]\n"), ("map.yaml", &config_map("lib", "private"))];
    site.add_submodule(APP, "lib", "../lib.git", &site.commit("org/lib.git", &files));
    site.http.answer(|request| {
        let is_allowed = request.target.starts_with("/org/app") || request.header("authorization") == basic(LOGIN);
        if is_allowed { Reply::Git } else { Reply::status(401) }
    });
    let user = User::listing(&[&site.url(&format!("//lib?ref={}", site.git(APP, &["rev-parse", "HEAD"])))]);
    user.log_in(LOGIN).build().has_value("private");
    user.configure_git("").build().fails_with("it is the submodule `lib`");
    user.build_offline().fails_with("not in the cache");
}

#[test]
fn credentials_do_not_follow_a_redirect_to_another_host() {
    let site = Site::new();
    let old = Server::start(&site.tree.root(), None);
    let new = site.http.url.clone();
    old.answer(move |request| match request.header("authorization") {
        "" => Reply::status(401),
        _ => Reply::redirect(&format!("{new}{}", request.target)),
    });
    let user = User::listing(&[&with_login(&format!("{}/{APP}//base", old.url), LOGIN)]);
    user.configure_git(&format!("[http]\nextraHeader = Private-Token: {PASSWORD}\n")).build().has_value("second");
    site.http.require(LOGIN);
    user.build().fails_with("which asks for a login");
    user.list(&[&with_login(&format!("{}/a.yaml", old.url), LOGIN)]).build().fails_with("401");
    for request in site.http.requests() {
        assert_eq!((request.header("authorization"), request.header("private-token")), ("", ""));
    }
}

#[test]
fn no_error_shows_a_password_or_a_token() {
    let site = Site::new();
    site.commit(APP, &[("broken/kustomization.yaml", "resources: [missing.yaml]\n")]);
    let user = User::listing(&[]);
    let file = format!("{}/a.yaml?token={PASSWORD}", site.http.url);
    let mistyped = site.url("").replace("http", "htp");
    for url in
        [site.url("//base?ref=none"), site.url("//none"), site.url("//broken"), site.url("//../x"), file, mistyped]
    {
        for login in [LOGIN, PASSWORD] {
            user.list(&[&with_login(&url, login)]).build().failure();
            user.build_with(&[&with_login(&url, login)]).failure();
        }
    }
    user.list(&[&site.url("//base")]).configure_git(&format!("[url \"https://{LOGIN}@example.com\n"));
    user.build().fails_with("your git configuration is not valid");
}
