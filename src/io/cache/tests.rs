use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

use super::*;

fn cache_in(folder: &TempDir) -> Cache {
    Cache::at(Some(folder.path().to_owned()))
}

fn key() -> Key {
    Key::new("test", ["a", "b"])
}

fn write(name: &str) -> impl Fn(&Path) -> Result<()> {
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
    let others = [
        folder.path().join("notes"),
        folder.path().join(STORE).join("notes"),
        entry.parent().unwrap().with_file_name("notes"),
    ];
    others.iter().for_each(|path| fs::write(path, "").unwrap());
    assert_eq!(cache_in(&folder).clean().unwrap(), 1);
    assert!(!entry.exists() && others.iter().all(|path| path.exists()));
}

#[test]
fn a_damaged_file_counts_as_missing() {
    let folder = TempDir::new().unwrap();
    let other = Key::new("test", ["other"]);
    cache_in(&folder).put_file(&other, b"content").unwrap();
    let stored = |key| fs::read(cache_in(&folder).get(key).unwrap()).unwrap();
    let key = key();
    cache_in(&folder).put_file(&key, b"content").unwrap();
    let whole = stored(&key);
    for damaged in [Vec::new(), whole[1..].to_vec(), [b"C", &whole[1..]].concat(), stored(&other)] {
        fs::write(cache_in(&folder).get(&key).unwrap(), damaged).unwrap();
        assert_eq!(cache_in(&folder).read(&key), None);
    }
}

#[test]
fn a_damaged_folder_is_filled_again_and_a_touched_one_is_not() {
    let folder = TempDir::new().unwrap();
    let fill = |draft: &Path| {
        std::os::unix::fs::symlink("file", draft.join("link")).unwrap();
        super::write(&draft.join("file"), "content")
    };
    let harms: [fn(&Path) -> io::Result<()>; 7] = [
        |file| fs::write(file, ""),
        |file| fs::write(file, "Content"),
        |file| fs::remove_file(file),
        |file| fs::write(file.with_file_name("added"), ""),
        |file| fs::set_permissions(file, fs::Permissions::from_mode(0o755)),
        |file| fs::remove_file(file.with_file_name("link")),
        |file| fs::write(file.parent().unwrap().with_file_name("seal"), ""),
    ];
    for harm in harms {
        let file = cache_in(&folder).folder_or_fill(&key(), fill).unwrap().join("file");
        fs::write(&file, "content").unwrap();
        assert_eq!(cache_in(&folder).get(&key()).unwrap().join("file"), file);
        // Past a tick of the file system's clock.
        std::thread::sleep(Duration::from_millis(20));
        harm(&file).unwrap();
        assert_eq!(cache_in(&folder).get(&key()), None);
    }
}

#[test]
fn entries_expire_when_their_area_grows_unless_they_are_used() {
    let folder = TempDir::new().unwrap();
    let store = folder.path().join(STORE);
    let keys = ["used", "recent", "old"].map(|name| Key::new("test", [name]));
    for key in &keys {
        cache_in(&folder).folder_or_fill(key, write("file")).unwrap();
    }
    for (key, days) in keys.iter().zip([31, 29, 31]) {
        let then = std::time::SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
        File::open(key.under(&store)).unwrap().set_modified(then).unwrap();
    }
    let left = || keys.each_ref().map(|key| key.under(&store).exists());
    cache_in(&folder).get(&keys[0]).unwrap();
    cache_in(&folder).put_file(&Key::new("another", [""]), b"").unwrap();
    assert_eq!(left(), [true; 3]);
    cache_in(&folder).put_file(&key(), b"").unwrap();
    assert_eq!(left(), [true, true, false]);
}
