//! Mistakes that take one line to make. Longer ones are files in testdata/appset/diagnostics.

use crate::mock::Mock;
use crate::set;
use crate::support::{KRMFN, Tree, run};

const LIST: &str = "  - list: {elements: [{id: a}]}";
const FILES: [(&str, &str); 12] = [
    ("plain/a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"),
    ("base/kustomization.yaml", "resources: []"),
    ("jsonnet/a.jsonnet", "{}"),
    ("kindless/a.yaml", "# apiVersion: kind:\nmetadata: {name: a}\n"),
    ("words.yaml", "[a]"),
    ("map.yaml", "a: b"),
    ("bare.yaml", "- git: {}"),
    ("matrix.yaml", "- {matrix: {}, parameters: []}"),
    ("other.yaml", "- {git: {repoURL: other}, parameters: []}"),
    ("secret.yaml", "kind: Secret\nmetadata: {name: a}\n\n\n\ndata: {config: hunter2!}"),
    ("timeout.yaml", "kind: ConfigMap\nmetadata: {name: a}\ndata: {baseUrl: x, requestTimeout: 5s}"),
    ("unlabelled.yaml", "kind: Secret\nmetadata: {name: a}\nstringData: {server: x}"),
];

/// Each case is the text of `apps.yaml` and further arguments. `MOCK` stands for the mock's host and port.
fn transcript<'a>(cases: impl IntoIterator<Item = (String, &'a str)>) -> String {
    let (tree, mock) = (Tree::new(&FILES), Mock::start());
    let host = mock.url.trim_start_matches("http://");
    let said = |(text, args): (String, &str)| {
        tree.write("apps.yaml", text.replace("MOCK", host));
        let mut command = tree.command(KRMFN);
        command.envs([("FORGE", "forge-token"), ("PLUGIN", "plugin-token")]);
        command.args(crate::arguments(&tree)).args(args.replace("MOCK", host).split_whitespace());
        let run = run(&mut command);
        assert_eq!((run.code, run.stdout.as_str()), (1, ""), "{text}\n{args}\n{}", run.stderr);
        assert!(["hunter2", "forge-token", "plugin-token"].iter().all(|secret| !run.stderr.contains(secret)));
        run.stderr.replace(host, "MOCK") + "\n"
    };
    cases.into_iter().map(said).collect()
}

fn application(spec: &str) -> String {
    format!("kind: Application\nmetadata: {{name: a}}\nspec:\n  {spec}\n")
}

#[test]
fn options() {
    let args = [
        "-o out",
        "--repo hunter2",
        "--repo other=absent",
        "--token-env git.example.com=hunter2",
        "--fixtures map.yaml",
        "--fixtures bare.yaml",
        "--fixtures matrix.yaml",
        "--clusters secret.yaml",
        "--clusters timeout.yaml",
        "--clusters unlabelled.yaml --strict",
    ];
    insta::assert_snapshot!(transcript(args.map(|args| (set(LIST, "a", ""), args))));
}

#[test]
fn documents() {
    let spec = |spec: &str| format!("kind: ApplicationSet\nmetadata: {{name: apps}}\nspec:\n  {spec}\n");
    let texts = [
        "kind: Applicationset".to_owned(),
        "kind: Service".to_owned(),
        "{apiVersion: app.k8s.io/v1beta1, kind: Application}".to_owned(),
        "{apiVersion: argoproj.com/v1alpha1, kind: Application}".to_owned(),
        spec("[a]"),
        spec("{goTemplate: true, goTemplateOptions: [missingkey=fail]}"),
        spec("generators: [{list: {elements: []}}]"),
        spec("generators: [{list: {elements: [{values: a}]}}]"),
        spec("generators: [{list: {elements: [{a: b}]}}]\n  template: {metadata: {name: '{{a}}{{a'}}"),
        [application("{}"), application("{}")].join("---\n"),
    ];
    insta::assert_snapshot!(transcript(texts.map(|text| (text, ""))));
}

#[test]
fn generators() {
    let cases = [
        ("matrix: {generators: [{list: {}}]}", ""),
        ("matrix: {generators: [{list: {}, git: {}}, {list: {}}]}", ""),
        ("merge: {generators: [{list: {}}, {list: {}}]}", ""),
        ("merge: {mergeKeys: [a], generators: [{list: {elements: [{}, {}]}}, {list: {}}]}", ""),
        (
            "merge: {mergeKeys: [a], generators: [{list: {}}, {merge: {mergeKeys: [a], generators: [{list: {}}, {merge: {}}]}}]}",
            "",
        ),
        ("list: {elementsYaml: 'a: b'}", ""),
        ("clusterDecisionResource: {}", ""),
        ("{list: {}, selector: {matchExpressions: [{key: a, operator: In}]}}", ""),
        ("{list: {}, selector: {matchExpressions: [{key: a, operator: Exists, values: [b]}]}}", ""),
        ("{list: {}, selector: {matchExpressions: [{key: a, operator: in}]}}", ""),
        ("git: {repoURL: REPO}", "--fixtures other.yaml"),
        ("git: {files: [{path: a}]}", ""),
        ("git: {repoURL: REPO, files: [{path: '[a'}]}", ""),
        ("git: {repoURL: REPO, files: [{path: words.yaml}]}", ""),
        ("git: {repoURL: 'http://MOCK/deploy', files: [{path: a}]}", ""),
        ("pullRequest: {filters: [{branchMatch: '('}]}", ""),
        ("pullRequest: {github: {api: 'ftp://MOCK'}}", ""),
        ("pullRequest: {github: {api: 'http://MOCK', owner: acme}}", ""),
        ("pullRequest: {github: {api: 'http://MOCK', owner: acme, repo: shop}}", ""),
        ("scmProvider: {github: {api: 'http://MOCK'}, cloneProtocol: git}", ""),
    ];
    let offline: Vec<_> = cases.iter().map(|(_, args)| format!("{args} --offline")).collect();
    let texts = cases.iter().map(|(generator, _)| set(&format!("  - {generator}"), "a", ""));
    insta::assert_snapshot!(transcript(texts.zip(offline.iter().map(String::as_str))));
}

#[test]
fn servers() {
    let github =
        |name: &str| format!("  - scmProvider:\n      github:\n        organization: {name}\n        api: http://MOCK");
    let plugin = "  - plugin: {configMapRef: {name: a}, input: {parameters: {echo: [1]}}}";
    let cases = [
        (github("acme"), ""),
        (github("absent"), "--token-env MOCK=FORGE"),
        (github("exhausted"), "--token-env MOCK=FORGE"),
        (github("endless"), "--token-env MOCK=FORGE"),
        (github("single"), "--token-env MOCK=FORGE"),
        (plugin.to_owned(), "--token-env MOCK=PLUGIN --plugin a=http://MOCK"),
    ];
    insta::assert_snapshot!(transcript(cases.map(|(generator, args)| (set(&generator, "a", ""), args))));
}

fn actions(texts: &[&str]) -> String {
    transcript(texts.iter().map(|text| (set(LIST, text, ""), "")))
}

#[test]
fn templates() {
    insta::assert_snapshot!(actions(&[
        "{{range .id}}{{end}}",
        r#"{{template "a"}}"#,
        "{{$a}}",
        "{{18446744073709551615}}",
        "{{.id 1}}",
        "{{.id.b}}",
        "{{and}}",
        "{{upper}}",
        r#"{{fromYaml "a: [b"}}"#,
        r#"{{env "A"}}"#,
        r#"{{fail "no tier"}}"#,
        "{{eq 1 1.5}}",
        "{{len 1}}",
        "{{index (list 1) 1}}",
        r#"{{index (list 1) "a"}}"#,
        "{{index 1 1}}",
        "{{has 1 1}}",
        "{{slice (list 1) 2}}",
        "{{chunk 0 (list)}}",
        r#"{{set nil "a" 1}}"#,
        r#"{{set . "a" .}}"#,
        r#"{{dig "id" "a" 1 .}}"#,
        "{{div 1 0}}",
        "{{divf 1 0}}",
        r#"{{repeat -1 "a"}}"#,
        r#"{{substr 3 2 "abcd"}}"#,
        "{{slugify 1}}",
        r#"{{printf "%[0]d" 1}}"#,
        r#"{{printf "%*d" "a" 1}}"#,
        r#"{{regexFind "(" "a"}}"#,
        r#"{{urlParse "a b:c"}}"#,
        r#"{{mustFromJson "a"}}"#,
        r#"{{fromYaml "a"}}"#,
        r#"{{semver "a"}}"#,
        r#"{{semverCompare "a" "1.0.0"}}"#,
        r#"{{(semver "1.0.0").Absent}}"#,
    ]));
}

#[test]
fn templates_that_run_away() {
    insta::assert_snapshot!(actions(&[
        r#"{{$s := repeat 99999 "x"}}{{replace "x" $s $s}}"#,
        r#"{{$s := repeat 99999 "x"}}{{regexReplaceAll "x" $s $s}}"#,
        r#"{{regexReplaceAll ".+" (repeat 99999 "x") (repeat 99999 "$0")}}"#,
        r#"{{$s := repeat 99999 "x"}}{{wrapWith 1 $s $s}}"#,
        r#"{{indent 99999 (repeat 99999 "\n")}}"#,
        r#"{{join (repeat 99999 "x") (until 99999)}}"#,
        r#"{{printf (repeat 99999 "%[1]s") (repeat 99999 "x")}}"#,
        r#"{{printf "%99999d" (until 99999)}}"#,
        r#"{{$s := repeat 999999 "x"}}{{range 999999}}{{$_ := empty $s}}{{end}}"#,
        r#"{{define "a"}}{{range 1999999}}{{template "a"}}{{end}}{{end}}{{template "a"}}"#,
        r#"{{$a := .}}{{range 999}}{{$b := dict}}{{$_ := set $a "k" $b}}{{$a = $b}}{{end}}"#,
        r#"{{$a := dict}}{{$r := $a}}{{range 99999}}{{$b := dict}}{{$_ := set $a "k" $b}}{{$a = $b}}{{end}}{{$r}}"#,
    ]));
}

#[test]
fn sources() {
    let sources = [
        "path: plain/a.yaml",
        "path: absent",
        "path: ..",
        "path: jsonnet",
        "path: kindless",
        "path: plain, helm: {}, directory: {}",
        "path: plain, helm: {valueFiles: [absent.yaml]}",
        "path: plain, helm: {valueFiles: [$other/a.yaml]}",
        "path: base, kustomize: {images: [web]}",
        "path: base, kustomize: {commonLabels: {a: b}, labelIncludeTemplates: true}",
    ];
    let specs = sources.iter().map(|source| format!("source: {{repoURL: REPO, {source}}}"));
    let specs = specs.chain(["project: a", "source: {repoURL: 'oci://registry.example/a'}"].map(str::to_owned));
    let plain = application("source: {repoURL: REPO, path: plain}");
    let folders = [
        (plain.replace("name: a", "name: a/b"), "--render -o out --quiet"),
        (format!("{plain}---\n{}", plain.replace("name: a", "name: a, namespace: b")), "--render -o out"),
        (plain.clone(), "--render -o map.yaml"),
    ];
    insta::assert_snapshot!(transcript(specs.map(|spec| (application(&spec), "--render --offline")).chain(folders)));
}
