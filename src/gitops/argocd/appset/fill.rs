//! Renders the strings of a node with a set of parameters, and words what goes wrong.

use super::document;
use super::fault::{Asker, Fault, Result, span_within};
use super::template::{Dict, Engine, Error, Miss};
use crate::diagnostic::{Code, Diagnostic, SourceMap, Span};
use crate::yaml::{Entry, Kind, Node, Tag};

pub struct Filler<'a> {
    pub engine: Engine,
    pub sources: &'a SourceMap,
    /// Each with the scalar and the offset that it is about, so that it is raised once and not for every set.
    pub warnings: Vec<((Span, usize), Fault)>,
    /// Whether a generator's `<no value>` is an error, as it is while another order can still be tried.
    pub is_strict: bool,
}

impl Filler<'_> {
    pub fn warn(&mut self, place: (Span, usize), warning: impl FnOnce() -> Fault) {
        if self.warnings.iter().all(|(known, _)| *known != place) {
            self.warnings.push((place, warning()));
        }
    }

    /// For a warning about no action in particular. Only the first set that raises it is named.
    pub fn warn_once(&mut self, warning: Diagnostic) {
        if self.warnings.iter().all(|(_, known)| known.diagnostic.message != warning.message) {
            self.warnings.push(((Span::NONE, 0), warning.into()));
        }
    }

    /// Keys are rendered too. Argo CD loses the entries whose value is null.
    pub fn fill(&mut self, node: &Node, params: &Dict, asker: Asker) -> Result<Node> {
        let filled = match node.kind() {
            Kind::Scalar if node.tag() == Tag::Str && node.text().contains("{{") => {
                self.fill_text(node, params, asker)?
            }
            Kind::Scalar => node.clone(),
            Kind::Seq => {
                Node::seq(node.items().iter().map(|item| self.fill(item, params, asker)).collect::<Result<Vec<_>>>()?)
            }
            Kind::Map => {
                let entry = |entry: &Entry| {
                    Ok(Entry {
                        key: self.fill(&entry.key, params, asker)?,
                        value: self.fill(&entry.value, params, asker)?,
                    })
                };
                let entries = node.entries().iter().filter(|entry| !entry.value.is_null());
                Node::map(entries.map(entry).collect::<Result<Vec<_>>>()?)
            }
        };
        Ok(filled.at(node.span()))
    }

    fn fill_text(&mut self, scalar: &Node, params: &Dict, asker: Asker) -> Result<Node> {
        let sources = self.sources;
        let at = |offset| span_within(scalar, offset, sources);
        let about = |miss: &Miss, diagnostic: Diagnostic| {
            let diagnostic = diagnostic.at(at(miss.offset));
            if miss.is_null { diagnostic.into() } else { Fault::wanting(diagnostic, &miss.name, params, asker) }
        };
        let rendered = self.engine.render(&scalar.to_text(), params).map_err(|error| match error {
            Error::Missing(miss) => about(&miss, Code::InvalidTemplate.error(describe(&miss))),
            Error::Other { message, help, offset } => {
                let fault = Fault::from(Code::InvalidTemplate.error(message).at(at(offset)).maybe_help(help));
                Fault { is_about_order: asker == Asker::Generator, ..fault }
            }
        })?;
        for miss in &rendered.misses {
            let place = (scalar.span(), miss.offset);
            if !self.engine.is_go() {
                if asker != Asker::Generator && is_meant_as_parameter(&miss.name, params) {
                    self.warn(place, || unknown_parameter(miss, params, at(miss.offset), asker));
                }
            } else if self.is_strict && asker == Asker::Generator && !miss.is_null {
                return Err(about(miss, Code::InvalidTemplate.error(describe(miss))));
            } else {
                let message = || format!("{}, so the result has `<no value>` or `<nil>` in its place", describe(miss));
                self.warn(place, || about(miss, Diagnostic::warning("no-value", message())));
            }
        }
        Ok(document::text(rendered.text, scalar.span()))
    }
}

fn describe(miss: &Miss) -> String {
    match (miss.name.as_str(), miss.is_null) {
        ("", _) => "this action yields null".to_owned(),
        (name, true) => format!("the parameter `{name}` is null"),
        (name, false) => format!("the parameter `{name}` is missing"),
    }
}

/// Actions such as `{{ .Values.x }}` and `{{ $labels.x }}` are left for Helm or Prometheus on purpose.
fn is_meant_as_parameter(key: &str, params: &Dict) -> bool {
    match key.strip_prefix('.') {
        Some(name) => params.get(name).is_some() || params.flatten().contains_key(name),
        None => {
            key.starts_with(char::is_alphabetic)
                && key.chars().all(|c| c.is_alphanumeric() || "_-./[]".contains(c))
                && !matches!(key, "end" | "else")
        }
    }
}

fn unknown_parameter(miss: &Miss, params: &Dict, span: Span, asker: Asker) -> Fault {
    let name = &miss.name;
    let warning =
        |why: String| Diagnostic::warning("unknown-parameter", format!("{why}, so the action stays as it is")).at(span);
    if name.starts_with('.') {
        warning(format!("`{name}` is Go template syntax")).help("set `goTemplate: true`, or leave out the dot").into()
    } else if params.get(name).is_some() {
        warning(format!("the parameter `{name}` is not text")).help("only `goTemplate: true` can use it").into()
    } else {
        Fault::wanting(warning(describe(miss)), name, params, asker)
    }
}
