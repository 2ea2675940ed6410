//! What a refused or needless edit says. Neither changes the file.

use crate::{FILE, krmfn, project, project_with};

fn transcript(lines: &[&str], code: i32) -> String {
    let tree = project();
    let before = tree.read(FILE);
    let said = lines.iter().map(|line| {
        let run = krmfn(&tree, line);
        assert_eq!((run.code, run.stdout.as_str(), &tree.read(FILE)), (code, "", &before), "{line}: {}", run.stderr);
        assert!(!run.stderr.contains("hunter2") && !run.stderr.contains("=example"), "{}", run.stderr);
        format!("$ {line}\n{}\n", run.stderr)
    });
    said.collect()
}

#[test]
fn refusals() {
    let said = transcript(
        &[
            "edit add resource service.yaml servise.yaml",
            "edit add resource *.json",
            "edit add resource [a",
            "edit add base missing",
            "edit add base base,base",
            "edit add annotation new:1 owner:me",
            "edit add label :value",
            "edit add patch --kind Deployment",
            "edit add patch --path a --patch b",
            "edit add configmap settings",
            "edit add configmap settings --from-literal mode=again",
            "edit add configmap settings --from-file key=config/*",
            "edit add configmap settings --from-literal a=b --from-env-file login.env",
            "edit add secret login --from-literal hunter2",
            "edit add secret login --from-literal password=hunter2",
            "edit add secret login --from-literal a=b c=hunter2",
            "edit set secret login --from-literal pasword=hunter2",
            "edit set secret login --namespace other --new-namespace x",
            "edit set image nginx",
            "edit set replicas web=many",
            "edit set annotation 'a b:c'",
            "edit remove annotation onwer",
            "edit remove configmap setting",
            "--strict edit add resource service.yaml deployment.yaml",
            "create",
        ],
        1,
    );
    insta::assert_snapshot!(said);
}

#[test]
fn warnings() {
    let said = transcript(
        &[
            "edit add resource deployment.yaml",
            "edit add patch --path patch.yaml",
            "edit add transformer missing.yaml",
            "edit remove resource deploymnt.yaml",
            "edit remove resource https://me:hunter2@git.example/repo",
            "edit remove patch --path patch.yaml --kind Deployment",
        ],
        0,
    );
    insta::assert_snapshot!(said);
}

#[test]
fn a_faulty_kustomization_is_left_alone() {
    for (text, place) in [("resources: [a\n", "1:12"), ("namespace: x\nresourses: []\n", "2:1"), ("- a\n", "1:1")] {
        let tree = project_with(text);
        let said = krmfn(&tree, "edit set namespace y").failure();
        assert!(said.contains(&format!("{FILE}:{place}")), "{said}");
        assert_eq!(tree.read(FILE), text);
    }
}

#[test]
fn there_must_be_one_kustomization() {
    let tree = project();
    tree.write("Kustomization", "");
    assert!(krmfn(&tree, "edit set namespace x").failure().contains("has both"));
    std::fs::remove_file(tree.path(FILE)).unwrap();
    krmfn(&tree, "edit set namespace x").success();
    std::fs::remove_file(tree.path("Kustomization")).unwrap();
    assert!(krmfn(&tree, "edit set namespace x").failure().contains("krmfn create"));
}

#[test]
fn dropping_a_generators_options_is_said() {
    let tree = project_with("configMapGenerator:\n- name: a\n  options: {immutable: true}\n");
    let run = krmfn(&tree, "edit add configmap a --from-literal a=b --disableNameSuffixHash");
    assert!(run.stderr.contains("options-dropped"), "{}", run.stderr);
}

/// Each with a kustomization of its own, or with none.
#[test]
fn messages_about_other_projects() {
    const VAR: &str = "vars: [{name: V, objref: {apiVersion: v1, kind: Pod, name: a}}]";
    let generator = "configMapGenerator: [{name: a, namespace: shop, literals: [a=b], options: {immutable: true}}]";
    let cases = [
        ("", "create --labels :web", 1),
        ("", "create --autodetect", 0),
        (generator, "edit set configmap a", 1),
        (generator, "edit remove configmap a", 1),
        (generator, "edit set configmap a --namespace shop --from-literal a", 1),
        (generator, "edit set configmap a --namespace shop --from-literal other=c", 1),
        (generator, "edit add configmap a --namespace shop --from-literal c=d --disableNameSuffixHash", 0),
        ("labels: [{pairs: {a: b}}]", "edit remove label a", 1),
        ("labels: [{pairs: {a: b}}]", "edit remove label other", 1),
        ("labels: [{pairs: {a: b}}]\ncommonLabels: {a: c}", "edit fix", 1),
        (&format!("resources: [pod.yaml]\n{VAR}"), "edit fix --vars", 1),
        (&format!("patches: [{{path: json.yaml}}]\n{VAR}"), "edit fix --vars", 1),
        (VAR, "edit fix --vars", 0),
        ("? namespace\n? namePrefix\n: a-", "edit set namespace x", 0),
    ];
    let said = |(kustomization, line, code): (&str, &str, i32)| {
        let tree = crate::Tree::new(&[
            ("pod.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {nodeName: a-$(V).b}\n"),
            ("json.yaml", "- {op: add, path: /a, value: $(V)}\n"),
            ("broken.yaml", "apiVersion: v1\nkind: [\n"),
        ]);
        if !kustomization.is_empty() {
            tree.write(FILE, format!("{kustomization}\n"));
        }
        let run = krmfn(&tree, line);
        assert_eq!(run.code, code, "{line}: {}", run.stderr);
        format!("$ {line}\n{}\n", run.stderr)
    };
    insta::assert_snapshot!(cases.map(said).concat());
}

#[test]
fn a_stray_line_of_a_secrets_env_file_is_not_repeated() {
    let tree = project();
    tree.write("stray.env", "hunter2\n");
    let warning = krmfn(&tree, "edit add secret stray --from-env-file stray.env").stderr;
    assert!(warning.contains("this line has no `=`") && !warning.contains("hunter2"), "{warning}");
}
