//! Every way to name something remote gives what kustomize gives.

use crate::http::Reply;
use crate::site::{APP, Site, User, config_map, listing};

const WITH_ORIGINS: &str = "buildMetadata: [originAnnotations, transformerAnnotations]\n";

#[test]
fn refs_paths_and_their_origins() {
    let site = Site::new();
    site.git(APP, &["branch", "feature/x", "v1"]);
    site.git(APP, &["branch", "v1", "main"]);
    site.git(APP, &["update-ref", "refs/pull/1/head", &site.first]);
    let tag_object = site.git(APP, &["rev-parse", "annotated"]);
    let (commit, tag_object) = (format!("//base?ref={}", site.first), format!("//base?ref={tag_object}"));
    let user = User::listing(&[]);
    for rest in [
        "",
        "/base",
        "//overlay/?ref=main&timeout=1m&submodules=false",
        "//base?ref=v1",
        "//base?ref=refs/heads/v1",
        "//base?version=annotated",
        "//overlay/../base?ref=feature%2Fx",
        "//base?ref=pull/1/head",
        &commit,
        &tag_object,
    ] {
        for url in [site.url(rest), site.file_url(rest)] {
            user.tree.write("kustomization.yaml", listing(&[&url]) + WITH_ORIGINS);
            assert!(user.compare(".").contains("repo: "));
        }
    }
}

#[test]
fn a_repository_with_no_marker_in_its_url() {
    let site = Site::new();
    let user = User::listing(&[]);
    for rest in ["org/app", "org/app/base", "org/app/base?ref=v1"] {
        user.list(&[&format!("{}/{rest}", site.http.url)]).compare(".");
    }
    // A forge has a page for people at the same URL.
    site.http.answer(|request| match &*request.target {
        "/org/app/base" => Reply::new(200, "Content-Type: text/html\r\n", "<!DOCTYPE html>\n<p>kind regards</p>"),
        _ => Reply::Git,
    });
    user.list(&[&format!("{}/org/app/base", site.http.url)]).compare(".");
}

#[test]
fn github_forms_through_instead_of() {
    let site = Site::new();
    let user = User::listing(&[]);
    let rules = "insteadOf = https://github.com/\ninsteadOf = git@github.com:\n";
    user.configure_git(&format!("[url \"{}/\"]\n{rules}", site.http.url));
    for url in
        ["github.com/org/app/base?ref=v1", "git@github.com:org/app.git/base", "ssh://git@github.com/org/app//base"]
    {
        user.tree.write("kustomization.yaml", listing(&[url]) + WITH_ORIGINS);
        user.compare(".");
    }
}

#[test]
fn as_a_component_and_as_the_argument() {
    let site = Site::new();
    let user = User::listing(&[]);
    user.tree.write(
        "kustomization.yaml",
        listing(&[&site.url("//base")]) + &format!("components: [\"{}\"]", site.url("//component")),
    );
    assert!(user.compare(".").contains("app-extra"));
    assert!(user.compare(&site.url("//overlay?ref=v1")).contains("over-app"));
}

#[test]
fn a_base_can_list_the_top_of_its_own_repository() {
    let site = Site::new();
    site.commit(APP, &[("prod/kustomization.yaml", &listing(&[&site.url("?ref=main")]))]);
    User::listing(&[&site.url("//prod?ref=main")]).compare(".");
}

#[test]
fn a_server_that_speaks_only_the_first_protocol() {
    let site = Site::new();
    site.http.answer(|request| {
        request.headers.remove("git-protocol");
        Reply::Git
    });
    for url in [site.url("//base"), site.url("//base?ref=annotated"), site.pinned()] {
        User::listing(&[&url]).compare(".");
    }
    User::listing(&[&site.url("//base?ref=mian")]).build().fails_with("did you mean `main`?");
}

#[test]
fn nested_submodules() {
    let site = Site::new();
    let inner = site.commit("org/inner.git", &[("map.yaml", &config_map("inner", "pinned"))]);
    site.commit("org/inner.git", &[("map.yaml", &config_map("inner", "later"))]);
    site.commit("org/lib.git", &[("kustomization.yaml", "resources: [inner/map.yaml]\n")]);
    site.add_submodule("org/lib.git", "inner", &format!("{}/org/inner.git", site.http.url), &inner);
    site.add_submodule(APP, "vendor/lib", "../lib.git", &site.git("org/lib.git", &["rev-parse", "HEAD"]));
    let user = User::listing(&[&site.url("//vendor/lib")]);
    assert!(user.compare(".").contains("pinned"));
    user.build_offline().has_value("pinned");
    user.list(&[&site.url("//vendor/lib?submodules=false")]).build().fails_with("has no kustomization.yaml");
}

#[test]
fn files_are_written_as_git_checks_them_out() {
    let site = Site::new();
    site.link("linked", "data");
    site.link("data/alias.txt", "plain.txt");
    let generator = "configMapGenerator:\n- name: data\n  files: [run.bat, keep.bat, plain.txt, alias.txt]\n";
    let files = [("data/run.bat", "a\nb\n"), ("data/keep.bat", "a\nb\n"), ("data/plain.txt", "a\nb\n")];
    site.commit(APP, &[(".gitattributes", "*.bat eol=crlf\n"), ("data/.gitattributes", "/keep.bat binary\n")]);
    site.commit(APP, &[&files[..], &[("data/kustomization.yaml", generator)]].concat());
    assert!(User::listing(&[&site.url("//linked")]).compare(".").contains("a\\r\\nb"));
}

#[test]
fn plain_files_wherever_a_path_is_read() {
    let site = Site::new();
    site.http.answer(|request| match &*request.target {
        "/a.yaml" => Reply::new(200, "", config_map("a", "a")),
        "/org/repo/main/b.yaml" => Reply::redirect("/moved"),
        "/moved" => Reply::new(200, "", config_map("b", "b")),
        "/api/files/c/raw?ref=main" => Reply::new(200, "", config_map("c", "c")),
        "/patch.yaml" => Reply::new(200, "", config_map("a", "patched")),
        "/x/y/page.html" => Reply::new(200, "", "<html></html>"),
        "/x/y/settings" => Reply::new(200, "", "A=1\n"),
        _ => Reply::status(404),
    });
    let text = "resources: ['URL/a.yaml', 'URL/org/repo/main/b.yaml', 'URL/api/files/c/raw?ref=main']\n\
        patches: [path: 'URL/patch.yaml']\n\
        configMapGenerator: [{name: d, files: ['URL/x/y/page.html'], envs: ['URL/x/y/settings']}]\n";
    let user = User::listing(&[]);
    user.tree.write("kustomization.yaml", text.replace("URL", &site.http.url) + WITH_ORIGINS);
    let output = user.compare(".");
    site.http.requests();
    assert_eq!(user.build_offline().success(), output);
    assert!(site.http.requests().is_empty());
}
