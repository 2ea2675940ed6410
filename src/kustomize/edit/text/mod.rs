//! Changes a YAML text as little as it takes to hold new data.

mod block;
mod encoding;
mod flow;
mod layout;
mod lines;
mod spelling;
mod writer;

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile, SourceMap};
use crate::yaml::{Node, parse, same_data, scalar};
pub use encoding::saved_like;
use layout::Placed;
use writer::{Care, Writer};

/// The text of `source`, which holds `old`, changed to hold `new`. Nodes of `new` that have a span are
/// taken for the nodes of `old` that have the same one, and keep their comments when they move.
///
/// The result is read back and compared with `new` before it is returned.
pub fn rewrite(source: &SourceFile, old: &Node, new: &Node, reporter: &Reporter) -> Result<String> {
    if same_data(old, new, same_scalar) {
        return Ok(source.text.clone());
    }
    let lacks_newline = !source.text.is_empty() && !source.text.ends_with('\n');
    let text = if lacks_newline { source.text.clone() + "\n" } else { source.text.clone() };

    if let Some(root) = Placed::of_document(source, &text, old) {
        for care in [Care::Usual, Care::Cautious { lacks_newline }] {
            let Some(whole) = Writer::new(&text, &root, new, care).document(&root, new) else { continue };
            let trimmed = whole.strip_suffix('\n').filter(|_| lacks_newline);
            if let Some(result) = trimmed.into_iter().chain([whole.as_str()]).find(|result| holds(result, new)) {
                return Ok(result.to_owned());
            }
        }
    }

    let afresh = Writer::afresh(new);
    if !holds(&afresh, new) {
        return Err(Code::CannotEdit
            .error(format!("cannot write this change to `{}`", source.name))
            .help("make it in an editor"));
    }
    let message =
        format!("`{}` uses YAML that cannot be edited in place, so it loses its comments and layout", source.name);
    reporter.warn(Diagnostic::warning("layout-lost", message));
    Ok(afresh)
}

fn holds(text: &str, data: &Node) -> bool {
    let read =
        parse::text("", text.as_bytes().to_vec(), &SourceMap::default()).and_then(|source| parse::document(&source));
    matches!(read, Ok(Some(read)) if same_data(&read, data, same_scalar))
}

fn same_scalar(a: &Node, b: &Node) -> bool {
    match (scalar::read_yaml11(a), scalar::read_yaml11(b)) {
        (Ok(scalar::Value::Float(a)), Ok(scalar::Value::Float(b))) => a.total_cmp(&b).is_eq(),
        (Ok(a), Ok(b)) => a == b,
        _ => a.text() == b.text(),
    }
}
