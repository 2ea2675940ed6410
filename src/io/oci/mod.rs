//! Pulls a module from an OCI registry, as `oras push` stores one or as an image holds it.

mod layers;
mod login;
mod reference;
mod session;

use data_encoding::HEXLOWER;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, printable};
use crate::io::cache::{Cache, Key};
use crate::io::net::{self, Client, ErrorKind};
use reference::{Reference, is_digest};
use session::{Session, claimed_digest};

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{}", .0.reason)]
    Network(#[from] net::Error),
    #[error("{0}")]
    Invalid(String),
    #[error("it is not in the cache, and `--offline` is set")]
    NotCached,
}

pub struct Puller {
    client: Client,
    offline: bool,
}

impl Puller {
    pub fn new(offline: bool) -> Self {
        Puller { client: Client::default(), offline }
    }

    /// A digest that is cached needs no network. A tag may move, so it is looked up unless that cannot be done.
    pub fn pull(&self, image: &str, cache: &Cache, reporter: &Reporter) -> Result<Vec<u8>> {
        let reference = Reference::parse(image).ok_or_else(|| {
            // It is not quoted, since it may be a URL with a password.
            Code::InvalidValue
                .error("this is not the name of an image")
                .help("write REGISTRY/NAME:TAG or REGISTRY/NAME@sha256:DIGEST")
        })?;
        let pull = |session| Pull { reference: &reference, cache, session }.module();
        let failure = match pull((!self.offline).then(|| Session::new(&self.client, &reference))) {
            Ok(module) => return Ok(module),
            Err(failure) => failure,
        };
        let kind = if let Failure::Network(error) = &failure { Some(error.kind) } else { None };
        if kind.is_some_and(|kind| kind.is_transient() || kind == ErrorKind::Timeout)
            && let Ok(module) = pull(None)
        {
            let warning = Diagnostic::warning("stale-function-image", format!("using the cached `{image}`: {failure}"));
            reporter.warn(warning.help("pin it with `@sha256:DIGEST`, or pass `--offline`"));
            return Ok(module);
        }
        let hint = match kind {
            Some(ErrorKind::Status(401 | 403)) => Some(format!("log in with `docker login {}`", reference.registry)),
            Some(ErrorKind::Status(404)) => Some("check its name and its tag".to_owned()),
            Some(ErrorKind::Certificate) => Some("to trust a private authority, set SSL_CERT_FILE".to_owned()),
            None if matches!(failure, Failure::NotCached) => Some("run once without --offline".to_owned()),
            _ => None,
        };
        Err(Code::FetchFailed
            .error(format!("cannot pull `{image}`: {}", printable(&failure.to_string(), "")))
            .maybe_help(hint))
    }
}

struct Pull<'a> {
    reference: &'a Reference,
    cache: &'a Cache,
    /// `None` to use the cache alone.
    session: Option<Session<'a>>,
}

impl Pull<'_> {
    fn module(&mut self) -> Result<Vec<u8>, Failure> {
        let Reference { registry, repository, version } = self.reference;
        let tag = Key::new("images", [registry, repository, version]);
        let known = self.cache.read(&tag).and_then(|digest| String::from_utf8(digest).ok());
        let digest = match &mut self.session {
            _ if self.reference.is_pinned() => version.clone(),
            Some(session) => match known.as_ref().map(|_| session.digest_of_tag(version)).transpose()?.flatten() {
                Some(digest) => digest,
                None => {
                    let response = session.manifest(version)?;
                    let digest = claimed_digest(&response).unwrap_or_else(|| digest_of(&response.body));
                    self.content(&digest, |_| Ok(response.body))?;
                    digest
                }
            },
            None => known.clone().filter(|digest| is_digest(digest)).ok_or(Failure::NotCached)?,
        };
        let mut manifest = self.manifest(&digest)?;
        if let Some(manifests) = manifest["manifests"].as_array() {
            let for_wasm = manifests.iter().find(|entry| entry["platform"]["architecture"] == "wasm");
            // A builder names its own platform unless it is told another, and lists attestations as `unknown`.
            let for_any = || manifests.iter().find(|entry| entry["platform"]["architecture"] != "unknown");
            manifest = self.manifest(&digest_in(for_wasm.or_else(for_any))?)?;
        }
        let module = match module_layer(&manifest) {
            Some(layer) => self.layer(layer)?,
            None => self.module_in_archives(manifest["layers"].as_array().map_or(&[], Vec::as_slice))?,
        };
        // Last, so that a tag never leads to what the cache lacks.
        if !self.reference.is_pinned() && known.as_ref() != Some(&digest) {
            let _ = self.cache.put_file(&tag, digest.as_bytes());
        }
        Ok(module)
    }

    fn layer(&mut self, descriptor: &Value) -> Result<Vec<u8>, Failure> {
        let digest = digest_in(Some(descriptor))?;
        self.content(&digest, |session| session.blob(&digest))
    }

    fn module_in_archives(&mut self, descriptors: &[Value]) -> Result<Vec<u8>, Failure> {
        let size = |layer: &Value| layer["size"].as_u64().unwrap_or_default();
        if descriptors.iter().any(|layer| !title(layer).is_empty()) {
            return Err(no_module());
        } else if descriptors.iter().map(size).fold(0, u64::saturating_add) > layers::MAX_BYTES {
            return Err(layers::too_large());
        }
        let mut modules = layers::Modules::new();
        for descriptor in descriptors {
            modules.add_layer(&self.layer(descriptor)?)?;
        }
        modules.into_only().ok_or_else(no_module)
    }

    fn manifest(&mut self, digest: &str) -> Result<Value, Failure> {
        let content = self.content(digest, |session| Ok(session.manifest(digest)?.body))?;
        serde_json::from_slice(&content).map_err(|_| Failure::Invalid("its manifest is not valid JSON".to_owned()))
    }

    /// The bytes that have this digest, from the cache or else by `download`.
    fn content(
        &mut self,
        digest: &str,
        download: impl FnOnce(&mut Session) -> Result<Vec<u8>, Failure>,
    ) -> Result<Vec<u8>, Failure> {
        let key = Key::new("images", [&self.reference.registry, &self.reference.repository, digest, "content"]);
        if let Some(cached) = self.cache.read(&key).filter(|cached| digest_of(cached) == digest) {
            return Ok(cached);
        }
        let content = download(self.session.as_mut().ok_or(Failure::NotCached)?)?;
        if digest_of(&content) != digest {
            return Err(Failure::Invalid(format!("what the registry sent does not match the digest {digest}")));
        }
        let _ = self.cache.put_file(&key, &content);
        Ok(content)
    }
}

fn title(layer: &Value) -> &str {
    layer["annotations"]["org.opencontainers.image.title"].as_str().unwrap_or_default()
}

/// The one layer that says it is WASM, or else the one file that was pushed.
fn module_layer(manifest: &Value) -> Option<&Value> {
    let layers = manifest["layers"].as_array()?;
    let is_wasm = |layer: &&Value| {
        title(layer).ends_with(".wasm") || layer["mediaType"].as_str().is_some_and(|name| name.ends_with("wasm"))
    };
    match (layers.iter().filter(is_wasm).collect::<Vec<_>>().as_slice(), layers.as_slice()) {
        ([module], _) => Some(module),
        ([], [file]) if !title(file).is_empty() => Some(file),
        _ => None,
    }
}

fn digest_in(descriptor: Option<&Value>) -> Result<String, Failure> {
    let digest = descriptor.and_then(|descriptor| descriptor["digest"].as_str()).filter(|digest| is_digest(digest));
    digest.map(str::to_owned).ok_or_else(no_module)
}

fn no_module() -> Failure {
    let why = "it does not hold exactly one WASM module, as `oras push IMAGE function.wasm` would store it";
    Failure::Invalid(why.to_owned())
}

fn digest_of(content: &[u8]) -> String {
    format!("sha256:{}", HEXLOWER.encode(&Sha256::digest(content)))
}
