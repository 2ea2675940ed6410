//! `valuesFile` and `valuesInline` as one file, made as kustomize makes it.

use super::nulls::LostNulls;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::helm::{Values, private_source};
use crate::kube::patch::{Merged, merge_values};
use crate::kube::schema::Schema;
use crate::kustomize::config::SpannedText;
use crate::yaml::{Node, Style, Tag, emit, json, parse};

/// `valuesMerge`: which side wins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precedence {
    Inline,
    File,
    InlineAlone,
}

impl Precedence {
    pub fn parse(written: &SpannedText) -> Result<Self> {
        match written.as_str() {
            "" | "override" => Ok(Precedence::Inline),
            "merge" => Ok(Precedence::File),
            "replace" => Ok(Precedence::InlineAlone),
            other => Err(Code::InvalidValue
                .error(format!("`valuesMerge` cannot be `{other}`"))
                .at(written.span)
                .help("write `override`, `merge` or `replace`")),
        }
    }
}

pub(super) struct Merge<'a> {
    pub inline: &'a Node,
    pub precedence: Precedence,
    /// Whether the file is the chart's own, which helm reads as well.
    pub has_chart_defaults: bool,
    pub reporter: &'a Reporter,
}

impl Merge<'_> {
    /// `file` is called only if its values count.
    pub fn with(&self, file: impl FnOnce() -> Result<Values>) -> Result<(Values, LostNulls)> {
        if !self.inline.is_map() && !self.inline.is_null() {
            return Err(not_a_map("`valuesInline`", self.inline));
        }
        let mut lost = LostNulls::default();
        if self.inline.is_vacant() {
            return Ok((file()?, lost));
        }
        let mut inline = json::from_value(&json::to_value_yaml11(self.inline)?, self.inline.span());
        let mut merged = if self.precedence == Precedence::InlineAlone {
            inline
        } else {
            let mut written = self.parse(file()?)?;
            self.drop_aliases(&mut written, Some(&mut inline));
            let own_file = (!self.has_chart_defaults).then(|| written.clone());
            let (mut target, patch) =
                if self.precedence == Precedence::Inline { (written, inline) } else { (inline, written) };
            let outcome = merge_values(&mut target, &patch, &Schema::default())
                .map_err(|error| error.note("while merging `valuesInline` with the values file"))?;
            let merged = if let Merged::Deleted = outcome { Node::map([]) } else { target };
            let inline_wins = self.precedence == Precedence::Inline;
            lost.find(self.inline, &merged, own_file.as_ref().filter(|_| !inline_wins));
            own_file.iter().for_each(|file| lost.find(file, &merged, inline_wins.then_some(self.inline)));
            merged
        };
        restore_types(&mut merged);
        let mut content = Vec::new();
        emit::manifest(&merged, &mut content)?;
        Ok((Values { shown: "valuesInline".to_owned(), content }, lost))
    }

    fn parse(&self, file: Values) -> Result<Node> {
        let source = private_source(&file.shown, file.content, &self.reporter.sources)?;
        match parse::verbatim(&source)?.filter(|document| !document.is_null()) {
            Some(document) if !document.is_map() => Err(not_a_map("a values file", &document)),
            document => Ok(document.unwrap_or_else(|| Node::map([]))),
        }
    }

    /// kustomize's merge loses each key whose value in the file is an alias, outside lists.
    fn drop_aliases(&self, file: &mut Node, mut inline: Option<&mut Node>) {
        let is_alias = |node: &Node| node.decor().is_some_and(|decor| !decor.alias.is_empty());
        let mut dropped = Vec::new();
        for entry in file.entries_mut() {
            let key = entry.key.text();
            let own = inline.as_deref_mut().and_then(|inline| inline.get_mut(key));
            if !is_alias(&entry.value) {
                self.drop_aliases(&mut entry.value, own);
            } else if own.is_none() || self.precedence == Precedence::Inline {
                if own.is_some() || !self.has_chart_defaults {
                    self.warn_of_alias(key, entry.key.span());
                }
                inline.as_deref_mut().and_then(|inline| inline.remove(key));
                dropped.push(entry.key.span());
            }
        }
        if let Some(entries) = file.entry_list().filter(|_| !dropped.is_empty()) {
            let mut dropped = dropped.into_iter().peekable();
            entries.retain(|entry| dropped.next_if_eq(&entry.key.span()).is_none());
        }
    }

    fn warn_of_alias(&self, key: &str, place: Span) {
        let message = format!("`{key}` is an alias, so merging with `valuesInline` drops it, as in kustomize");
        let warning =
            Diagnostic::warning("dropped-alias", message).at(place).label(self.inline.span(), "merged with this");
        self.reporter.warn(warning.help("write the value out, or put the values in `additionalValuesFiles`"));
    }
}

fn not_a_map(what: &str, found: &Node) -> Diagnostic {
    Code::WrongType.error(format!("{what} must be a map, not {}", found.kind().describe())).at(found.span())
}

/// A merged value takes the quotes of the one that it replaces, but here it keeps its own type.
fn restore_types(node: &mut Node) {
    if !node.is_scalar() || matches!(node.tag(), Tag::Int | Tag::Float | Tag::Bool | Tag::Null) {
        node.set_style(Style::Plain);
    } else if node.style() == Style::Folded {
        node.set_style(Style::Literal);
    }
    node.items_mut().iter_mut().for_each(restore_types);
    node.entries_mut().iter_mut().for_each(|entry| restore_types(&mut entry.value));
}
