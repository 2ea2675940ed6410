//! Rendered YAML on its way out.

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::gitops::source::Piece;
use crate::kube::resource::{Id, annotations, effective_namespace};
use crate::kube::schema::Schema;
use crate::yaml::{Node, Text};

const SEPARATOR: &str = "---\n";
/// A hook may share its identity with an ordinary object, or with a hook of another phase.
const HOOKS: [&str; 2] = ["helm.sh/hook", "argocd.argoproj.io/hook"];

pub struct Checked {
    /// The sub-application that made it.
    pub part: String,
    pub objects: Vec<Node>,
    pub piece: Piece,
}

fn append(stream: &mut String, has_separator: bool, text: &str) {
    stream.extend([if has_separator { SEPARATOR } else { "" }, text]);
    if !stream.is_empty() && !stream.ends_with('\n') {
        stream.push('\n');
    }
}

/// Line for line what lovely gives a plugin, which may count on it.
pub fn as_plugin_input(pieces: &[Piece]) -> Result<String> {
    let mut stream = String::new();
    for piece in pieces {
        append(&mut stream, !matches!(piece, Piece::Release(_)), &piece.text()?);
    }
    Ok(stream)
}

/// One stream of YAML documents.
pub fn join(pieces: &[Piece]) -> Result<String> {
    let mut stream = String::new();
    for text in Diagnostic::gather(pieces.iter().map(Piece::text))? {
        let text = text.strip_prefix(SEPARATOR).unwrap_or(&text);
        // Argo CD takes a stream that starts with a brace for JSON throughout.
        let needs_separator = !stream.is_empty() || text.trim_start().starts_with('{');
        append(&mut stream, needs_separator, text);
    }
    Ok(stream)
}

/// The pieces that hold objects, unless one is defined twice. An object without a namespace goes to `destination`.
pub fn unique(pieces: Vec<Checked>, destination: &str, reporter: &Reporter) -> Result<Vec<Piece>> {
    let schema = Schema::default();
    let is_hook =
        |object: &Node| annotations::of(object).is_some_and(|own| HOOKS.iter().any(|key| own.get(key).is_some()));
    let mut seen: HashMap<[Text; 4], (usize, Span)> = HashMap::default();
    let mut faults = Vec::new();
    for (number, Checked { part, objects, piece }) in pieces.iter().enumerate() {
        for object in objects.iter().filter(|object| !is_hook(object)) {
            let id = Id::of(object, &schema);
            let scope = if id.namespace.is_empty() && !id.cluster_scoped {
                effective_namespace(destination)
            } else {
                id.scope()
            };
            let key = [id.group().into(), id.kind.clone(), scope.into(), id.name.clone()];
            let earlier = seen.insert(key, (number, object.span())).filter(|_| !id.name.is_empty());
            let Some((earlier, earlier_span)) = earlier else { continue };
            let message = format!("{id} is defined twice");
            let with_places = |fault: Diagnostic| {
                let fault = fault.label(earlier_span, format!("by `{}`", pieces[earlier].part));
                fault.label(object.span(), format!("and by `{part}`"))
            };
            // A chart's user cannot mend the chart.
            if matches!(piece, Piece::Release(_)) && earlier == number {
                reporter.warn(with_places(Diagnostic::warning("defined-twice", message)));
            } else {
                let error = with_places(Code::DuplicateResource.error(message));
                faults.push(Err::<(), _>(error.help("keep one: Argo CD would drop the other")));
            }
        }
    }
    Diagnostic::gather(faults)?;
    Ok(pieces.into_iter().filter(|checked| !checked.objects.is_empty()).map(|checked| checked.piece).collect())
}
