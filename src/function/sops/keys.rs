//! The age and SSH keys that sops would find.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use age::armor::ArmoredReader;
use age::{Decryptor, Identity, IdentityFile};

use super::metadata::Metadata;
use crate::diagnostic::{Code, Diagnostic, Result, SourceMap};
use crate::io::disk::exists;
use crate::io::named_file;
use crate::io::process::{Program, path_variable, variable};
use crate::sync::OnceEach;

/// Nothing is read, and no command is run, until a file needs a key.
#[derive(Default)]
pub struct Keys {
    stored: OnceLock<Ring>,
    /// By recipient, which the commands are told.
    from_commands: OnceEach<String, Arc<Ring>>,
}

#[derive(Default)]
struct Ring {
    identities: Vec<Box<dyn Identity + Send + Sync>>,
    /// Each place that was looked in, and what came of it.
    places: Vec<String>,
}

#[derive(Clone, Copy)]
enum Sort {
    Age,
    Ssh,
}

impl Keys {
    pub fn from_env() -> Self {
        Keys::default()
    }

    pub(super) fn data_key(&self, metadata: &Metadata) -> Result<Vec<u8>> {
        let stored = self.stored.get_or_init(Ring::stored);
        let commanded = |recipient: &String| self.from_commands.get(recipient.clone(), || Ring::commanded(recipient));
        let sealed = || metadata.age.iter();
        let key = sealed().find_map(|(_, key)| stored.open(key));
        key.or_else(|| sealed().find_map(|(recipient, key)| commanded(recipient).open(key))).ok_or_else(|| {
            let mut places = stored.places.clone();
            places.extend(sealed().take(1).flat_map(|(recipient, _)| commanded(recipient).places.clone()));
            missing(metadata, &places)
        })
    }
}

fn missing(metadata: &Metadata, places: &[String]) -> Diagnostic {
    let others = metadata.other_keys.join(" and ");
    let hint = (!others.is_empty()).then(|| format!("for {others}, install ksops: krmfn runs it if it is there"));
    if metadata.age.is_empty() {
        let error =
            Code::MissingKey.error("this file is not encrypted for an age key, which is all that krmfn can use");
        return error.at(metadata.span).maybe_help(hint);
    }
    let recipients: Vec<&str> = metadata.age.iter().map(|(recipient, _)| recipient.as_str()).collect();
    let places = if places.is_empty() { "none were found".to_owned() } else { places.join("; ") };
    Code::MissingKey
        .error("there is no key that decrypts this file")
        .at(metadata.span)
        .note(format!("it is encrypted for {}", recipients.join(", ")))
        .note(format!("keys: {places}"))
        .help("put the key in SOPS_AGE_KEY, or name its file in SOPS_AGE_KEY_FILE")
        .maybe_help(hint)
}

impl Ring {
    fn stored() -> Ring {
        let mut ring = Ring::default();
        if let Some(keys) = variable("SOPS_AGE_KEY") {
            // Here alone, one line may hold several.
            let lines = keys.lines().filter(|line| !line.trim_start().starts_with('#'));
            let keys: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
            ring.add("SOPS_AGE_KEY", Sort::Age, Ok(keys.join("\n").into()));
        }
        for (name, sort) in [("SOPS_AGE_KEY_FILE", Sort::Age), ("SOPS_AGE_SSH_PRIVATE_KEY_FILE", Sort::Ssh)] {
            path_variable(name).iter().for_each(|file| ring.add_file(name, sort, file));
        }
        let in_home = |path: &str| Some(path_variable("HOME")?.join(path));
        let config = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        let config = path_variable("XDG_CONFIG_HOME").or_else(|| in_home(config));
        let usual: [(Option<PathBuf>, Sort); 3] = [
            (config.map(|folder| folder.join("sops/age/keys.txt")), Sort::Age),
            (in_home(".ssh/id_ed25519"), Sort::Ssh),
            (in_home(".ssh/id_rsa"), Sort::Ssh),
        ];
        for (file, sort) in usual {
            file.iter().filter(|file| exists(file)).for_each(|file| ring.add_file(&file.to_string_lossy(), sort, file));
        }
        ring
    }

    fn commanded(recipient: &str) -> Arc<Ring> {
        let mut ring = Ring::default();
        for (name, sort) in [("SOPS_AGE_KEY_CMD", Sort::Age), ("SOPS_AGE_SSH_PRIVATE_KEY_CMD", Sort::Ssh)] {
            variable(name).iter().for_each(|line| ring.add(name, sort, output_of(line, recipient)));
        }
        Arc::new(ring)
    }

    fn add_file(&mut self, place: &str, sort: Sort, file: &Path) {
        let content = named_file::read(file, &SourceMap::default()).map(|source| source.text.as_bytes().to_vec());
        self.add(place, sort, content.map_err(|_| "names no file that can be read".to_owned()));
    }

    /// A place that is faulty does not keep the others from being tried.
    fn add(&mut self, place: &str, sort: Sort, content: Result<Vec<u8>, String>) {
        let outcome = content.and_then(|content| {
            let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content);
            identities(content, sort).map_err(str::to_owned)
        });
        self.places.push(match &outcome {
            Ok(found) => format!("{place} has {}", found.len()),
            Err(why) => format!("{place} {why}"),
        });
        self.identities.extend(outcome.into_iter().flatten());
    }

    fn open(&self, sealed: &str) -> Option<Vec<u8>> {
        let decryptor = Decryptor::new(ArmoredReader::new(sealed.as_bytes())).ok()?;
        let identities = self.identities.iter().map(|identity| &**identity as &dyn Identity);
        let mut key = Vec::new();
        decryptor.decrypt(identities).ok()?.read_to_end(&mut key).ok().map(|_| key)
    }
}

fn identities(content: &[u8], sort: Sort) -> Result<Vec<Box<dyn Identity + Send + Sync>>, &'static str> {
    match sort {
        Sort::Age => {
            // A hardware token's entry must not spoil the keys beside it.
            let is_plugins = |line: &&[u8]| line.starts_with(b"AGE-PLUGIN-");
            let (plugins, own): (Vec<_>, Vec<_>) = content.split_inclusive(|byte| *byte == b'\n').partition(is_plugins);
            let keys = IdentityFile::from_buffer(&own.concat()[..]).ok().and_then(|file| file.into_identities().ok());
            keys.filter(|keys| !keys.is_empty() || plugins.is_empty())
                .ok_or("holds something other than age keys; one with a passphrase or a plugin needs ksops")
        }
        Sort::Ssh => match age::ssh::Identity::from_buffer(content, None) {
            Ok(key @ age::ssh::Identity::Unencrypted(_)) => Ok(vec![Box::new(key)]),
            _ => Err("is not an Ed25519 or RSA key without a passphrase"),
        },
    }
}

/// What the command prints may be a key, so no error holds any of it.
fn output_of(line: &str, recipient: &str) -> Result<Vec<u8>, String> {
    let words = shlex::split(line).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or("is not a command")?;
    let command = Program::new(program).args(arguments).env("SOPS_AGE_RECIPIENT", recipient);
    let output = command.run().map_err(|error| error.to_string())?;
    if output.status.success() { Ok(output.stdout) } else { Err(format!("failed with {}", output.status)) }
}
