//! A private folder beside an output, in which that is made out of sight.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::process::interrupt;

const PREFIX: &str = ".krmfn-stage-";

pub struct Stage {
    folder: interrupt::Temporary,
    _in_use: File,
}

impl Stage {
    /// No program can tidy up after SIGKILL. So git is told to ignore a stage, and the next run removes it.
    /// To be called under [`interrupt::defer`].
    pub fn create(parent: &Path) -> io::Result<Stage> {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) && is_abandoned(&entry.path()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(parent)?;
        let folder = interrupt::Temporary::new(folder.keep());
        let in_use = File::open(folder.path())?;
        // Where there are no locks, no other run gets one either, and so none removes the stage.
        let _ = in_use.lock();
        fs::write(folder.path().join(".gitignore"), "*\n")?;
        Ok(Stage { folder, _in_use: in_use })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A stage that is still empty may be one whose run is about to lock it.
fn is_abandoned(stage: &Path) -> bool {
    if !stage.join(".gitignore").exists() {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    File::open(stage).is_ok_and(|handle| handle.try_lock().is_ok())
}
