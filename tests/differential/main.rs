//! Random trees of kustomizations, built by krmfn and by kustomize.
//!
//! `KRMFN_DIFFERENTIAL_CASES` sets how many, and `KRMFN_DIFFERENTIAL_SEED` the first seed.

mod dice;
mod kustomization;
mod objects;
#[path = "../support/mod.rs"]
mod support;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use support::Tree;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Whether kustomize built the tree, or what went wrong.
fn compare(seed: u64) -> Result<bool, String> {
    let tree = Tree::new(&[]);
    let files = kustomization::random_tree(seed);
    files.iter().for_each(|(path, text)| drop(tree.write(path, text)));
    let (theirs, ours) = (tree.kustomize(&["build", "top"]), tree.krmfn(&["build", "top"]));
    let agrees = match theirs.code {
        0 => ours.code == 0 && ours.stdout == theirs.stdout,
        1 => ours.code == 1 && ours.stdout.is_empty() && ours.stderr.contains("-->"),
        _crashed => ours.code <= 1,
    };
    if agrees {
        return Ok(theirs.code == 0);
    }
    let kept = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("differential-{seed}"));
    for (path, text) in files {
        std::fs::create_dir_all(kept.join(&path).parent().unwrap()).unwrap();
        std::fs::write(kept.join(path), text).unwrap();
    }
    Err(format!("{}/top: kustomize exits {}, krmfn {}", kept.display(), theirs.code, ours.code))
}

#[test]
fn random_trees_build_as_in_kustomize() {
    let (first, count) = (setting("KRMFN_DIFFERENTIAL_SEED", 0), setting("KRMFN_DIFFERENTIAL_CASES", 150));
    let next = AtomicU64::new(first);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|seed| *seed < first + count);
        seeds.map(compare).collect::<Vec<_>>()
    };
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> =
            (0..std::thread::available_parallelism().unwrap().get()).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    let built = outcomes.iter().filter(|outcome| **outcome == Ok(true)).count() as u64;
    let differences: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    println!("{count} trees: {built} built alike, {} differ, the rest refused by both", differences.len());
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(built * 3 >= count, "only {built} of {count} trees build, so little is compared");
}
