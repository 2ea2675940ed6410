//! The ApplicationSets and Applications in testdata/appset, beside what Argo CD made of them when they were recorded.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::mock::Mock;
use crate::read;
use crate::support::{KRMFN, Run, Tree, run, testdata};

/// For each ApplicationSet its Applications, or for each Application its manifests.
pub type Answers = BTreeMap<String, Vec<Value>>;

/// The answer for a case whose name starts with `refused-`.
pub const REFUSED: &str = "refused";
pub const GENERATED: &str = "recorded/generated.jsonl";
pub const RENDERED: &str = "recorded/rendered.jsonl";

/// Each document's text, by its name.
pub fn by_name(stream: &str) -> BTreeMap<String, String> {
    let name = |text: &str| text.split_once("name: ").unwrap().1.split([',', '\n']).next().unwrap().to_owned();
    stream.split("\n---\n").map(|text| (name(text), format!("{}\n", text.trim_end()))).collect()
}

pub fn sets() -> BTreeMap<String, String> {
    let files = std::fs::read_dir(testdata("appset/cases")).unwrap();
    files.flat_map(|file| by_name(&std::fs::read_to_string(file.unwrap().path()).unwrap())).collect()
}

/// Runs on one file, with the repository, the clusters and the servers that the cases name.
pub fn expand(text: &str, repo: &str, mock: &Mock, args: &[&str]) -> Run {
    let with_mock = |text: &str| text.replace("MOCK_URL", &mock.url);
    let tree = Tree::new(&[("apps.yaml", &with_mock(text)), ("plugin.yaml", &with_mock(&read("plugin.yaml")))]);
    let mut command = tree.command(KRMFN);
    command.args(["appset", "apps.yaml", "plugin.yaml", "-o", "json", &mock.token_flag()]).args(args);
    if text.contains("LAB_REPO") {
        command.arg("--repo").arg(format!("LAB_REPO={}", testdata("appset").join(repo).display()));
    }
    command.arg("--clusters").arg(testdata("appset/clusters.yaml"));
    command.arg("--fixtures").arg(testdata("appset/fixtures.yaml"));
    run(command.env("FORGE_TOKEN", "forge-token"))
}

pub fn generate(text: &str, repo: &str, mock: &Mock) -> Vec<Value> {
    let run = expand(text, repo, mock, &[]);
    if text.contains("name: refused-") {
        run.failure();
        return vec![REFUSED.into()];
    }
    serde_json::from_str(&run.success()).unwrap()
}

/// With the Helm that Argo CD ships.
pub fn render(text: &str, repo: &str, mock: &Mock) -> Answers {
    let helm = std::env::var("KRMFN_TEST_HELM3").expect("KRMFN_TEST_HELM3 is not set; run the tests with scripts/test");
    let output = expand(text, repo, mock, &["--render", "--enable-helm", "--helm-command", &helm]).success();
    let entry = |entry: Value| {
        (entry["application"].as_str().unwrap().to_owned(), entry["manifests"].as_array().unwrap().clone())
    };
    serde_json::from_str::<Vec<Value>>(&output).unwrap().into_iter().map(entry).collect()
}

fn differences(path: &str, ours: &Value, theirs: &Value, found: &mut Vec<String>) {
    match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.keys().for_each(|key| differences(&format!("{path}/{key}"), &a[key], &b[key], found));
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).for_each(|at| differences(&format!("{path}/{at}"), &a[at], &b[at], found));
        }
        _ if ours != theirs => found.push(format!("{path}\n  krmfn:   {ours}\n  Argo CD: {theirs}")),
        _ => {}
    }
}

#[track_caller]
pub fn assert_same(ours: &Answers, theirs: &Answers) {
    let mut found = Vec::new();
    differences("", &serde_json::json!(ours), &serde_json::json!(theirs), &mut found);
    assert!(found.is_empty(), "{}", found.join("\n"));
}

fn recorded(file: &str) -> Answers {
    read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn applications_are_those_that_argo_cd_generated() {
    let mock = Mock::start();
    let ours = sets().into_iter().map(|(name, text)| (name, generate(&text, "repo", &mock))).collect();
    assert_same(&ours, &recorded(GENERATED));
}

#[test]
fn manifests_are_those_that_argo_cd_rendered() {
    assert_same(&render(&read("applications.yaml"), "repo", &Mock::start()), &recorded(RENDERED));
}
