use serde_json::json;

use crate::support::Tree;
use crate::workshop::assert_mentions;
use crate::{SOURCE, commit, config_map, git, hydrate, kustomization, source};

#[test]
fn a_bootstrapped_cluster_is_followed_once_to_any_depth() {
    let tree = Tree::new(&[
        ("clusters/prod/flux-system/kustomization.yaml", "resources: [sync.yaml]"),
        ("clusters/prod/flux-system/sync.yaml", &kustomization("flux-system", "./clusters/prod", "")),
        ("clusters/prod/apps.yaml", &kustomization("apps", "./apps", "")),
        ("apps/kustomization.yaml", "resources: [web.yaml]"),
        ("apps/web.yaml", &kustomization("web", "./web", "")),
        ("web/kustomization.yaml", "resources: [a.yaml]"),
        ("web/a.yaml", &config_map("a", "{}")),
    ]);
    commit(&tree);
    for paths in [&[][..], &["clusters/prod"]] {
        let report = hydrate(&tree, paths);
        let units: Vec<_> = report.units.iter().map(|unit| json!([unit["name"], unit["parent"]])).collect();
        assert_eq!(json!(units), json!([["flux-system", null], ["apps", "flux-system"], ["web", "apps"]]));
        assert_eq!((report.names("web"), report.run.stderr.as_str()), (vec!["a"], ""));
    }
    tree.write("clusters/prod/kustomization.yaml", "resources: [flux-system, apps.yaml]");
    let names: Vec<_> = hydrate(&tree, &["clusters/prod"]).units.iter().map(|unit| unit["name"].clone()).collect();
    assert_eq!(json!(names), json!([null, "flux-system", "apps", "web"]));
}

#[test]
fn what_the_source_ignores_is_left_out() {
    let repository =
        source("GitRepository", "flux-system", "{url: 'https://example.com/a', ignore: \"*.tmp.yaml\\n!d.yaml\"}");
    let tree = Tree::new(&[
        ("root.yaml", &(repository + &kustomization("app", "app", "") + &kustomization("listed", "app/listed", ""))),
        (".sourceignore", "/*\r\n# but\r\n!/app/\r\nb.yaml\r\nd.yaml\r\n"),
        ("app/inner/.sourceignore", "/c.yaml"),
        ("app/listed/kustomization.yaml", "resources: [b.yaml]"),
        ("app/listed/b.yaml", &config_map("listed", "{}")),
    ]);
    for (name, file) in [("a", "a"), ("b", "b"), ("c", "inner/c"), ("d", "d"), ("e", "e.tmp"), ("f", "inner/deeper/c")]
    {
        tree.write(&format!("app/{file}.yaml"), config_map(name, "{}"));
    }
    let report = hydrate(&tree, &["root.yaml"]);
    assert_eq!(report.names("app"), ["a", "d", "f", "listed"]);
    assert!(report.names("listed").is_empty());
    assert_mentions(&report.run.stderr, &["leaves out `app/listed/b.yaml`", "app/listed/kustomization.yaml:1"]);
}

#[test]
fn a_bad_object_is_told_at_its_line_and_the_others_are_reported() {
    let tree = Tree::new(&[
        ("good/a.yaml", &config_map("a", "{}")),
        ("good/.sops.yaml", "creation_rules: []"),
        ("empty/README.md", ""),
        ("values/values.yaml", "replicas: 2"),
        ("chart/kustomization.yaml", "helmCharts: [{name: a}]"),
        ("reaching/kustomization.yaml", "resources: [../../home/a.yaml]"),
    ]);
    std::fs::write(tree.home().join("a.yaml"), config_map("private", "{}")).unwrap();
    for (bad, said) in [
        (kustomization("bad", "[a]", ""), ["`spec.path`: expected text", "root.yaml:6"]),
        (kustomization("bad", "absent", ""), ["`absent` does not exist", "root.yaml:6"]),
        (kustomization("bad", "good", "").replace(SOURCE, ""), ["`sourceRef` needs", "root.yaml:2"]),
        (kustomization("bad", "good", "").replace("GitRepo", "Repo"), ["cannot name a `Repository`", "root.yaml:7"]),
        (kustomization("bad", "good", "postBuild: {substitute: {A: 1}}"), ["found a number", "root.yaml:8"]),
        (kustomization("bad", "good", "postBuild: {substitute: {a-b: c}}"), ["`a-b` cannot be", "root.yaml:8"]),
        (kustomization("bad", "good", "components: [/a]"), ["relative path", "root.yaml:8"]),
        (kustomization("bad", "values", ""), ["no `kind`", "values/values.yaml:1"]),
        (kustomization("bad", "chart", ""), ["Flux runs neither", "chart/kustomization.yaml:1"]),
        (kustomization("bad", "reaching", ""), ["outside the repository", "reaching/kustomization.yaml:1"]),
    ] {
        tree.write("root.yaml", bad + &kustomization("good", "good", "") + &kustomization("empty", "empty", ""));
        let report = hydrate(&tree, &["root.yaml", "--enable-helm"]);
        assert_eq!((report.run.code, &report.unit("bad")["status"]), (1, &json!("failed")), "{said:?}");
        assert_mentions(&report.run.stderr, &said);
        assert_eq!((report.names("good"), report.names("empty")), (vec!["a"], vec![]));
    }
}

#[test]
fn a_misspelt_field_is_warned_of() {
    let root =
        kustomization("app", "app", "targetNamspace: a\n  interval: 1h\n  wait: true\n  force: true\n  prune: true");
    let said = hydrate(&Tree::new(&[("root.yaml", &root), ("app/keep", "")]), &["root.yaml"]).run.stderr;
    assert_mentions(&said, &["did you mean `targetNamespace`?"]);
    assert_eq!(said.matches("warning").count(), 1, "{said}");
}

#[test]
fn another_repository_is_skipped_offline_unless_a_checkout_stands_for_it() {
    let other = Tree::new(&[("deploy/a.yaml", &config_map("new", "{}"))]);
    let url = "https://git.example.com/other.git";
    let user = kustomization("user", "deploy", "").replace("name: flux-system}", "name: other}");
    let tree = Tree::new(&[
        ("root.yaml", &(user + &kustomization("sources", "sources", ""))),
        ("sources/other.yaml", &source("GitRepository", "other", &format!("{{url: '{url}', ref: {{tag: v1}}}}"))),
        ("deploy/a.yaml", &config_map("ours", "{}")),
    ]);
    let offline = hydrate(&tree, &["root.yaml", "--offline"]);
    assert_eq!((offline.run.code, &offline.unit("user")["status"]), (0, &json!("skipped")));
    let stand_in = format!("{url}={}", other.root().display());
    assert_eq!(hydrate(&tree, &["root.yaml", "--offline", "--repo", &stand_in]).names("user"), ["new"]);
    commit(&tree);
    git(&tree, &["remote", "add", "origin", "git@git.example.com:other"]);
    assert_eq!(hydrate(&tree, &["root.yaml", "--offline"]).names("user"), ["ours"]);
}

#[test]
fn an_image_that_takes_an_entrys_place_tells_what_is_lost() {
    for (fields, is_lost) in [("newTag: '2'", true), ("newName: mirror.example/web, newTag: '2'", false)] {
        let tree = Tree::new(&[
            ("root.yaml", &kustomization("app", "app", &format!("images: [{{name: web, {fields}}}]"))),
            ("app/kustomization.yaml", "{resources: [pod.yaml], images: [{name: web, newName: registry.example/web}]}"),
            ("app/pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{image: web}]}}"),
        ]);
        let report = hydrate(&tree, &["root.yaml"]);
        assert_eq!(report.manifests("app")[0]["spec"]["containers"][0]["image"] == "web:2", is_lost);
        assert_eq!(report.run.stderr.contains("whose `newName` is lost"), is_lost, "{}", report.run.stderr);
    }
}

#[test]
fn the_folder_s_kustomization_is_read_as_loosely_as_flux_reads_it() {
    let own = "resources: [pod.yaml]\nimages: [{name: web, newTag: 1.10}]\nnameSuffix: -1\n\
        labels:\n- includeSelector: true\n  pairs: {live: yes}\n";
    let tree = Tree::new(&[
        ("root.yaml", &kustomization("app", "app", "")),
        ("app/kustomization.yaml", own),
        ("app/pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{image: web}]}}"),
    ]);
    let report = hydrate(&tree, &["root.yaml"]);
    let pod = &report.manifests("app")[0];
    let read = [&pod["metadata"]["name"], &pod["metadata"]["labels"]["live"], &pod["spec"]["containers"][0]["image"]];
    assert_eq!(read, [&json!("web-1"), &json!("true"), &json!("web:1.1")]);
    let said = ["unknown field `includeSelector`", "app/kustomization.yaml:5", "`includeSelectors`"];
    assert!(said.iter().all(|part| report.run.stderr.contains(part)), "{}", report.run.stderr);
}
