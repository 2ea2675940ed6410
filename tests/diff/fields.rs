//! What counts as a difference, and where it is said to be.

use crate::shop::{Shop, items};

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: tool}
spec:
  containers:
  - name: tool
    args: [serve, --level=info]
    env:
    - {name: A, value: a}
    - {name: B, value: b}
    ports:
    - {name: http, containerPort: 80}
";

fn config_map(key: &str, text: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: app}}\ndata:\n  {key}: |\n    {}\n",
        text.replace('\n', "\n    ")
    )
}

#[test]
fn order_layout_and_spelling_are_no_change() {
    let shop = Shop::with_resources(POD);
    shop.replace("base/kustomization.yaml", "web.yaml, more.yaml", "more.yaml, web.yaml");
    shop.replace("base/more.yaml", "{name: A, value: a}", "value: 'a' # why\n      name: \"A\"");
    shop.replace("base/more.yaml", "80", "0x50");
    shop.write("base/web.yaml", shop.read("base/web.yaml").replace('\n', "\r\n"));
    let run = shop.diff(&["--exit-code"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, "No change in 3 units.\n"));
}

#[test]
fn a_new_type_is_a_change() {
    let shop = Shop::new(&[]);
    shop.replace("base/web.yaml", "replicas: 2", "replicas: '2'");
    assert!(shop.diff(&[]).success().contains("    - 2\n    + \"2\"\n"));
}

#[test]
fn lists_are_matched_by_key_or_else_by_content() {
    let shop = Shop::with_resources(POD);
    shop.replace("base/more.yaml", "[serve, --level=info]", "[-v, serve, -q, --level=warn]");
    shop.replace("base/more.yaml", "    - {name: A", "    - {name: Z, value: z}\n    - {name: A");
    shop.replace("base/more.yaml", "80", "81");
    assert_eq!(
        shop.changes(),
        [
            "spec.containers.[name=tool].args.0: null > -v @ base/more.yaml:7",
            "spec.containers.[name=tool].args.2: null > -q @ base/more.yaml:7",
            "spec.containers.[name=tool].args.3: --level=info > --level=warn @ base/more.yaml:7",
            r#"spec.containers.[name=tool].env.[name=Z]: null > {"name":"Z","value":"z"} @ base/more.yaml:9"#,
            "spec.containers.[name=tool].ports.[containerPort=81].containerPort: 80 > 81 @ base/more.yaml:13",
        ]
    );
}

#[test]
fn a_new_order_of_variables_is_told_only_if_nothing_else_is() {
    let shop = Shop::with_resources(POD);
    shop.replace("base/more.yaml", "A, value: a}\n    - {name: B, value: b", "B, value: b}\n    - {name: A, value: a");
    let units = shop.units(&["prod"]);
    assert_eq!(units[0]["resources"][0]["fields"][0]["reordered"], true);
    shop.replace("base/more.yaml", "80", "81");
    assert_eq!(shop.changes().len(), 1);
}

#[test]
fn a_new_version_of_the_api_is_the_same_resource() {
    let shop = Shop::with_resources("apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n");
    shop.replace("base/more.yaml", "v1", "v2");
    assert_eq!(shop.changes(), ["apiVersion: example.com/v1 > example.com/v2 @ base/more.yaml:1"]);
}

#[test]
fn yaml_and_json_in_a_string_are_compared_by_field() {
    for (key, text) in
        [("app.yaml", "a: 1\nlog:\n  level: info"), ("app.json", "{\n\"a\": 1,\n\"log\": {\"level\": \"info\"}}")]
    {
        let shop = Shop::with_resources(&config_map(key, text));
        shop.replace("base/more.yaml", "info", "warn");
        assert_eq!(shop.changes(), [format!("data.[{key}].log.level: info > warn @ base/more.yaml:8")]);
    }
}

#[test]
fn of_equal_edits_in_a_string_each_field_has_its_own() {
    let shop = Shop::with_resources(&config_map("app.yaml", "a:\n  level: info\nb:\n  level: info"));
    shop.write("base/more.yaml", shop.read("base/more.yaml").replace("info", "warn"));
    let change = |key, line| format!("data.[app.yaml].{key}.level: info > warn @ base/more.yaml:{line}");
    assert_eq!(shop.changes(), [change("a", 7), change("b", 9)]);
}

#[test]
fn braces_do_not_make_a_query_a_document() {
    let shop = Shop::with_resources(&config_map("query", r#"{job="a", level="b"}"#));
    shop.replace("base/more.yaml", "level", "tier");
    assert!(shop.changes()[0].starts_with("data.query: {job="));
}

#[test]
fn other_text_is_compared_by_line() {
    let shop = Shop::with_resources(&config_map("run", "one\ntwo\nthree\nfour\nfive\nsix\nseven"));
    shop.replace("base/more.yaml", "two", "2");
    shop.replace("base/more.yaml", "    seven\n", "");
    assert_eq!(
        shop.changes(),
        ["data.run: two\n > 2\n @ base/more.yaml:7", "data.run: seven\n > null @ base/more.yaml:12-"]
    );
}

#[test]
fn a_comment_inside_a_string_is_a_change() {
    let shop = Shop::with_resources(&config_map("app.yaml", "a: 1\n# old\nb: 2"));
    shop.replace("base/more.yaml", "# old", "# new");
    assert_eq!(shop.changes(), ["data.[app.yaml]: # old\n > # new\n @ base/more.yaml:7"]);
}

#[test]
fn a_large_shared_resource_has_its_change_in_every_unit() {
    let fields: String = (0..500).map(|number| format!("  f{number}: {number}\n")).collect();
    let shop = Shop::with_resources(&format!(
        "apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: a}}\nspec:\n{fields}"
    ));
    shop.replace("base/more.yaml", "f7: 7", "f7: 8");
    let units = shop.units(&[]);
    assert_eq!(units.len(), 3);
    for unit in units {
        assert_eq!(items(&unit["resources"][0]["fields"]).len(), 1);
        assert_eq!(unit["resources"][0]["fields"][0]["path"], "spec.f7");
    }
}
