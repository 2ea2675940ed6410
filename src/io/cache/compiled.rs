//! Native code that earlier runs compiled. An entry is wasmtime's artefact followed by a checksum.

use std::fs::{self, File};
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};
use wasmtime::{Engine, Module};

use crate::diagnostic::{Code, Result};
use crate::io::cache::{Cache, Key, Lock};
use crate::io::process::path_variable;

const CHECKSUM_BYTES: usize = size_of::<u64>();
const CHUNK: usize = 64 << 10;

pub struct Entry<'a> {
    engine: &'a Engine,
    /// Stands for the module, and for the engine's version, settings and target.
    name: String,
}

impl<'a> Entry<'a> {
    pub fn new(engine: &'a Engine, module: &[u8]) -> Self {
        let mut compatibility = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut compatibility);
        Entry { engine, name: format!("{}-{:016x}", HEXLOWER.encode(&Sha256::digest(module)), compatibility.finish()) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// An entry that is damaged, or that cannot be written, costs only time. While another run compiles the module,
    /// this one waits for as long as its `patience` lasts.
    pub fn load_or_compile(
        &self,
        cache: &Cache,
        patience: Duration,
        compile: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Module> {
        let key = Key::new("compiled", [&self.name]);
        let shipped = path_variable("KRMFN_PRECOMPILED").filter(|folder| folder.is_absolute());
        let cached = || self.load(&cache.get(&key)?).ok();
        if let Some(module) = shipped.and_then(|folder| self.load(&folder.join(&self.name)).ok()).or_else(cached) {
            return Ok(module);
        }
        let _turn = self.take_turn(cache, patience);
        if let Some(module) = cached() {
            return Ok(module);
        }
        let artefact = compile()?;
        let module = self.adopt(&artefact);
        if let Ok(sealed) = self.seal(artefact) {
            let _ = cache.put_bare_file(&key, &sealed);
        }
        module.map_err(|error| Code::FunctionFailed.error(format!("cannot load a compiled module: {error:#}")))
    }

    /// Modules share a few folders to lock, so that those need never be removed.
    fn take_turn(&self, cache: &Cache, patience: Duration) -> Option<Lock> {
        let folder = cache.store()?.join("compiling").join(&self.name[..2]);
        super::create_private(&folder).ok().and_then(|()| Lock::on(&folder, patience))
    }

    pub fn write_into(&self, folder: &Path, artefact: Vec<u8>) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let draft = folder.join(format!("{}.{}", self.name, std::process::id()));
        fs::write(&draft, self.seal(artefact)?)?;
        fs::rename(draft, folder.join(&self.name))
    }

    fn seal(&self, mut artefact: Vec<u8>) -> io::Result<Vec<u8>> {
        let checksum = self.checksum(&mut artefact.as_slice(), artefact.len())?;
        artefact.extend(checksum);
        Ok(artefact)
    }

    #[expect(unsafe_code, reason = "wasmtime cannot verify native code")]
    fn adopt(&self, artefact: &[u8]) -> wasmtime::Result<Module> {
        // SAFETY: this process has just compiled it.
        unsafe { Module::deserialize(self.engine, artefact) }
    }

    /// It detects damage, and an entry under another's name. Against tampering there are the folder's permissions.
    fn checksum(&self, artefact: &mut impl Read, length: usize) -> io::Result<[u8; CHECKSUM_BYTES]> {
        let state = foldhash::quality::FixedState::default();
        let mut checksum = state.hash_one(&self.name);
        let mut buffer = vec![0; CHUNK];
        for start in (0..length).step_by(CHUNK) {
            let chunk = &mut buffer[..CHUNK.min(length - start)];
            artefact.read_exact(chunk)?;
            checksum = state.hash_one((checksum, &*chunk));
        }
        Ok(checksum.to_le_bytes())
    }

    #[expect(unsafe_code, reason = "wasmtime cannot verify native code")]
    fn load(&self, path: &Path) -> wasmtime::Result<Module> {
        let mut file = File::open(path)?;
        let length = usize::try_from(file.metadata()?.len())?.saturating_sub(CHECKSUM_BYTES);
        let actual = self.checksum(&mut file, length)?;
        let mut recorded = [0; CHECKSUM_BYTES];
        file.read_exact(&mut recorded)?;
        wasmtime::ensure!(actual == recorded, "the entry is damaged");
        // SAFETY: the file must be what `Module::serialize` made, and must not change while it is mapped. It lies in
        // a cache that only this user can write, or in a folder that whoever starts krmfn vouches for, as for PATH.
        // The checksum, taken through this very handle, shows that it is whole. Entries are replaced by a rename and
        // never written in place.
        unsafe { Module::deserialize_open_file(self.engine, file) }
    }
}
