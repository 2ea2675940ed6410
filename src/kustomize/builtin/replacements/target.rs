//! One target of a replacement: which resources, and how the value goes into their fields.

use super::{Path, delimiter_needs_text, embedded};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::kube::field::{Copied, Matcher, child_map};
use crate::kube::resource::{Context, Resource, ResourceSet, Selector, Slot};
use crate::kube::schema::MAPS_OF_TEXT;
use crate::kustomize::config::{FieldOptions, ReplacementTarget, SpannedText};
use crate::yaml::decode::Spanned;
use crate::yaml::{Kind, Node, Style, Tag, scalar};

pub struct Target<'a> {
    select: Selector,
    reject: Vec<Selector>,
    pub paths: Vec<Path>,
    /// It is an error only if something is selected.
    empty_path: Option<Span>,
    options: &'a FieldOptions,
}

impl<'a> Target<'a> {
    pub fn new(written: &'a Spanned<ReplacementTarget>) -> Result<Self> {
        let select = written
            .select
            .as_ref()
            .ok_or_else(|| Code::InvalidReplacement.error("this target has no `select`").at(written.span))?;
        let mut paths: Vec<Path> = written.field_paths.iter().map(|path| Path::new(path, written.span)).collect();
        if paths.is_empty() {
            paths.push(Path::new(&SpannedText::default(), written.span));
        }
        let empty_path = written.field_paths.iter().find(|path| path.is_empty()).map(|path| path.span.or(written.span));
        let reject = written.reject.iter().map(Selector::new).collect::<Result<_>>()?;
        Ok(Target { select: Selector::new(select)?, reject, paths, empty_path, options: &written.options })
    }

    /// A `reject` with both an identity and a label selector rejects what fits either.
    fn rejects(&self, resource: &Resource) -> Result<bool> {
        for reject in &self.reject {
            if (reject.tests_metadata() && reject.matches_metadata(resource)?)
                || (reject.tests_identity() && reject.matches_an_identity(resource))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn select(&self, resources: &mut ResourceSet, context: &Context) -> Result<Vec<Slot>> {
        const NO_MATCH: &str = "replacement-no-match";
        let (select, reporter) = (&self.select, context.reporter);
        let slots = resources.find_by_rarest(&select.indexed_values(), |resource| {
            Ok(select.matches_an_identity(resource) && select.matches_metadata(resource)? && !self.rejects(resource)?)
        })?;
        if slots.is_empty() {
            let unless = if self.reject.is_empty() { "" } else { " and escapes `reject`" };
            let message = format!("no resource matches {select}{unless}, so this target gets nothing");
            let warning = Diagnostic::warning(NO_MATCH, message).at(select.span);
            reporter.warn(select.explain_no_match(Selector::matches_an_identity, resources, warning));
            return Ok(slots);
        }
        if let Some(span) = self.empty_path {
            return Err(Code::InvalidFieldPath.error("this entry of `fieldPaths` is empty").at(span).help("remove it"));
        }
        reporter.refute(NO_MATCH, select.span);
        let unrejected = resources.iter().filter(|resource| !self.rejects(resource).unwrap_or(true));
        select.warn_of_wildcard(Selector::matches_an_identity, unrejected, reporter);
        for reject in &self.reject {
            let selected = slots.iter().filter_map(|slot| resources.get(*slot));
            reject.warn_of_wildcard(Selector::matches_an_identity, selected, reporter);
        }
        if self.reject.is_empty() {
            select.warn_if_empty(slots.len(), None, reporter);
        }
        Ok(slots)
    }

    /// What is wrong with the path is left for [`Target::write`] to report.
    pub fn with_path_created(&self, object: &Node, path: &Path, kind: Kind) -> Node {
        let (mut object, mut leave) = (object.clone(), |_: &mut Node| Ok(()));
        let create = self.options.create.then_some(kind);
        let _ =
            Matcher::new(&path.patterns, create, path.written.span, &mut leave).walk(&mut object, &path.parsed.parts);
        object
    }

    pub fn write(&self, resource: &mut Resource, path: &Path, value: &Node, context: &Context) -> Result<()> {
        if path.reaches_history() {
            resource.write_history();
        } else if path.written.starts_with("metadata.annotations.") && resource.history.is_visible() {
            child_map(child_map(&mut resource.node, "metadata"), "annotations");
        }
        let create = self.options.create.then(|| value.kind());
        let span = path.written.span;
        if embedded::write(&mut resource.node, path, value, create) {
            if !self.options.delimiter.is_empty() {
                let message = "`delimiter` is ignored inside embedded YAML or JSON, so the whole value is replaced";
                context.reporter.warn(Diagnostic::warning("ignored-field", message).at(self.options.delimiter.span));
            }
        } else {
            let (mut changes_type, mut copied) = (false, Copied::default());
            let mut set = |field: &mut Node| {
                let is_new = field.is_scalar() && field.tag() == Tag::Untyped && field.text().is_empty();
                self.set(field, value, span)?;
                copied.add(field, path.parsed.parts.len())?;
                changes_type |= is_new && value.tag() == Tag::Str && is_typed_by_its_text(field);
                Ok(())
            };
            let mut matcher = Matcher::new(&path.patterns, create, span, &mut set);
            matcher.walk(&mut resource.node, &path.parsed.parts).map_err(|error| error.label(span, "for this path"))?;
            let (matched, lost) = (matcher.matched, matcher.lost);
            if let Some(other) = matcher.partial {
                let message = format!(
                    "`{}` also reaches an item of {} that merely contains the value",
                    path.written,
                    resource.id()
                );
                let warning = Diagnostic::warning("wide-target", message).at(span).label(other, "this one");
                context.reporter.warn(warning.help("the value is a regular expression: put it between `^` and `$`"));
            }
            if matched == 0 {
                let error =
                    Code::FieldNotFound.error(format!("{} has no field `{}`", resource.id(), path.written)).at(span);
                let error = path.parsed.explain_miss(&resource.node, error);
                // A path that misses at once and goes on far is for another kind of resource.
                let (_, found, left, _) = path.parsed.descend(&resource.node);
                let may_be_new = create.is_none() && error.helps.is_empty() && (found.len() > 1 || left.len() <= 2);
                return Err(
                    error.maybe_help(may_be_new.then(|| "to add the field, set `options: {create: true}`".into()))
                );
            }
            warn(resource, path, lost > 0, changes_type, context);
        }
        if path.reaches_history() {
            resource.read_history();
        }
        Ok(())
    }

    fn set(&self, field: &mut Node, value: &Node, span: Span) -> Result<()> {
        let delimiter = &self.options.delimiter;
        if delimiter.is_empty() {
            copy_into(field, value, span);
            return Ok(());
        }
        if !field.is_scalar() {
            return Err(delimiter_needs_text(delimiter, field));
        }
        let mut parts: Vec<&str> = field.text().split(delimiter.as_str()).collect();
        match usize::try_from(self.options.index.value) {
            Err(_) => parts.insert(0, value.text()),
            Ok(index) if index >= parts.len() => parts.push(value.text()),
            Ok(index) => parts[index] = value.text(),
        }
        copy_into(field, &Node::untyped(parts.join(delimiter)), span);
        Ok(())
    }
}

/// A scalar takes only the text, and so keeps its type.
pub fn copy_into(field: &mut Node, value: &Node, span: Span) {
    if field.is_scalar() {
        field.set_text(value.to_text());
    } else {
        *field = value.clone();
    }
    field.set_span(span);
}

fn is_typed_by_its_text(field: &Node) -> bool {
    field.style() == Style::Plain
        && matches!(scalar::resolve(field.text()), Tag::Int | Tag::Float | Tag::Bool | Tag::Null)
}

fn warn(resource: &Resource, path: &Path, is_lost: bool, changes_type: bool, context: &Context) {
    let (id, written) = (resource.id(), &path.written);
    if is_lost {
        let warning =
            Diagnostic::warning("no-effect", format!("the write to `{written}` of {id} is lost")).at(written.span);
        let hint = "a field cannot be created under `null`, and text is entered only by a path without `*` or patterns";
        context.reporter.warn(warning.help(hint));
    }
    // Elsewhere a number is usually what the field is for; a resource's own annotations become text again.
    let wants_text = match &path.parsed.parts[..] {
        [metadata, annotations, _] if metadata == "metadata" && annotations == "annotations" => false,
        [.., list, _, value] if list == "env" && value == "value" => true,
        [.., parent, _] => MAPS_OF_TEXT.contains(&parent.as_str()) || parent == "args" || parent == "command",
        _ => false,
    };
    if changes_type && wants_text {
        let message =
            format!("the source is text, but the new field `{written}` of {id} is not: it is created without quotes");
        let hint = "put the field there beforehand with a quoted value, whose type it then keeps";
        context.reporter.warn(Diagnostic::warning("type-changed", message).at(written.span).help(hint));
    }
}
