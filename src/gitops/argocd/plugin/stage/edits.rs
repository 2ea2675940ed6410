//! The `-merge` and `-patch` settings, which edit a file as it is read.

use super::Stage;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::gitops::argocd::plugin::settings::Setting;
use crate::helm::private_source;
use crate::kube::patch::{JsonPatch, Merged, merge_values};
use crate::kube::schema::Schema;
use crate::yaml::{Node, emit, parse};

pub struct Edits<'a> {
    stage: &'a Stage<'a>,
    merge: &'a Setting,
    patch: &'a Setting,
}

impl<'a> Edits<'a> {
    /// `None` if neither is set.
    pub fn new(stage: &'a Stage<'a>, merge: &'a Setting, patch: &'a Setting) -> Option<Self> {
        stage.settings.text(merge).or(stage.settings.text(patch)).map(|_| Edits { stage, merge, patch })
    }

    /// `shown` is the file that the document is from.
    pub fn apply(&self, document: Node, shown: &str) -> Result<Node> {
        let (settings, sources) = (self.stage.settings, self.stage.sources());
        let during = |setting, error: Diagnostic| {
            error.note(format!("while applying `{}` to `{shown}`", settings.origin(setting)))
        };
        let mut document = if document.is_null() { Node::map([]).at(document.span()) } else { document };
        if let Some(source) = settings.source(self.merge, sources)?
            && let Some(patch) = parse::document(&source)?.filter(|patch| !patch.is_null())
        {
            if !patch.is_map() {
                let message = format!("`{}` must be a map, not {}", source.name, patch.kind().describe());
                let hint = patch.is_seq().then(|| format!("a JSON patch goes in `{}`", self.patch.name));
                return Err(Code::InvalidPatch.error(message).at(patch.span()).maybe_help(hint));
            }
            let merged = merge_values(&mut document, &patch, &Schema::default());
            if let Merged::Deleted = merged.map_err(|error| during(self.merge, error))? {
                document = Node::map([]);
            }
        }
        if let Some(source) = settings.source(self.patch, sources)? {
            JsonPatch::parse(&source)
                .and_then(|patch| patch.apply(&mut document))
                .map_err(|error| during(self.patch, error))?;
        }
        Ok(document)
    }

    /// The edited text of a file that may hold secrets.
    pub fn rewrite(&self, content: Vec<u8>, shown: &str) -> Result<Vec<u8>> {
        let documents = parse::documents(&*private_source(shown, content, self.stage.sources())?)?;
        if let Some(second) = documents.get(1) {
            let message = format!(
                "`{shown}` has several documents, and `{}` and `{}` edit one",
                self.merge.name, self.patch.name
            );
            return Err(Code::InvalidPatch.error(message).at(second.span()));
        }
        let document = documents.into_iter().next().unwrap_or_else(Node::null);
        Ok(emit::styled(&self.apply(document, shown)?).into_bytes())
    }
}
