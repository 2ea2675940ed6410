//! The module in an image that was built `FROM scratch`, whose layers are tar archives.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::Failure;
use crate::io::disk::{MAX_FILE_BYTES, clean};

/// Of all layers together, packed and unpacked.
pub const MAX_BYTES: u64 = 2 * MAX_FILE_BYTES;
const WASM_MAGIC: &[u8] = b"\0asm";
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// Marks a file that a layer removes from those below it.
const WHITEOUT: &str = ".wh.";

/// The modules in the layers so far, by path.
pub struct Modules {
    found: BTreeMap<PathBuf, Vec<u8>>,
    room: u64,
}

impl Modules {
    pub fn new() -> Self {
        Modules { found: BTreeMap::new(), room: MAX_BYTES }
    }

    pub fn add_layer(&mut self, layer: &[u8]) -> Result<(), Failure> {
        let unpacked: Box<dyn Read> =
            if layer.starts_with(GZIP_MAGIC) { Box::new(MultiGzDecoder::new(layer)) } else { Box::new(layer) };
        let mut limited = unpacked.take(self.room);
        let outcome = self.add_files(&mut limited);
        self.room = limited.limit();
        if self.room == 0 {
            return Err(too_large());
        }
        outcome.map_err(|_| Failure::Invalid("one of its layers is not a tar archive, plain or in gzip".to_owned()))
    }

    fn add_files(&mut self, archive: impl Read) -> io::Result<()> {
        for entry in tar::Archive::new(archive).entries()? {
            let mut entry = entry?;
            let path = clean(&Path::new("/").join(entry.path()?));
            let removed = path.file_name().and_then(|name| name.to_str()?.strip_prefix(WHITEOUT));
            if let Some(removed) = removed.map(|name| path.with_file_name(name)) {
                self.found.retain(|module, _| !module.starts_with(&removed));
            } else if entry.header().entry_type().is_file() {
                let mut content = Vec::new();
                entry.read_to_end(&mut content)?;
                self.found.remove(&path);
                self.found.extend(content.starts_with(WASM_MAGIC).then_some((path, content)));
            }
        }
        Ok(())
    }

    pub fn into_only(mut self) -> Option<Vec<u8>> {
        self.found.pop_first().filter(|_| self.found.is_empty()).map(|(_, module)| module)
    }
}

pub fn too_large() -> Failure {
    Failure::Invalid(format!("its layers hold more than {} MiB, which is the limit", MAX_BYTES >> 20))
}
