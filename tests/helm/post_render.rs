//! `post-render`, by itself and under each Helm.

use crate::servers::ChartRepository;
use crate::support::Run;
use crate::workshop::{Workshop, assert_mentions, files_in, with_each_helm};

pub fn scaling_patch(name: &str, replicas: u32) -> String {
    format!("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\nspec:\n  replicas: {replicas}\n")
}

const CRD_PATCH: &str = "patches:
- patch: |-
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: baskets.shop.example.com
      annotations:
        helm.sh/resource-policy: keep
";

fn with_chart() -> Workshop {
    let workshop = Workshop::new(4);
    workshop.copy("web", "chart");
    workshop
}

#[test]
fn the_input_stands_in_for_a_missing_file_or_joins_the_resources() {
    let workshop = with_chart();
    let rest = "namespace: shop\nnamePrefix: p-\nsortOptions: {order: fifo}\nconfigMapGenerator: [{name: made}]\n";
    workshop.write("overlay/extra.yaml", "{apiVersion: v1, kind: Service, metadata: {name: extra}}");
    workshop.write("overlay/kustomization.yaml", format!("resources: [extra.yaml, all.yaml]\n{rest}"));
    let expected = workshop.shell("helm template demo ./chart >overlay/all.yaml && kustomize build overlay").success();
    let with_leftover = workshop.shell("helm template demo ./chart | krmfn post-render overlay").failure();
    assert_mentions(&with_leftover, &["defined twice", "`overlay/all.yaml` exists"]);
    workshop.shell("rm overlay/all.yaml").success();

    for (listed, flags) in [(", all.yaml", ""), (", ./helm.yaml", "--as helm.yaml"), ("", "")] {
        workshop.write("overlay/kustomization.yaml", format!("resources: [extra.yaml{listed}]\n{rest}"));
        let before = files_in(&workshop.tree.root());
        let line = format!("helm template demo ./chart | krmfn post-render overlay {flags}");
        assert_eq!(workshop.shell(&line).success(), expected);
        assert!(files_in(&workshop.tree.root()) == before);
    }
}

#[test]
fn quick_edits_need_no_kustomization_and_follow_one_that_is_there() {
    let workshop = with_chart();
    workshop.write("scale.yaml", scaling_patch("demo-web", 3));
    let output = workshop
        .shell("helm template demo ./chart | krmfn post-render --patch scale.yaml --image nginx:1.30")
        .success();
    assert_mentions(&output, &["replicas: 3", "image: nginx:1.30"]);

    workshop.write("overlay/kustomization.yaml", "namePrefix: p-\nconfigMapGenerator: [{name: made}]");
    workshop.write("scale.yaml", scaling_patch("p-demo-web", 4));
    let plain = workshop.shell("helm template demo ./chart | krmfn post-render overlay").success();
    let line =
        "helm template demo ./chart | (cd overlay; krmfn post-render --patch ../scale.yaml --image nginx=mirror/nginx)";
    let expected = plain.replace("replicas: 1", "replicas: 4").replace("image: nginx", "image: mirror/nginx");
    assert_eq!(workshop.shell(line).success(), expected);
}

#[test]
fn nothing_is_printed_unless_all_is_well() {
    let workshop = Workshop::new(4);
    let object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n";
    workshop.write("operations.yaml", "- {op: remove, path: /data}");
    workshop.write("adds/kustomization.yaml", "configMapGenerator: [{name: made}]");
    workshop.write("deletes/kustomization.yaml", "patches: [{path: delete.yaml}]");
    workshop.write("deletes/delete.yaml", object.replacen('{', "{$patch: delete, ", 1));
    for (arguments, input, expected) in [
        ("adds", "", "no manifests"),
        ("adds", "---\n# Source: web/templates/a.yaml\n", "no manifests"),
        ("adds", &format!("{object}---\n# Source: web/templates/b.yaml\nkind: Pod\n"), "web/templates/b.yaml"),
        ("adds", &format!("{object}---\n{object}"), "defined twice"),
        ("deletes", object, "no object is left"),
        ("nowhere", object, "does not exist"),
        ("", object, "has no kustomization.yaml"),
        ("--patch operations.yaml", object, "`--patch` takes strategic merge patches"),
        ("--patch none.yaml", object, "`none.yaml` does not exist"),
    ] {
        assert_mentions(
            &workshop.shell_with_input(&format!("krmfn post-render {arguments}"), input).failure(),
            &[expected],
        );
    }
}

#[test]
fn functions_run_with_the_flags_of_build() {
    let workshop = with_chart();
    workshop
        .shell_with_input("mkdir overlay; cat >overlay/fn; chmod +x overlay/fn", "#!/bin/sh\nsed s/nginx/httpd/\n")
        .success();
    workshop.write("overlay/kustomization.yaml", "transformers: [fn.yaml]");
    let annotations = "{config.kubernetes.io/function: 'exec: {path: ./fn}'}";
    workshop.write(
        "overlay/fn.yaml",
        format!("{{apiVersion: a/v1, kind: Swap, metadata: {{name: a, annotations: {annotations}}}}}"),
    );
    let flags = "--post-renderer-args=--enable-alpha-plugins --post-renderer-args=--enable-exec";
    let output = workshop.shell(&format!("helm template demo ./chart {} {flags}", workshop.post_renderer())).success();
    assert_mentions(&output, &["image: httpd:1.27", "# Source: web/templates/deployment.yaml"]);
}

/// The `kustomized-helm` example of argocd-example-apps, which patches a name that only the default release has.
#[test]
fn a_patch_for_another_release_name_is_explained() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::public(workshop, &["1.0.0"]);
        workshop
            .umbrella("charts/shop", &[&format!("{{name: web, version: 1.0.0, repository: '{}'}}", repository.url)]);
        workshop.write("overlay/kustomization.yaml", "resources: [all.yaml]\npatches: [{path: scale.yaml}]");
        workshop.shell("cp -r charts/shop . && helm dependency build shop").success();
        let patched =
            "- {name: shop, releaseName: demo, includeCRDs: true}\npatchesStrategicMerge: [overlay/scale.yaml]";
        let inflate = || workshop.build(&format!("{patched}\n{CRD_PATCH}"), &[]);
        let line = format!("helm template demo shop {}", workshop.post_renderer());

        workshop.write("overlay/scale.yaml", scaling_patch("release-name-web", 3));
        for error in [inflate().failure(), workshop.shell(&line).failure()] {
            assert_mentions(&error, &["overlay/scale.yaml:4", "`demo-web`", "the release name differs"]);
        }
        workshop.write("overlay/scale.yaml", scaling_patch("demo-web", 3));
        assert_mentions(&inflate().success(), &["replicas: 3", "helm.sh/resource-policy: keep"]);
        assert_mentions(&workshop.shell(&line).success(), &["replicas: 3"]);
    });
}

#[test]
fn a_crd_is_patched_wherever_helm_passes_it_on() {
    with_each_helm(|workshop| {
        workshop.copy("web", "chart");
        workshop.write("overlay/kustomization.yaml", CRD_PATCH);
        let piped = workshop.shell("helm template demo ./chart --include-crds | krmfn post-render overlay").success();
        assert_mentions(&piped, &["helm.sh/resource-policy: keep"]);

        let line = format!("helm template demo ./chart --include-crds {}", workshop.post_renderer());
        if workshop.major == 4 {
            assert_mentions(&workshop.shell(&line).failure(), &["baskets.shop.example.com", "`crds/`"]);
            workshop.shell("mv chart/crds/basket.yaml chart/templates").success();
        }
        assert_mentions(&workshop.shell(&line).success(), &["helm.sh/resource-policy: keep"]);
    });
}

#[test]
fn hooks_may_share_an_identity_and_objects_keep_their_templates() {
    with_each_helm(|workshop| {
        workshop.copy("hooked", "chart");
        let kustomization = "namePrefix: p-
patches:
- patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {patched: here}}'
- patch: '- {op: add, path: /metadata/annotations, value: {only: this}}'
  target: {kind: Pod}
";
        workshop.write("overlay/kustomization.yaml", kustomization);
        let output = workshop.shell(&format!("helm template demo ./chart {}", workshop.post_renderer())).success();
        // Helm 3 keeps hooks from a post-renderer.
        let patched = if workshop.major == 3 { 1 } else { 3 };
        assert_eq!(output.matches("patched: here").count(), patched, "{output}");
        assert_eq!(output.matches("name: p-settings").count(), patched + 1, "{output}");
        assert_mentions(&output, &["role: ordinary", "role: pre-install", "role: pre-upgrade", "only: this"]);
        assert!(!output.contains("postrender"), "{output}");
    });
}

#[test]
fn a_fault_in_a_charts_output_names_its_template() {
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n";
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  note: |\n    # Source: other.yaml\n";
    with_each_helm(|workshop| {
        workshop.umbrella("charts/shop", &[]);
        workshop.write("charts/shop/templates/service.yaml", service);
        workshop.write("overlay/kustomization.yaml", "commonAnnotations: {team: shop}");
        let line = format!("helm template demo charts/shop {} --post-renderer-args=--strict", workshop.post_renderer());
        for (faulty, other) in [
            (service, "shop/templates/service.yaml"),
            (&format!("{map}  size: small\n  size: large\n"), ""),
            (&format!("{map}  version: 1.10\n"), ""),
            ("apiVersion: v1\nkind: Pod\nmetadata: {labels: {a: b}}\n", ""),
        ] {
            workshop.write("charts/shop/templates/faulty.yaml", faulty);
            for error in [workshop.shell(&line), workshop.build("- {name: shop}", &["--strict"])].map(Run::failure) {
                assert_mentions(&error, &["comes from shop/templates/faulty.yaml", other]);
                assert!(!error.contains("other.yaml"), "{error}");
            }
        }
    });
}

#[test]
fn what_helm_holds_back_or_passes_on_is_named_as_a_cause() {
    let job = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: migrate, annotations: {helm.sh/hook: test}}\n";
    with_each_helm(|workshop| {
        workshop.copy("web", "chart");
        workshop.write("chart/templates/job.yaml", job);
        let line = format!("helm template demo ./chart {} --post-renderer-args=--strict", workshop.post_renderer());
        let run = |patch: &str| {
            workshop.write("overlay/kustomization.yaml", format!("patches:\n- {patch}\n"));
            workshop.shell(&line)
        };
        let label = "patch: '[{\"op\": \"add\", \"path\": \"/metadata/labels\", \"value\": {}}]'";
        let for_hooks = [
            run("patch: '{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {backoffLimit: 1}}'"),
            run(&format!("{{target: {{kind: Job}}, {label}}}")),
        ];
        let pause = "patch: '[{\"op\": \"add\", \"path\": \"/spec/paused\", \"value\": true}]'";
        let for_workloads = run(&format!("{{target: {{kind: Deployment|Job}}, {pause}}}"));
        if workshop.major == 3 {
            for_hooks.into_iter().for_each(|run| assert_mentions(&run.failure(), &["Helm 3 keeps them"]));
            assert_mentions(&for_workloads.success(), &["paused: true"]);
            assert_mentions(
                &workshop.shell(&format!("{line} --output-dir out >written")).failure(),
                &["`--output-dir`"],
            );
        } else {
            for_hooks.into_iter().for_each(|run| drop(run.success()));
            assert_mentions(&for_workloads.failure(), &["Job `migrate` is a hook", "'!helm.sh/hook'"]);
            let target = "{kind: Deployment|Job, annotationSelector: '!helm.sh/hook'}";
            assert_mentions(&run(&format!("{{target: {target}, {pause}}}")).success(), &["paused: true"]);
        }
        let for_definitions = format!("target:\n    name: basket.*\n    kind: CustomResourceDefinition\n  {label}");
        assert_mentions(&run(&for_definitions).failure(), &["`crds/`"]);
    });
}

#[test]
fn helm_4s_annotation_is_not_copied_and_a_hook_needs_no_name() {
    let workshop = with_chart();
    let hook =
        "apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: migrate-, annotations: {helm.sh/hook: test}}\n";
    workshop.write("chart/templates/job.yaml", hook);
    let kustomization = "namePrefix: p-
patches:
- patch: '- {op: copy, from: /metadata/annotations, path: /spec/template/metadata/annotations}'
  target: {kind: Deployment}
";
    workshop.write("overlay/kustomization.yaml", kustomization);
    let output = workshop.shell(&format!("helm template demo ./chart {}", workshop.post_renderer())).success();
    assert_mentions(&output, &["generateName: p-migrate-", "# Source: web/templates/job.yaml"]);
    assert!(!output.contains("postrender") && !output.contains("name: p-migrate"), "{output}");
}

#[test]
fn helm_4s_user_sees_every_message() {
    let workshop = with_chart();
    let line = format!("helm template demo ./chart {}", workshop.post_renderer());
    workshop.write("overlay/kustomization.yaml", "commonLabels: {a: b}");
    let warned = workshop.shell(&line);
    assert_mentions(&warned.stderr, &["`commonLabels` is deprecated"]);
    assert!(!workshop.shell(&format!("{line} >log 2>&1; cat log")).success().contains("deprecated"));
    assert_mentions(&warned.success(), &["a: b"]);

    assert_mentions(&workshop.shell(&format!("{line} --post-renderer-args=--stritc")).failure(), &["--stritc"]);
    for redirection in ["2>log", "2>>log"] {
        let logged = workshop.shell(&format!("rm log; {line} --post-renderer-args=--strict {redirection}; cat log"));
        assert_mentions(&logged.stdout, &["`commonLabels` is deprecated", "Error: "]);
    }
}

#[test]
fn the_plugin_is_for_helm_4_alone() {
    let workshop = with_chart();
    for _ in 0..2 {
        assert_mentions(
            &workshop.shell("krmfn install-helm-plugin && helm plugin list").success(),
            &["postrenderer/v1"],
        );
    }
    workshop.shell("helm plugin uninstall krmfn && krmfn version").success();
    workshop.write("overlay/kustomization.yaml", "namePrefix: p-");
    let line = "export HELM_PLUGINS=\"$HOME/my plugins\"; krmfn install-helm-plugin &&
                helm template demo ./chart --post-renderer krmfn --post-renderer-args overlay";
    assert_mentions(&workshop.shell(line).success(), &["name: p-demo-web"]);

    let old = Workshop::new(3);
    let as_for_helm_3 = format!("krmfn install-helm-plugin && helm template demo ./chart {}", old.post_renderer());
    assert_mentions(&workshop.shell(&as_for_helm_3).success(), &["name: p-demo-web"]);
    assert_mentions(&old.shell("krmfn install-helm-plugin").failure(), &["Helm 3", "--post-renderer-args post-render"]);
    old.shell("helm plugin list").success();
}
