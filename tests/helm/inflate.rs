//! Local charts.

use crate::workshop::{Workshop, assert_mentions, with_each_helm};

fn assert_same_as_kustomize(case: &str, flags: &str) {
    with_each_helm(|workshop| {
        workshop.copy("inflate", "");
        let arguments = format!("build {case} --enable-helm --load-restrictor LoadRestrictionsNone {flags}");
        let expected = workshop.shell(&format!("kustomize {arguments}")).success();
        assert_mentions(&expected, &["kind: Probe"]);
        assert_eq!(workshop.shell(&format!("krmfn {arguments}")).success(), expected);
    });
}

#[test]
fn options_and_flags_are_kustomizes() {
    let flags = "--helm-kube-version 1.31.0 --helm-api-versions first/v1 --helm-api-versions second/v1 --helm-debug";
    assert_same_as_kustomize("options", flags);
}

#[test]
fn values_merge_as_in_kustomize() {
    assert_same_as_kustomize("values", "");
}

#[test]
fn the_deprecated_field_is_kustomizes() {
    assert_same_as_kustomize("deprecated", "");
}

#[test]
fn the_builtin_generator_is_kustomizes() {
    assert_same_as_kustomize("generator", "");
}

#[test]
fn a_shared_base_is_rendered_for_each_namespace() {
    assert_same_as_kustomize("shared-base", "");
}

#[test]
fn values_and_fields_that_are_lost_are_warned_of() {
    let workshop = Workshop::new(4);
    workshop.copy("inflate", "");
    let build = |case| workshop.shell(&format!("krmfn build {case} --enable-helm --load-restrictor none --strict"));
    assert_mentions(&build("values").failure(), &["dropped-alias", "own.yaml:4", "`copy`", "`requests`"]);
    assert_mentions(&build("generator").failure(), &["ignored-field", "did you mean `includeCRDs`?"]);
    assert_mentions(&build("deprecated").failure(), &["ignored-field", "`extraArgs`", "`releaseNamespace`"]);
}

#[test]
fn a_values_file_in_utf_16_merges_as_in_kustomize() {
    let workshop = Workshop::new(4);
    workshop.copy("web", "charts/web");
    workshop.write("own.yaml", "\u{feff}replicas: 6\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let built =
        workshop.build("- {name: web, releaseName: a, valuesFile: own.yaml, valuesInline: {a: b}}", &[]).success();
    assert_mentions(&built, &["replicas: 6"]);
    assert_eq!(workshop.shell("kustomize build --enable-helm").success(), built);
}

#[test]
fn charts_render_at_once_and_the_version_is_asked_once() {
    let workshop = Workshop::new(4);
    workshop.copy("web", "charts/web");
    // No render goes on until all three have started.
    let log = workshop.watch_helm(
        r#"tries=0
        while [ "$1" = template ] && [ "$(grep -c ^template ~/helm.log)" -lt 3 ]; do
          tries=$((tries + 1)); [ $tries -lt 600 ] || exit 1; sleep 0.1
        done"#,
    );
    let entries = ["a", "b", "c"].map(|name| format!("- {{name: web, releaseName: {name}}}")).join("\n");
    assert_mentions(&workshop.build(&entries, &[]).success(), &["a-web", "b-web", "c-web"]);
    assert_eq!(log().lines().filter(|line| line.starts_with("version")).count(), 1);
}

#[test]
fn a_failure_shows_helms_message_and_the_entry() {
    with_each_helm(|workshop| {
        workshop.copy("web", "charts/web");
        workshop.write("charts/web/templates/check.yaml", "{{ required \"a host is needed\" .Values.host }}");
        let error = workshop
            .build("- {name: web, valuesInline: {host: '#'}}\n- name: web", &["--helm-api-versions=a/v1"])
            .failure();
        assert_mentions(&error, &["a host is needed", "web/templates/check.yaml:1", "kustomization.yaml:3"]);
        assert!(!error.contains("api-versions"), "{error}");

        workshop.write("broken.yaml", "a: [\n");
        let error = workshop.build("- {name: web, valuesFile: broken.yaml}", &[]).failure();
        assert_mentions(&error, &["failed to parse broken.yaml"]);
    });
}

#[test]
fn debugging_shows_what_was_rendered_but_no_secret() {
    with_each_helm(|workshop| {
        workshop.copy("web", "charts/web");
        workshop.write("charts/web/templates/broken.yaml", "kind: [unclosed\n");
        workshop.write("charts/web/templates/secret.yaml", "kind: Secret\nstringData: {key: hunter2}\n");
        let error = workshop
            .shell("echo 'helmCharts: [{name: web}]' >Kustomization; krmfn build --enable-helm --helm-debug")
            .failure();
        assert_mentions(&error, &["kind: [unclosed", "web/templates/secret.yaml"]);
        assert!(!error.contains("hunter2"), "{error}");
    });
}

#[test]
fn a_template_s_error_quotes_no_secret_value() {
    let workshop = Workshop::new(4);
    workshop.write("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    workshop.write("charts/web/templates/a.yaml", "{{ fail (toJson .Values) }}");
    let values = "{colour: green, db: {password: hunter2}, secrets: {a: [swordfish]}}";
    let error = workshop.build(&format!("- {{name: web, valuesInline: {values}}}"), &[]).failure();
    assert_mentions(&error, &[r#""colour":"green""#, r#""password":"***""#]);
    assert!(!error.contains("hunter2") && !error.contains("swordfish"), "{error}");
}

#[test]
fn helm_s_error_quotes_no_value_under_any_name_and_still_says_where() {
    with_each_helm(|workshop| {
        workshop.write("charts/storefront/Chart.yaml", "{apiVersion: v2, name: storefront, version: 1.0.0}");
        let unquoted = "kind: Secret\nstringData:\n  a: {{ .Values.dsn }}";
        for (value, template, said) in [
            ("swordfish", "{{ range .Values.dsn }}{{ end }}", "over ***"),
            (r#""swordfish<\"1""#, "{{ fail (toJson .Values) }}", r#""dsn":"***"#),
            ("swordfish", "{{ fail (b64enc .Values.dsn) }}", "): ***\n"),
            ("'*swordfish'", unquoted, "anchor '***'"),
            ("*swordfish", "", "anchor '***'"),
            ("storefront", "{{ fail .Values.dsn }}", "(storefront/templates/a.yaml:1:3): ***"),
        ] {
            workshop.write("charts/storefront/templates/a.yaml", template);
            workshop.write("values.yaml", format!("dsn: {value}\n"));
            let error = workshop.build("- {name: storefront, valuesFile: values.yaml}", &[]).failure();
            assert!(error.contains(said) && !error.contains("swordfish"), "{error}");
        }
    });
}

#[test]
fn debugging_shows_no_password_or_key_in_an_object_of_another_kind() {
    let workshop = Workshop::new(4);
    workshop.write("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    let values = r#"{host: shop.example.com, password: hunter2, pem: "-----BEGIN KEY-----\nc3dvcmRmaXNo"}"#;
    workshop.write("charts/web/values.yaml", values);
    let template = "kind: Database\ndsn: me:{{ .Values.password }}@{{ .Values.host }}\ntls: |\n{{ .Values.pem }}\nb: [";
    workshop.write("charts/web/templates/a.yaml", template);
    let error = workshop.build("- {name: web}", &["--helm-debug"]).failure();
    assert_mentions(&error, &["dsn: me:***@shop.example.com", "web/templates/a.yaml"]);
    assert!(!error.contains("c3dvcmRmaXNo"), "{error}");
}

#[test]
fn no_value_becomes_a_flag() {
    let workshop = Workshop::new(4);
    workshop.copy("inflate/charts", "charts");
    let log = workshop.watch_helm("");
    for entry in ["name: probe, releaseName: --output-dir=out", "name: --untardir=out, repo: 'http://127.0.0.1:9'"] {
        assert_mentions(&workshop.build(&format!("- {{{entry}}}"), &[]).failure(), &["cannot start with `-`"]);
    }
    for field in ["namespace", "kubeVersion", "nameTemplate"] {
        workshop.build(&format!("- {{name: probe, {field}: --output-dir=out, apiVersions: [--output-dir=out]}}"), &[]);
    }
    assert_mentions(
        &log(),
        &["--namespace=--output-dir", "--kube-version=--output-dir", "--name-template=--output-dir"],
    );
    assert!(!log().contains(" --output-dir") && !workshop.tree.path("out").exists(), "{}", log());
}

#[test]
fn mistakes_in_an_entry_are_explained() {
    let workshop = Workshop::new(4);
    workshop.copy("web", "charts/web");
    workshop.copy("hooked", "charts/hooked");
    for (entry, parts) in [
        ("- name: wep", &["no chart at `charts/wep`", "did you mean `web`?"][..]),
        ("- releaseName: a", &["no `name`"]),
        ("- {name: web, release: a}", &["unknown field `release`"]),
        ("- {name: web, version: 1.0}", &["put the value in quotes"]),
        ("- {name: web, valuesMerge: both}", &["`valuesMerge` cannot be `both`"]),
        ("- {name: web, valuesInline: [a]}", &["`valuesInline` must be a map"]),
        ("- {name: web, valuesFile: none.yaml}", &["`none.yaml` does not exist"]),
        ("- {name: web, additionalValuesFiles: [../home/bin/krmfn]}", &["outside the kustomization's folder"]),
        ("- {name: web, releaseName: Upper}", &["invalid release name"]),
        ("- {name: db, repo: charts.example.com}", &["needs a scheme"]),
        ("- name: hooked", &["is defined twice"]),
    ] {
        let error = workshop.build(entry, &[]).failure();
        assert_mentions(&error, parts);
        assert_mentions(&error, &["kustomization.yaml:2"]);
    }
    assert_mentions(&workshop.shell("krmfn build").failure(), &["--enable-helm", "kustomization.yaml:2"]);
}

#[test]
fn helm_must_be_there_and_be_3_or_4() {
    let workshop = Workshop::new(4);
    workshop.copy("web", "charts/web");
    assert_mentions(&workshop.build("- name: web", &["--helm-command", "helm9"]).failure(), &["`helm9` was not found"]);
    let _log = workshop.watch_helm("[ $1 != version ] || { echo 'Client: v2.17.0+g1'; exit; }");
    assert_mentions(
        &workshop.build("- name: web", &["--helm-command", "../home/bin/helm"]).failure(),
        &["version 2.17.0"],
    );
}
