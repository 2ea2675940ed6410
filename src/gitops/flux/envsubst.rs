//! Flux's `${NAME}` expansions. They look like bash's, and differ from them in many corners.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::kube::glob::Glob;

const MAX_DEPTH: usize = 100;
const MAX_BYTES: usize = 64 << 20;
/// A pattern is tried on every prefix.
const MAX_BYTES_TO_TRIM: usize = 16 << 10;
/// Stands for a byte of a character that has been cut in two. YAML has no place for either.
const STRAY_BYTE: &str = "\u{fffe}";
/// What Go reads such a byte as.
const REPLACEMENT: &str = "\u{fffd}";

pub struct Use<'t> {
    pub name: &'t str,
    pub has_default: bool,
}

/// A variable's value, which is empty if it is not set. For `None`, the expansion stays as it is written.
type Lookup<'l, 'v> = &'l mut dyn FnMut(Use) -> Option<&'v str>;

pub fn expand(text: &str, lookup: Lookup) -> Result<String> {
    let (mut reader, mut output) = (Reader { rest: text, lookup, depth: 0 }, String::new());
    while let Some(at) = reader.rest.find('$') {
        output.push_str(&reader.rest[..at]);
        reader.rest = &reader.rest[at..];
        if reader.rest.starts_with("${") {
            let expanded = reader.expansion()?;
            if expanded.contains(STRAY_BYTE) {
                return Err(malformed("it counts bytes, and cuts a character in two"));
            }
            output.push_str(&expanded);
            check_size(output.len())?;
        } else {
            reader.take(&["$$", "$"]);
            output.push('$');
        }
    }
    Ok(output + reader.rest)
}

fn malformed(why: &str) -> Diagnostic {
    Code::InvalidVar.error(format!("Flux cannot substitute this: {why}"))
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(Code::LimitExceeded.error(format!("substitution makes over {} MiB, the limit", MAX_BYTES >> 20)));
    }
    Ok(())
}

struct Reader<'t, 'l, 'v> {
    rest: &'t str,
    lookup: Lookup<'l, 'v>,
    depth: usize,
}

impl<'t> Reader<'t, '_, '_> {
    /// The first of these that comes next; empty if none does.
    fn take(&mut self, words: &[&'static str]) -> &'static str {
        let word = words.iter().copied().find(|word| self.rest.starts_with(word)).unwrap_or("");
        self.rest = &self.rest[word.len()..];
        word
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|next| !is_wanted(next)).unwrap_or(self.rest.len()));
        taken
    }

    fn expansion(&mut self) -> Result<String> {
        #[rustfmt::skip]
        const OPERATORS: &[&str] = &[
            ":=", ":-", ":?", ":+", "=", ":", "##", "#", "%%", "%", "//", "/#", "/%", "/", ",,", ",^", "^,", "^^", ",", "^",
        ];
        let start = self.rest;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Code::LimitExceeded.error(format!("`${{` is nested more than {MAX_DEPTH} deep, the limit")));
        }
        let is_length = self.take(&["${#", "${"]) == "${#";
        let name = self.take_while(|next| next.is_alphanumeric() || next == '_');
        if name.is_empty() {
            return Err(malformed("a variable's name must follow `${`"));
        }
        let operator = if is_length { "length" } else { self.take(OPERATORS) };
        let arguments = self.arguments(operator)?;
        if self.take(&["}"]).is_empty() {
            return Err(malformed("a `${` is not closed where its name or its argument ends"));
        }
        self.depth -= 1;
        match (self.lookup)(Use { name, has_default: is_default(operator) }) {
            Some(value) => apply(operator, value, &arguments),
            None => Ok(start[..start.len() - self.rest.len()].to_owned()),
        }
    }

    fn arguments(&mut self, operator: &str) -> Result<Vec<String>> {
        let mut arguments = Vec::new();
        if is_default(operator) {
            let mut joined = String::new();
            while !self.rest.starts_with('}') {
                joined += &self.argument("}", false)?;
                check_size(joined.len())?;
            }
            arguments.push(joined);
        } else if operator.starts_with(['#', '%']) {
            arguments.push(self.argument("}", false)?);
        } else if operator == ":" {
            arguments.push(self.argument(":}", false)?);
            if !self.take_while(|next| next == ':').is_empty() {
                arguments.push(self.argument("}", false)?);
            }
        } else if operator.starts_with('/') {
            arguments.push(self.argument("/", true)?);
            if self.take_while(|next| next == '/').is_empty() {
                return Err(malformed("a replacement is written `${NAME/OLD/NEW}`"));
            }
            if !self.rest.starts_with('}') {
                arguments.push(self.argument("}", true)?);
            }
        }
        Ok(arguments)
    }

    /// Either one expansion or some text, never both.
    fn argument(&mut self, ends: &str, has_escapes: bool) -> Result<String> {
        if self.rest.starts_with("${") {
            return self.expansion();
        }
        let mut text = String::new();
        while let Some(next) =
            self.rest.chars().next().filter(|next| !ends.contains(*next) && !self.rest.starts_with("${"))
        {
            match self.take(if has_escapes { &["$$", "\\/", "\\\\"] } else { &[] }) {
                "" => {
                    text.push(next);
                    self.rest = &self.rest[next.len_utf8()..];
                }
                escaped => text.push_str(&escaped[1..]),
            }
        }
        if text.is_empty() { Err(malformed("an argument or the closing `}` is missing")) } else { Ok(text) }
    }
}

/// To Flux, `:?` and `:+` mean the same as `:=`.
fn is_default(operator: &str) -> bool {
    matches!(operator, "=" | ":=" | ":-" | ":?" | ":+")
}

fn apply(operator: &str, value: &str, arguments: &[String]) -> Result<String> {
    let (first, second) = (arguments.first().map_or("", String::as_str), arguments.get(1).map(String::as_str));
    let reversed = |text: &str| text.chars().rev().collect::<String>();
    Ok(match (operator, second) {
        _ if is_default(operator) && value.is_empty() => first.to_owned(),
        ("length", _) => value.len().to_string(),
        ("," | ",," | "^" | "^^", _) => {
            // Go changes a letter's case only where one letter takes its place.
            let change = |letter: char| {
                let changed: String = if operator.starts_with(',') {
                    letter.to_lowercase().collect()
                } else {
                    letter.to_uppercase().collect()
                };
                changed.parse().unwrap_or(letter)
            };
            let letters = value.chars().enumerate();
            letters.map(|(at, letter)| if at == 0 || operator.len() == 2 { change(letter) } else { letter }).collect()
        }
        (":", _) => substring(value, first, second)?,
        ("#" | "##", _) => trimmed(value, first, operator == "##")?,
        ("%" | "%%", _) => {
            reversed(&trimmed(&reversed(value), &reversed(first), operator == "%%")?).replace(STRAY_BYTE, REPLACEMENT)
        }
        ("/", _) => value.replacen(first, second.unwrap_or(""), 1),
        ("//", _) => {
            check_size(value.matches(first).count().saturating_mul(second.map_or(0, str::len)))?;
            value.replace(first, second.unwrap_or(""))
        }
        ("/#", Some(new)) => value.strip_prefix(first).map_or(value.to_owned(), |rest| format!("{new}{rest}")),
        ("/%", Some(new)) => value.strip_suffix(first).map_or(value.to_owned(), |rest| format!("{rest}{new}")),
        _ => value.to_owned(),
    })
}

/// It counts bytes. With what is no number, the value stays whole.
fn substring(value: &str, start: &str, length: Option<&str>) -> Result<String> {
    let size = value.len() as i64;
    let (Ok(start), Ok(length)) = (start.parse::<i64>(), length.map_or(Ok(size), str::parse)) else {
        return Ok(value.to_owned());
    };
    let start = if start < 0 { (size + start).max(0) } else { start };
    let range = start.min(size) as usize..start.saturating_add(length).clamp(-1, size) as usize;
    let bytes = value.as_bytes().get(range).ok_or_else(|| malformed("a substring has a negative length"))?;
    Ok(text_of(bytes, STRAY_BYTE))
}

fn text_of(bytes: &[u8], for_stray_byte: &str) -> String {
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &for_stray_byte.repeat(chunk.invalid().len())).collect()
}

/// Without the shortest or the longest prefix that matches and is not empty. A bad pattern matches nothing.
fn trimmed(value: &str, pattern: &str, wants_longest: bool) -> Result<String> {
    if value.len() > MAX_BYTES_TO_TRIM && pattern.contains('*') {
        let message = format!("a pattern is applied to over {} KiB, the limit", MAX_BYTES_TO_TRIM >> 10);
        return Err(Code::LimitExceeded.error(message));
    }
    let Ok(compiled) = Glob::Pathspec.compile(&pattern.replace("[!", "[\\!")) else { return Ok(value.to_owned()) };
    // Without a `*`, each part of the pattern takes one character at most.
    let longest = if pattern.contains('*') { value.len() } else { value.len().min(4 * pattern.len()) };
    let mut ends = (1..=longest).filter(|&end| match value.get(..end) {
        Some(prefix) => compiled.matches(prefix),
        None => compiled.matches(&text_of(&value.as_bytes()[..end], REPLACEMENT)),
    });
    let end = if wants_longest { ends.next_back() } else { ends.next() };
    Ok(text_of(&value.as_bytes()[end.unwrap_or(0)..], STRAY_BYTE))
}
