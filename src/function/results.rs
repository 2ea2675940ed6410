//! The `results` of a function, as diagnostics that point at the resources that they are about.

use super::Function;
use super::protocol::metadata;
use crate::diagnostic::{Code, Diagnostic, Span, printable};
use crate::io::process::print_to_stderr;
use crate::kube::resource::metadata_span;
use crate::yaml::Node;

const MOST_SHOWN: usize = 100;

impl Function<'_> {
    /// Shows the results. Those of severity `error` are returned instead if the function `failed`: its exit status
    /// alone decides, as in kustomize.
    pub(super) fn report(&self, results: &Node, input: &[Node], failed: bool) -> Vec<Diagnostic> {
        // An early form of the specification had the list under `items`.
        let mut results: Vec<&Node> = results.get("items").unwrap_or(results).items().iter().collect();
        let is_error = |result: &Node| matches!(result.text_of("severity"), "error" | "");
        results.sort_by_key(|result| !is_error(result));
        let mut errors = Vec::new();
        for result in results.iter().take(MOST_SHOWN) {
            let message = describe(result);
            let diagnostic = match result.text_of("severity") {
                "info" => {
                    print_to_stderr(&format!("info: {}: {message}\n", self.name));
                    continue;
                }
                _ if is_error(result) && failed => Code::FunctionFailed.error(message),
                _ => Diagnostic::warning("function-result", message),
            };
            let remark = if is_error(result) && !failed { " as an error, though it exited with status 0" } else { "" };
            let diagnostic =
                diagnostic.at(locate(result, input).or(self.span)).note(format!("reported by `{}`{remark}", self.name));
            if diagnostic.is_warning() { self.reporter.warn(diagnostic) } else { errors.push(diagnostic) }
        }
        if results.len() > MOST_SHOWN {
            print_to_stderr(&format!(
                "info: {}: {} more results are not shown\n",
                self.name,
                results.len() - MOST_SHOWN
            ));
        }
        errors
    }
}

/// The kind, name and namespace that a result names.
fn subject(result: &Node) -> Option<[&str; 3]> {
    let reference = result.get("resourceRef").filter(|reference| reference.is_map())?;
    let names = reference.get("metadata").unwrap_or(reference);
    Some([reference.text_of("kind"), names.text_of("name"), names.text_of("namespace")])
}

fn field(result: &Node) -> &str {
    result.get("field").map_or("", |field| field.text_of("path"))
}

/// Leaves out `currentValue` and `proposedValue`, which may be secret.
fn describe(result: &Node) -> String {
    let resource = subject(result).map(|[kind, name, namespace]| match namespace {
        "" => format!("{kind} `{name}`"),
        _ => format!("{kind} `{name}` in namespace `{namespace}`"),
    });
    let field = Some(field(result)).filter(|path| !path.is_empty()).map(|path| format!("`{path}`"));
    let message = if result.is_scalar() { result.text() } else { result.text_of("message") };
    printable(&resource.into_iter().chain(field).chain([message.trim().to_owned()]).collect::<Vec<_>>().join(": "), "")
}

/// As much of the field as exists.
fn locate(result: &Node, input: &[Node]) -> Span {
    let Some([kind, name, namespace]) = subject(result) else { return Span::NONE };
    let is_subject = |object: &&Node| {
        object.text_of("kind") == kind
            && metadata(object, "name") == name
            && (namespace.is_empty() || metadata(object, "namespace") == namespace)
    };
    let Some(mut node) = input.iter().find(is_subject) else { return Span::NONE };
    let mut span = metadata_span(node, "name");
    for step in field(result).split(['.', '[', ']']).filter(|step| !step.is_empty() && kind != "Secret") {
        let item =
            || step.parse().ok().and_then(|index: usize| node.items().get(index)).map(|item| (item.span(), item));
        let Some((place, child)) = node.entry(step).map(|entry| (entry.key.span(), &entry.value)).or_else(item) else {
            break;
        };
        (span, node) = (place.or(span), child);
    }
    span
}
