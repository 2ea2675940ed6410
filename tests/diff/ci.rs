//! The commands of the GitHub Action, the GitLab jobs and the pre-commit hooks.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::shop::{Shop, items, text};
use crate::support::{KRMFN, Run, repository, run, tool};

/// Keeps a pull request's comments in ~/comments.json, and its releases in ~/release.
const GH: &str = r#"#!/usr/bin/env bash
set -eu
[[ $GH_TOKEN == the-token ]]
store=$HOME/comments.json last=${*: -1}
edit() { jq --rawfile body "${last#body=@}" "$@" "$store" >"$store.new" && mv "$store.new" "$store"; }
case "$1 $2 $3 $4 $5" in
  "pr view 7 --repo acme/deploy") jq -r "$last" "$store" ;;
  *" POST repos/acme/deploy/issues/7/comments")
    edit '.comments += [{body: $body, viewerDidAuthor: true, url: "https://example.com/pull/7#issuecomment-\(.comments | length)"}]' ;;
  *" PATCH repos/acme/deploy/issues/comments/"*) edit --argjson id "${5##*/}" '.comments[$id].body = $body' ;;
  "release download v1 --repo acme/krmfn") cp "$HOME"/release/$last "$7" ;;
  *) exit 1 ;;
esac
"#;
const FORGED: &str =
    r#"{"comments": [{"body": "<!-- krmfn diff: krmfn -->", "viewerDidAuthor": false, "url": "x-0"}]}"#;

fn yaml(path: &str) -> Value {
    serde_yaml::from_str(&std::fs::read_to_string(repository().join(path)).unwrap()).unwrap()
}

fn shell(shop: &Shop, script: &str, has_krmfn: bool) -> Command {
    let folders = [shop.home().join("bin")].into_iter();
    let folders = folders.chain(Path::new(KRMFN).parent().filter(|_| has_krmfn).map(Path::to_owned));
    let path = std::env::var_os("PATH").unwrap();
    let others = std::env::split_paths(&path).filter(|folder| !folder.join("krmfn").exists());
    let mut command = shop.command("bash");
    command.args(["-ec", script]).env("PATH", std::env::join_paths(folders.chain(others)).unwrap());
    command
}

struct PullRequest {
    shop: Shop,
    base: String,
}

impl PullRequest {
    fn new() -> Self {
        let shop = Shop::new(&[]);
        shop.write_executable("../home/bin/gh", GH);
        shop.write("../home/comments.json", FORGED);
        PullRequest { base: shop.git(&["rev-parse", "HEAD"]), shop }
    }

    fn push(&self, (old, new): (&str, &str)) {
        self.shop.replace("base/web.yaml", old, new);
        self.shop.commit();
    }

    /// Runs the action's step as a runner would.
    fn action(&self, inputs: &[(&str, &str)], has_krmfn: bool) -> Run {
        let action = yaml("action.yml");
        let step = &action["runs"]["steps"][0];
        assert!(!text(&step["run"]).contains("${{"));
        let mut command = shell(&self.shop, &text(&step["run"]), has_krmfn);
        for (name, expression) in step["env"].as_object().unwrap() {
            command.env(name, self.evaluate(&text(expression), &action, inputs));
        }
        let home = self.shop.home();
        command.env("GITHUB_ACTION_PATH", repository()).env("GITHUB_REPOSITORY", "acme/deploy");
        run(command.env("GITHUB_STEP_SUMMARY", home.join("summary")).env("RUNNER_TEMP", home))
    }

    fn evaluate(&self, expression: &str, action: &Value, inputs: &[(&str, &str)]) -> String {
        let Some(name) = expression.strip_prefix("${{ ").and_then(|rest| rest.strip_suffix(" }}")) else {
            return expression.to_owned();
        };
        match (name, name.strip_prefix("inputs.")) {
            (_, Some(input)) => match inputs.iter().find(|(name, _)| *name == input) {
                Some((_, value)) => value,
                None => return self.evaluate(action["inputs"][input]["default"].as_str().unwrap(), action, inputs),
            },
            ("github.event.pull_request.base.sha", _) => self.base.as_str(),
            ("github.event.pull_request.number", _) => "7",
            ("github.token", _) => "the-token",
            ("github.action_repository", _) => "acme/krmfn",
            ("github.action_ref", _) => "v1",
            _ => panic!("{name}"),
        }
        .to_owned()
    }

    /// Ours, and not the one that only looks like it.
    fn comments(&self) -> Vec<String> {
        let store: Value = serde_json::from_str(&self.shop.read("../home/comments.json")).unwrap();
        assert_eq!(store["comments"][0]["body"], "<!-- krmfn diff: krmfn -->");
        items(&store["comments"])[1..].iter().map(|comment| text(&comment["body"])).collect()
    }

    fn gitlab(&self, job: &str) -> Run {
        let script: Vec<String> = items(&yaml("deploy/ci/gitlab.yml")[job]["script"]).iter().map(text).collect();
        run(shell(&self.shop, &script.join("\n"), true).env("CI_MERGE_REQUEST_DIFF_BASE_SHA", &self.base))
    }

    fn hook(&self, id: &str) -> Run {
        let hooks = yaml(".pre-commit-hooks.yaml");
        let hook = items(&hooks).iter().find(|hook| hook["id"] == id).unwrap();
        run(&mut shell(&self.shop, &text(&hook["entry"]), true))
    }
}

#[test]
fn the_action_keeps_one_comment_up_to_date() {
    let request = PullRequest::new();
    request.action(&[], true).success();
    assert!(request.comments().is_empty());
    for (edit, code, said) in [
        (("1.0.0", "1.1.0"), 0, "+ registry.example/web:1.1.0"),
        (("kind: Deployment", "kind: ["), 1, "### Broken"),
        (("kind: [", "kind: Deployment"), 0, "+ registry.example/web:1.1.0"),
        (("1.1.0", "1.0.0"), 0, "No change"),
    ] {
        request.push(edit);
        let run = request.action(&[], true);
        assert_eq!(run.code, code, "{run:?}");
        assert!(matches!(&request.comments()[..], [only] if only.contains(said)), "{:?}", request.comments());
        assert!(request.shop.read("../home/summary").contains(said));
    }
}

#[test]
fn the_action_takes_inputs_as_text_and_works_without_the_right_to_comment() {
    let request = PullRequest::new();
    let folder = "$(touch ran) *";
    request.shop.git(&["mv", "dev", folder]);
    request.push(("1.0.0", "1.1.0"));
    let paths = format!("{folder}\nprod\n");
    let log = request.action(&[("paths", &paths), ("flags", "--offline\n--quiet"), ("token", "weak")], true).success();
    assert!(log.contains("::warning::Cannot comment"), "{log}");
    let summary = request.shop.read("../home/summary");
    assert!(summary.contains(&format!("`{folder}` appears")) && !summary.contains("stage"), "{summary}");
    assert!(!request.shop.path("ran").exists());
}

#[test]
fn the_action_downloads_its_release() {
    let request = PullRequest::new();
    request.shop.write_executable("../home/release/top/krmfn", format!("#!/bin/sh\nexec '{KRMFN}' \"$@\"\n"));
    let pack = "cd ~/release; name=krmfn-1.0.0-$0.tar.gz; tar -czf $name top; shasum -a 256 $name >$name.sha256";
    let host = run(Command::new("rustc").args(["--print", "host-tuple"])).success();
    run(shell(&request.shop, pack, false).arg(host.trim())).success();
    request.push(("1.0.0", "1.1.0"));
    request.action(&[], false).success();
    assert_eq!(request.comments().len(), 1);
}

#[test]
fn the_gitlab_job_and_the_hook_show_the_change() {
    let request = PullRequest::new();
    request.shop.replace("base/web.yaml", "1.0.0", "1.1.0");
    assert!(request.hook("krmfn-diff").success().contains("base/web.yaml:15"));
    request.shop.commit();
    assert!(request.gitlab(".krmfn-diff").success().contains("base/web.yaml:15"));
    assert!(request.shop.read("krmfn-diff.md").contains("```diff"));
    request.push(("kind: Deployment", "kind: ["));
    assert_eq!(request.gitlab(".krmfn-diff").code, 1);
}

#[test]
fn each_can_check_instead() {
    let request = PullRequest::new();
    let runs = || {
        let hook = request.hook("krmfn-check");
        request.shop.git(&["commit", "--allow-empty", "-qam", "change"]);
        [request.action(&[("command", "check")], true), request.gitlab(".krmfn-check"), hook]
    };
    runs().into_iter().for_each(|run| drop(run.success()));
    request.shop.replace("base/web.yaml", "replicas: 2", "replica: 2");
    let runs = runs();
    assert!(runs.iter().all(|run| run.code == 1 && run.stdout.contains("base/web.yaml")), "{runs:?}");
    assert!(runs[0].stdout.contains("::error "));
}

#[test]
fn the_manual_s_workflow_passes_actionlint_with_this_action() {
    let page = std::fs::read_to_string(repository().join("docs/ci.md")).unwrap();
    let workflow = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let shop = Shop::new(&[(".github/workflows/krmfn.yaml", &workflow.replace("OWNER/krmfn@v0.1.0", "./"))]);
    std::fs::copy(repository().join("action.yml"), shop.path("action.yml")).unwrap();
    let lint = run(&mut shop.command(tool("actionlint")));
    assert_eq!(lint.code, 0, "{lint:?}");
}
