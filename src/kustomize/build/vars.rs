//! `vars`: `$(NAME)` in certain fields becomes a field's final value.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};

use super::size::Size;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::kube::field::{FieldPath, FieldSpecs, split_api_version};
use crate::kube::resource::{Context, IndexedValue, Resource, ResourceSet, Sought, many};
use crate::kustomize::config::Var;
use crate::yaml::decode::Spanned;
use crate::yaml::parse::SCHEMA_KEY;
use crate::yaml::{Kind, Link, Node, Style, Tag, Text, scalar};

/// The declarations so far, by name.
#[derive(Clone, Default)]
pub struct Vars(BTreeMap<Text, Spanned<Var>>);

impl Vars {
    pub fn merge(&mut self, other: Vars) -> Result<()> {
        if self.0.is_empty() {
            *self = other;
            return Ok(());
        }
        other.0.into_values().try_for_each(|var| self.add(var))
    }

    fn add(&mut self, var: Spanned<Var>) -> Result<()> {
        let (name, span) = (var.name.value.clone(), var.span);
        let Some(old) = self.0.insert(name.clone(), var) else { return Ok(()) };
        let error = Code::InvalidVar.error(format!("the var `{name}` is declared twice"));
        let error = if old.span == span {
            error.label(span, "this is included twice")
        } else {
            error.at(span).label(old.span, "and here")
        };
        Err(error.help("a build has one set of vars; `replacements` have no such limit"))
    }

    /// Ties each var to its resource now, since the resource may be renamed later.
    pub fn declare(&mut self, vars: &[Spanned<Var>], resources: &mut ResourceSet, context: &Context) -> Result<()> {
        for var in vars {
            let object = &var.object;
            let (group, version) = match object.api_version.split_once('/') {
                None if object.api_version.is_empty() => (object.gvk.group.as_str(), object.gvk.version.as_str()),
                None => (object.gvk.group.as_str(), object.api_version.as_str()),
                Some(parts) => parts,
            };
            let slots = resources.find(IndexedValue::Name(&object.name), |resource| {
                let is_meant = resource.identities().any(|had| {
                    object.name == had.name
                        && object.gvk.kind == had.kind
                        && (object.namespace.is_empty() || object.namespace == had.scope)
                });
                Ok(is_meant && split_api_version(&resource.id().api_version) == (group, version))
            })?;
            if slots.len() > 1 {
                let error =
                    Code::InvalidVar.error(format!("the `objref` of the var `{}` matches several resources", var.name));
                return Err(resources.label_all(&slots, error.at(object.span)).help("add a `namespace`"));
            }
            for slot in slots {
                resources.change(slot, context, |resource| {
                    resource.history.vars.push(var.name.value.clone());
                    Ok(())
                })?;
            }
            self.add(var.clone())?;
        }
        Ok(())
    }
}

struct Value {
    /// `None` for a list or a map, which is never put in.
    typed: Option<(Text, Tag)>,
    /// As part of a longer text.
    spelt: Text,
    span: Span,
    used: AtomicBool,
}

fn value_of(var: &Spanned<Var>, source: Option<&Resource>, resources: &ResourceSet) -> Result<Value> {
    let object = &var.object;
    let source = source.ok_or_else(|| {
        let message = format!(
            "the var `{}` refers to {} `{}`, and there is no such resource",
            var.name, object.gvk.kind, object.name
        );
        let api_version = match (object.api_version.as_str(), object.gvk.version.is_empty()) {
            ("", true) => "(none)",
            (written, _) => written,
        };
        let sought = Sought { api_version, kind: &object.gvk.kind, name: &object.name, namespace: &object.namespace };
        resources.explain_absence(sought, Code::InvalidVar.error(message).at(object.span.or(var.span)))
    })?;
    let written = &var.field.field_path;
    let text = if written.is_empty() { "metadata.name" } else { written.as_str() };
    let path = FieldPath::with_subscripts(text);
    let error = |problem: &str| {
        Code::InvalidVar
            .error(format!("the var `{}`: `{text}` of {} {problem}", var.name, source.id()))
            .at(written.span.or(var.span))
    };
    let Ok(Some((field, _))) = path.find(&source.node) else {
        return Err(path.explain_miss(&source.node, error("does not exist")));
    };
    let unreadable = || error("is not written as a plain decimal number").label(field.span(), "the value");
    let (typed, spelt): (Text, Option<Text>) = match field.tag() {
        Tag::Int => (field.text().parse::<i64>().map_err(|_| unreadable())?.to_string().into(), None),
        Tag::Float => {
            let number: f64 = field.text().parse().map_err(|_| unreadable())?;
            (number.to_string().into(), Some(scalar::go_float(number).into()))
        }
        Tag::Bool => (field.text().to_lowercase().into(), None),
        _ => (field.to_text(), None),
    };
    let tag = if matches!(field.tag(), Tag::Int | Tag::Float | Tag::Bool) { field.tag() } else { Tag::Str };
    let spelt = spelt.unwrap_or_else(|| typed.clone());
    Ok(Value { typed: field.is_scalar().then_some((typed, tag)), spelt, span: var.span, used: AtomicBool::new(false) })
}

pub fn expand(resources: &mut ResourceSet, vars: &Vars, fields: &FieldSpecs, context: &Context) -> Result<()> {
    if vars.0.is_empty() {
        return Ok(());
    }
    let mut sources: HashMap<&str, &Resource> = HashMap::default();
    for resource in resources.iter() {
        resource.history.vars.iter().for_each(|name| _ = sources.entry(name).or_insert(resource));
    }
    let value =
        |(name, var): (&Text, _)| Ok((name.clone(), value_of(var, sources.get(name.as_str()).copied(), resources)?));
    let values = Values(Diagnostic::gather(vars.0.iter().map(value))?.into_iter().collect(), Size::default());

    resources.change_each(
        context,
        |_| true,
        |resource| {
            let (id, link_writes) = (resource.id().clone(), Link::writes_on_this_thread());
            for spec in fields.selecting(&id.api_version, &id.kind) {
                spec.walk(&mut resource.node, None, |field, _| values.expand_field(field))?;
                // A label that stands in two listed fields is expanded twice.
                if spec.path.ends_with("labels") || spec.path.ends_with("annotations") {
                    resource.settle_links(link_writes);
                }
            }
            Ok(())
        },
    )?;
    values.warn(resources, context);
    Ok(())
}

/// The values by name, and how much has been put in.
struct Values(HashMap<Text, Value>, Size);

fn is_text(node: &Node) -> bool {
    node.is_scalar() && matches!(node.tag(), Tag::Str | Tag::Untyped)
}

impl Values {
    fn expand_field(&self, field: &mut Node) -> Result<()> {
        let not_text = |node: &Node, what: &str| {
            Code::InvalidVar
                .error(format!("with `vars`, every {what} here must be text"))
                .at(node.span())
                .help("put it in quotes")
        };
        match field.kind() {
            Kind::Scalar => self.expand_scalar(field),
            Kind::Seq => {
                if let Some(item) = field.items().iter().find(|item| !is_text(item)) {
                    return Err(not_text(item, "item"));
                }
                field.items_mut().iter_mut().try_for_each(|item| self.expand_scalar(item))
            }
            Kind::Map => field.entries_mut().iter_mut().try_for_each(|entry| self.expand_scalar(&mut entry.value)),
        }
    }

    fn use_value(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| value.typed.is_some()).inspect(|value| value.used.store(true, Relaxed))
    }

    /// kustomize makes every scalar that it looks at plain text, whether or not it finds a var there.
    fn expand_scalar(&self, node: &mut Node) -> Result<()> {
        if !is_text(node) {
            return Ok(());
        }
        let names = names_in(node.text());
        let growth = names.filter_map(|name| self.0.get(name)).map(|value| value.spelt.len()).sum();
        self.1.add(0, growth).map_err(|error| error.at(node.span()))?;
        let whole =
            node.text().strip_prefix("$(").and_then(|rest| rest.strip_suffix(')')).filter(|name| !name.contains(')'));
        let (text, tag, span) = match whole.and_then(|name| self.use_value(name)) {
            Some(Value { typed: Some((text, tag)), span, .. }) => (text.clone(), *tag, *span),
            _ if node.text().contains('$') => self.expand_text(node),
            _ => (node.to_text(), Tag::Str, node.span()),
        };
        if node.text() != text.as_str() {
            node.set_text(text);
            node.set_span(span);
        }
        node.set_tag(tag);
        node.set_style(Style::Plain);
        Ok(())
    }

    fn expand_text(&self, node: &Node) -> (Text, Tag, Span) {
        let (mut out, mut rest, mut span) = (String::new(), node.text(), node.span());
        let mut may_close = true;
        while let Some((before, after)) = rest.split_once('$') {
            out.push_str(before);
            let reference = after.strip_prefix('(').filter(|_| may_close).and_then(|inside| {
                may_close = inside.contains(')');
                inside.split_once(')')
            });
            rest = reference.map_or(after.strip_prefix('$').unwrap_or(after), |(_, after)| after);
            match reference.map(|(name, _)| (name, self.use_value(name))) {
                Some((_, Some(value))) => {
                    out.push_str(&value.spelt);
                    span = value.span;
                }
                Some((name, None)) => out.extend(["$(", name, ")"]),
                None => out.push('$'),
            }
        }
        ((out + rest).into(), Tag::Str, span)
    }

    fn warn(&self, resources: &ResourceSet, context: &Context) {
        let leftovers = many::map(&resources.iter().collect::<Vec<_>>(), |resource| {
            let mut mentioned = Vec::new();
            self.find_leftovers(&resource.node, "", &mut |name, key, node| {
                let message = format!(
                    "`$({name})` stays as written in `{key}` of {}: vars do not reach that field",
                    resource.id()
                );
                let hint = "list the field's path under `varReference` in a file of `configurations`";
                context.reporter.warn(Diagnostic::warning("var-not-expanded", message).at(node.span()).help(hint));
                mentioned.push(Text::from(name));
            });
            mentioned
        });
        let mentioned: HashSet<Text> = leftovers.into_iter().flatten().collect();
        for (name, value) in &self.0 {
            if value.used.load(Relaxed) || mentioned.contains(name) {
                context.reporter.refute("var-unused", value.span);
                continue;
            }
            let reason =
                if value.typed.is_some() { "is never used" } else { "is a list or a map, so it is never put in" };
            context
                .reporter
                .warn(Diagnostic::warning("var-unused", format!("the var `{name}` {reason}")).at(value.span));
        }
    }

    fn find_leftovers(&self, node: &Node, key: &str, found: &mut impl FnMut(&str, &str, &Node)) {
        for name in names_in(node.text()) {
            if self.0.get(name).is_some_and(|value| value.typed.is_some()) && !EXPANDED_KEYS.contains(&key) {
                found(name, key, node);
            }
        }
        node.items().iter().for_each(|item| self.find_leftovers(item, key, found));
        // A CRD's schema is large, and its descriptions explain the `$(NAME)` of Kubernetes.
        for entry in node.entries().iter().filter(|entry| entry.key.text() != SCHEMA_KEY) {
            self.find_leftovers(&entry.value, entry.key.text(), found);
        }
    }
}

/// Splitting at `$(` would set up a search for each of a build's values.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split('$').skip(1).filter_map(|rest| Some(rest.strip_prefix('(')?.split_once(')')?.0))
}

/// Where `$(NAME)` may be left on purpose, for Kubernetes to expand.
const EXPANDED_KEYS: [&str; 3] = ["args", "command", "value"];
