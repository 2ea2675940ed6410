//! The cache of rendered charts. An entry that stays as it is shows that helm was not run.

use std::os::unix::fs::MetadataExt;

use crate::workshop::{Workshop, assert_mentions, files_in, with_each_helm};

const SHOP: &str = "- {name: shop, releaseName: demo}";
const SHOWN: &str = "{{ list .Release .Values .Capabilities.KubeVersion (.Capabilities.APIVersions.Has \"a/v1\") \
    (.Files.Get \"data\") | toJson | quote }}";

fn chart(workshop: &Workshop, value: &str) {
    workshop.umbrella("charts/shop", &[]);
    let template = format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nstringData:\n  a: {value}\n");
    workshop.write("charts/shop/templates/a.yaml", template);
}

fn entries(workshop: &Workshop) -> Vec<u64> {
    let folder = workshop.tree.home().join(".cache/krmfn/krmfn-store-1/renders");
    let mut inodes: Vec<_> =
        folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().metadata().unwrap().ino()).collect();
    inodes.sort();
    inodes
}

#[test]
fn a_render_is_used_again_until_any_input_changes() {
    with_each_helm(|workshop| {
        chart(workshop, SHOWN);
        workshop.write("kustomization.yaml", format!("helmCharts:\n{SHOP}"));
        let kubeconfig = "{current-context: a, contexts: [{name: a, context: {cluster: a, namespace: other}}], \
            clusters: [{name: a, cluster: {server: \"https://127.0.0.1:1\"}}]}";
        let mut seen = Vec::new();
        for change in [
            "",
            "echo 'a: 1' >charts/shop/values.yaml;",
            "echo 1 >outside && ln -s ../../outside charts/shop/data;",
            "echo 2 >outside;",
            "sed -i 's/demo/next/' kustomization.yaml;",
            "echo data >charts/shop/.helmignore;",
            "sed -i 's/}/, valuesInline: {a: 2}}/' kustomization.yaml;",
            "FLAGS=--helm-kube-version=1.29.0;",
            "FLAGS=--helm-api-versions=a/v1;",
            "export HELM_NAMESPACE=variable;",
            &format!("mkdir -p ~/.kube && echo '{kubeconfig}' >~/.kube/config;"),
            "sed -i s/other/third/ ~/.kube/config;",
            "printf '\\nnamespace: own' >>kustomization.yaml;",
        ] {
            let build = "krmfn build --enable-helm $FLAGS";
            let list = "ls -i ~/.cache/krmfn/*/renders";
            let line = format!(
                "{change} {build} >1 && {list} >before && {build} >2 && {list} | cmp before && cmp 1 2 \
                && {build} --no-helm-cache | cmp 1 && cat 1"
            );
            let output = workshop.shell(&line).success();
            assert!(!seen.contains(&output), "{change}");
            seen.push(output);
            assert_eq!(entries(workshop).len(), seen.len(), "{change}");
        }
    });
}

#[test]
fn nothing_is_stored_that_could_come_out_differently() {
    let workshop = Workshop::new(3);
    for (value, inline) in [("a{{ randAlpha 20 }}", ""), ("a{{ tpl .Values.a . }}", "{{ uuidv4 }}")] {
        chart(&workshop, value);
        let entry = format!("- {{name: shop, valuesInline: {{a: '{inline}'}}}}");
        assert_ne!(workshop.build(&entry, &[]).success(), workshop.build(&entry, &[]).success());
    }
    chart(&workshop, "steady");
    workshop.build("- {name: shop, nameTemplate: 'a{{ randNumeric 5 }}'}", &[]).success();
    workshop.build(SHOP, &["--no-helm-cache"]).success();
    workshop.shell("KRMFN_NO_HELM_CACHE=1 krmfn build --enable-helm").success();
    let log = workshop.watch_helm("");
    workshop.build(SHOP, &[]).success();
    assert_mentions(&log(), &["version --short", "template"]);
    assert_eq!(entries(&workshop), [0; 0]);
}

#[test]
fn a_function_that_is_spelt_out_only_for_tpl_is_still_seen() {
    with_each_helm(|workshop| {
        for (text, values) in [
            (r#"(printf "%c%c %s%s }}" 123 123 "uu" "idv4")"#, "{}"),
            (r#"(cat "x{" "{uu" "idv4}}" | nospace)"#, "{}"),
            ("(b64dec .Values.a)", "a: e3sgdXVpZHY0IH19"),
            (r#"(replace "X" .Values.b .Values.a)"#, "{a: '{{ X }}', b: uuidv4}"),
            ("(lower .Values.a)", "a: '{{ print \"}}\" `}}` UUIDV4 | b64enc }}'"),
            ("(tpl .Values.a .)", r#"a: '{{ printf "%c%c uu%s }}" 123 123 "idv4" }}'"#),
            (".Values.a", "{a: '{{ tpl (b64dec .Values.b) . }}', b: e3sgdXVpZHY0IH19}"),
            (r#"(set .Values "a" (b64dec .Values.a)).a"#, "a: e3sgdXVpZHY0IH19"),
        ] {
            chart(workshop, &format!("a{{{{ tpl {text} . }}}}"));
            workshop.write("charts/shop/values.yaml", values);
            assert_ne!(workshop.build(SHOP, &[]).success(), workshop.build(SHOP, &[]).success(), "{text}");
            assert_eq!(entries(workshop), [0; 0], "{text}");
        }
    });
}

#[test]
fn a_chart_that_gives_its_values_to_tpl_is_stored_as_it_renders() {
    with_each_helm(|workshop| {
        let calls = r#"{{ list (tpl .Values.a $) (. | tpl "{{ .Chart.Name }} tpl x") (tpl
            (toYaml .Values.b | b64enc | b64dec) .) (.Files.Get "files/templates/a.md") | toJson | quote }}"#;
        chart(workshop, calls);
        workshop.write("charts/shop/files/templates/a.md", "{{ tpl .Values.a . }} {{ now }}");
        workshop.write(
            "charts/shop/values.yaml",
            "a: '{{ .Release.Name }} now'\nb: {date: '{{ default \"now\" .Values.now }}'}",
        );
        workshop.umbrella("charts/top", &["{name: shop, version: 0.1.0, repository: 'file://../shop'}"]);
        workshop.write("charts/top/.helmignore", "*.md");
        for (count, name) in [(1, "shop"), (2, "top")] {
            let build =
                |flags: &[&str]| workshop.build(&format!("- {{name: {name}, releaseName: demo}}"), flags).success();
            let expected = build(&["--no-helm-cache"]);
            assert_mentions(&expected.replace("\n    ", " "), &["demo now", "shop tpl x", "{{ tpl .Values.a . }}"]);
            assert_eq!(build(&[]), expected);
            let stored = entries(workshop);
            assert_eq!((build(&[]), entries(workshop), stored.len()), (expected, stored, count));
        }
        chart(workshop, "{{ tpl .Values.missing.a . }}");
        assert!(!workshop.build(SHOP, &[]).failure().contains("regexReplaceAll"));
    });
}

#[test]
fn a_packaged_subchart_and_helm_itself_are_inputs() {
    let workshop = Workshop::new(3);
    workshop.umbrella("charts/top", &["{name: shop, version: 0.1.0, repository: 'file://../shop'}"]);
    let build = |flags: &[&str]| workshop.build("- {name: top}", flags).success();
    for (value, count) in [("one", 1), ("one", 1), ("two", 2), ("a{{ now | unixEpoch }}", 2)] {
        chart(&workshop, value);
        assert_mentions(&build(&[]), &[&format!("a: {}", value.split('{').next().unwrap())]);
        assert_eq!(entries(&workshop).len(), count, "{value}");
    }
    chart(&workshop, "{{ .Capabilities.HelmVersion.Version }}");
    assert_mentions(&build(&[]), &["a: v3"]);
    assert_mentions(&build(&["--helm-command", crate::workshop::helm_program(4).to_str().unwrap()]), &["a: v4"]);
}

#[test]
fn an_entry_shows_no_secret_and_may_be_damaged() {
    let workshop = Workshop::new(4);
    chart(&workshop, "open-sesame");
    let expected = workshop.build(SHOP, &[]).success();
    let cache = workshop.tree.home().join(".cache");
    assert_eq!(entries(&workshop).len(), 1);
    for (path, mut content) in files_in(&cache) {
        assert!(!String::from_utf8_lossy(&content).contains("sesame"), "{path:?}");
        content[0] ^= 1;
        std::fs::write(cache.join(path), content).unwrap();
        assert_eq!(workshop.build(SHOP, &[]).success(), expected);
    }
}
