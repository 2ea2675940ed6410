use serde_json::json;

use crate::support::{KRMFN, Tree, run, tool};
use crate::workshop::assert_mentions;
use crate::{Report, commit, config_map, hydrate, kustomization};

const FROM_SETTINGS: &str = "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: keys, namespace: flux-system}\n";

fn app(data: &str) -> String {
    let data: String = data.split(' ').enumerate().map(|(at, value)| format!("\n  k{at}: {value}")).collect();
    config_map("app", &data)
}

#[test]
fn later_sources_win_and_substitute_wins_over_all() {
    let from =
        "[{kind: ConfigMap, name: settings}, {kind: Secret, name: keys}, {kind: Secret, name: absent, optional: true}]";
    let root =
        kustomization("app", "app", &format!("postBuild: {{substitute: {{C: inline}}, substituteFrom: {from}}}"));
    let tree = Tree::new(&[
        ("root.yaml", &(root + &kustomization("infra", "infra", FROM_SETTINGS))),
        ("infra/a.yaml", &config_map("settings", "{A: map, B: map, C: map}")),
        ("infra/b.yaml", &format!("{SECRET}data: {{B: c2VjcmV0Cg==}}")),
        ("app/a.yaml", &app("${A} ${B} ${C} x${D} ${E:=e}")),
    ]);
    let report = hydrate(&tree, &["root.yaml"]);
    assert_eq!(
        report.manifests("app")[0]["data"],
        json!({"k0": "map", "k1": "secret", "k2": "inline", "k3": "x", "k4": "e"})
    );
    assert_mentions(&report.run.stderr, &["`D` is not set", "app/a.yaml:9"]);
    assert!(!report.run.stderr.contains("`E`"));
}

#[test]
fn two_clusters_keep_their_own() {
    let tree = Tree::new(&[("app/a.yaml", &app("${WHERE}"))]);
    for name in ["prod", "staging"] {
        tree.write(&format!("clusters/{name}/app.yaml"), kustomization("app", "app", FROM_SETTINGS));
        tree.write(&format!("clusters/{name}/settings.yaml"), config_map("settings", &format!("{{WHERE: {name}}}")));
    }
    tree.write("clusters/test/app.yaml", kustomization("app", "app", FROM_SETTINGS));
    let values: Vec<_> =
        hydrate(&tree, &[]).units.iter().map(|unit| unit["manifests"][0]["data"]["k0"].clone()).collect();
    assert_eq!(values, ["prod", "staging", "${WHERE}"]);
}

#[test]
fn what_is_missing_stays_a_placeholder_until_a_file_gives_it() {
    let tree = Tree::new(&[
        ("root.yaml", &kustomization("app", "app", FROM_SETTINGS)),
        ("given.yaml", &config_map("settings", "{A: given}")),
        ("app/a.yaml", &app("${A} ${B:=b} $${C}")),
    ]);
    let report = hydrate(&tree, &["root.yaml"]);
    assert_eq!(report.manifests("app")[0]["data"], json!({"k0": "${A}", "k1": "${B:=b}", "k2": "${C}"}));
    assert_mentions(&report.run.stderr, &["`${A}` stays as it is", "ConfigMap `flux-system/settings`", "app/a.yaml:6"]);
    let report = hydrate(&tree, &["root.yaml", "given.yaml"]);
    assert_eq!(report.manifests("app")[0]["data"], json!({"k0": "given", "k1": "b", "k2": "${C}"}));
    assert_eq!(report.run.stderr, "");
    tree.write(".gitignore", "given.yaml");
    commit(&tree);
    assert!(Report::of(tree.krmfn(&["diff", "HEAD", "root.yaml", "given.yaml", "--format=json"])).units.is_empty());
}

#[test]
fn what_sops_has_encrypted_needs_a_key() {
    let from = "postBuild: {substituteFrom: [{kind: Secret, name: keys}, {kind: Secret, name: env}]}";
    let generator = "{name: env, envs: [a.env], options: {disableNameSuffixHash: true}}, {name: file, files: [a.json]}";
    let tree = Tree::new(&[
        (
            "root.yaml",
            &(kustomization("app", "app", from) + &kustomization("keys", "keys", "decryption: {provider: sops}")),
        ),
        (
            "keys/kustomization.yaml",
            &format!("namespace: flux-system\nresources: [a.yaml]\nsecretGenerator: [{generator}]"),
        ),
        ("keys/a.yaml", &format!("{SECRET}stringData: {{A: hunter2}}")),
        ("keys/a.env", "B=swordfish\n"),
        ("keys/a.json", "{\"a\": 1}"),
        ("app/a.yaml", &app("${A} ${B} ${C:=c}")),
    ]);
    let key = tree.home().join("key.txt");
    run(tree.command(tool("age-keygen")).arg("-o").arg(&key)).success();
    let recipient = run(tree.command(tool("age-keygen")).arg("-y").arg(&key)).success();
    for args in [&["--encrypted-regex", "^stringData$", "keys/a.yaml"][..], &["keys/a.env"], &["keys/a.json"]] {
        run(tree.command(tool("sops")).args(["encrypt", "-i", "--age", recipient.trim()]).args(args)).success();
    }
    let locked = hydrate(&tree, &["root.yaml"]);
    assert_eq!(locked.manifests("app")[0]["data"], json!({"k0": "${A}", "k1": "${B}", "k2": "c"}));
    assert_mentions(&locked.run.stderr, &["the Secret `flux-system/keys` is encrypted"]);

    let open = Report::of(run(tree.command(KRMFN).env("SOPS_AGE_KEY_FILE", &key).args([
        "hydrate",
        "root.yaml",
        "--format=json",
    ])));
    assert_eq!(open.manifests("app")[0]["data"], json!({"k0": "hunter2", "k1": "swordfish", "k2": "c"}));
    let [env, file, keys] = open.manifests("keys") else { panic!("{}", open.run.stdout) };
    assert_eq!(
        (&env["data"], &keys["stringData"], keys.get("sops")),
        (&json!({"B": "c3dvcmRmaXNo"}), &json!({"A": "hunter2"}), None)
    );
    assert_eq!(file["data"]["a.json"], "ewoJImEiOiAxCn0K");
}

#[test]
fn a_fault_is_told_at_its_scalar_and_shows_no_secret() {
    let root = kustomization("app", "app", "postBuild: {substituteFrom: [{kind: Secret, name: keys}]}");
    let tree =
        Tree::new(&[("root.yaml", &format!("{root}---\n{SECRET}stringData: {{A: '*hunter2: [', B: oooooooo}}"))]);
    let nested = format!("{}{}", "${B:=".repeat(200), "}".repeat(200));
    let growing = (0..40).fold("x".to_owned(), |inner, _| format!("${{B//o/{inner}}}"));
    for (value, said) in [
        ("${A}", "no longer YAML"),
        ("${A", "not closed"),
        ("${B/x}", "OLD/NEW"),
        (&nested, "limit"),
        (&growing, "limit"),
    ] {
        tree.write("app/a.yaml", app(&format!("${{B}} {value}")));
        let report = hydrate(&tree, &["root.yaml"]);
        assert_mentions(&report.run.stderr, &[said, "app/a.yaml:7"]);
        assert!(report.run.code == 1 && !(report.run.stderr + &report.run.stdout).contains("hunter2"));
    }
}

#[test]
fn a_pattern_cuts_by_bytes_as_in_flux() {
    let root = kustomization("app", "app", "postBuild: {substitute: {A: éaé, B: b}}");
    let tree = Tree::new(&[("root.yaml", &root), ("app/a.yaml", &app("${A%?} ${A##?} ${B:=${A#?}}"))]);
    let data = json!({"k0": "éa\u{fffd}", "k1": "aé", "k2": "b"});
    assert_eq!(hydrate(&tree, &["root.yaml"]).manifests("app")[0]["data"], data);
    tree.write("app/a.yaml", app("${A#?}"));
    assert_mentions(&hydrate(&tree, &["root.yaml"]).run.stderr, &["cuts a character in two", "app/a.yaml:"]);
}

#[test]
fn a_misspelt_field_of_post_build_is_told() {
    let root = kustomization("app", "app", "postBuild: {substitude: {A: a}}");
    let tree = Tree::new(&[("root.yaml", &root), ("app/a.yaml", &app("${A}"))]);
    assert_mentions(
        &hydrate(&tree, &["root.yaml"]).run.stderr,
        &["no field `substitude`", "`substitute`?", "root.yaml:8"],
    );
}
