//! The wording of each error. Helm's own words change with its version, so a script says most of them here.

use crate::support::Run;
use crate::workshop::Workshop;

/// What was said under a heading, with the scratch folder left out of paths.
fn entry(heading: &str, workshop: &Workshop, run: Run) -> String {
    let scratch = workshop.tree.root().parent().unwrap().display().to_string();
    format!("# {heading}\n{}\n", run.failure().replace(&scratch, ""))
}

fn with_web() -> Workshop {
    let workshop = Workshop::new(4);
    workshop.copy("web", "charts/web");
    workshop
}

#[test]
fn entries() {
    let workshop = with_web();
    workshop.write("list.yaml", "- a\n");
    workshop.write("latin.yaml", b"a: caf\xe9\n");
    workshop.umbrella("charts/needy", &[]);
    workshop.write("charts/needy/templates/a.yaml", "{{ required \"a host is needed\" .Values.host }}");
    workshop.umbrella("charts/nameless", &[]);
    workshop.write("charts/nameless/templates/a.yaml", "{apiVersion: v1, kind: Secret, data: {key: s3cret}}");
    let refusal = |fields: &str| entry(fields, &workshop, workshop.build(&format!("- {{{fields}}}"), &[]));
    let cases = [
        "releaseName: a",
        "name: wep",
        "name: database",
        "name: web, releaseName: -a",
        "name: web, valuesMerge: both",
        "name: web, valuesInline: [a]",
        "name: web, valuesFile: list.yaml, valuesInline: {a: b}",
        "name: web, valuesFile: latin.yaml, valuesInline: {a: b}",
        "name: needy",
        "name: nameless",
        "name: -a, repo: 'https://localhost'",
        "name: db, repo: charts.example.com",
        "name: db, repo: 'oci://s3cret@localhost'",
        "name: db, repo: 'https://me:s3/cret@localhost'",
        "name: db, repo: '@mine'",
    ];
    let mut transcript = cases.map(refusal).concat();
    for (fields, flag) in [
        ("name: db, repo: 'https://localhost'", "--offline"),
        ("name: db, repo: 'https://localhost', version: 1.0.0", "--offline"),
        ("name: web", "--helm-command=helm9"),
        ("name: web", "--helm-command=false"),
        ("name: web", "--helm-command=/dev/null"),
    ] {
        transcript += &entry(flag, &workshop, workshop.build(&format!("- {{{fields}}}"), &[flag]));
    }
    transcript += &entry("no flag", &workshop, workshop.shell("krmfn build"));
    let unwritable = "KRMFN_CACHE_DIR=/dev/null/cache TMPDIR=/dev/null/tmp krmfn build --enable-helm";
    transcript += &entry("nowhere to write", &workshop, workshop.shell(unwritable));
    workshop.write("../home/.config/helm/repositories.yaml", "repositories:\n- password: [s3cret\n");
    transcript += &refusal("name: db, repo: '@mine'");
    insta::assert_snapshot!(transcript);
}

#[test]
fn pulls() {
    let workshop = Workshop::new(4);
    let _log = workshop.watch_helm(
        r#"case "$*" in
          version*) echo "v${MAJOR:-4}.17.0" ;;
          pull*private) echo 'Error: 401 Unauthorized' >&2; exit 1 ;;
          pull*web) chart=${2#--destination=}/web; mkdir "$chart"; : >"$chart/Chart.yaml" ;;
          repo*) printf '\tno index for s3cret\n' ;;
          env*) [ -z "${BROKEN:-}" ] || { echo 'Error: no home' >&2; exit 1; } ;;
        esac; exit"#,
    );
    let refusal = |fields: &str| entry(fields, &workshop, workshop.build(&format!("- {{{fields}}}"), &[]));
    let pulled = "name: web, repo: 'https://localhost', version: 1.0.0, valuesFile: charts/web-1.0.0/web/none.yaml";
    let cases = [
        "name: private, repo: 'https://localhost'",
        "name: private, repo: 'oci://localhost'",
        "name: db, repo: 'https://me:s3cret@localhost'",
        "name: db, repo: 'https://localhost'",
        pulled,
    ];
    let mut transcript = cases.map(refusal).concat();
    for line in [
        "MAJOR=2 krmfn install-helm-plugin",
        "MAJOR=3 krmfn install-helm-plugin",
        "BROKEN=1 krmfn install-helm-plugin",
        "krmfn install-helm-plugin",
        "HELM_PLUGINS=/dev/null krmfn install-helm-plugin",
    ] {
        transcript += &entry(line, &workshop, workshop.shell(line));
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn dependencies() {
    let workshop = with_web();
    workshop.write("charts/faulty/Chart.yaml", "{apiVersion: v2, name: faulty}");
    let refusal = |fields: &str| {
        workshop.umbrella("charts/shop", &[&format!("{{name: web, {fields}}}")]);
        entry(fields, &workshop, workshop.build("- name: shop", &[]))
    };
    let cases = [
        "version: 1.0.0",
        "version: 1.0.0, repository: 'file://../nowhere'",
        "version: 1.0.0, repository: 'file://.'",
        "version: 1.0.0, repository: 'file://../faulty'",
        "version: 2.0.0, repository: 'file://../web'",
    ];
    let mut transcript = cases.map(refusal).concat();
    workshop.write("charts/shop/Chart.lock", "dependencies: []");
    transcript += &refusal("version: 1.0.0, repository: 'file://../web'");
    insta::assert_snapshot!(transcript);
}

#[test]
fn post_rendering() {
    let workshop = Workshop::new(4);
    let object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n";
    workshop.write("input.yaml", object);
    workshop.write("operations.yaml", "- {op: remove, path: /data}");
    workshop.write("delete.yaml", object.replacen('{', "{$patch: delete, ", 1));
    workshop.write(
        "crd.yaml",
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}}",
    );
    workshop.write("left/kustomization.yaml", "resources: [all.yaml]");
    workshop.write("left/all.yaml", object);
    let refusal =
        |arguments: &str| entry(arguments, &workshop, workshop.shell(&format!("krmfn post-render {arguments}")));
    let cases = [
        "left </dev/null",
        "left <input.yaml",
        "--patch delete.yaml <input.yaml",
        "--patch operations.yaml <input.yaml",
        "--patch crd.yaml <input.yaml",
        "--image nginx:1.30 --strict <input.yaml",
    ];
    insta::assert_snapshot!(cases.map(refusal).concat());
}
