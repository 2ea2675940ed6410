//! The catalog's transformers, under their images' names.

use crate::fixtures::{APP, assert_mentions, tree};
use crate::support::{KRMFN, Run, Tree, run, run_with_input};

const CONFIG_MAP: &str = "v1/ConfigMap";

fn config(image: &str, kind: &str, fields: &str) -> String {
    let (version, kind) = kind.split_once('/').unwrap_or(("fn.kpt.dev/v1alpha1", kind));
    let function = format!("config.kubernetes.io/function: 'container: {{image: \"gcr.io/kpt-fn/{image}\"}}'");
    format!("apiVersion: {version}\nkind: {kind}\nmetadata:\n  name: step\n  annotations:\n    {function}\n{fields}\n")
}

fn build(config: &str, objects: &str) -> Run {
    let tree = tree("transformers", config);
    tree.write("app.yaml", objects);
    tree.krmfn(&["build"])
}

/// In `objects`, one to a line, `<old|new>` is what the function must change.
#[track_caller]
fn assert_changes(image: &str, kind: &str, fields: &str, objects: &[&str]) {
    let side = |group| {
        let choice = regex::Regex::new("<([^|]*)\\|([^>]*)>").unwrap();
        choice.replace_all(&objects.join("\n---\n"), group).into_owned()
    };
    let expected = Tree::new(&[("kustomization.yaml", "resources: [a.yaml]"), ("a.yaml", &side("$2"))]);
    assert_eq!(build(&config(image, kind, fields), &side("$1")).success(), expected.kustomize(&["build"]).success());
}

#[test]
fn set_labels_goes_by_its_tag() {
    let objects = |budget| {
        [
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a<|, labels: {t: '1'}>}, \
             spec: {<|selector: {matchLabels: {t: '1'}}, >template: {<|metadata: {labels: {t: '1'}}>}}}",
            "{apiVersion: v1, kind: Service, metadata: {name: a, labels: {t: <x|'1'>}}<|, spec: {selector: {t: '1'}}>}",
            budget,
        ]
    };
    let budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a<|, labels: {t: '1'}>}, \
        spec: {selector: {matchLabels: {u: v<|, t: '1'>}}}}";
    assert_changes("set-labels:v0.1.5", CONFIG_MAP, "data: {t: '1'}", &objects(budget));
    let untouched_selector = budget.replace("v<|, t: '1'>", "v");
    assert_changes("set-labels:v0.2.1", "SetLabels", "labels: {t: '1'}", &objects(&untouched_selector));
}

#[test]
fn set_annotations_takes_more_fields() {
    let fields = "annotations: {a: b}\nadditionalAnnotationFields: [{kind: A, path: spec/notes, create: true}]";
    let object = "{apiVersion: v1, kind: A, metadata: {name: a<|, annotations: {a: b}>}<|, spec: {notes: {a: b}}>}";
    assert_changes("set-annotations:v0.1.4", "SetAnnotations", fields, &[object]);
}

#[test]
fn set_image_goes_by_its_fields_alone() {
    let objects = [
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {initContainers: [{image: '<web@sha256:ab|new:2>'}], \
         containers: [{image: '<web:1|new:2>'}, {image: website}], extra: <web|'new:2'>, other: {containers: [{image: web}]}}}",
    ];
    let fields = "image: {name: web, newName: new, newTag: '2'}\nadditionalImageFields: [{path: spec/extra}]";
    assert_changes("set-image:v0.1.1", "SetImage", fields, &objects);
}

#[test]
fn set_namespace_moves_references_too() {
    let waits = "config.kubernetes.io/depends-on: apps/namespaces/<old|new>/Deployment/a";
    let objects = [
        "{apiVersion: v1, kind: Namespace, metadata: {name: <old|new>}}",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: <old|new>}}",
        &format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: a<|, namespace: new>, annotations: {{{waits}}}}}}}"
        ),
        "{apiVersion: example.com/v1, kind: Unknown, metadata: {name: a}}",
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, \
         subjects: [{name: a, namespace: <other|new>}, {name: b}]}",
    ];
    assert_changes("set-namespace:v0.4.1", CONFIG_MAP, "data: {namespace: new}", &objects);
    let matching = "namespace: new\nnamespaceMatcher: old";
    let kept = "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: other}}";
    assert_changes("set-namespace:unstable", "SetNamespace", matching, &[objects[0], objects[1], kept]);
    let warning = build(&config("set-namespace:v0.4.1", "SetNamespace", matching), kept).stderr;
    assert_mentions(&warning, &["ignores `namespaceMatcher`", "step.yaml:8"]);
}

#[test]
fn ensure_name_substring_renames_what_lacks_it() {
    let objects = [
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: <a|dev-a>}}",
        "{apiVersion: v1, kind: Namespace, metadata: {name: a}}",
        "{apiVersion: v1, kind: Pod, metadata: {name: my-dev-a}, spec: {volumes: [{configMap: {name: <a|dev-a>}}]}}",
    ];
    assert_changes("ensure-name-substring:v0.2.0", CONFIG_MAP, "data: {prepend: dev-}", &objects);
}

#[test]
fn search_replace_finds_by_path_and_by_value() {
    for (data, spec) in [
        ("by-value: x, put-value: '3'", "{a: <x|3>, b: [<x|3>, xx]}"),
        ("by-value-regex: 'w(\\d)', put-value: 'r${1}'", "{a: <aw1b|r1>, b: w}"),
        ("by-path: 'spec.**.b[*]', put-value: z", "{a: {b: [<x|z>]}, b: x}"),
        ("by-path: spec.new.b, put-value: z", "{a: x<|, new: {b: z}>}"),
        ("by-path: spec.a, by-value: w, put-value: z", "{a: x, b: w}"),
        ("by-value: x", "{a: x}"),
    ] {
        let object = format!("{{apiVersion: v1, kind: A, metadata: {{name: a}}, spec: {spec}}}");
        assert_changes("search-replace:v0.2.0", CONFIG_MAP, &format!("data: {{{data}}}"), &[&object]);
    }
}

#[test]
fn a_generators_hash_and_references_survive() {
    let tree = tree("transformers", &config("set-annotations:v0.1", CONFIG_MAP, "data: {a: b}"));
    tree.write(
        "app.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {volumes: [{configMap: {name: c}}]}}",
    );
    let common = "resources: [app.yaml]\nnamePrefix: p-\nconfigMapGenerator: [{name: c}]\n";
    tree.write("kustomization.yaml", format!("{common}transformers: [step.yaml]"));
    let built = tree.krmfn(&["build"]).success();
    tree.write("kustomization.yaml", format!("{common}commonAnnotations: {{a: b}}"));
    assert_eq!(built, tree.kustomize(&["build"]).success());
}

#[test]
fn render_helm_chart_reads_through_its_mounts() {
    let fields = "helmGlobals: {chartHome: /in/charts}\nhelmCharts:\n- chartArgs: {name: web}\n  templateOptions:\n    \
        releaseName: r\n    values: {valuesFiles: [/in/1.yaml, /in/2.yaml], valuesInline: {a: inline}}";
    let mounts = "\", mounts: [{type: bind, src: ./mine, dst: /in}]}";
    let tree =
        tree("generators", &config("render-helm-chart:v0.2.2", "RenderHelmChart", fields).replace("\"}", mounts));
    tree.write("kustomization.yaml", "{namespace: shop, generators: [step.yaml]}");
    tree.write("mine/1.yaml", "{a: one, b: one}");
    tree.write("mine/2.yaml", "{b: two, c: two}");
    tree.write("mine/charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    let name = "{{ .Release.Name }}-{{ .Values.a }}-{{ .Values.b }}-{{ .Values.c }}";
    tree.write("mine/charts/web/templates/a.yaml", format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}"));
    assert_mentions(&tree.krmfn(&["build"]).failure(), &["--enable-helm"]);
    let helm = std::env::var("KRMFN_TEST_HELM3").unwrap();
    assert_eq!(
        run(tree.command(KRMFN).args(["build", "--enable-helm", "--helm-command", &helm])).success(),
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: r-inline-one-two\n  namespace: shop\n"
    );
}

#[test]
fn fn_run_takes_an_image_and_an_override_wins() {
    let tree = tree("transformers", &config("search-replace", CONFIG_MAP, "data: {by-value: HOST_HERE, put-value: a}"));
    let mut command = tree.command(KRMFN);
    command.args(["fn", "run", "ghcr.io/kptdev/krm-functions-catalog/search-replace:v0.2", "--config=step.yaml"]);
    assert_eq!(run_with_input(&mut command, APP).success(), APP.replace("HOST_HERE", "a"));
    assert_eq!(tree.krmfn(&["build", "--function-override=gcr.io/kpt-fn/search-replace=cat"]).success(), APP);
}

#[test]
fn mistakes_are_refused_at_their_line() {
    let digest = format!("set-labels@sha256:{}", "0".repeat(64));
    for (image, kind, fields, line, why) in [
        ("set-labels:v9", CONFIG_MAP, "data: {a: b}", 6, "does not know what it does at the tag `v9`"),
        (&digest, CONFIG_MAP, "data: {a: b}", 6, "at that digest"),
        ("set-image", CONFIG_MAP, "", 6, "the tag `latest`"),
        ("apply-setters:v0.2", CONFIG_MAP, "", 6, "runs no containers"),
        ("set-labels:v0.2", "Other", "", 2, "must be `SetLabels`"),
        ("set-labels:v0.2", CONFIG_MAP, "", 1, "has no labels in its `data`"),
        ("set-image:v0.1", CONFIG_MAP, "data: {name: a, newTag: b, digest: c}", 7, "both `newTag` and `digest`"),
        ("search-replace:v0.2", CONFIG_MAP, "data: {by-valeu: a}", 7, "did you mean `by-value`?"),
        ("search-replace:v0.2", CONFIG_MAP, "data: {by-value-regex: H, put-value: '${1}'}", 7, "has no group 1"),
        ("ensure-name-substring:v0.2", CONFIG_MAP, "data: {insert: a}", 7, "neither `prepend` nor `append`"),
        ("apply-replacements:v0.1", "ApplyReplacements", "replacements: [{source: {kind: No}, targets: []}]", 7, "No"),
    ] {
        assert_mentions(&build(&config(image, kind, fields), APP).failure(), &[&format!("step.yaml:{line}:"), why]);
    }
}
