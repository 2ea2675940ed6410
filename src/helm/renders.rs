//! What helm has rendered in earlier runs, by all that it was rendered from.
//!
//! Manifests hold Secrets. So an entry is encrypted with a key that comes from its inputs, and is of use only to
//! someone who could render it again.

use std::path::{Path, PathBuf};

use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::digest::{Context, Digest, SHA256};
use ring::hmac;
use ring::rand::{SystemRandom, generate};

use super::files::{self, File};
use super::purity::{self, Purity};
use super::{Helm, Parameter, Release, guard};
use crate::diagnostic::Result;
use crate::io::cache::Key;
use crate::io::disk::read_file;
use crate::io::process::{Output, path_variable, variable};

/// A later release may judge more charts to be unsteady, and then must not find what this one has stored.
const FORMAT: &str = concat!("2 ", env!("CARGO_PKG_VERSION"));
const VARIABLES: [&str; 3] = ["TZ", "GODEBUG", "HELM_DEBUG"];
/// With the kubeconfig and [`POD_NAMESPACE`], these decide the namespace of a release that is given none.
const NAMESPACE_VARIABLES: [&str; 6] = [
    "HELM_NAMESPACE",
    "HELM_KUBECONTEXT",
    "HELM_KUBEAPISERVER",
    "POD_NAMESPACE",
    "KUBERNETES_SERVICE_HOST",
    "KUBERNETES_SERVICE_PORT",
];
const POD_NAMESPACE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/namespace";

/// One chart and release, as they are now.
pub(super) struct Render<'a> {
    helm: &'a Helm,
    folder: &'a Path,
    release: &'a Release,
    files: Vec<File>,
    inputs: Digest,
    is_stored: bool,
}

impl<'a> Render<'a> {
    /// `None` if not all inputs are known.
    pub fn of(helm: &'a Helm, folder: &'a Path, release: &'a Release) -> Option<Self> {
        let is_plain = release.extra_arguments.is_empty() && release.name_template.is_empty() && !release.debug;
        let is_stored = helm.keeps_renders && !release.skips_cache;
        (is_plain && (is_stored || helm.first_renders.is_some())).then_some(())?;
        let mut inputs = Inputs(Context::new(&SHA256));
        inputs.add([FORMAT.as_bytes(), &helm.binary()?.digest]);
        inputs.add(helm.variables.iter().flat_map(|(name, value)| [name, value]));
        inputs.add(VARIABLES.map(|name| variable(name).unwrap_or_default()));
        if release.namespace.is_empty() {
            helm.variables.is_empty().then_some(())?;
            inputs.add(NAMESPACE_VARIABLES.map(|name| variable(name).unwrap_or_default()));
            inputs.add(kubeconfigs().iter().map(|path| read_file(path).unwrap_or_default()));
            inputs.add(read_file(POD_NAMESPACE.as_ref()).ok());
        }
        inputs.add([&release.name]);
        inputs.add(release.options().iter().map(|option| option.as_encoded_bytes()));
        inputs.add(release.values.iter().map(|values| &values.content));
        inputs.add(release.parameters.iter().flat_map(|parameter| match parameter {
            Parameter::Typed { path, value } => [b"typed", path.as_bytes(), value.as_bytes()],
            Parameter::Text { path, value } => [b"text", path.as_bytes(), value.as_bytes()],
            Parameter::File { path, content } => [b"file", path.as_bytes(), content],
        }));
        let files = files::read_all(folder)?;
        inputs.add(files.iter().flat_map(|file| [file.path.as_bytes(), &file.content]));
        Some(Render { helm, folder, release, files, inputs: inputs.0.finish(), is_stored })
    }

    /// What was stored or is to be repeated, or else what `run` gives for a folder with the chart.
    pub fn or_run(&self, run: impl Fn(&Path) -> Result<Output>) -> Result<Output> {
        let known =
            |stdout| Ok(Output { status: Default::default(), stdout, stderr: String::new(), ignored_input: false });
        let anew = || self.recall().map_or_else(|| self.run_and_keep(&run), known);
        let Some(first_renders) = &self.helm.first_renders else { return anew() };
        let mut own = None;
        let first = first_renders.get(self.inputs.as_ref().to_vec(), || {
            let output = own.insert(anew()).as_ref().ok()?;
            output.status.success().then(|| output.stdout.clone())
        });
        own.or_else(|| first.map(known)).unwrap_or_else(anew)
    }

    fn run_and_keep(&self, run: impl Fn(&Path) -> Result<Output>) -> Result<Output> {
        let kept = |output: Output| {
            output.status.success().then(|| self.keep(&output.stdout));
            output
        };
        match self.is_stored.then(|| purity::of_chart(&self.files, self.release)) {
            Some(Purity::Steady) => run(self.folder).map(kept),
            Some(Purity::UpToTpl) => {
                let copy = self.helm.cache.scratch()?;
                let guarded = guard::write_copy(&self.files, copy.path()).map(|()| run(copy.path())).transpose()?;
                // The chart itself says whether the guard or a fault of its own has stopped the copy.
                guarded.filter(|output| output.status.success()).map(kept).map_or_else(|| run(self.folder), Ok)
            }
            Some(Purity::Unsteady) | None => run(self.folder),
        }
    }

    fn recall(&self) -> Option<Vec<u8>> {
        self.is_stored.then_some(())?;
        let mut stored = self.helm.cache.read(&self.name())?;
        let nonce = Nonce::try_assume_unique_for_key(&stored.split_off(stored.len().checked_sub(NONCE_LEN)?)).ok()?;
        let length = self.cipher()?.open_in_place(nonce, Aad::empty(), &mut stored).ok()?.len();
        stored.truncate(length);
        Some(stored)
    }

    /// Does nothing if an input has changed while helm ran.
    fn keep(&self, manifests: &[u8]) -> Option<()> {
        (Render::of(self.helm, self.folder, self.release)?.inputs.as_ref() == self.inputs.as_ref()).then_some(())?;
        let nonce: [u8; NONCE_LEN] = generate(&SystemRandom::new()).ok()?.expose();
        let mut stored = manifests.to_vec();
        self.cipher()?.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut stored).ok()?;
        stored.extend(nonce);
        self.helm.cache.put_file(&self.name(), &stored).ok()
    }

    fn derive(&self, purpose: &str) -> hmac::Tag {
        hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, self.inputs.as_ref()), purpose.as_bytes())
    }

    fn name(&self) -> Key {
        Key::new("renders", [self.derive("name")])
    }

    fn cipher(&self) -> Option<LessSafeKey> {
        UnboundKey::new(&AES_256_GCM, self.derive("cipher").as_ref()).ok().map(LessSafeKey::new)
    }
}

struct Inputs(Context);

impl Inputs {
    /// No two lists run together, and no two parts.
    fn add(&mut self, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        for part in parts {
            self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
            self.0.update(part.as_ref());
        }
        self.0.update(&u64::MAX.to_le_bytes());
    }
}

fn kubeconfigs() -> Vec<PathBuf> {
    match path_variable("KUBECONFIG") {
        Some(list) => std::env::split_paths(&list).collect(),
        None => vec![path_variable("HOME").unwrap_or_default().join(".kube/config")],
    }
}
