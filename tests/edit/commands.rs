//! Help, the manual's examples, `version`, `completion`, and running under kustomize's name.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::{KRMFN, Tree, repository, run, run_with_input};
use crate::{FILE, krmfn, kustomize, project};

fn run_example(line: &str) -> Tree {
    let tree = project();
    if line.starts_with("create") {
        std::fs::remove_file(tree.path(FILE)).unwrap();
    }
    let run = krmfn(&tree, line);
    assert_eq!(run.code, 0, "{line}: {}", run.stderr);
    tree
}

fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    help.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.is_empty()).map(str::trim)
}

#[test]
fn every_command_of_kustomizes_has_its_flags_and_an_example_that_works() {
    let tree = Tree::new(&[]);
    let mut waiting = Vec::from(["edit", "create", "version", "completion"].map(str::to_owned));
    let mut checked = 0;
    while let Some(command) = waiting.pop() {
        let theirs = kustomize(&tree, &format!("{command} --help")).success();
        let ours = krmfn(&tree, &format!("{command} --help")).success();
        for flags in section(&theirs, "Flags:").filter(|line| line.starts_with('-')) {
            for flag in flags.split([' ', ',']).take_while(|word| word.is_empty() || word.starts_with('-')) {
                assert!(ours.contains(flag), "`{command}` lacks {flag}");
            }
        }
        let example = section(&ours, "Example:").next().unwrap_or_else(|| panic!("`{command}` has no example"));
        assert!(example.starts_with(&format!("krmfn {command}")), "{example}");
        run_example(&example["krmfn ".len()..]);
        let names = section(&theirs, "Available Commands:").filter_map(|line| line.split(' ').next());
        waiting.extend(names.map(|name| format!("{command} {name}")));
        checked += 1;
    }
    assert_eq!(checked, 38);
}

#[test]
fn the_manuals_commands_work() {
    let manual = std::fs::read_to_string(repository().join("docs/edit.md")).unwrap();
    let blocks = manual.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let trees: Vec<Tree> = blocks.flat_map(str::lines).map(|line| run_example(&line["krmfn ".len()..])).collect();
    let shown = manual.split("```diff\n").nth(1).unwrap().split("```").next().unwrap();
    let after: String =
        shown.lines().filter_map(|line| Some(line.strip_prefix([' ', '+'])?.to_owned() + "\n")).collect();
    assert!(trees[0].read(FILE).contains(&after), "{}", trees[0].read(FILE));
}

#[test]
fn the_builtin_plugins_are_kustomizes() {
    let tree = Tree::new(&[]);
    let [ours, theirs] = [krmfn, kustomize].map(|program| program(&tree, "edit alpha-list-builtin-plugin").success());
    assert_eq!(ours.lines().collect::<BTreeSet<_>>(), theirs.lines().collect());
}

#[test]
fn the_version_starts_with_kustomizes() {
    let tree = Tree::new(&[]);
    let (theirs, own) = (kustomize(&tree, "version").success(), env!("CARGO_PKG_VERSION"));
    for line in ["version", "version --short", "version --short=true"] {
        assert_eq!(krmfn(&tree, line).success(), format!("{} (krmfn {own})\n", theirs.trim()));
    }
    let json: serde_json::Value = serde_json::from_str(&krmfn(&tree, "version -o json").success()).unwrap();
    assert_eq!(json, serde_json::json!({"version": theirs.trim(), "krmfnVersion": format!("v{own}")}));
    assert_eq!(serde_yaml::from_str::<serde_json::Value>(&krmfn(&tree, "version -oyaml").success()).unwrap(), json);
}

/// What bash offers for `NAME edit set im`.
fn completed(script: &str, name: &str) -> String {
    let ask =
        format!("COMP_WORDS=({name} edit set im); COMP_CWORD=3; _{name} {name} im set; echo \"${{COMPREPLY[*]}}\"");
    run_with_input(&mut Command::new("bash"), format!("{script}\n{ask}\n")).success()
}

#[test]
fn completion_scripts_and_the_man_page_know_the_commands() {
    let tree = Tree::new(&[]);
    assert_eq!(completed(&krmfn(&tree, "completion bash").success(), "krmfn"), "image\n");
    for shell in ["zsh", "fish", "powershell"] {
        assert!(krmfn(&tree, &format!("completion {shell}")).success().contains("autodetect"));
    }
    let page = krmfn(&tree, "completion man").success();
    assert!(page.contains(".TH krmfn 1") && page.contains(".SH \"krmfn edit set image\""), "{page}");
}

#[test]
fn a_link_named_kustomize_works() {
    let tree = project();
    let link = tree.home().join("kustomize");
    std::os::unix::fs::symlink(KRMFN, &link).unwrap();
    let linked = |args: &[&str]| run(tree.command(&link).args(args));
    linked(&["edit", "set", "nameprefix", "--", "linked-"]).success();
    let built = linked(&["build", "."]).success();
    assert!(built.contains("name: linked-web"));
    assert_eq!(built, kustomize(&tree, "build").success());
    assert_eq!(completed(&linked(&["completion", "bash"]).success(), "kustomize"), "image\n");
    assert!(linked(&["cfg", "x"]).failure().contains("out of scope"));
}
