//! An Application's revision, which means more than a base's `ref`, and the reasons that servers give.

use crate::http::Reply;
use crate::site::{APP, LOGIN, PASSWORD, Site, User, config_map};
use crate::support::{KRMFN, Run, run};

fn render(user: &User, url: &str, revision: &str, flags: &[&str]) -> Run {
    let source = format!("{{repoURL: '{url}', path: base, targetRevision: '{revision}'}}");
    let spec = format!("{{project: default, destination: {{name: in-cluster}}, source: {source}}}");
    let head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}";
    user.tree.write("application.yaml", format!("{head}\nspec: {spec}\n"));
    run(user.command(KRMFN).args(["appset", "application.yaml", "--render"]).args(flags))
}

fn speak_protocol_0(site: &Site) {
    site.http.answer(|request| {
        request.headers.remove("git-protocol");
        Reply::Git
    });
}

#[test]
fn a_range_means_its_highest_tag() {
    let site = Site::new();
    for tag in ["v3.2.0", "3.10.0", "v3.11.0-rc.1", "v4.0.0"] {
        site.set_value(&format!("at-{tag}"));
        site.git(APP, &["tag", "-am", "A release", tag]);
    }
    site.git(APP, &["branch", "5.x", &site.first]);
    let user = User::listing(&[&site.url("//base?ref=3.x")]);
    for url in [site.url(""), site.file_url("")] {
        for (range, value) in [("3.x", "at-3.10.0"), ("*", "at-v4.0.0"), (">=3.0.0-0 <4", "at-v3.11.0-rc.1")] {
            render(&user, &url, range, &[]).has_value(value);
        }
        render(&user, &url, "5.x", &[]).has_value("first");
        render(&user, &url, "6.*", &[]).fails_with("no tag in the range `6.*`");
        render(&user, &url, "3.2", &[]).fails_with("no branch or tag `3.2`");
    }
    render(&user, &site.url(""), "3.x", &["--offline"]).has_value("at-3.10.0");
    user.build().fails_with("no branch or tag `3.x`");
    user.build_offline().fails_with("not in the cache");
}

#[test]
fn the_start_of_a_hash_is_a_commit() {
    let site = Site::new();
    let short = &site.set_value("third")[..7];
    site.set_value("fourth");
    let user = User::listing(&[]);
    for url in [site.url(""), site.file_url(""), site.url("")] {
        render(&user, &url, short, &[]).has_value("third");
    }
    assert_eq!(site.http.packs(), 1);
    render(&user, &site.url(""), short, &["--offline"]).has_value("third");
    render(&user, &site.url(""), "0000000", &[]).fails_with("no branch, tag or commit `0000000`");
}

#[test]
fn protocol_0_yields_a_commit_behind_the_tip_where_git_and_argo_cd_get_it() {
    let site = Site::new();
    let library = site.commit("org/library.git", &[("map.yaml", &config_map("library", "old"))]);
    site.commit("org/library.git", &[("map.yaml", &config_map("library", "new"))]);
    let third = site.set_value("third");
    site.add_submodule(APP, "base/library", "../library.git", &library);
    site.commit(APP, &[("base/kustomization.yaml", "resources: [library/map.yaml]\n")]);
    speak_protocol_0(&site);
    let user = User::listing(&[&site.url("//base")]);
    user.build().has_value("old");
    render(&user, &site.url(""), &third, &[]).has_value("third");
    render(&user, &site.url(""), &"1".repeat(40), &[]).fails_with("it has no commit 1111");
}

#[test]
fn advice_about_url_parameters_is_only_for_bases() {
    let site = Site::new();
    site.git(".", &["init", "-q", "org/empty.git"]);
    let url = format!("{}/org/empty.git", site.http.url);
    let user = User::listing(&[&url]);
    user.build().fails_with("?ref=");
    assert!(!render(&user, &url, "HEAD", &[]).failure().contains("?ref="));
}

#[test]
fn a_server_s_reason_is_shown() {
    let site = Site::new();
    let user = User::listing(&[&site.url("//base?ref=main")]);
    let result = "Content-Type: application/x-git-upload-pack-result\r\n";
    for answer in ["0011ERR no quota\n", "000dpackfile\n000e\x03no quota\n"] {
        site.http
            .answer(move |request| if request.wants_pack() { Reply::new(200, result, answer) } else { Reply::Git });
        user.build().fails_with("the server says: no quota");
    }
    site.http.answer(|_| Reply::new(403, "Content-Type: text/plain\r\n", "Sign in\nwith SSO.\n"));
    user.build().fails_with("403 Forbidden: Sign in with SSO.");
    site.http.answer(|request| match request.header("authorization") {
        "" => Reply::status(401),
        _ => Reply::new(403, "Content-Type: text/plain\r\n", format!("{PASSWORD} has expired")),
    });
    user.log_in(LOGIN).build().fails_with("*** has expired");
}

#[test]
fn a_missing_login_is_explained_for_the_sidecar() {
    let site = Site::new();
    site.http.require(LOGIN);
    let mut user = User::listing(&[&site.url("//base")]);
    assert!(!user.build().failure().contains("provideGitCreds"));
    user.set("ARGOCD_APP_NAME", "shop").build().fails_with("`provideGitCreds: true`");
    user.tree.write_executable("bin/argocd", "#!/bin/sh\nexit 1\n");
    user.set("GIT_ASKPASS", "argocd").build().fails_with("ARGOCD_ASK_PASS_SOCK");
    user.set("PATH", "/nowhere").build().fails_with("/var/run/argocd");
}

#[test]
fn the_system_configuration_lies_where_git_is_installed() {
    let site = Site::new();
    let user = User::listing(&["https://git.example.invalid/org/app.git//base"]);
    user.tree.write("etc/gitconfig", format!("[url \"{}\"]\ninsteadOf = https://git.example.invalid\n", site.http.url));
    run(user.command(KRMFN).env_remove("GIT_CONFIG_NOSYSTEM").arg("build")).has_value("second");
}
