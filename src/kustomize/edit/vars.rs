//! From `vars` to `replacements`.

use super::Draft;
use super::tree::{Fields, entry, fold, text, text_map};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::kube::field::split_api_version;
use crate::kustomize::config::{Patch, Var};
use crate::yaml::Node;

/// A file of resources or patches in which variables may be used.
pub struct VarUser {
    pub text: String,
    pub documents: Vec<Node>,
    /// The entry of `patches` that names the file, if one does.
    pub patch: Option<Patch>,
}

impl Draft<'_> {
    /// Also puts a placeholder in the place of each `$(NAME)` in the text of `users`.
    pub fn convert_vars(&mut self, users: &mut [VarUser]) -> Result<()> {
        let mut replacements = Vec::new();
        let mut converted: Vec<(String, String)> = Vec::new();
        for var in self.read()?.vars {
            let reference = format!("$({})", var.name);
            let mut targets = Vec::new();
            for user in users.iter() {
                for document in &user.documents {
                    find_uses(document, &reference, &mut Vec::new(), &mut |path, value| {
                        let written =
                            converted.iter().fold(value.text().to_owned(), |text, (old, new)| text.replace(old, new));
                        let fields = [
                            entry("select", selector(document, user, value.span())?),
                            entry("fieldPaths", Node::seq([text(path)])),
                        ];
                        let options = options(&written, &reference, value.span())?;
                        targets.push(Node::map(
                            fields.into_iter().chain(options.map(|options| entry("options", options))),
                        ));
                        Ok(())
                    })?;
                }
            }
            if targets.is_empty() {
                let message = format!("no resource or patch file uses `{reference}`, so it got no replacement");
                self.reporter.warn(Diagnostic::warning("var-not-converted", message).at(var.name.span));
            } else {
                replacements.push(Node::map([entry("source", source(&var)), entry("targets", Node::seq(targets))]));
            }
            converted.push((reference, format!("{}_PLACEHOLDER", var.name)));
        }
        for (reference, placeholder) in &converted {
            users.iter_mut().for_each(|user| user.text = user.text.replace(reference, placeholder));
        }
        fold(&mut self.root, "vars", "replacements", |_| replacements);
        Ok(())
    }
}

fn identity(api_version: &str, kind: &str, name: &str, namespace: &str) -> Node {
    let (group, version) = split_api_version(api_version);
    text_map([("group", group), ("version", version), ("kind", kind), ("name", name), ("namespace", namespace)])
}

fn source(var: &Var) -> Node {
    let object = &var.object;
    let mut source = identity(&object.api_version, &object.gvk.kind, &object.name, &object.namespace);
    // A var writes `ports[0]` where a replacement writes `ports.0`.
    let parts = var.field.field_path.split('.').map(|part| {
        match part.strip_suffix(']').and_then(|part| part.split_once('[')) {
            Some((list, index)) if !list.is_empty() && index.parse::<usize>().is_ok() => format!("{list}.{index}"),
            _ => part.to_owned(),
        }
    });
    source.set_field_text("fieldPath", &parts.collect::<Vec<_>>().join("."));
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

fn find_uses(
    node: &Node,
    reference: &str,
    path: &mut Vec<String>,
    found: &mut impl FnMut(&str, &Node) -> Result<()>,
) -> Result<()> {
    if node.text().contains(reference) {
        return found(&path.join("."), node);
    }
    let step = |key: &str| if key.contains('.') { format!("[{key}]") } else { key.to_owned() };
    let values = node.entries().iter().map(|entry| (step(entry.key.text()), &entry.value));
    for (step, child) in values.chain(node.items().iter().enumerate().map(|(index, item)| (index.to_string(), item))) {
        path.push(step);
        find_uses(child, reference, path, found)?;
        path.pop();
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
