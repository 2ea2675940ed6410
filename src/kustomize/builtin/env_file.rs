//! `KEY=value` files. kustomize takes everything after the `=` as it stands, unlike a shell.

use std::collections::BTreeMap;

use super::data::Item;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::yaml::parse;

/// Go's line reader gives up at a line this long.
const LINE_LIMIT: usize = 64 * 1024;

pub fn read(
    name: &str,
    bytes: &[u8],
    is_secret: bool,
    bare_keys: &BTreeMap<String, String>,
    reporter: &Reporter,
) -> Result<Vec<Item>> {
    let is_utf16 = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    let invalid = |_| Code::InvalidEncoding.error(format!("`{name}` is not valid UTF-16")).help("save it as UTF-8");
    let decoded =
        is_utf16.then(|| parse::text(name, bytes.to_vec(), &Default::default()).map_err(invalid)).transpose()?;
    let bytes = decoded.as_ref().map_or(bytes, |source| source.text.as_bytes());
    let source = reporter.sources.add_private(name, String::from_utf8_lossy(bytes).into_owned())?;
    if is_utf16 {
        let warning = Diagnostic::warning("kustomize-refuses", "kustomize refuses an env file in UTF-16");
        reporter.warn(warning.at(source.span(0)).help("save it as UTF-8"));
    }

    let mut items = Vec::new();
    let mut offset = 0;
    let mut has_told_of_returns = false;
    for raw in bytes.split(|byte| *byte == b'\n') {
        let span = source.span(offset);
        let warn =
            |message: String, help: &str| reporter.warn(Diagnostic::warning("env-file", message).at(span).help(help));
        let has_bare_return = has_bare_return(raw);
        if has_bare_return && !std::mem::replace(&mut has_told_of_returns, true) {
            warn(
                format!(
                    "a carriage return does not end a line of `{name}`: it and what follows it are read as part of this one"
                ),
                "save the file with LF or CRLF line ends",
            );
        }
        // Whatever else is odd about such a line follows from that.
        let warn = |message: String, help: &str| (!has_bare_return).then(|| warn(message, help));
        if raw.len() >= LINE_LIMIT {
            warn(
                format!("a line of 64 KiB or more ends the reading of `{name}`: it and all later keys are left out"),
                "put a large value in a file of its own, under `files`",
            );
            break;
        }
        let line =
            str::from_utf8(raw).map_err(|_| Code::InvalidEncoding.error("this line is not UTF-8 text").at(span))?;
        let line = if offset == 0 { line.strip_prefix('\u{FEFF}').unwrap_or(line) } else { line };
        offset += raw.len() + 1;
        let line = line.strip_suffix('\r').unwrap_or(line).trim_start();
        if line.is_empty() || line.starts_with(['#', '=']) {
            continue;
        }
        let (key, value) = match (line.split_once('='), bare_keys.get(line)) {
            (Some((key, value)), _) => {
                if let Some((message, help)) = surprise(key, value) {
                    warn(message, help);
                }
                (key, value)
            }
            (None, Some(value)) => (line, value.as_str()),
            (None, None) => {
                let help =
                    "write `KEY=value`, pass `--from-env KEY` to `build`, or set KEY in the Application's `plugin.env`";
                warn(format!("{} has no `=`, so its value is empty", describe(line, is_secret)), help);
                (line, "")
            }
        };
        items.push(Item { key: key.into(), value: value.into(), span });
    }
    Ok(items)
}

/// Whether a CR other than that of a CRLF ends up in a value, or lets a comment swallow a key.
fn has_bare_return(raw: &[u8]) -> bool {
    let line = raw.strip_suffix(b"\r").unwrap_or(raw);
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii_start();
    let is_setting = |piece: &[u8]| piece.trim_ascii().first().is_some_and(|first| *first != b'#');
    line.contains(&b'\r') && line.split(|byte| *byte == b'\r').any(is_setting)
}

/// A line may be the stray rest of a secret, so only what looks like a variable's name is shown.
pub(super) fn may_be_shown(key: &str, may_be_secret: bool) -> bool {
    let is_one_case = !key.contains(char::is_lowercase) || !(may_be_secret || key.contains(char::is_uppercase));
    key.len() <= 40
        && is_one_case
        && key.bytes().filter(u8::is_ascii_digit).count() <= 2
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

fn describe(key: &str, may_be_secret: bool) -> String {
    if may_be_shown(key, may_be_secret) { format!("`{key}`") } else { "this line".to_owned() }
}

/// What a shell would read differently.
fn surprise(key: &str, value: &str) -> Option<(String, &'static str)> {
    let of_value = |what: &str| format!("{what} part of the value of {}", describe(key, false));
    let is_quoted = |quote: char| value.len() > 1 && value.starts_with(quote) && value.trim_end().ends_with(quote);
    Some(if key.starts_with("export ") {
        ("`export` becomes part of the key".to_owned(), "remove it")
    } else if key.ends_with(char::is_whitespace) {
        (
            format!("the space after {} becomes part of the key", describe(key.trim_end(), false)),
            "write `KEY=value`, without spaces",
        )
    } else if is_quoted('"') || is_quoted('\'') {
        (of_value("the quotes become"), "remove them: values need none here")
    } else if value.contains(" # ") {
        (of_value("the `#` and what follows it become"), "put a comment on a line of its own")
    } else if value.ends_with([' ', '\t']) {
        (of_value("the space at the end of the line becomes"), "remove it")
    } else {
        return None;
    })
}
