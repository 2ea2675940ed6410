//! The text that the styled writer has made so far, and what it needs to know about the last line.

use crate::yaml::scalar::lines;

pub(super) struct Page {
    bytes: Vec<u8>,
    line_start: usize,
    /// Whether a word can follow without a space.
    separated: bool,
    /// Whether the line holds only indentation, which `-`, `?` and their `:` count as.
    only_indent: bool,
    /// The indent of the foot comment just written: a blank line parts it from a sibling.
    pub foot_indent: Option<usize>,
}

impl Page {
    pub fn new() -> Self {
        Page { bytes: Vec::new(), line_start: 0, separated: true, only_indent: true, foot_indent: None }
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    pub fn at_line_start(&self) -> bool {
        self.bytes.len() == self.line_start
    }

    /// Whether the line has something on it, and that is all indentation.
    pub fn in_indent(&self) -> bool {
        self.only_indent && !self.at_line_start()
    }

    /// Moves to `indent`, on a new line unless this one can get there.
    pub fn indent(&mut self, indent: usize) {
        let column = self.bytes.len() - self.line_start;
        if !self.only_indent || column > indent || column == indent && !self.separated {
            self.breaks("\n");
        }
        if self.foot_indent.take() == Some(indent) {
            self.breaks("\n");
        }
        self.bytes.resize(self.line_start + indent, b' ');
        self.separated = true;
    }

    pub fn breaks(&mut self, breaks: &str) {
        if !breaks.is_empty() {
            self.bytes.extend_from_slice(breaks.as_bytes());
            self.line_start = self.bytes.len();
            self.only_indent = true;
        }
    }

    /// Appends text straight after what is there.
    pub fn attach(&mut self, text: &str) {
        self.attach_with(|bytes| bytes.extend_from_slice(text.as_bytes()));
    }

    pub fn attach_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        (self.separated, self.only_indent) = (false, false);
    }

    /// Appends text after a space, if one is needed. An empty word only ends the indentation.
    pub fn word(&mut self, text: &str) {
        if text.is_empty() {
            self.only_indent = false;
        } else {
            self.bytes.extend((!self.separated).then_some(b' '));
            self.attach(text);
        }
    }

    /// A `[` or `{`, which needs no space after it.
    pub fn bracket(&mut self, bracket: &str) {
        self.word(bracket);
        self.separated = true;
    }

    /// A `-`, `?` or `:` that a block collection may follow on the same line.
    pub fn marker(&mut self, marker: &str) {
        let only_indent = self.only_indent;
        self.word(marker);
        self.only_indent = only_indent;
    }

    /// One line of a block scalar or a comment, after which nothing needs a space.
    pub fn line(&mut self, line: &str, breaks: &str) {
        if !line.is_empty() {
            self.attach(line);
        }
        self.breaks(breaks);
        self.separated = true;
    }

    /// A comment from here on, to the end of its last line.
    pub fn comment(&mut self, text: &str, indent: usize) {
        self.bytes.extend((!self.separated).then_some(b' '));
        for (index, (line, breaks)) in lines(text).enumerate() {
            if index > 0 {
                self.indent(indent);
            }
            if !line.is_empty() && !line.starts_with('#') {
                self.attach("# ");
            }
            self.line(line, if breaks.is_empty() { "\n" } else { breaks });
        }
    }
}
