//! A cache that is damaged, full or old.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::http::Reply;
use crate::site::{APP, Site, User, config_map};
use crate::support::{KRMFN, run, tool};

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn no_damaged_file_changes_a_build() {
    let site = Site::new();
    let library = site.commit("org/library.git", &[("map.yaml", &config_map("library", "library"))]);
    site.add_submodule(APP, "base/library", "../library.git", &library);
    let commit = site.commit(APP, &[("base/kustomization.yaml", "resources: [map.yaml, library/map.yaml]\n")]);
    site.http.answer(|request| match &*request.target {
        "/a.yaml" => Reply::new(200, "", config_map("plain", "plain")),
        _ => Reply::Git,
    });
    let user = User::listing(&[&site.url(&format!("//base?ref={commit}")), &format!("{}/a.yaml", site.http.url)]);
    let expected = user.build().success();
    let files = files_below(&user.cache());
    assert!(files.len() > 20);
    for (number, file) in files.iter().enumerate() {
        let content = fs::read(file).unwrap();
        match number % 3 {
            0 => fs::write(file, ""),
            1 => fs::write(file, vec![b'#'; content.len()]),
            _ => fs::remove_file(file),
        }
        .unwrap();
        let offline = user.build_offline();
        assert!(offline.stdout == expected || offline.failure().contains("not in the cache"), "{file:?}");
        assert_eq!(user.build().success(), expected, "{file:?}");
        assert_eq!(user.build_offline().success(), expected, "{file:?}");
    }
}

#[test]
fn a_copied_cache_is_as_good_as_the_original() {
    let site = Site::new();
    let mut user = User::listing(&[&site.pinned()]);
    user.build().success();
    let copy = user.tree.home().join("copy");
    run(user.command("cp").arg("-r").arg(user.cache()).arg(&copy)).success();
    user.set("KRMFN_CACHE_DIR", copy).build_offline().has_value("first");
}

#[test]
fn a_commit_that_is_not_used_expires() {
    let site = Site::new();
    let mut user = User::listing(&[&site.pinned()]);
    user.build().success();
    let checkouts = user.cache().join("krmfn-store-1/git");
    let first = checkouts.read_dir().unwrap().next().unwrap().unwrap().path();
    fs::File::open(&first).unwrap().set_modified(SystemTime::now() - Duration::from_secs(8 * 86_400)).unwrap();
    user.list(&[&site.url("//base?ref=main")]);
    for (days, is_kept) in [("", true), ("0", true), ("9", true), ("7", false)] {
        site.set_value(&format!("after-{days}"));
        user.set("KRMFN_CACHE_DAYS", days).build().success();
        assert_eq!(first.exists(), is_kept, "{days}");
    }
}

#[test]
#[ignore = "needs a mount namespace"]
fn a_full_cache_costs_only_time() {
    let site = Site::new();
    let noise: String = std::iter::repeat_with(fastrand::alphanumeric).take(300_000).collect();
    site.commit(APP, &[("noise", &noise), ("zeros", &"0".repeat(2_000_000))]);
    let user = User::listing(&[&site.url("//base?ref=main")]);
    // Too little for the pack, for the checkout, and for the number of files.
    for limit in ["size=64k", "size=1m", "nr_inodes=3", "nr_inodes=14"] {
        let script = format!("mkdir -p small && mount -t tmpfs -o {limit} small small && exec \"$0\" build");
        let mut command = user.command(tool("unshare"));
        run(command.env("KRMFN_CACHE_DIR", "small").args(["-rm", "sh", "-c", &script, KRMFN])).has_value("second");
    }
}
