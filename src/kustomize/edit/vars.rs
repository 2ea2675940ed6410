//! From `vars` to `replacements`.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Draft;
use super::tree::{Fields, entry, fold, text, text_map};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::kube::field::{FieldPath, split_api_version};
use crate::kustomize::config::{Patch, Var};
use crate::yaml::Node;

/// A file of resources or patches in which variables may be used.
pub struct VarUser {
    /// `None` if the file is to stay as it is.
    pub text: Option<String>,
    pub documents: Vec<Node>,
    /// The entry of `patches` that names the file, if one does.
    pub patch: Option<Patch>,
}

impl Draft<'_> {
    /// Gives the new text of each of `users` that has one, with a placeholder in the place of each `$(NAME)`.
    pub fn convert_vars(&mut self, users: &[VarUser]) -> Result<Vec<Option<String>>> {
        let vars = self.read()?.vars;
        let numbers: HashMap<&str, usize> = vars.iter().map(|var| var.name.as_str()).zip(0..).collect();
        let mut targets = vec![Vec::new(); vars.len()];
        for (user, document) in users.iter().flat_map(|user| user.documents.iter().map(move |one| (user, one))) {
            find_uses(document, &mut FieldPath { parts: Vec::new() }, &mut |path, value| {
                let used = references(value.text()).filter_map(|(_, name)| numbers.get(name).copied());
                for number in used.collect::<BTreeSet<_>>() {
                    let is_replaced = |name: &str| numbers.get(name).is_some_and(|other| *other < number);
                    let written = with_placeholders(value.text(), is_replaced);
                    let fields = [
                        entry("select", selector(document, user, value.span())?),
                        entry("fieldPaths", Node::seq([text(path)])),
                    ];
                    let options = options(&written, &format!("$({})", vars[number].name), value.span())?;
                    let options = options.map(|options| entry("options", options));
                    targets[number].push(Node::map(fields.into_iter().chain(options)));
                }
                Ok(())
            })?;
        }
        let is_converted: Vec<bool> = targets.iter().map(|targets| !targets.is_empty()).collect();
        let mut replacements = Vec::new();
        for (var, targets) in vars.iter().zip(targets) {
            if targets.is_empty() {
                let message = format!("no resource or patch file uses `$({})`, so it stays in `vars`", var.name);
                let warning = Diagnostic::warning("var-not-converted", message).at(var.name.span);
                self.reporter.warn(warning.help("remove it, unless an overlay, a chart or an inline patch uses it"));
            } else {
                replacements.push(Node::map([entry("source", source(var)), entry("targets", Node::seq(targets))]));
            }
        }
        if is_converted.contains(&false) {
            let mut verdicts = is_converted.iter();
            self.root.take_items("vars", |_| verdicts.next() == Some(&true));
            self.root.extend_list("replacements", replacements);
        } else {
            fold(&mut self.root, "vars", "replacements", |_| replacements);
        }
        let rewritten = |user: &VarUser| {
            let old = user.text.as_ref()?;
            Some(with_placeholders(old, |name| numbers.get(name).is_some_and(|number| is_converted[*number])))
                .filter(|new| new != old)
        };
        Ok(users.iter().map(rewritten).collect())
    }
}

/// Where each `$(NAME)` starts, and its name.
fn references(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices("$(").filter_map(|(start, opener)| {
        let rest = &text[start + opener.len()..];
        let (name, end) = rest.split_at(rest.find([')', '$'])?);
        end.starts_with(')').then_some((start, name))
    })
}

fn with_placeholders(text: &str, is_replaced: impl Fn(&str) -> bool) -> String {
    let (mut new, mut copied) = (String::with_capacity(text.len()), 0);
    for (start, name) in references(text).filter(|(_, name)| is_replaced(name)) {
        new.extend([&text[copied..start], name, "_PLACEHOLDER"]);
        copied = start + name.len() + "$()".len();
    }
    new + &text[copied..]
}

fn identity(api_version: &str, kind: &str, name: &str, namespace: &str) -> Node {
    let (group, version) = split_api_version(api_version);
    text_map([("group", group), ("version", version), ("kind", kind), ("name", name), ("namespace", namespace)])
}

fn source(var: &Var) -> Node {
    let object = &var.object;
    let mut source = identity(&object.api_version, &object.gvk.kind, &object.name, &object.namespace);
    // A var writes `ports[0]` where a replacement writes `ports.0`.
    source.set_field_text("fieldPath", &FieldPath::with_subscripts(&var.field.field_path).to_dotted());
    source
}

/// Selects the resources that get their text from `document`.
fn selector(document: &Node, user: &VarUser, used_at: Span) -> Result<Node> {
    if !document.is_map() {
        return Err(Code::CannotEdit
            .error("a variable in a JSON patch cannot be converted")
            .at(used_at)
            .help("write its replacement yourself, and remove it from `vars`"));
    }
    let metadata = |name: &str| document.get("metadata").map_or("", |metadata| metadata.text_of(name));
    let Some((patch, target)) = user.patch.as_ref().and_then(|patch| Some((patch, patch.target.as_ref()?))) else {
        return Ok(identity(
            document.text_of("apiVersion"),
            document.text_of("kind"),
            metadata("name"),
            metadata("namespace"),
        ));
    };
    let kind = if patch.options.allow_kind_change { document.text_of("kind") } else { &target.kind };
    let name = if patch.options.allow_name_change { metadata("name") } else { &target.name };
    Ok(text_map([
        ("group", target.group.as_str()),
        ("version", &target.version),
        ("kind", kind),
        ("name", name),
        ("namespace", &target.namespace),
        ("labelSelector", &target.labels),
        ("annotationSelector", &target.annotations),
    ]))
}

fn find_uses(node: &Node, path: &mut FieldPath, found: &mut impl FnMut(&str, &Node) -> Result<()>) -> Result<()> {
    if node.text().contains("$(") {
        return found(&path.to_dotted(), node);
    }
    let values = node.entries().iter().map(|entry| (entry.key.to_text(), &entry.value));
    let items = node.items().iter().enumerate().map(|(index, item)| (index.to_string().into(), item));
    for (step, child) in values.chain(items) {
        path.parts.push(step);
        find_uses(child, path, found)?;
        path.parts.pop();
    }
    Ok(())
}

/// A replacement can change a part of a value only if the same character stands on both sides of it.
fn options(value: &str, reference: &str, used_at: Span) -> Result<Option<Node>> {
    let (before, after) = value.split_once(reference).unwrap_or_default();
    let delimiter = match (before.chars().next_back(), after.chars().next()) {
        (None, None) => return Ok(None),
        (Some(left), Some(right)) if left != right => {
            return Err(Code::CannotEdit
                .error(format!("`{reference}` cannot be converted: it stands between two different characters"))
                .at(used_at)
                .help("a replacement changes a whole value, or the part between two equal delimiters"));
        }
        (Some(delimiter), _) | (_, Some(delimiter)) => delimiter,
    };
    let mut options = text_map([("delimiter", delimiter.to_string().as_str())]);
    let index = before.matches(delimiter).count();
    if index > 0 {
        options.append(entry("index", Node::int(index as i64)));
    }
    Ok(Some(options))
}
