use std::os::unix::fs::PermissionsExt;

use super::*;

fn cache_in(folder: &TempDir) -> Cache {
    Cache::at(Some(folder.path().to_owned()))
}

fn key() -> Key {
    Key::new("test", ["a", "b"])
}

fn write(name: &str) -> impl FnOnce(&Path) -> Result<()> {
    move |folder| fs::write(folder.join(name), "").map_err(cannot_write)
}

#[test]
fn parts_do_not_run_together() {
    assert_ne!(Key::new("test", ["ab", "c"]), Key::new("test", ["a", "bc"]));
}

#[test]
fn a_file_outlasts_the_run_and_can_be_replaced() {
    let folder = TempDir::new().unwrap();
    cache_in(&folder).put_file(&key(), b"one").unwrap();
    cache_in(&folder).put_file(&key(), b"two").unwrap();
    assert_eq!(cache_in(&folder).read(&key()).unwrap(), b"two");
    assert_eq!(folder.path().join(STORE).metadata().unwrap().mode() & 0o077, 0);
}

#[test]
fn the_first_folder_to_be_finished_wins() {
    let folder = TempDir::new().unwrap();
    let slow = cache_in(&folder).folder_or_fill(&key(), |draft| {
        cache_in(&folder).folder_or_fill(&key(), write("first"))?;
        write("second")(draft)
    });
    let path = slow.unwrap();
    assert!(path.join("first").exists() && !path.join("second").exists());
}

#[test]
fn a_failed_fill_publishes_nothing() {
    let folder = TempDir::new().unwrap();
    let cache = cache_in(&folder);
    cache.folder_or_fill(&key(), |draft| write("half")(draft).and(Err(Code::CacheFailed.error("no")))).unwrap_err();
    assert_eq!(cache.get(&key()), None);
}

#[test]
fn without_a_usable_folder_entries_last_for_the_run() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = Cache::at(Some(file.path().join("below")));
    let path = cache.folder_or_fill(&key(), write("file")).unwrap();
    assert_eq!(cache.get(&key()).as_ref(), Some(&path));
    drop(cache);
    assert!(!path.exists());
}

#[test]
fn a_store_that_others_can_write_is_not_read() {
    let folder = TempDir::new().unwrap();
    cache_in(&folder).put_file(&key(), b"code").unwrap();
    fs::set_permissions(folder.path().join(STORE), fs::Permissions::from_mode(0o777)).unwrap();
    assert_eq!(cache_in(&folder).read(&key()), None);
}

#[test]
fn only_the_scratch_folders_of_dead_runs_are_swept() {
    let folder = TempDir::new().unwrap();
    let running = cache_in(&folder);
    let live = running.scratch().unwrap();
    let dead = folder.path().join(STORE).join("tmp/krmfn-run-dead");
    fs::create_dir_all(dead.join("krmfn-work/half")).unwrap();
    cache_in(&folder).scratch().unwrap();
    assert!(live.path().exists() && !dead.exists());
}

#[test]
fn clean_leaves_what_krmfn_did_not_write() {
    let folder = TempDir::new().unwrap();
    let entry = cache_in(&folder).folder_or_fill(&key(), write("file")).unwrap();
    let others = [folder.path().join("notes"), folder.path().join(STORE).join("notes"), entry.with_file_name("notes")];
    others.iter().for_each(|path| fs::write(path, "").unwrap());
    assert_eq!(cache_in(&folder).clean().unwrap(), 1);
    assert!(!entry.exists() && others.iter().all(|path| path.exists()));
}
