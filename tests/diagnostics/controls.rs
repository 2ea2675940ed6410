//! The flags that govern messages, and the list of warnings.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{KRMFN, Tree, repository, run, tool};

fn tree() -> Tree {
    Tree::new(&[(
        "kustomization.yaml",
        "commonLabels: {a: b}\nimages:\n- name: web\nconfigMapGenerator: [{name: c}]\n",
    )])
}

#[test]
fn warnings_can_be_silenced_or_made_errors() {
    let tree = tree();
    let plain = tree.krmfn(&["build"]);
    assert!(plain.stderr.contains("warning[deprecated]") && plain.stderr.contains("warning[image-no-match]"));
    for flags in [
        &["--quiet"][..],
        &["--strict", "--allow", "deprecated", "--allow=image-no-match"],
        &["--allow", "deprecated,image-no-match"],
    ] {
        let silenced = tree.krmfn(&[&["build"], flags].concat());
        assert_eq!((silenced.code, &silenced.stdout, silenced.stderr.as_str()), (0, &plain.stdout, ""), "{flags:?}");
    }
    let refusal = tree.krmfn(&["--strict", "build", "--allow", "deprecated", "-o", "out.yaml"]).failure();
    assert!(refusal.contains("error[image-no-match]") && !refusal.contains("[deprecated]"), "{refusal}");
    assert!(!tree.path("out.yaml").exists());
    assert!(tree.krmfn(&["build", "--allow", "depreciated"]).failure().contains("'deprecated'"));
}

#[test]
fn json_has_one_object_for_each_message() {
    let tree = Tree::new(&[
        ("kustomization.yaml", "bases:\n- base\n"),
        ("base/kustomization.yaml", "resources: [a.yaml, b.yaml]"),
    ]);
    let stderr = tree.krmfn(&["build", "--error-format", "json"]).failure();
    let messages: Vec<Value> = stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(messages.iter().map(|message| &message["severity"]).collect::<Vec<_>>(), ["warning", "error", "error"]);
    assert_eq!(messages[0]["name"], "deprecated");
    assert_eq!(
        messages[2],
        json!({
            "severity": "error", "name": "file-not-found", "message": "`b.yaml` does not exist", "notes": [], "help": [],
            "locations": [{"file": "base/kustomization.yaml", "line": 1, "column": 21, "endLine": 1, "endColumn": 27, "label": ""}],
            "reachedFrom": [{"file": "kustomization.yaml", "line": 2, "column": 3, "endLine": 2, "endColumn": 7}],
        })
    );
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let tree = tree();
    let on_terminal = |no_color: &str| {
        let mut script = tree.command(tool("script"));
        run(script.env("KRMFN", KRMFN).env("NO_COLOR", no_color).args(["-qec", "\"$KRMFN\" build", "/dev/null"]))
            .success()
    };
    assert!(on_terminal("").contains('\x1b'));
    let without = on_terminal("1");
    assert!(without.contains("warning[deprecated]") && !without.contains('\x1b'));
    assert!(!tree.krmfn(&["build"]).stderr.contains('\x1b'));
}

fn raised_in(path: &Path, names: &mut BTreeSet<String>) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| raised_in(&entry.unwrap().path(), names));
    }
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let calls = ["warning(", ".warn("].into_iter().flat_map(|call| text.split(call).skip(1));
    let first_arguments = calls.filter_map(|call| call.trim_start().strip_prefix('"')?.split('"').next());
    names.extend(first_arguments.filter(|name| !name.contains(' ')).map(str::to_owned));
}

#[test]
fn every_warning_is_documented_and_can_be_allowed() {
    let mut raised = BTreeSet::new();
    raised_in(&repository().join("src"), &mut raised);
    let pages = fs::read_dir(repository().join("docs")).unwrap();
    let manual: String = pages.map(|page| fs::read_to_string(page.unwrap().path()).unwrap()).collect();
    let undocumented: Vec<_> = raised.iter().filter(|name| !manual.contains(&format!("\n| `{name}` |"))).collect();
    assert!(undocumented.is_empty() && raised.contains("deprecated"), "{undocumented:?}");
    tree().krmfn(&["build", "--allow", &Vec::from_iter(raised).join(",")]).success();
}
