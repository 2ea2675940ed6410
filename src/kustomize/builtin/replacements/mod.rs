//! `replacements`: copies one field's value into others.

mod doubts;
mod embedded;
mod open_files;
mod target;

use open_files::OpenFiles;
use target::Target;

use super::Transformer;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::kube::field::{FieldPath, Patterns, follow};
use crate::kube::resource::annotations::INTERNAL_PREFIX;
use crate::kube::resource::{
    Context, History, IndexedValue, Resource, ResourceSet, Slot, Sought, effective_namespace, unlinked,
};
use crate::kustomize::config::{
    Replacement, ReplacementEntry, ReplacementSource, SpannedText, Winner, decode_loosely, warn_of_repeated_keys,
};
use crate::kustomize::loader::Loader;
use crate::yaml::decode::Spanned;
use crate::yaml::{Kind, Node, parse};

pub struct Replacements(Vec<Spanned<Replacement>>);

impl Replacements {
    pub fn new(replacements: Vec<Spanned<Replacement>>) -> Self {
        Replacements(replacements)
    }

    pub fn load(entries: &[Spanned<ReplacementEntry>], loader: &Loader, reporter: &Reporter) -> Result<Self> {
        let mut replacements = Vec::new();
        for entry in entries {
            let mut inline = entry.inline.clone();
            // On its way from the kustomization, an empty list becomes no list.
            inline.targets.take_if(|targets| targets.is_empty());
            if entry.path.is_empty() {
                replacements.push(Spanned::new(inline, entry.span));
                continue;
            }
            if inline.source.is_some() || inline.targets.is_some() {
                return Err(Code::InvalidReplacement
                    .error("a replacement cannot have both a `path` and its own fields")
                    .at(entry.span));
            }
            let document = parse::document(&*loader.text(&entry.path)?)?.unwrap_or_default();
            warn_of_repeated_keys(&document, Winner::Last, reporter);
            match document.kind() {
                Kind::Seq => replacements.extend(decode_loosely::<Vec<_>>(&document, reporter)?),
                Kind::Map => replacements.push(decode_loosely(&document, reporter)?),
                Kind::Scalar => {
                    let message = format!("`{}` holds neither a replacement nor a list of them", entry.path);
                    return Err(Code::InvalidReplacement.error(message).at(entry.path.span));
                }
            }
        }
        Ok(Replacements(replacements))
    }
}

impl Transformer for Replacements {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let mut files = OpenFiles::default();
        for replacement in &self.0 {
            replace(replacement, resources, &mut files, &context.at(replacement.span))?;
        }
        files.close_all(resources, context)
    }
}

fn replace(
    replacement: &Spanned<Replacement>,
    resources: &mut ResourceSet,
    files: &mut OpenFiles,
    context: &Context,
) -> Result<()> {
    let refuse = |message: &str| Code::InvalidReplacement.error(message).at(replacement.span);
    let targets = replacement.targets.as_ref().ok_or_else(|| refuse("this replacement has no `targets`"))?;
    if let Some(source) =
        replacement.source.as_ref().filter(|_| !files.is_empty() && replacement.source_value.is_none())
    {
        let (slot, resource) = find_source(source, resources)?;
        if files.lie_at(slot, resource, &Path::new(&source.field_path, source.span)) {
            files.close_in(slot, resources, context)?;
        }
    }
    let (mut value, live) = match (&replacement.source, &replacement.source_value) {
        (Some(source), None) => read_source(source, resources)?,
        (None, Some(text)) => (Node::untyped(text.value.clone()).at(text.span), None),
        (None, None) => return Err(refuse("this replacement has no `source`")),
        (Some(_), Some(_)) => return Err(refuse("a replacement cannot have both `source` and `sourceValue`")),
    };
    let holder = live.as_ref().and_then(|(slot, _)| resources.get(*slot));
    let named =
        replacement.source.as_ref().zip(holder).and_then(|(source, holder)| doubts::named_by(source, holder, &value));
    for target in targets {
        let options = &target.options;
        // A journal wants the text after each write.
        let may_stay_open = options.delimiter.is_empty() && !context.journal;
        let target = Target::new(target)?;
        for slot in target.select(resources, context)? {
            for path in &target.paths {
                resources.change(slot, &context.at(path.written.span), |resource| {
                    doubts::note(resource, path, &value, named.as_ref());
                    if may_stay_open && files.write(slot, resource, path, &value, options.create) {
                        return Ok(());
                    }
                    files.close(slot, resource);
                    // kustomize creates the field before it copies the source, which may then hold that field.
                    if let Some((_, trail)) = live.as_ref().filter(|(source, _)| *source == slot && !value.is_scalar())
                    {
                        let created = target.with_path_created(&resource.node, path, value.kind());
                        value = follow(&created, trail).map_or(value.clone(), unlinked);
                    }
                    target.write(resource, path, &value, context)
                })?;
                // kustomize holds the source's own node, so a target that is the source changes the value.
                if let Some((_, trail)) = live.as_ref().filter(|(source, _)| *source == slot)
                    && let Some(node) = resources.get(slot).and_then(|source| follow(&source.node, trail))
                {
                    value = unlinked(node);
                }
            }
        }
    }
    Ok(())
}

/// A field path as written and as parsed.
struct Path {
    written: SpannedText,
    parsed: FieldPath,
    patterns: Patterns,
}

impl Path {
    fn new(written: &SpannedText, owner: Span) -> Self {
        let written =
            if written.is_empty() { SpannedText::new("metadata.name".into(), owner) } else { written.clone() };
        Path { parsed: FieldPath::dotted(&written), written, patterns: Patterns::default() }
    }

    /// Whether it leads to, or into, the annotations in which kustomize keeps a resource's history.
    fn reaches_history(&self) -> bool {
        match &self.parsed.parts[..] {
            [metadata] => metadata == "metadata",
            [metadata, annotations, rest @ ..] if metadata == "metadata" && annotations == "annotations" => {
                rest.first().is_none_or(|key| History::holds(key) || key.starts_with(INTERNAL_PREFIX))
            }
            _ => false,
        }
    }
}

type SourceField = (Slot, crate::kube::field::Trail);

/// The value, and its place if it is a whole field.
fn read_source(
    source: &Spanned<ReplacementSource>,
    resources: &mut ResourceSet,
) -> Result<(Node, Option<SourceField>)> {
    let (slot, resource) = find_source(source, resources)?;
    let path = Path::new(&source.field_path, source.span);
    let object = if path.reaches_history() { resource.node_with_history() } else { resource.node.clone() };
    let in_source =
        |error: Diagnostic| error.label(path.written.span, "for this path").note(format!("in {}", resource.id()));
    let Some((field, trail)) = path.parsed.find(&object).map_err(in_source)?.filter(|(field, _)| !field.is_vacant())
    else {
        let error = Code::FieldNotFound.error(format!("{} has no value at `{}`", resource.id(), path.written));
        return Err(path.parsed.explain_miss(&object, error.at(path.written.span)));
    };
    let (mut value, options) = (unlinked(field), &source.options);
    if options.delimiter.is_empty() {
        return Ok((value, (!path.reaches_history()).then_some((slot, trail))));
    }
    if !field.is_scalar() {
        return Err(delimiter_needs_text(&options.delimiter, field));
    }
    let parts: Vec<&str> = field.text().split(options.delimiter.as_str()).collect();
    let part = usize::try_from(options.index.value).ok().and_then(|index| parts.get(index)).ok_or_else(|| {
        let message = format!(
            "`{}` of {} has no part {}: it splits into {}",
            path.written,
            resource.id(),
            options.index,
            parts.len()
        );
        Code::InvalidReplacement
            .error(message)
            .at(options.index.span)
            .label(field.span(), "the value")
            .help("parts count from 0")
    })?;
    value.set_text(*part);
    Ok((value, None))
}

fn delimiter_needs_text(delimiter: &SpannedText, field: &Node) -> Diagnostic {
    Code::InvalidReplacement
        .error(format!("a `delimiter` splits text, and this field is {}", field.kind().describe()))
        .at(delimiter.span)
        .label(field.span(), "the field")
}

/// A source is named literally, unlike a target.
fn find_source<'a>(
    source: &Spanned<ReplacementSource>,
    resources: &'a mut ResourceSet,
) -> Result<(Slot, &'a Resource)> {
    let name = if source.name.is_empty() { IndexedValue::All } else { IndexedValue::Name(&source.name) };
    let kind = if source.gvk.kind.is_empty() { IndexedValue::All } else { IndexedValue::Kind(&source.gvk.kind) };
    // `default` also finds what has no namespace, or cannot have one.
    let namespace = if effective_namespace(&source.namespace) == "default" {
        IndexedValue::All
    } else {
        IndexedValue::Namespace(&source.namespace)
    };
    let mut slots = resources.find_by_rarest(&[name, namespace, kind], |resource| {
        let id = resource.id();
        let earlier = resource.history.earlier_identities().map(|had| (had.kind, had.name, had.scope));
        let present = (id.kind.as_str(), id.name.as_str(), effective_namespace(&id.namespace));
        Ok(earlier.chain([present]).any(|(kind, name, scope)| {
            (source.name.is_empty() || source.name == name)
                && (source.namespace.is_empty() || source.namespace == scope)
                && source.gvk.selects(&id.api_version, kind)
        }))
    })?;
    let resources = &*resources;
    let copy_number_of = |slot: &Slot| resources.get(*slot).map(|resource| resource.history.copy_number);
    let first_copy = slots.iter().filter_map(copy_number_of).min();
    slots.retain(|slot| copy_number_of(slot) == first_copy);
    let described = || {
        let kind = if source.gvk.kind.is_empty() { "resource" } else { &source.gvk.kind };
        let part =
            |word: &str, value: &str| if value.is_empty() { String::new() } else { format!(" {word} `{value}`") };
        format!("{kind}{}{}", part("named", &source.name), part("in namespace", &source.namespace))
    };
    match (&slots[..], slots.first().and_then(|slot| resources.get(*slot))) {
        ([slot], Some(resource)) => Ok((*slot, resource)),
        ([], _) => {
            let message = format!("the replacement's source is missing: there is no {}", described());
            let sought =
                Sought { api_version: "", kind: &source.gvk.kind, name: &source.name, namespace: &source.namespace };
            Err(resources.explain_absence(sought, Code::ResourceNotFound.error(message).at(source.span)))
        }
        _ => {
            let error = Code::AmbiguousResource
                .error(format!("the replacement's source is ambiguous: there is more than one {}", described()));
            Err(resources.label_all(&slots, error.at(source.span)).help("add a `kind`, a `name` or a `namespace`"))
        }
    }
}
