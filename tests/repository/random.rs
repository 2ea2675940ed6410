//! `list --changed` on random repositories, judged by building every folder of both sides.

use fastrand::Rng;

use crate::shop::config_map;
use crate::support::Tree;

const FOLDERS: [&str; 8] = ["a", "a-b", "b/c", "b/c/d", "b/e", "f", "g/h", "g/i"];
const FLAGS: &str = "--load-restrictor LoadRestrictionsNone";

fn path_to(from: &str, to: &str) -> String {
    "../".repeat(from.split('/').count()) + to
}

/// Each folder may use a later one, directly or by a link, and a file of any folder.
fn write_kustomization(tree: &Tree, index: usize, dice: &mut Rng) {
    let (folder, mut resources) = (FOLDERS[index], vec!["own.yaml".to_owned()]);
    if let Some(base) = dice.choice(index + 1..FOLDERS.len()).filter(|_| dice.u8(..4) > 0) {
        resources
            .push(path_to(folder, &if dice.u8(..3) == 0 { format!("link{base}") } else { FOLDERS[base].to_owned() }));
    }
    let file = if dice.bool() {
        "text".to_owned()
    } else {
        path_to(folder, &format!("{}/text", dice.choice(FOLDERS).unwrap()))
    };
    let text = format!("resources: {resources:?}\nconfigMapGenerator: [{{name: made{index}, files: [key={file}]}}]\n");
    tree.write(&format!("{folder}/kustomization.yaml"), text);
}

#[test]
fn exactly_the_folders_whose_output_differs_are_listed() {
    let mut listed_in_all = 0;
    for seed in 0..4 {
        let (tree, mut dice) = (Tree::new(&[]), Rng::with_seed(seed));
        for (index, folder) in FOLDERS.iter().enumerate() {
            write_kustomization(&tree, index, &mut dice);
            tree.write(&format!("{folder}/own.yaml"), config_map(&format!("own{index}"), "first"));
            tree.write(&format!("{folder}/text"), folder);
            tree.link(&format!("link{index}"), folder);
        }
        tree.git("init -q");
        let build_all = || FOLDERS.map(|folder| tree.ask(&format!("build {folder} {FLAGS}")).success());
        let mut before = build_all();
        for round in 0..4 {
            tree.commit();
            let index = dice.usize(..FOLDERS.len());
            let file = dice.choice(["own.yaml", "text", "text", "unread"]).unwrap();
            tree.write(
                &format!("{}/{file}", FOLDERS[index]),
                config_map(&format!("own{index}"), &format!("round{round}")),
            );
            let after = build_all();
            let changed: Vec<_> =
                (0..FOLDERS.len()).filter(|at| before[*at] != after[*at]).map(|at| FOLDERS[at]).collect();
            let list = |range: &str| tree.list(&format!("--changed {range} {} {FLAGS}", FOLDERS.join(" ")));
            assert_eq!(list("HEAD"), changed, "seed {seed}, round {round}");
            tree.commit();
            assert_eq!(list("HEAD~..HEAD"), changed, "seed {seed}, round {round}");
            (before, listed_in_all) = (after, listed_in_all + changed.len());
        }
    }
    assert!(listed_in_all > 10);
}
