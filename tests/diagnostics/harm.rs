//! Harm that kustomize does in silence, where the files cannot stand in an archive. The rest is in `harm.txt`.

use crate::support::{Run, Tree};

fn build_beside_kustomize(tree: &Tree, flags: &[&str]) -> Run {
    let arguments = [&["build"], flags].concat();
    let run = tree.krmfn(&arguments);
    assert_eq!((run.code, &run.stdout), (0, &tree.kustomize(&arguments).success()), "{}", run.stderr);
    run
}

#[test]
fn a_bare_carriage_return_in_an_env_file_is_told_once_where_it_matters() {
    for (text, warnings) in [
        ("A=1\rB=plum-orchard # note \r", 1),
        ("# settings\rB=plum-orchard\r", 1),
        ("A=1\r\r\nB=plum-orchard\r\r\n", 1),
        ("A=1\r\nB=2\r", 0),
        ("A=1\n\rB=2\n\r", 0),
        ("\u{FEFF}# one\r# two\r\nA=1\n", 0),
    ] {
        let tree = Tree::new(&[("kustomization.yaml", "secretGenerator: [{name: s, envs: [a.env]}]"), ("a.env", text)]);
        let said = build_beside_kustomize(&tree, &[]).stderr;
        assert_eq!(
            [said.matches("warning[").count(), said.matches("carriage return").count()],
            [warnings; 2],
            "{said}"
        );
        assert!(!said.contains("plum") && !said.contains("also at"), "{said}");
    }
}

#[test]
fn a_function_that_passes_on_its_configs_mark_is_told_from_one_that_means_it() {
    const CONFIG: &str = "apiVersion: example.com/v1\nkind: Login\nmetadata:\n  name: login\n  annotations:\n    \
        config.kubernetes.io/function: 'exec: {path: ./make}'\n";
    const MARK: &str = "config.kubernetes.io/local-config: 'true'";
    for field in ["generators", "transformers"] {
        for (marks, is_inherited) in [(format!("{MARK}, config.kubernetes.io/function: x"), true), (MARK.into(), false)]
        {
            let kustomization = format!("{{configMapGenerator: [{{name: c}}], {field}: [login.yaml]}}");
            let tree = Tree::new(&[("kustomization.yaml", &kustomization), ("login.yaml", CONFIG)]);
            let secret =
                format!("{{apiVersion: v1, kind: Secret, metadata: {{name: made, annotations: {{{marks}}}}}}}");
            tree.write_executable("make", format!("#!/bin/sh\nsed \"/^items:/a\\\\\n- {secret}\"\n"));
            let run = build_beside_kustomize(&tree, &["--enable-alpha-plugins", "--enable-exec"]);
            assert!(!run.stdout.contains("made"), "{}", run.stdout);
            let told = run.stderr.matches("[resource-dropped]: Secret `made`").count();
            assert_eq!([told, run.stderr.matches("warning[").count()], [usize::from(is_inherited); 2], "{run:?}");
        }
    }
}

#[test]
fn a_mark_that_a_generator_merges_into_another_object_is_told() {
    const SECRET: &str = "{apiVersion: v1, kind: Secret, metadata: {name: made, annotations: {\
        config.kubernetes.io/local-config: 'true', config.kubernetes.io/function: x, \
        kustomize.config.k8s.io/behavior: merge}}}";
    let config = "{apiVersion: example.com/v1, kind: Login, \
        metadata: {name: login, annotations: {config.kubernetes.io/function: 'exec: {path: ./make}'}}}";
    let kustomization = "{secretGenerator: [{name: made}], generators: [login.yaml]}";
    let tree = Tree::new(&[("kustomization.yaml", kustomization), ("login.yaml", config)]);
    tree.write_executable("make", format!("#!/bin/sh\nsed \"/^items:/a\\\\\n- {SECRET}\"\n"));
    let run = build_beside_kustomize(&tree, &["--enable-alpha-plugins", "--enable-exec"]);
    assert!(run.stderr.contains("[resource-dropped]: Secret `made") && run.stderr.contains("inherited"), "{run:?}");
}

#[test]
fn a_clusters_object_in_the_place_of_a_kustomization_is_named() {
    for (api_version, kind, named) in [
        ("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "Flux's Kustomization object"),
        ("argoproj.io/v1alpha1", "Application", "a cluster's Application object"),
    ] {
        let object = format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: apps}}\nspec: {{path: .}}\n");
        let tree = Tree::new(&[("kustomization.yaml", &object), ("top/kustomization.yaml", "resources: [../base]")]);
        tree.write("base/kustomization.yaml", &object);
        for arguments in [&["build"][..], &["build", "top"], &["edit", "set", "namespace", "shop"]] {
            let error = tree.krmfn(arguments).failure();
            assert!(error.contains(named) && error.contains("another name"), "{error}");
        }
    }
}
