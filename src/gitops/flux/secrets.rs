//! What ConfigMaps and Secrets hold, and `decryption`.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Surroundings, text};
use crate::diagnostic::{Code, Result, Span};
use crate::function::sops::{self, Format, Mac};
use crate::gitops::source::Place;
use crate::io::tree::Tree;
use crate::kube::resource::{Cause, Resources};
use crate::yaml::{Entry, Node, Text};

const CIPHERTEXT: &[u8] = b"ENC[AES256_GCM,";

/// One entry of a ConfigMap or a Secret.
pub struct Datum {
    pub key: Node,
    /// `None` if it is encrypted.
    pub value: Option<Text>,
    pub span: Span,
}

fn holds(content: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(content, part).is_some()
}

fn is_secret(object: &Node) -> bool {
    object.text_of("kind") == "Secret"
}

/// `None` where there is no key for it.
fn unless_locked<T>(decrypted: Result<T>) -> Result<Option<T>> {
    decrypted.map(Some).or_else(|error| if error.is(Code::MissingKey) { Ok(None) } else { Err(error) })
}

fn decoded(Entry { key, value }: &Entry) -> Result<Vec<u8>> {
    match value.non_null_text().replace(['\n', '\r'], "") {
        written if holds(written.as_bytes(), CIPHERTEXT) => Ok(written.into_bytes()),
        // A position would show the line, and with it the value.
        written => BASE64_STANDARD.decode(written).map_err(|_| {
            Code::InvalidValue
                .error(format!("`data.{}` of a Secret is not base64", key.text()))
                .help("plain text goes under `stringData`")
        }),
    }
}

impl Surroundings<'_> {
    /// Later entries win. What is encrypted is decrypted if there is a key for it.
    pub(super) fn data_of(&self, object: &Node) -> Result<Vec<Datum>> {
        let mut object = object.clone();
        self.decrypt(&mut object)?;
        let sources = &self.session.reporter.sources;
        // A value that points into such a source is neither quoted in messages nor shown in a diff.
        let hidden = |span| {
            let name = sources.locate(span).map_or("a Secret".to_owned(), |place| place.source.name.clone());
            sources.add_private(format!("{} (decrypted)", name.trim_end_matches(" (decrypted)")), String::new())
        };
        let hidden = is_secret(&object).then(|| hidden(object.span())).transpose()?.map(|source| source.span(0));
        let datum = |entry: &Entry, content: &[u8]| Datum {
            key: entry.key.clone(),
            value: (!holds(content, CIPHERTEXT)).then(|| String::from_utf8_lossy(content).as_ref().into()),
            span: hidden.unwrap_or(entry.value.span()),
        };
        let entries = |field| object.get(field).map_or(&[][..], Node::entries);
        let (encoded, plain) =
            if hidden.is_some() { (entries("data"), entries("stringData")) } else { (&[][..], entries("data")) };
        let encoded = encoded.iter().map(|entry| Ok(datum(entry, &decoded(entry)?)));
        encoded.chain(plain.iter().map(|entry| Ok(datum(entry, entry.value.non_null_text().as_bytes())))).collect()
    }

    /// The object itself, or else the whole files that a Secret holds. Without a key it stays as it is.
    fn decrypt(&self, object: &mut Node) -> Result<()> {
        let (keys, sources) = (&self.session.functions.keys, &self.session.reporter.sources);
        if sops::is_encrypted(object) {
            // kustomize may have changed it, so Flux does not check the MAC.
            if let Some(plain) = unless_locked(sops::decrypt_document(object, keys, Mac::Ignore, sources))? {
                *object = plain;
            }
        } else if is_secret(object) {
            for entry in object.get_mut("data").into_iter().flat_map(Node::entries_mut) {
                let (name, content) = (entry.key.text(), decoded(entry).unwrap_or_default());
                if holds(&content, b"sops") && holds(&content, CIPHERTEXT) {
                    let plain = unless_locked(sops::decrypt_file(name, content, Format::of(name), keys, sources))?;
                    if let Some(plain) = plain {
                        entry.value = text(&BASE64_STANDARD.encode(plain), entry.value.span());
                    }
                }
            }
        }
        Ok(())
    }
}

/// Flux decrypts a generator's env files before the build. Which those are, a first build tells.
pub fn build_decrypted(
    top: &Place,
    build: impl Fn(&Tree) -> Result<Resources>,
    around: &Surroundings,
) -> Result<Resources> {
    let recording = top.tree.recording();
    let (built, reads) = (build(&recording), recording.take_reads());
    top.tree.record_part(&reads);
    let mut resources = built?;
    if resources.iter().any(|resource| resource.node.get_path(&["data", "sops_mac"]).is_some()) {
        let (keys, sources) = (&around.session.functions.keys, &around.session.reporter.sources);
        let mut files = Vec::new();
        for path in reads.files() {
            let name = top.show(path.strip_prefix(&top.path).unwrap_or(path));
            let content = top.tree.read_at(&top.path, path, &name)?;
            if holds(&content, b"\nsops_mac=ENC[") {
                let plain = unless_locked(sops::decrypt_file(&name, content, Format::Dotenv, keys, sources))?;
                files.extend(plain.map(|plain| (path.to_owned(), Arc::from(plain))));
            }
        }
        resources = build(&top.tree.with_files(files))?;
    }
    around.change_each(&mut resources, Cause::new("decryption", Span::NONE), |object| around.decrypt(object))?;
    Ok(resources)
}
