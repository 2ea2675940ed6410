//! Errors and warnings about parameters. Who could have supplied one is known only when all generators have run.

use std::collections::BTreeSet;

use super::template::{Dict, Value};
use crate::diagnostic::{Diagnostic, SourceMap, Span, did_you_mean};
use crate::yaml::Node;

const MAX_LISTED: usize = 40;

pub type Result<T> = std::result::Result<T, Fault>;

pub struct Fault {
    pub diagnostic: Diagnostic,
    pub wanted: Option<Box<Wanted>>,
    /// Another order or nesting of a matrix might cure it.
    pub is_about_order: bool,
}

/// A parameter that is missing.
pub struct Wanted {
    pub name: String,
    pub existing: BTreeSet<String>,
    pub asker: Asker,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Asker {
    Template,
    /// A generator's `values`.
    Values,
    Generator,
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Fault { diagnostic, wanted: None, is_about_order: false }
    }
}

/// A generator that ran, and for each of its sets the names of the parameters.
pub struct Supplier {
    pub kind: &'static str,
    pub span: Span,
    pub sets: Vec<BTreeSet<String>>,
}

impl Fault {
    pub fn wanting(diagnostic: Diagnostic, name: &str, params: &Dict, asker: Asker) -> Self {
        let wanted = Wanted { name: name.to_owned(), existing: names_in(params), asker };
        Fault { diagnostic, wanted: Some(Box::new(wanted)), is_about_order: asker == Asker::Generator }
    }

    #[must_use]
    pub fn map(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        Fault { diagnostic: change(self.diagnostic), ..self }
    }

    pub fn explain(self, suppliers: &[Supplier], is_go: bool) -> Diagnostic {
        let Some(wanted) = self.wanted else { return self.diagnostic };
        let mut diagnostic = self.diagnostic.note(if wanted.existing.is_empty() {
            "no parameters exist at this point".to_owned()
        } else {
            format!("the parameters at this point are: {}", listed(&wanted.existing))
        });
        if wanted.name.starts_with('.') {
            return diagnostic.help("that is Go template syntax: set `goTemplate: true`, or leave out the dot");
        }
        let has_it =
            |names: &BTreeSet<String>| names.contains(&wanted.name) || first_below(names, &wanted.name).is_some();
        if has_it(&wanted.existing) && is_go {
            return diagnostic.help(format!("inside `range` and `with`, write `$.{}`", wanted.name));
        }
        if has_it(&wanted.existing) {
            let help =
                |part| format!("without `goTemplate: true`, only single values are parameters, such as `{part}`");
            return diagnostic.maybe_help(first_below(&wanted.existing, &wanted.name).map(help));
        }
        let Some(supplier) = suppliers.iter().find(|supplier| supplier.sets.iter().any(has_it)) else {
            let elsewhere = suppliers.iter().flat_map(|supplier| supplier.sets.iter().flatten());
            return diagnostic.maybe_help(did_you_mean(&wanted.name, wanted.existing.iter().chain(elsewhere)));
        };
        let is_always = supplier.sets.iter().all(has_it);
        let (kind, name) = (supplier.kind, &wanted.name);
        let how_often = if is_always { "" } else { ", but only in some of its sets" };
        diagnostic = diagnostic.label(supplier.span, format!("this `{kind}` generator supplies `{name}`{how_often}"));
        diagnostic.help(match wanted.asker {
            _ if !is_always => "give it a value in every set".to_owned(),
            Asker::Template => "generators side by side do not share parameters; combine them in a `matrix`".to_owned(),
            Asker::Values => "`values` see only the parameters of their own generator".to_owned(),
            Asker::Generator => format!("put both in one `matrix`, with the `{kind}` generator first"),
        })
    }
}

fn first_below<'a>(names: &'a BTreeSet<String>, name: &str) -> Option<&'a String> {
    let below = format!("{name}.");
    names.range(below.clone()..).next().filter(|next| next.starts_with(&below))
}

/// The dotted paths of parameters, down to single values and lists.
pub fn names_in(params: &Dict) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (key, value) in params.entries().iter() {
        match value {
            Value::Dict(inner) if !inner.is_empty() => {
                names.extend(names_in(inner).iter().map(|name| format!("{key}.{name}")))
            }
            _ => drop(names.insert(key.to_string())),
        }
    }
    names
}

pub fn listed<'a>(items: impl IntoIterator<Item = &'a (impl AsRef<str> + 'a)>) -> String {
    let items: Vec<&str> = items.into_iter().map(AsRef::as_ref).collect();
    match items.split_at_checked(MAX_LISTED) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

/// From a byte of a template to the end of its action. Quotes, folding and indentation shift it, so its word is sought.
pub fn span_within(scalar: &Node, offset: usize, sources: &SourceMap) -> Span {
    let find = || {
        let (text, start) = (scalar.text(), sources.locate(scalar.span())?);
        let (before, rest) = text.split_at_checked(offset)?;
        let word = rest.split([' ', '\n', '"', '\'', '\\']).next().filter(|word| !word.is_empty())?;
        let (at, _) = start.source.text[start.offset..].match_indices(word).nth(before.matches(word).count())?;
        let lines_down = start.source.text[start.offset..][..at].matches('\n').count();
        let line = start.source.text[start.offset + at..].lines().next()?;
        let to_end_of_action = line.find("}}").map_or(0, |end| if line.starts_with("{{") { end + 2 } else { end });
        let span = start.source.span(start.offset + at).with_length(to_end_of_action);
        (lines_down <= 1 + before.matches(['\n', ' ']).count()).then_some(span)
    };
    find().unwrap_or(scalar.span())
}
