//! Recognises text that was almost YAML, and names what happened to it.

use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};

pub const CURLY_QUOTES: [char; 5] = ['“', '”', '‘', '’', '„'];

/// The likely reason why the node at `near`, which parsed, is not what was expected there.
pub fn near_miss(source: &SourceFile, near: Span) -> Option<Diagnostic> {
    let offset = source.offset(near).unwrap_or(0);
    not_yaml(source).or_else(|| on_line(source, offset)).or_else(|| below(source, offset))
}

/// Files that are something else altogether.
pub fn not_yaml(source: &SourceFile) -> Option<Diagnostic> {
    let text = source.text.trim_start();
    let opens_with = |prefix: &str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let (message, help) = if opens_with("version https://git-lfs.") {
        ("this is a Git LFS pointer, not the file that it stands for", "fetch the content with `git lfs pull`")
    } else if opens_with("<!doctype html") || opens_with("<html") {
        ("this is an HTML page, not YAML", "if it was downloaded, use the address of the raw file")
    } else {
        return None;
    };
    Some(Code::InvalidYaml.error(message).at(source.span(source.text.len() - text.len())).help(help))
}

/// A known mistake on the line that holds `offset`.
pub fn on_line(source: &SourceFile, offset: usize) -> Option<Diagnostic> {
    let line = lines_from(source, offset).next()?;
    line.foreign_text().or_else(|| line.typing_mistake())
}

/// Text that does not belong in YAML, in the rest of the document. The further lines of a scalar may hold anything.
fn below(source: &SourceFile, offset: usize) -> Option<Diagnostic> {
    let mut scalar_indent = None;
    let mut lines = lines_from(source, offset).take_while(|line| line.start <= offset || !line.text.starts_with("---"));
    lines.find_map(|line| {
        let indent = line.text.len() - line.text.trim_start_matches(' ').len();
        if scalar_indent.is_some_and(|outer| indent > outer || indent == line.text.len()) {
            return None;
        }
        let (content, value) = (line.content(), line.value());
        scalar_indent = if value != content {
            (!value.is_empty() && !value.starts_with('#')).then_some(line.text.len() - content.len())
        } else {
            (line.text.len() - content.len() > indent && !content.ends_with(':')).then_some(indent)
        };
        line.foreign_text()
    })
}

pub fn missing_space() -> Diagnostic {
    Code::InvalidYaml
        .error("a space is missing after the colon")
        .help("write `key: value`; `key:value` is one piece of text")
}

struct Line<'a> {
    source: &'a SourceFile,
    start: usize,
    text: &'a str,
}

fn lines_from(source: &SourceFile, offset: usize) -> impl Iterator<Item = Line<'_>> {
    let before = &source.text[..source.text.floor_char_boundary(offset)];
    let mut next = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    source.text[next..].split(['\n', '\r']).map(move |text| {
        let start = next;
        next += text.len() + 1;
        Line { source, start, text }
    })
}

fn is_odd_space(character: char) -> bool {
    matches!(
        character,
        '\u{a0}' | '\u{2000}'..='\u{200d}' | '\u{202f}' | '\u{205f}' | '\u{2060}' | '\u{3000}' | '\u{feff}'
    )
}

impl<'a> Line<'a> {
    /// The line without its indentation and any `- `.
    fn content(&self) -> &'a str {
        let mut content = self.text.trim_ascii_start();
        while let Some(rest) = content.strip_prefix("- ") {
            content = rest.trim_ascii_start();
        }
        content
    }

    /// What follows the key, or all of the content if there is none.
    fn value(&self) -> &'a str {
        self.content().split_once(": ").map_or(self.content(), |(_, value)| value.trim_ascii_start())
    }

    /// What follows the first colon, if what precedes it looks like a key.
    fn after_colon(&self) -> Option<&'a str> {
        let (key, rest) = self.content().split_once(':')?;
        let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
        is_key.then_some(rest)
    }

    /// The span of `rest`, which is an end of the line.
    fn span(&self, rest: &str) -> Span {
        self.source.span(self.start + self.text.len() - rest.len())
    }

    /// What other programs leave behind.
    fn foreign_text(&self) -> Option<Diagnostic> {
        let error = |rest: &str, message: &str, help: &str| {
            Some(Code::InvalidYaml.error(message).at(self.span(rest)).help(help))
        };
        let (content, value) = (self.content(), self.value());
        if content.starts_with('#') {
            return None;
        }
        if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| self.text.starts_with(marker)) {
            let help = "finish the merge: keep one side, and delete the marker lines";
            return error(self.text, "this line is a merge-conflict marker", help);
        }
        if content.starts_with("```") || content.starts_with("~~~") {
            return error(content, "this line is a Markdown code fence", "delete the fence lines around the YAML");
        }
        let gaps = [Some(content), content.strip_prefix('-'), self.after_colon()];
        if let Some(rest) = gaps.into_iter().flatten().find(|rest| rest.starts_with(is_odd_space)) {
            let code = u32::from(rest.chars().next()?);
            let name = if code == 0xA0 { "a no-break space" } else { "an invisible character" };
            let message = format!("this is {name} (U+{code:04X}), which YAML does not count as a space");
            return error(rest, &message, "retype it as an ordinary space; it often comes from copying a web page");
        }
        if let Some(rest) = [content, value].into_iter().find(|rest| rest.starts_with("{{") || rest.starts_with("{%")) {
            let help = "render it first, as `helm template` does, or list the chart under `helmCharts`; \
                        if the braces are meant as text, put the value in quotes";
            return error(rest, "this is an unrendered template, such as Helm's, and not yet YAML", help);
        }
        self.curly_quote(content)
    }

    fn curly_quote(&self, rest: &str) -> Option<Diagnostic> {
        let error = || Code::InvalidYaml.error("this is a curly quote, which YAML does not count as a quote");
        rest.starts_with(CURLY_QUOTES).then(|| error().at(self.span(rest)).help("use straight quotes: `\"` or `'`"))
    }

    /// What is a mistake only on a line that is known to be wrong.
    fn typing_mistake(&self) -> Option<Diagnostic> {
        let content = self.content();
        if self.text.starts_with("--") && self.text.trim_end() != "---" && !self.text.starts_with("--- ") {
            let error = Code::InvalidYaml.error("this is not a valid document separator").at(self.span(self.text));
            return Some(error.help("write exactly three dashes on a line of their own"));
        }
        if content.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
            && content == self.text.trim_ascii_start()
        {
            let error = Code::InvalidYaml.error("a space is missing after the dash").at(self.span(content));
            return Some(error.help("write `- item`; `-item` is one piece of text"));
        }
        let is_joined = |rest: &&str| !rest.is_empty() && !rest.starts_with([' ', '\t']) && !rest.starts_with("//");
        match self.after_colon().filter(is_joined) {
            Some(rest) if !content.contains(": ") => Some(missing_space().at(self.span(rest))),
            _ => self.curly_quote(self.value()),
        }
    }
}
