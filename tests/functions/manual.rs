//! Follows the manual's pages on functions as a reader would.

use std::path::Path;

use crate::fixtures::scratch;
use crate::support::{KRMFN, Tree, repository, run};

#[test]
fn every_command_in_the_manual_works() {
    assert_eq!(follow("docs/functions.md"), 2);
    assert_eq!(follow("docs/writing-functions.md"), 2);
}

/// Writes each block that has a `title`, runs each `sh` block, and compares each `output` block with what the last
/// one printed. Returns how many it compared.
fn follow(page: &str) -> usize {
    let manual = std::fs::read_to_string(repository().join(page)).unwrap();
    let tree = Tree::new(&[]);
    std::os::unix::fs::symlink(repository(), tree.path("krmfn")).unwrap();
    let path = format!("{}:{}", Path::new(KRMFN).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (mut printed, mut compared) = (String::new(), 0);
    for (info, content) in manual.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if let Some(file) = info.split('"').nth(1) {
            tree.write(file, content);
        } else if info == "sh" {
            // cargo needs the real home, so the shell keeps our environment.
            let mut shell = std::process::Command::new("sh");
            shell.current_dir(tree.root()).env("PATH", &path).env_remove("CARGO_TARGET_DIR");
            shell.env("KUSTOMIZE_PLUGIN_HOME", tree.home()).env("KRMFN_CACHE_DIR", scratch("cache"));
            printed = run(shell.args(["-ec", content])).success();
        } else if info.ends_with(" output") {
            assert_eq!(printed, content);
            compared += 1;
        }
    }
    compared
}
