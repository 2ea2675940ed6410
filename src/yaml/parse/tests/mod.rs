mod comments;
mod errors;
mod limits;
mod random;
mod reading;
mod unparsed;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, SourceFile, SourceMap};
use crate::yaml::{Kind, Node};

fn source(text: &str) -> Arc<SourceFile> {
    SourceMap::default().add("test.yaml", text.to_owned()).unwrap()
}

/// A node's data on one line, in the order it was read.
fn outline(node: &Node) -> String {
    outline_with(node, &|_| String::new())
}

/// [`outline`], with something more after each node.
fn outline_with(node: &Node, more: &impl Fn(&Node) -> String) -> String {
    let child = |node| outline_with(node, more);
    let data = match node.kind() {
        Kind::Scalar => node.text().escape_debug().to_string(),
        Kind::Seq => format!("[{}]", node.items().iter().map(child).collect::<Vec<_>>().join(", ")),
        Kind::Map => {
            let entries = node.entries().iter().map(|entry| format!("{}: {}", child(&entry.key), child(&entry.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    };
    data + &more(node)
}

/// All that a diagnostic says, whatever the way it is drawn.
fn describe(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    let places = diagnostic.labels.iter().map(|(span, label)| {
        let place = sources.locate(*span).unwrap();
        format!("  {}:{} {label}", place.line, place.column).trim_end().to_owned()
    });
    let helps = diagnostic.helps.iter().map(|help| format!("  help: {help}"));
    [diagnostic.message.clone()].into_iter().chain(places).chain(helps).collect::<Vec<_>>().join("\n")
}
