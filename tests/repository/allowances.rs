//! Allowing and denying warnings: by a comment, in the settings and with flags.

use serde_json::Value;

use crate::shop::{NOTHING, URL, application, application_set, config_map, shop};
use crate::support::{KRMFN, Tree, run, run_with_input};

const NO_IMAGE: &str = "images:\n- name: absent\n  newTag: v2\n";

/// Each as `SEVERITY NAME FILE:LINE`.
pub fn findings(tree: &Tree, words: &str) -> Vec<String> {
    let run = tree.ask(&format!("{words} --error-format json"));
    let mut all: Vec<Value> = run.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    if words.starts_with("check") {
        let report = tree.ask(&format!("{words} --format json")).stdout;
        all = serde_json::from_str::<Value>(&report).unwrap()["findings"].as_array().unwrap().clone();
    }
    assert_eq!(run.code, i32::from(all.iter().any(|one| one["severity"] == "error")), "{}", run.stderr);
    let described = |one: &Value| {
        let place = &one["locations"][0];
        format!("{} {} {}:{}", one["severity"], one["name"], place["file"], place["line"]).replace('"', "")
    };
    all.iter().filter(|one| one["name"] != "strict").map(described).collect()
}

#[test]
fn a_comment_covers_its_line_or_the_next_and_what_is_nested_there() {
    let allow = "# krmfn: allow image-no-match";
    for (text, warned) in [
        (format!("images:\n- name: a {allow}\n- name: b\n"), "b"),
        (format!("images:\n- name: a\n{allow} until the sidecar lands\n\n# More.\n- newTag: v1\n  name: b\n"), "a"),
        (format!("{allow}\nimages:\n- name: a\n- name: b\n"), ""),
        (format!("images: {allow}\n  - name: a {allow}\n  - name: b"), ""),
        (format!("namespace: x {allow}\nimages:\n- name: a\n- name: b\n"), "ab"),
        (format!("images:\n- name: a\n- name: b\n{allow}\n"), "ab"),
        (format!("images:\n- {{name: a, newTag: ' {allow} '}}\n- name: b\n"), "ab"),
        (format!("commonAnnotations:\n  a: |\n    {allow}\nimages:\n- name: a\n- name: b\n"), "ab"),
        ("images:\n- name: a # krmfn: allow deprecated\n- name: b #KRMFN:allow deprecated,Image-No-Match".into(), "a"),
        (format!("\u{feff}{allow}\r\nimages:\r\n- name: a\r\n- name: b\r\n"), ""),
    ] {
        let said = Tree::new(&[("kustomization.yaml", &text)]).ask("build --error-format json").stderr;
        let found: String = ['a', 'b'].into_iter().filter(|name| said.contains(&format!("image `{name}`"))).collect();
        assert_eq!((found.as_str(), said.lines().count()), (warned, warned.len()), "{text}\n{said}");
    }
}

#[test]
fn a_comment_may_stand_in_an_inline_patch() {
    let tree = shop();
    let patch = "patches:\n- target: {name: web}\n  patch: |-\n    - op: add\n      path: x/data/b\n      value: c\n";
    tree.append("base/kustomization.yaml", patch);
    assert_eq!(findings(&tree, "build base"), ["warning patch-misread base/kustomization.yaml:6"]);
    let text = tree.read("base/kustomization.yaml").replace("op: add", "op: add # krmfn: allow patch-misread");
    tree.write("base/kustomization.yaml", text);
    assert_eq!([findings(&tree, "build base"), findings(&tree, "check")], [NOTHING; 2]);
}

#[test]
fn a_faulty_comment_is_told() {
    for (comment, said) in [
        ("krmfn: allow depracated", "did you mean `deprecated`?"),
        ("krmfn: allow deprecated, nonsense", "there is no warning `nonsense`"),
        ("krmfn: allow file-not-found", "is an error, not a warning"),
        ("krmfn: alow deprecated", "write `# krmfn: allow NAME`"),
        ("krmfn: ignore deprecated", "write `# krmfn: allow NAME`"),
        ("krmfn: allow", "write `# krmfn: allow NAME`"),
    ] {
        let tree = Tree::new(&[("kustomization.yaml", &format!("namespace: a\nnamePrefix: b # {comment}\n"))]);
        let error = tree.ask("build --strict").failure();
        assert!(error.contains("[invalid-allowance]") && error.contains(said) && error.contains(".yaml:2:"), "{error}");
    }
    let prose = "# krmfn: builds this faster\n# krmfn allows it\nnamespace: a # é\n";
    assert_eq!(findings(&Tree::new(&[("kustomization.yaml", prose)]), "build"), NOTHING);
}

#[test]
fn every_command_heeds_comments_settings_and_flags() {
    for command in ["build overlays/dev", "render overlays/dev", "hydrate", "check"] {
        let tree = shop();
        tree.append("base/kustomization.yaml", NO_IMAGE);
        let told = |severity: &str| [format!("{severity} image-no-match base/kustomization.yaml:3")];
        let with = |flags: &str| findings(&tree, &format!("{command} {flags}"));
        assert_eq!(with("--deny deprecated"), told("warning"));
        assert_eq!(with("--deny image-no-match --quiet"), told("error"));
        for (paths, severity) in [("", "error"), ("base", "error"), ("overlays/dev", "error"), ("other", "warning")] {
            tree.write(".krmfn.yaml", format!("deny: [{{warnings: [image-no-match], paths: [{paths}]}}]"));
            assert_eq!(with(""), told(severity), "{command} {paths}");
            assert_eq!(with("--allow image-no-match"), NOTHING);
        }
        let deny = "deny: [{warnings: [image-no-match]}]\n";
        tree.write(".krmfn.yaml", format!("{deny}allow: [{{warnings: [image-no-match], paths: [/base]}}]"));
        assert_eq!(with("--strict"), NOTHING);
        tree.write(".krmfn.yaml", deny);
        tree.write(
            "base/kustomization.yaml",
            format!("resources: [web.yaml]\n# krmfn: allow image-no-match\n{NO_IMAGE}"),
        );
        assert_eq!(with("--strict"), NOTHING);
    }
}

#[test]
fn a_build_finds_the_settings_from_any_folder_and_outlives_faulty_ones() {
    let tree = shop();
    tree.append("base/kustomization.yaml", NO_IMAGE);
    tree.write(".krmfn.yaml", "allow: [{warnings: [image-no-match], paths: [/base/kustomization.yaml]}]");
    tree.ask_in("overlays/dev", "build --strict").success();
    tree.ask_in("../home", "build ../tree/overlays/dev --strict").success();
    let mut post_render = tree.command(KRMFN);
    run_with_input(post_render.args(["post-render", "base", "--strict"]), config_map("other", "a")).success();
    tree.write(".krmfn.yaml", "version: 2");
    assert_eq!(
        findings(&tree, "build base"),
        ["warning image-no-match base/kustomization.yaml:3", "warning ignored-setting .krmfn.yaml:1"]
    );
}

#[test]
fn the_library_heeds_comments_and_settings() {
    let (tree, workspace) = (shop(), krmfn::Workspace::new());
    let (folder, options) = (tree.path("overlays/dev"), krmfn::Options::default());
    let render = || workspace.render(&krmfn::Tree::disk(), &folder, &options);
    tree.append("base/kustomization.yaml", &format!("{NO_IMAGE}- name: other # krmfn: allow image-no-match\n"));
    assert_eq!(render().unwrap().warnings.len(), 1);
    tree.write(".krmfn.yaml", "allow: [{warnings: [image-no-match], paths: [base]}]");
    assert_eq!(render().unwrap().warnings, []);
    assert_eq!(krmfn::build(&folder, &options).unwrap().warnings, NOTHING);
    tree.write(".krmfn.yaml", "deny: [{warnings: [image-no-match]}]");
    assert_eq!(render().unwrap_err().diagnostics()[0].code, "image-no-match");
}

#[test]
fn a_skipped_unit_is_allowed_by_a_comment_and_denied_by_path() {
    let tree = shop();
    let far = "resources: ['https://git.example.com/acme/x//base?ref=v1']";
    tree.write("far/kustomization.yaml", far);
    tree.write(".krmfn.yaml", "deny: [{warnings: [skipped-unit], paths: [far]}]");
    for command in ["list", "check", "diff HEAD"] {
        tree.write("far/kustomization.yaml", far);
        assert_eq!(findings(&tree, command), ["error skipped-unit far/kustomization.yaml:1"]);
        tree.append("far/kustomization.yaml", " # krmfn: allow skipped-unit");
        assert_eq!(findings(&tree, command), NOTHING);
    }
}

#[test]
fn an_allowance_is_unused_only_if_no_unit_can_need_it() {
    let tree = shop();
    tree.write(".krmfn.yaml", "allow:\n- warnings: [skipped-unit, deprecated]\n  paths: [base]\n");
    tree.write("part/kustomization.yaml", format!("kind: Component\n# krmfn: allow image-no-match\n{NO_IMAGE}"));
    tree.append("overlays/prod/kustomization.yaml", "components: [../../part]\n");
    tree.append("overlays/dev/kustomization.yaml", "namePrefix: a # krmfn: allow patch-no-match\n");
    tree.append("base/kustomization.yaml", "nameSuffix: b # krmfn: allow patch-no-match\n");
    let unused = [".krmfn.yaml:2", "base/kustomization.yaml:2", "overlays/dev/kustomization.yaml:3"]
        .map(|place| format!("warning unused-allowance {place}"));
    assert_eq!(findings(&tree, "check"), unused);
    assert_eq!(findings(&tree, "check ."), unused);
    for partial in ["check overlays/dev", "check overlays", "check --base HEAD", "build overlays/dev", "hydrate"] {
        assert_eq!(findings(&tree, partial), NOTHING, "{partial}");
    }
    // This one may need what the base has.
    tree.write("far/kustomization.yaml", "resources: [../base, 'https://git.example.com/acme/x//base?ref=v1']");
    assert_eq!(findings(&tree, "check --allow skipped-unit"), unused[2..]);
    // And these may deploy anything.
    tree.write("set.yaml", application_set("{clusters: {selector: {matchLabels: {a: b}}}}"));
    assert_eq!(findings(&tree, "check --allow skipped-unit"), NOTHING);
}

#[test]
fn a_remote_base_s_deprecations_are_not_ours() {
    let (upstream, tree) = (shop(), Tree::new(&[]));
    upstream.append("base/kustomization.yaml", "commonLabels: {a: b}\n");
    upstream.commit();
    let url = format!("file://{}//overlays/dev?ref=main", upstream.root().display());
    tree.write("kustomization.yaml", format!("resources: ['{url}']\n"));
    tree.krmfn(&["build", "--strict"]).success();
    assert!(tree.krmfn(&["build", &url, "--strict"]).failure().contains("[deprecated]"));
    tree.append("kustomization.yaml", "commonLabels: {c: d}\n");
    assert_eq!(
        tree.krmfn(&["build", "--strict", "--error-format", "json"]).failure().matches("commonLabels").count(),
        1
    );
}

#[test]
fn an_application_s_parameters_allow_and_deny() {
    let tree = shop();
    tree.append("base/kustomization.yaml", NO_IMAGE);
    let (deny, allow) = (
        r#"{"name": "deny", "array": ["image-no-match"]}"#,
        r#"{"name": "allow", "string": "deprecated,image-no-match"}"#,
    );
    let strict = r#"{"name": "strict", "string": "true"}"#;
    let codes = |parameters: &str| {
        let parameters = format!("[{parameters}]");
        tree.write(
            "app.yaml",
            application("a", &format!("path: base, plugin: {{name: krmfn, parameters: {parameters}}}")),
        );
        let sidecar = run(tree
            .command(KRMFN)
            .current_dir(tree.path("base"))
            .env("ARGOCD_APP_PARAMETERS", parameters)
            .arg("render"));
        let preview = tree.ask(&format!("appset app.yaml --render --enable-helm --repo {URL}=."));
        assert_eq!((sidecar.code, sidecar.stderr.is_empty()), (preview.code, preview.stderr.is_empty()), "{preview:?}");
        (sidecar.code, sidecar.stderr)
    };
    assert!(matches!(codes(""), (0, said) if said.contains("warning[image-no-match]")));
    assert!(matches!(codes(deny), (1, said) if said.contains("error[image-no-match]")));
    assert_eq!(codes(&format!("{strict}, {allow}")), (0, String::new()));
    assert!(
        matches!(codes(&deny.replace("image", "imag")), (1, said) if said.contains("did you mean `image-no-match`?"))
    );
    tree.write(".krmfn.yaml", "allow: [{warnings: [image-no-match], paths: [/base/kustomization.yaml]}]");
    assert_eq!(codes(strict), (0, String::new()));
}
