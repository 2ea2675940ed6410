//! `krmfn localize`, beside `kustomize localize`.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the tests of remote bases use the rest")]
#[path = "../remote/http.rs"]
mod http;
#[allow(dead_code, reason = "the tests of remote bases use the rest")]
#[path = "../remote/site.rs"]
mod site;

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use http::Reply;
use site::{APP, Site, config_map};
use support::{KRMFN, Tree, repository, run};

fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.file_type().unwrap().is_dir() {
            files.extend(files_in(&entry.path()).into_iter().map(|(path, text)| (name.join(path), text)));
        } else {
            files.insert(name, std::fs::read_to_string(entry.path()).unwrap());
        }
    }
    files
}

/// Both programs make `folder`, with the same files. krmfn's is left there.
#[track_caller]
fn compare(tree: &Tree, args: &[&str], folder: &str) {
    tree.kustomize(&[&["localize", "--no-verify"], args].concat()).success();
    let expected = files_in(&tree.path(folder));
    std::fs::remove_dir_all(tree.path(folder)).unwrap();
    assert_eq!(tree.krmfn(&[&["localize"], args].concat()).success(), "");
    let found = files_in(&tree.path(folder));
    assert_eq!(found.keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
    found.iter().for_each(|(path, text)| assert_eq!(text, &expected[path], "{path:?}"));
}

/// A git host that also serves these plain files.
fn site_with_files(files: &'static [(&str, &str)]) -> Site {
    let site = Site::new();
    site.http.answer(|request| match files.iter().find(|(path, _)| request.target.starts_with(path)) {
        Some((_, text)) => Reply::new(200, "", text.replace("QUERY", request.target.split('?').nth(1).unwrap_or(""))),
        None => Reply::Git,
    });
    site
}

const PLAIN: &[(&str, &str)] = &[
    ("/files/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}, data: {query: 'QUERY'}}\n"),
    ("/files/a.env", "A=1\n"),
];
const CHART: [(&str, &str); 3] = [
    ("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
    ("charts/web/values.yaml", "name: web"),
    ("charts/web/templates/a.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: {{ .Values.name }} }}"),
];

#[test]
fn every_field_is_copied_as_kustomize_copies_it() {
    let kustomization = r#"
# A comment.
NAMEprefix: a-
nameSuffix: ""
metadata: {annotations: {Mixed: "", other: ~}}
resources: [./one.yaml, ../base/../base, link.yaml]
bases: []
components: [../component]
configurations: [config.yaml]
crds: [crd.json]
labels: [{pairs: {"On": "yes"}, includeSelectors: false, fields: [{kind: X, path: a/b, create: true}]}]
generatorOptions: {disableNameSuffixHash: false}
configMapGenerator: [{name: a, env: a.env, envs: [b.env], files: [key=./data/a, data/b], literals: ["c=d: e"]}]
secretGenerator: [{name: a, files: [data/a], type: Opaque, options: {labels: {}}}]
patches: [{path: patch.yaml}, {patch: "[]", target: {labelSelector: a=b}, options: {allowNameChange: false}}]
patchesJson6902: [{path: json.yaml, target: {kind: ConfigMap, name: one, version: v1}}]
patchesStrategicMerge: [patch.yaml, "{apiVersion: v1, kind: ConfigMap, metadata: {name: one}}"]
replacements:
- path: replacement.yaml
- {sourceValue: "", targets: [{select: {name: one}, fieldPaths: [data.value], options: {index: 0}}]}
replicas: [{name: web, count: 0}]
images: [{name: a, newTag: "1.0"}]
vars: [{name: A, objref: {apiVersion: v1, kind: ConfigMap, name: one}}]
sortOptions: {order: legacy, legacySortOptions: {orderFirst: []}}
buildMetadata: [originAnnotations, transformerAnnotations]
generators: [generator.yaml]
transformers:
- transformer.yaml
- "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: inline}, path: ./patch.yaml}"
"#;
    let builtin =
        |kind: &str, rest: &str| format!("apiVersion: builtin\nkind: {kind}\nmetadata: {{name: b}}\n{rest}\n");
    let transformers = [
        builtin("PatchStrategicMergeTransformer", "paths: [./patch.yaml] # Gone."),
        builtin("ReplacementTransformer", "replacements: [{path: ./replacement.yaml}]"),
    ];
    let tree = Tree::new(&[
        ("app/kustomization.yaml", kustomization),
        ("app/one.yaml", &format!("# Kept.\r\n{}", config_map("one", "a"))),
        ("app/data/two.yaml", &config_map("two", "b")),
        ("app/unused.yaml", ""),
        ("app/config.yaml", "namePrefix: []"),
        ("app/crd.json", "{}"),
        ("app/a.env", "A=1"),
        ("app/b.env", "B=1"),
        ("app/data/a", "a"),
        ("app/data/b", "b"),
        ("app/patch.yaml", &config_map("one", "patched")),
        ("app/json.yaml", "- {op: add, path: /data/b, value: c}"),
        ("app/replacement.yaml", "{source: {name: one}, targets: [{select: {name: two}, fieldPaths: [data.value]}]}"),
        ("app/generator.yaml", &builtin("ConfigMapGenerator", "envs: [./a.env]\nfiles: [./data/b]")),
        ("app/transformer.yaml", &transformers.join("---\n")),
        ("base/Kustomization", "resources: [web.yaml]"),
        ("base/web.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}"),
        ("component/kustomization.yml", "kind: Component\nnamespace: n1"),
    ]);
    symlink("data/two.yaml", tree.path("app/link.yaml")).unwrap();
    compare(&tree, &["app", "--scope", "."], "localized-app");
    compare(&tree, &["base", "other"], "other");
}

#[test]
fn remote_bases_and_files_build_without_their_servers() {
    let site = site_with_files(PLAIN);
    let nested = format!("resources: ['{}']\nnamePrefix: nested-\n", site.file_url("//base?ref=v1"));
    site.commit("org/outer.git", &[("kustomization.yaml", &nested)]);
    site.git(APP, &["branch", "release/1"]);
    let (host, outer) = (&site.http.url, site.tree.path("org/outer.git"));
    let resources = [
        site.url("//overlay?ref=release/1"),
        site.url("?ref=v1&timeout=60"),
        format!("{host}/files/a.yaml?b=c"),
        format!("file://{}?ref=main", outer.display()),
    ];
    let component = site.url("/component?ref=main");
    let rest = format!("components: ['{component}']\nconfigMapGenerator: [{{name: a, envs: ['{host}/files/a.env']}}]");
    let tree = Tree::new(&[("app/kustomization.yaml", &format!("resources: {resources:?}\n{rest}"))]);
    let expected = tree.kustomize(&["build", "app"]).success();
    compare(&tree, &["app"], "localized-app");
    compare(&tree, &[&resources[0]], "localized-overlay-release-1");
    compare(&tree, &[&resources[1]], "localized-app.git-v1");
    site.http.go_down();
    std::fs::remove_dir_all(site.tree.path("org")).unwrap();
    assert_eq!(tree.kustomize(&["build", "localized-app"]).success(), expected);
}

#[test]
fn local_charts_are_copied_and_others_are_pulled() {
    let tree = Tree::new(&CHART);
    tree.write("values.yaml", "name: other");
    let entry = "name: web, valuesFile: ./values.yaml, valuesInline: {A: {}, b: ''}";
    tree.write("kustomization.yaml", format!("helmCharts: [{{{entry}}}]"));
    assert!(tree.krmfn(&["localize", ".", "../copy"]).failure().contains("--enable-helm"));
    tree.kustomize(&["localize", ".", "../theirs", "--no-verify"]).success();
    tree.krmfn(&["localize", ".", "../copy", "--enable-helm"]).success();
    assert_eq!(files_in(&tree.path("../copy")), files_in(&tree.path("../theirs")));

    run(tree.command("sh").args(["-c", "helm package charts/web -d ~/site && helm repo index ~/site"])).success();
    let (site, served) = (Site::new(), tree.home().join("site"));
    site.http.answer(move |request| Reply::new(200, "", std::fs::read(served.join(&request.target[1..])).unwrap()));
    let entry = format!("name: web, version: 1.0.0, repo: '{}'", site.http.url);
    tree.write(
        "app/kustomization.yaml",
        format!("helmCharts: [{{{entry}, valuesFile: charts/web-1.0.0/web/values.yaml}}]"),
    );
    tree.krmfn(&["localize", "app", "--enable-helm"]).success();
    site.http.go_down();
    assert!(tree.kustomize(&["build", "--enable-helm", "localized-app"]).success().contains("name: web"));
}

#[test]
fn the_copy_builds_alike_where_kustomize_s_would_not() {
    let tree = Tree::new(&CHART);
    let generator = "{apiVersion: builtin, kind: SecretGenerator, metadata: {name: a}, files: [link]}";
    tree.write("kustomization.yaml", "helmCharts: [{name: web}]\ngenerators: [configs]");
    tree.write("configs/kustomization.yaml", "resources: [a.yaml]");
    tree.write("configs/a.yaml", generator);
    tree.write("shared/a.yaml", config_map("shared", "a"));
    std::fs::set_permissions(tree.write("private", "key"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("private", tree.path("link")).unwrap();
    symlink("../../../shared", tree.path("charts/web/templates/shared")).unwrap();
    let expected = tree.kustomize(&["build", "--enable-helm"]).success();
    tree.krmfn(&["localize", "--enable-helm"]).success();
    assert_eq!(tree.kustomize(&["build", "--enable-helm", "localized-tree"]).success(), expected);
    assert_eq!(tree.path("localized-tree/private").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_refusal_names_its_cause_and_leaves_nothing() {
    let site = site_with_files(PLAIN);
    let tree = Tree::new(&[("base/kustomization.yaml", "namePrefix: a"), ("app/notes.yaml", "a: b")]);
    CHART.iter().for_each(|(path, text)| drop(tree.write(&format!("app/{path}"), text)));
    tree.write("app/charts/web/templates/b.yaml", config_map("b", "a{{ randAlpha 20 }}"));
    let refuses = |kustomization: &str, args: &[&str], cause: &str| {
        tree.write("app/kustomization.yaml", kustomization);
        let before = (files_in(&tree.root()), tree.root().read_dir().unwrap().count());
        let message = tree.krmfn(&[&["localize"], args].concat()).failure();
        assert!(message.contains(cause) && !message.contains("sesame"), "{message}");
        assert_eq!((files_in(&tree.root()), tree.root().read_dir().unwrap().count()), before);
    };
    let file = format!("{}/files/a.yaml", site.http.url);
    refuses("resources: [../base]", &["app"], "--scope");
    refuses("resources: [../base]", &["app", "--scope", "base"], "does not hold `app`");
    refuses("resources: [missing.yaml]", &["app", "--no-verify"], "app/kustomization.yaml:1");
    refuses("resources: [notes.yaml]", &["app", "--no-verify"], "app/notes.yaml:1");
    refuses("secretGenerator: [{name: a, files: [a=sesame]}]", &["app"], "names no file");
    refuses("resources: [.]", &["app", "--no-verify"], "cycle");
    refuses(
        "crds: [../base/kustomization.yaml]",
        &["app", "--scope", ".", "--no-verify"],
        "outside the kustomization's",
    );
    refuses("bases: [../base]", &["app", "--scope", ".", "--strict"], "strict");
    refuses(&format!("resources: ['{}']", site.url("//base")), &["app"], "has no `ref`");
    refuses(&format!("resources: ['{file}?1', '{file}?2']"), &["app", "--no-verify"], "two different files");
    refuses("helmCharts: [{name: web}]", &["app", "--enable-helm"], "builds differently");
    refuses("namePrefix: a", &["app", "base"], "`base` exists already");
    refuses("namePrefix: a", &["app", "no/such"], "does not exist");
    refuses("", &[&site.url("//base?ref=v1"), "--scope", "."], "takes no `--scope`");
    tree.write("app/localized-files", "");
    refuses(&format!("resources: ['{file}']"), &["app"], "the copy needs that name");
}

#[test]
fn another_run_removes_an_abandoned_stage_and_not_the_one_in_use() {
    let tree = Tree::new(&[("other/kustomization.yaml", "configMapGenerator: [{name: other}]")]);
    tree.write(".krmfn-stage-dead/.gitignore", "*\n");
    tree.write("app/kustomization.yaml", "{configMapGenerator: [{name: a}], transformers: [step.yaml]}");
    tree.write("app/step.yaml", "{apiVersion: v1, kind: Step, metadata: {name: a}}");
    // The copy is built while it is staged, and its plugin then writes a file beside the stage.
    let root = tree.root().display().to_string();
    let script = format!("#!/bin/sh\ncd '{root}' && '{KRMFN}' build other -o other.yaml && ls -A >listing && cat\n");
    tree.write_executable("plugins/v1/step/Step", script);
    tree.krmfn(&["localize", "app", "copy", "--enable-alpha-plugins", "--plugin-root", "plugins"]).success();
    let listing = tree.read("listing");
    assert!(listing.matches(".krmfn-stage-").count() == 1 && !listing.contains("dead"), "{listing}");
    assert_eq!(files_in(&tree.path("copy")).len(), 2);
}

#[test]
fn the_manual_s_commands_work() {
    let site = Site::new();
    site.commit("platform/bases.git", &[("ingress/kustomization.yaml", "configMapGenerator: [{name: base}]")]);
    site.git("platform/bases.git", &["tag", "v1.4.0"]);
    let manual = std::fs::read_to_string(repository().join("docs/localize.md")).unwrap();
    let manual = manual.replace("https://git.example.com", &site.http.url);
    let blocks: Vec<_> =
        manual.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1).collect();
    let tree = Tree::new(&[("shop/kustomization.yaml", blocks[0])]);
    let script = format!("krmfn() {{ \"$0\" \"$@\"; }}\n{}", blocks[1]);
    assert!(run(tree.command("sh").args(["-ec", &script, KRMFN])).success().contains("name: base-"));
}
