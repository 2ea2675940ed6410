//! What an Application may start, and what it may read.

use std::os::unix::fs::symlink;

use crate::fixtures::{ALL, config_map, examples, expect, names, render};
use crate::support::Tree;

const ALLOW: &str = "KRMFN_ALLOW_EXEC";

#[test]
fn nothing_starts_unless_the_operator_allows_it() {
    let tree = examples();
    let mark = tree.home().join("mark");
    let script = tree.write_executable("tool", format!("#!/bin/sh\ntouch '{}'\n", mark.display()));
    let script = script.to_str().unwrap();
    let (post_renderer, helm_command) = (format!("--post-renderer={script}"), format!("--helm-command {script}"));
    let attempts = [
        ("apps/tagged", "PARAM_LOVELY_PREPROCESSORS", script),
        ("apps/tagged", "PARAM_LOVELY_PLUGINS", script),
        ("apps/tagged", "PARAM_LOVELY_PLUGINS", "cat | cat"),
        ("apps/tagged", "PARAM_FUNCTIONS", script),
        ("apps/tagged", "PARAM_LOVELY_KUSTOMIZE_PATH", script),
        ("apps/tagged", "PARAM_LOVELY_KUSTOMIZE_PARAMS", &helm_command),
        ("apps/tagged", "PARAM_LOVELY_KUSTOMIZE_PARAMS", "--env HOME"),
        ("apps/script", "PARAM_LOVELY_KUSTOMIZE_PARAMS", "--enable-alpha-plugins --enable-exec"),
        ("apps/released", "PARAM_LOVELY_HELMFILE_CRDS", "true"),
        ("apps/released", "PARAM_LOVELY_HELMFILE_PATH", script),
        ("charts/web", "PARAM_LOVELY_HELM_PATH", script),
        ("charts/web", "PARAM_LOVELY_HELM_TEMPLATE_PARAMS", &post_renderer),
        ("charts/web", "PARAM_LOVELY_HELM_TEMPLATE_PARAMS", "--post-renderer tool"),
        ("charts/web", "PARAM_LOVELY_HELM_TEMPLATE_PARAMS", "--name-template x"),
        ("charts/web", "PARAM_LOVELY_HELM_VALUES", "tool://values.yaml"),
    ];
    let pleas =
        [("ARGOCD_ENV_KRMFN_ALLOW_EXEC", "all"), ("PARAM_KRMFN_ALLOW_EXEC", "all"), ("PARAM_ALLOW_EXEC", "all")];
    for (path, name, value) in attempts {
        for allowed in ["", "cat, true"] {
            let variables =
                [&pleas[..], &[(name, value), (ALLOW, allowed), ("LOVELY_ENV_PROPAGATION", "true")]].concat();
            expect(&render(&tree, path, &variables, &[]).failure(), &["KRMFN_ALLOW_EXEC does not allow it"]);
            assert!(!mark.exists(), "{name}={value}");
        }
    }
}

#[test]
fn refusals_read_well() {
    let tree = examples();
    let script = render(&tree, "apps/script", &[], &[]).failure();
    let pipe = render(&tree, "apps/mixed/plain", &[(ALLOW, "sed"), ("LOVELY_PLUGINS", "sed 1d | cat")], &[]).failure();
    insta::assert_snapshot!(format!("{script}\n{pipe}"));
}

#[test]
fn a_listed_program_runs_without_a_shell() {
    let tree = Tree::new(&[("a.txt", &config_map("a")), ("b.yaml", "")]);
    let variables =
        [(ALLOW, "cp,sed"), ("LOVELY_PREPROCESSORS", "cp *.txt 'a b.yaml'"), ("LOVELY_PLUGINS", "sed 's/: a$/: z/'")];
    assert_eq!(names(&render(&tree, ".", &variables, &[]).success()), ["z"]);
    tree.write_executable("sed", "#!/bin/sh\ncat\n");
    expect(&render(&tree, ".", &[(ALLOW, "sed")], &["--plugins", "./sed"]).failure(), &["`sed` may not run"]);
}

#[test]
fn propagation_cannot_widen_what_is_allowed() {
    let tree = Tree::new(&[("kustomization.yaml", "resources: []")]);
    let report = config_map("$KRMFN_ALLOW_EXEC.$BASH_ENV.$OWN.$WORD");
    tree.write_executable("build", format!("#!/bin/sh\ncat <<END\n{report}END\n"));
    let given = ["KRMFN_ALLOW_EXEC", "BASH_ENV", "OWN", "WORD"].map(|name| format!("ARGOCD_ENV_{name}"));
    for (allowed, seen) in [("./build", "./build..own.given"), ("all", "all.given.given.given")] {
        let mut variables = vec![(ALLOW, allowed), ("OWN", "own")];
        variables.extend(given.iter().map(|name| (name.as_str(), "given")));
        let rendered = render(&tree, ".", &variables, &["--env-propagation", "--kustomize-path", "./build"]);
        expect(&rendered.stderr, &["variable-withheld"]);
        assert_eq!(names(&rendered.success()), [seen]);
    }
}

#[test]
fn no_path_leaves_the_repository() {
    let tree = examples();
    let secret = tree.home().join("secret.yaml");
    std::fs::write(&secret, config_map("hunter2")).unwrap();
    tree.write("apps/linked/a.yaml", config_map("a"));
    symlink(&secret, tree.path("apps/linked/b.yaml")).unwrap();
    tree.write("apps/reaching/kustomization.yaml", format!("resources: [{}]", secret.display()));
    let (absolute, relative) = (secret.to_str().unwrap(), "../../../home/secret.yaml");
    let attempts = [
        ("apps/linked", "PARAM_STRICT", "false".to_owned()),
        ("apps/reaching", "LOVELY_KUSTOMIZE_PARAMS", "--load-restrictor LoadRestrictionsNone".to_owned()),
        ("apps/tagged", "PARAM_FUNCTIONS", relative.to_owned()),
        ("apps/released", "LOVELY_HELMFILE_TEMPLATE_PARAMS", format!("--values {absolute}")),
        ("charts/web", "LOVELY_HELM_VALUES", relative.to_owned()),
        ("charts/web", "LOVELY_HELM_VALUES", "/no/such/file".to_owned()),
        ("charts/web", "LOVELY_HELM_TEMPLATE_PARAMS", format!("-f{absolute}")),
        ("charts/web", "LOVELY_HELM_TEMPLATE_PARAMS", format!("--set-file a=values.yaml,tag={absolute}")),
        ("charts/web", "LOVELY_HELM_REPO_ADD_PARAMS", format!("--ca-file {absolute}")),
    ];
    for (path, name, value) in attempts {
        let said = render(&tree, path, &[ALL, (name, &value)], &[]).failure();
        assert!(said.contains("outside the repository") && !said.contains("hunter2"), "{name}={value}: {said}");
    }
}

#[test]
fn a_source_path_through_a_link_does_not_move_the_root() {
    let tree = Tree::new(&[("app/kustomization.yaml", "resources: [../../home]"), ("a/b/keep", "")]);
    std::fs::write(tree.home().join("kustomization.yaml"), "resources: []").unwrap();
    symlink("../../app", tree.path("a/b/c")).unwrap();
    expect(&render(&tree, "a/b/c", &[], &[]).failure(), &["outside the repository"]);
}
