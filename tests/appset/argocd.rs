//! Every case against a real Argo CD, in one start of it. With `RECORD=1`, its answers are kept for `cases`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::cases::{self, Answers, GENERATED, RENDERED, assert_same, by_name};
use crate::mock::Mock;
use crate::support::{KRMFN, Tree, repository, run, testdata};
use crate::{example, random, read};

#[test]
#[ignore = "needs ARGOCD_LAB"]
fn agrees_with_argo_cd() {
    let (mock, tree) = (Mock::start(), Tree::new(&[]));
    let mut ours = (Answers::new(), cases::render(&read("applications.yaml"), "repo", &mock));
    let (mut sets, mut applications) = (cases::sets(), by_name(&read("applications.yaml")));
    assert!(sets.len() >= 40);
    ours.0.extend(sets.iter().map(|(name, text)| (name.clone(), cases::generate(text, "repo", &mock))));
    let recorded_names = ours.clone();

    // The example, and the nesting that krmfn proposes for its other form.
    let (example, misnested) = (example::for_mock("appset.yaml"), example::for_mock("misnested.yaml"));
    let proposed = example::renested(&misnested, &cases::expand(&misnested, example::REPO, &mock, &[]).stderr);
    for (name, ours_from, theirs_from) in [("example", &example, &example), ("proposed", &misnested, &proposed)] {
        ours.0.insert(name.to_owned(), cases::generate(ours_from, example::REPO, &mock));
        sets.insert(name.to_owned(), theirs_from.clone());
    }
    sets.insert("misnested".to_owned(), misnested);
    ours.1.extend(cases::render(&example, example::REPO, &mock));
    let named =
        |application: &Value| (application["metadata"]["name"].as_str().unwrap().to_owned(), application.to_string());
    applications.extend(ours.0["example"].iter().map(named));

    for (folder, documents) in [("sets", &sets), ("applications", &applications)] {
        for (name, text) in documents {
            tree.write(&format!("{folder}/{name}.yaml"), text.replace("MOCK_URL", &mock.url));
        }
    }
    tree.write("plugin.yaml", read("plugin.yaml").replace("MOCK_URL", &mock.url));
    random::write_requests(&tree);
    ask_argo_cd(&tree);

    let answers = |folder, ours: &Answers| -> Answers {
        ours.keys().map(|name| (name.clone(), answer(&tree, folder, name))).collect()
    };
    if std::env::var_os("RECORD").is_some() {
        record(GENERATED, &answers("sets", &recorded_names.0));
        record(RENDERED, &answers("applications", &recorded_names.1));
    }
    assert_same(&ours.0, &answers("sets", &ours.0));
    assert_same(&ours.1, &answers("applications", &ours.1));
    let refusal = tree.read("sets/misnested.error");
    assert!(refusal.contains("map has no entry for key"), "{refusal}");
    random::assert_agreement(&tree);
}

fn ask_argo_cd(tree: &Tree) {
    let data = testdata("appset");
    for folder in ["repo", example::REPO] {
        run(Command::new("cp").arg("-R").arg(data.join(folder).join(".")).arg(tree.path("repo"))).success();
    }
    let helm = std::env::var("KRMFN_TEST_HELM3").unwrap();
    let first = [&helm, KRMFN].map(|program| Path::new(program).parent().unwrap().to_owned());
    let path = std::env::join_paths(first.into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())));
    let mut lab = tree.command(std::env::var_os("ARGOCD_LAB").expect("ARGOCD_LAB is not set"));
    lab.env("PATH", path.unwrap()).args(["--repo", "repo", "--cm", "kustomize.buildOptions=--enable-helm"]);
    lab.arg("--plugin").arg(repository().join("plugin.yaml"));
    run(lab.arg("--").arg(repository().join("tests/appset/ask-argocd")).arg(data)).success();
}

/// Without the annotation by which Argo CD tracks a resource.
fn answer(tree: &Tree, folder: &str, name: &str) -> Vec<Value> {
    if let Ok(error) = std::fs::read_to_string(tree.path(&format!("{folder}/{name}.error"))) {
        return vec![if name.starts_with("refused-") { cases::REFUSED.into() } else { error.into() }];
    }
    let mut objects: Vec<Value> = serde_json::from_str(&tree.read(&format!("{folder}/{name}.json"))).unwrap();
    for object in &mut objects {
        let metadata = object["metadata"].as_object_mut().unwrap();
        if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
            annotations.remove("argocd.argoproj.io/tracking-id");
            if annotations.is_empty() {
                metadata.remove("annotations");
            }
        }
    }
    if folder == "sets" {
        objects.sort_by_key(|application| application["metadata"]["name"].as_str().map(str::to_owned));
    }
    objects
}

fn record(file: &str, answers: &Answers) {
    let lines: String = answers.iter().map(|entry| format!("{}\n", json!(entry))).collect();
    std::fs::write(testdata("appset").join(file), lines).unwrap();
}
