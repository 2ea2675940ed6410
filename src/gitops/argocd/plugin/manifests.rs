//! Rendered YAML on its way out. It stays the text that it was, since Argo CD reads scalars by their spelling.

use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile, SourceMap, Span};
use crate::kube::resource::{Id, annotations, check_object, effective_namespace};
use crate::kube::schema::Schema;
use crate::kustomize::build::Built;
use crate::yaml::{Node, Text, json, parse};

const SEPARATOR: &str = "---\n";
/// A hook may share its identity with an ordinary object, or with a hook of another phase.
const HOOKS: [&str; 2] = ["helm.sh/hook", "argocd.argoproj.io/hook"];

/// One file, or what one tool printed.
pub struct Piece {
    pub source: Arc<SourceFile>,
    /// Its objects, if they are known without reading it.
    objects: Option<Vec<Node>>,
    /// Whether helm printed it.
    is_release: bool,
}

impl Piece {
    pub fn file(source: Arc<SourceFile>) -> Self {
        Piece { source, objects: None, is_release: false }
    }

    /// `what` is the tool, as messages call it.
    pub fn printed(what: &str, bytes: Vec<u8>, sources: &SourceMap) -> Result<Self> {
        let name = format!("the output of {what}");
        let text =
            String::from_utf8(bytes).map_err(|_| Code::InvalidEncoding.error(format!("{name} is not valid UTF-8")))?;
        sources.add_private(name, text.replace("\r\n", "\n")).map(Piece::file)
    }

    pub fn release(what: &str, bytes: Vec<u8>, sources: &SourceMap) -> Result<Self> {
        Ok(Piece { is_release: true, ..Piece::printed(what, bytes, sources)? })
    }

    pub fn built(what: &str, built: Built, sources: &SourceMap) -> Result<Self> {
        let piece = Piece::printed(what, built.print()?.concat(), sources)?;
        let objects = built.resources.into_iter().map(|resource| resource.node.at(resource.span)).collect();
        Ok(Piece { objects: Some(objects), ..piece })
    }

    pub fn of_objects(what: &str, objects: Vec<Node>, sources: &SourceMap) -> Result<Self> {
        let piece = Piece::printed(what, crate::function::stream(&objects)?.into_bytes(), sources)?;
        Ok(Piece { objects: Some(objects), ..piece })
    }

    /// Reads the text, unless that has been done.
    pub fn checked(self) -> Result<Self> {
        let objects = self.objects.map_or_else(|| read_objects(&self.source), Ok)?;
        Ok(Piece { objects: Some(objects), ..self })
    }

    fn objects(&self) -> &[Node] {
        self.objects.as_deref().unwrap_or_default()
    }
}

/// Unlike kustomize, Argo CD takes an object that has only a `generateName`.
fn read_objects(source: &SourceFile) -> Result<Vec<Node>> {
    let (mut objects, mut waiting) = (Vec::new(), parse::documents(source)?);
    waiting.reverse();
    while let Some(document) = waiting.pop() {
        let kind = document.text_of("kind");
        match document.get("items").filter(|items| kind.ends_with("List") && !items.is_map()) {
            Some(items) => waiting.extend(items.items().iter().rev().cloned()),
            None if document.is_vacant() => {}
            None if kind.is_empty() => check_object(&document)?,
            None => objects.push(document),
        }
    }
    Ok(objects)
}

/// The objects with the types that Argo CD would give their scalars, so that printing them again changes nothing.
pub fn typed_objects(pieces: Vec<Piece>) -> Result<Vec<Node>> {
    let mut typed = Vec::new();
    for piece in pieces {
        let is_built = piece.objects.is_some();
        for object in piece.checked()?.objects() {
            typed.push(if is_built {
                object.clone()
            } else {
                json::from_value(&json::to_value_yaml11(object)?, object.span())
            });
        }
    }
    Ok(typed)
}

fn append(stream: &mut String, separator: &str, text: &str) {
    stream.push_str(separator);
    stream.push_str(text);
    if !stream.is_empty() && !stream.ends_with('\n') {
        stream.push('\n');
    }
}

/// Line for line what lovely gives a plugin, which may count on it.
pub fn as_plugin_input(pieces: &[Piece]) -> String {
    let mut stream = String::new();
    for piece in pieces {
        append(&mut stream, if piece.is_release { "" } else { SEPARATOR }, &piece.source.text);
    }
    stream
}

/// One stream, of pieces that have been checked.
pub fn join<'a>(pieces: impl Iterator<Item = &'a Piece>) -> String {
    let mut stream = String::new();
    for piece in pieces.filter(|piece| !piece.objects().is_empty()) {
        let text = piece.source.text.strip_prefix(SEPARATOR).unwrap_or(&piece.source.text);
        // Argo CD takes a stream that starts with a brace for JSON throughout.
        let needs_separator = !stream.is_empty() || text.trim_start().starts_with('{');
        append(&mut stream, if needs_separator { SEPARATOR } else { "" }, text);
    }
    stream
}

/// Each piece comes with the name of its sub-application. An object without a namespace goes to `destination`.
pub fn check_unique<'a>(
    pieces: impl Iterator<Item = (&'a str, &'a Piece)>,
    destination: &str,
    reporter: &Reporter,
) -> Result<()> {
    let schema = Schema::default();
    let is_hook =
        |object: &Node| annotations::of(object).is_some_and(|own| HOOKS.iter().any(|key| own.get(key).is_some()));
    let mut seen: HashMap<[Text; 4], (&str, &Piece, Span)> = HashMap::default();
    let mut faults = Vec::new();
    for (part, piece) in pieces {
        for object in piece.objects().iter().filter(|object| !is_hook(object)) {
            let id = Id::of(object, &schema);
            let scope = if id.namespace.is_empty() && !id.cluster_scoped {
                effective_namespace(destination)
            } else {
                id.scope()
            };
            let key = [id.group().into(), id.kind.clone(), scope.into(), id.name.clone()];
            let earlier = seen.insert(key, (part, piece, object.span())).filter(|_| !id.name.is_empty());
            let Some((earlier_part, earlier_piece, earlier_span)) = earlier else { continue };
            let message = format!("{id} is defined twice");
            let with_places = |fault: Diagnostic| {
                fault
                    .label(earlier_span, format!("by `{earlier_part}`"))
                    .label(object.span(), format!("and by `{part}`"))
            };
            // A chart's user cannot mend the chart.
            if piece.is_release && std::ptr::eq(piece, earlier_piece) {
                reporter.warn(with_places(Diagnostic::warning("defined-twice", message)));
            } else {
                faults.push(Err::<(), _>(
                    with_places(Code::DuplicateResource.error(message)).help("keep one: Argo CD would drop the other"),
                ));
            }
        }
    }
    Diagnostic::gather(faults).map(drop)
}
