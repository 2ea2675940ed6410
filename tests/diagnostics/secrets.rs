//! What messages must not hold: secrets, and text that a terminal or a CI job would obey.

use crate::archive::Case;
use crate::support::{Tree, testdata};

#[test]
fn a_misplaced_secret_is_not_shown() {
    for case in Case::read_all(&testdata("diagnostics/secrets.txt")) {
        for format in ["human", "json"] {
            let stderr = case.tree.krmfn(&["build", "--error-format", format]).failure();
            assert!(!stderr.contains("hunter2"), "{}: {stderr}", case.name);
            assert!(stderr.contains(if format == "json" { "\"line\":" } else { "-->" }), "{}: {stderr}", case.name);
        }
    }
}

#[test]
fn a_path_that_only_resembles_that_of_a_secret_s_data_hides_nothing() {
    for path in ["path: /etc/grafana/datasources", "mountPath: /data"] {
        let pod = format!("kind: Pod\n{path}\nimage: web: 1\n");
        let tree = Tree::new(&[("kustomization.yaml", "resources: [pod.yaml]"), ("pod.yaml", &pod)]);
        let stderr = tree.krmfn(&["build"]).failure();
        assert!(stderr.contains("image: web: 1"), "{stderr}");
    }
}

#[test]
fn names_stay_text() {
    let (name, written) = ("a\x1b[2J\u{9b}\n::error::b ##[error]c", r#""a\e[2J\x9b\n::error::b ##[error]c""#);
    let object =
        format!("{{apiVersion: v1, kind: Pod, metadata: {{name: p, namespace: {written}}}, {written}: 2020-01-01}}");
    let tree = Tree::new(&[(name, &object)]);
    for (kustomization, arguments) in [
        (format!("resources: [{written}]"), &["explain", ".", "Pod/p"][..]),
        (format!("resources: [{written}, {written}]"), &["build"]),
        (format!("{written}: x"), &["build"]),
        (format!("resources: [{written}]\nreplicas: [{{name: {written}}}]"), &["build"]),
    ] {
        tree.write("kustomization.yaml", kustomization);
        let run = tree.krmfn(arguments);
        let shown = run.stdout + &run.stderr;
        assert!(shown.contains("::error::b"), "{shown}");
        assert!(!shown.contains(['\x1b', '\u{9b}']) && !shown.contains("##[error]"), "{shown}");
        assert!(shown.lines().all(|line| !line.trim_start().starts_with("::error")), "{shown}");
    }
}

#[test]
fn helm_debug_hides_a_badly_indented_value_whatever_it_looks_like() {
    for value in ["-----BEGIN KEY-----\\nhunter2", "a\\n---\\nkind: ConfigMap\\nb: hunter2: ["] {
        let tree = Tree::new(&[
            ("kustomization.yaml", "helmCharts: [{name: web, releaseName: a}]"),
            ("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
            ("charts/web/values.yaml", &format!("key: \"{value}\"")),
            ("charts/web/templates/tls.yaml", "kind: Secret\nstringData:\n  key: |\n{{ .Values.key }}\n"),
        ]);
        let stderr = tree.krmfn(&["build", "--enable-helm", "--helm-debug"]).failure();
        assert!(stderr.contains("tls.yaml") && !stderr.contains("hunter2"), "{stderr}");
    }
}
