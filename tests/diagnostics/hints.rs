//! Hints that are safe to follow, and warnings that would be noise.

use crate::archive::Case;
use crate::support::{Tree, testdata};

/// A case's name is what it must say, or `no hint`, and after a colon what it is.
#[test]
fn a_hint_is_offered_only_if_it_would_work() {
    let shown = |case: Case| {
        let said = case.run().stderr;
        let as_expected = match case.name.rsplit_once(": ").unwrap().0 {
            "no hint" => !said.is_empty() && !said.contains("help:"),
            words => said.contains(words) && !said.contains("`webs`") && !said.contains("hunter2"),
        };
        assert!(as_expected, "{}: {said}", case.name);
        format!("=== {}\n{}\n", case.name, said.trim_end())
    };
    let cases = Case::read_all(&testdata("diagnostics/hints.txt"));
    insta::assert_snapshot!(cases.into_iter().map(shown).collect::<String>());
}

/// A case's name starts with the only kind of warning that it raises, or with `silent`.
#[test]
fn what_is_meant_so_is_not_warned_of() {
    for case in Case::read_all(&testdata("diagnostics/noise.txt")) {
        let run = case.run();
        let mut kinds: Vec<_> =
            run.stderr.lines().filter_map(|line| line.strip_prefix("warning[")?.split(']').next()).collect();
        kinds.dedup();
        let expected = case.name.split(':').next().filter(|kind| *kind != "silent");
        assert_eq!(kinds, Vec::from_iter(expected), "{}: {}", case.name, run.stderr);
        assert_eq!((run.code, run.stdout), (0, case.tree.kustomize(&["build"]).stdout), "{}", case.name);
    }
}

#[test]
fn each_missing_file_that_is_shown_has_its_hint() {
    let tree = Tree::new(&[]);
    (0..100).for_each(|number| drop(tree.write(&format!("board-{number}.yml"), "")));
    let entries: String = (0..100).map(|number| format!("- board-{number}.yaml\n")).collect();
    tree.write("kustomization.yaml", format!("resources:\n{entries}"));
    let said = tree.krmfn(&["build"]).failure();
    for number in 0..20 {
        assert!(said.contains(&format!("did you mean `board-{number}.yml` for `board-{number}.yaml`?")), "{said}");
    }
}

#[test]
fn a_submodule_that_is_not_checked_out_is_named() {
    let tree = Tree::new(&[(".gitmodules", "[submodule \"lib\"]\r\n\tpath = vendor/lib\r\n")]);
    let said_of = |entry: &str| {
        tree.write("app/kustomization.yaml", format!("resources: [../vendor/{entry}]"));
        tree.krmfn(&["build", "app"]).failure()
    };
    for folder in ["vendor/lib", "vendor/other"] {
        std::fs::create_dir_all(tree.path(folder)).unwrap();
    }
    for entry in ["lib", "lib/base"] {
        assert!(said_of(entry).contains("help: the submodule `vendor/lib` is not checked out"), "{}", said_of(entry));
    }
    assert!(!said_of("other").contains("submodule"));
    tree.write("vendor/lib/README.md", "");
    assert!(!said_of("lib/base").contains("submodule"));
}

#[test]
fn a_comment_allows_the_same_whatever_ends_the_lines() {
    let lines = ["images:", "# krmfn: allow image-no-match", "- name: a", "- name: b", "- name: c", ""];
    for end in ["\n", "\r\n", "\r"] {
        let text = lines.join(end) + "  newTag: x # krmfn: allow image-no-match";
        let said = Tree::new(&[("kustomization.yaml", &text)]).krmfn(&["build"]).stderr;
        assert_eq!(
            ["a", "b", "c"].map(|name| said.contains(&format!("image `{name}`"))),
            [false, true, false],
            "{said}"
        );
    }
}

#[test]
fn one_build_calls_a_components_patch_unmatched_only_if_its_other_users_do() {
    let patch = "kind: Component\npatches: [{target: {kind: Job}, patch: '- {op: add, path: /suspend, value: true}'}]";
    for (other, is_told) in [
        ("{resources: [job.yaml], components: [../jobs]}", false),
        ("{resources: [job.yaml], components: [../all]}", false),
        ("{helmCharts: [{name: jobs}], components: [../jobs]}", false),
        ("{resources: [../dev], components: [../all]}", true),
        ("{resources: [], components: [../jobs]}", true),
        ("{resources: [absent.yaml], components: [../jobs]}", true),
        ("{resources: [job.yaml]}", true),
    ] {
        let tree = Tree::new(&[
            ("jobs/kustomization.yaml", patch),
            ("all/kustomization.yaml", "{kind: Component, components: [../jobs]}"),
            ("dev/kustomization.yaml", "components: [../jobs]"),
            ("prod/kustomization.yaml", other),
            ("prod/job.yaml", "{kind: Job, metadata: {name: report}}"),
        ]);
        let run = tree.krmfn(&["build", "dev"]);
        assert_eq!((run.code, run.stderr.contains("[patch-no-match]")), (0, is_told), "{other}: {run:?}");
    }
}
