//! The cache of compiled modules. Each test has an empty one, in its tree's home.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::fixtures::{ALLOW_EXEC, declaring, files, scripted, tree};
use crate::support::{KRMFN, Tree, run};

/// The smallest program: a `_start` that returns. It compiles at once, and as a generator it adds nothing.
const QUIET: &[u8] =
    b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x07\x0a\x01\x06_start\0\0\x0a\x04\x01\x02\0\x0b";

fn quiet() -> Tree {
    let tree = tree("generators", &declaring("wasip1: {file: plugins/v1/quiet/Quiet.wasm}"));
    tree.write("plugins/v1/quiet/Quiet.wasm", QUIET);
    tree
}

#[track_caller]
fn assert_builds(tree: &Tree, variables: &[(&str, PathBuf)]) {
    let run = run(tree.command(KRMFN).arg("build").envs(variables.iter().cloned()));
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.as_str()), (0, crate::fixtures::APP, ""));
}

#[track_caller]
fn only_entry(tree: &Tree) -> PathBuf {
    let [entry] = files(&tree.home()).try_into().unwrap();
    entry
}

#[test]
fn an_entry_is_written_once_and_then_used() {
    let tree = quiet();
    assert_builds(&tree, &[]);
    let inode = || only_entry(&tree).metadata().unwrap().ino();
    let first = inode();
    assert_builds(&tree, &[]);
    assert_eq!(inode(), first);
}

#[test]
fn a_changed_module_is_compiled_again() {
    let tree = quiet();
    assert_builds(&tree, &[]);
    let traps = [&QUIET[..QUIET.len() - 5], b"\x05\x01\x03\0\0\x0b"].concat();
    tree.write("plugins/v1/quiet/Quiet.wasm", traps);
    assert!(tree.krmfn(&["build"]).failure().contains("unreachable"));
}

#[test]
fn damage_is_repaired() {
    let tree = quiet();
    assert_builds(&tree, &[]);
    let whole = fs::read(only_entry(&tree)).unwrap();
    let mut damaged = vec![Vec::new(), whole[..whole.len() / 2].to_vec()];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..8 {
        let mut flipped = whole.clone();
        flipped[random.usize(..whole.len())] ^= 1;
        damaged.push(flipped);
    }
    for content in damaged {
        fs::write(only_entry(&tree), content).unwrap();
        assert_builds(&tree, &[]);
        assert!(fs::read(only_entry(&tree)).unwrap() == whole);
    }
}

#[test]
fn nothing_needs_to_be_writable() {
    let tree = quiet();
    let below_a_file = tree.path("app.yaml/cache");
    assert_builds(&tree, &[("KRMFN_CACHE_DIR", below_a_file.clone()), ("TMPDIR", below_a_file)]);
}

#[test]
fn builds_share_a_cold_cache() {
    let tree = quiet();
    std::thread::scope(|scope| (0..12).for_each(|_| drop(scope.spawn(|| assert_builds(&tree, &[])))));
    only_entry(&tree);
}

/// A run that compiled would publish an entry of its own, so the one that is put there meanwhile must stay.
#[test]
fn a_run_waits_for_another_that_is_compiling() {
    let tree = quiet();
    assert_builds(&tree, &[]);
    let (entry, aside) = (only_entry(&tree), tree.path("entry"));
    fs::rename(&entry, &aside).unwrap();
    let turns = entry.parent().unwrap().with_file_name("compiling");
    let turn = fs::File::open(fs::read_dir(turns).unwrap().next().unwrap().unwrap().path()).unwrap();
    turn.lock().unwrap();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| assert_builds(&tree, &[]));
        std::thread::sleep(std::time::Duration::from_secs(1));
        assert!(!waiting.is_finished() && !entry.exists());
        let inode = aside.metadata().unwrap().ino();
        fs::rename(&aside, &entry).unwrap();
        drop(turn);
        waiting.join().unwrap();
        assert_eq!(entry.metadata().unwrap().ino(), inode);
    });
}

#[test]
fn precompiled_modules_need_no_cache() {
    let tree = quiet();
    tree.krmfn(&["fn", "precompile", "shipped", "--plugin-root=plugins"]).success();
    assert_builds(&tree, &[("KRMFN_PRECOMPILED", tree.path("shipped"))]);
    assert_eq!(files(&tree.home()), Vec::<PathBuf>::new());
}

#[test]
fn a_build_without_wasm_touches_no_cache() {
    let tree = scripted("transformers", "cat");
    tree.krmfn(&["build", ALLOW_EXEC[0], ALLOW_EXEC[1]]).success();
    assert!(!tree.home().join(".cache").exists());
}
