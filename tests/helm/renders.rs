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
