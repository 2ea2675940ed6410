//! What is known of a program's file, for as long as that stays the same.

use std::fs::{File, Metadata};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::{Cache, Key};

const LARGEST: u64 = 512 << 20;

impl Cache {
    /// What `examine` says of the file's content. `None` without a store, where every run would have to read it.
    pub fn facts_of_program(&self, program: &Path, examine: impl FnOnce(&[u8]) -> Vec<u8>) -> Option<Vec<u8>> {
        self.store()?;
        let mut file = File::open(program).ok()?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.len() <= LARGEST)?;
        let key = key_of(&metadata);
        self.read(&key).or_else(|| {
            let mut content = Vec::new();
            file.read_to_end(&mut content).ok()?;
            let facts = examine(&content);
            (key_of(&file.metadata().ok()?) == key).then_some(())?;
            let _ = self.put_file(&key, &facts);
            Some(facts)
        })
    }
}

fn key_of(file: &Metadata) -> Key {
    let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()].map(i64::to_le_bytes);
    Key::new("programs", [file.dev(), file.ino(), file.size()].map(u64::to_le_bytes).into_iter().chain(times))
}
