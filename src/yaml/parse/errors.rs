//! The words for syntax errors. None quotes the text, which may be a secret.

use super::block::MAX_KEY_LENGTH;
use super::parser::{END, INLINE, Parser};
use super::{MAX_DEPTH, near_miss, scan};
use crate::diagnostic::{Code, Diagnostic, SourceFile};

const QUOTE_IT: &str = "if it is meant as text, put the whole value in quotes";

/// The warning for a valid form that only krmfn reads.
pub fn refused(source: &SourceFile, offset: usize, form: &str) -> Diagnostic {
    Diagnostic::warning("kustomize-refuses", format!("kustomize refuses {form}, although it is valid YAML"))
        .at(source.span(offset))
        .help("avoid this form if the file must also build with kustomize")
}

impl Parser<'_> {
    fn error(&self, position: usize, message: impl Into<String>) -> Diagnostic {
        Code::InvalidYaml.error(message).at(self.input.span(position))
    }

    /// A known mistake on the line of one of `positions` explains more than the rule of YAML that it broke.
    fn near_miss(&self, positions: &[usize]) -> Option<Diagnostic> {
        let on_line = |position: &usize| near_miss::on_line(self.input.source, self.input.offset(*position));
        near_miss::not_yaml(self.input.source).or_else(|| positions.iter().find_map(on_line))
    }

    /// The start of the scalar of several lines that ends at the current token.
    fn folded_start(&self) -> Option<usize> {
        self.last_folded.filter(|(_, end)| *end == self.position).map(|(start, _)| start)
    }

    /// The current token cannot follow what came before it.
    #[cold]
    pub fn misplaced(&self) -> Diagnostic {
        let (position, folded) = (self.position, self.folded_start());
        if let Some(start) = folded.filter(|start| matches!(self.byte(*start), b'|' | b'>')) {
            return self
                .error(position, "this line is indented less than the block of text above, but is no entry beside it")
                .label(self.input.span(start), "the block starts here")
                .help("indent it as far as the block's first line, or line it up with the block's key");
        }
        let previous = self.text[..self.line_start].trim_end().len().saturating_sub(1);
        let suspects = [folded.unwrap_or(position), position, if self.column == INLINE { position } else { previous }];
        self.near_miss(&suspects).unwrap_or_else(|| match folded {
            Some(start) if matches!(self.byte(start), b'"' | b'\'') => {
                self.unclosed_quote(start).label(self.input.span(position), "the text runs on to the quote before this")
            }
            Some(start) => self.key_inside_value(start),
            None if self.column == INLINE => self.misplaced_on_line(),
            None if self.column == self.indent => self
                .error(position, "this line is level with the items of a list, but does not start with `- `")
                .help("add `- ` to make it an item, or indent it to match the map that it belongs to"),
            None => self
                .error(position, "the indentation of this line matches no list or map above it")
                .help("indent it exactly as far as the keys or the `-` that it belongs with"),
        })
    }

    fn key_inside_value(&self, value: usize) -> Diagnostic {
        let key = scan::skip(self.bytes(), self.line_start, scan::is_blank);
        let is_first_on_line = self.text[..value].rsplit('\n').next().is_some_and(|before| !before.contains(':'));
        if is_first_on_line {
            return self.missing_colon(value).label(self.input.span(key), "but this line has one");
        }
        self.error(key, "this key is indented too far, so it continues the value above")
            .label(self.input.span(value), "the value starts here")
            .help("line the key up with the keys beside it; if it is part of the value, put the value in quotes")
    }

    fn misplaced_on_line(&self) -> Diagnostic {
        let before = self.text[..self.position].trim_end().bytes().last();
        let (message, help) = match (before, self.peek()) {
            (Some(b'"' | b'\''), b':') if !self.at_indicator(b':') => return self.missing_space(self.position),
            (_, b':') => (
                "a value that contains `: `, or ends in `:`, needs quotes",
                "quote it, or start a nested map on a new line",
            ),
            (Some(b'"'), _) => (
                "there is more text after the closing quote",
                "quote the whole value, and write `\\\"` for a quote inside it",
            ),
            (Some(b'\''), _) => (
                "there is more text after the closing quote",
                "quote the whole value, and write `''` for a quote inside it",
            ),
            (Some(b']' | b'}'), _) => ("there is more text after the closing bracket", QUOTE_IT),
            (_, b'-') => {
                ("a list cannot start on the line of its key", "move the `-` to a new line, or quote the value")
            }
            _ => ("this cannot follow what is before it on the line", QUOTE_IT),
        };
        self.error(self.position, message).help(help)
    }

    /// What starts at `start` stands where the next key of a map should.
    #[cold]
    pub fn no_key(&self, start: usize) -> Diagnostic {
        self.near_miss(&[start]).unwrap_or_else(|| match self.byte(start) {
            b'-' if scan::is_separator(self.byte(start + 1)) => self
                .error(start, "this list item is level with the keys of a map")
                .help("put it under a key that has no other value, or indent it to match its list"),
            _ if self.column != INLINE || self.line_start > start => self.missing_colon(start),
            _ if self.at_indicator(b':') => self
                .error(start, format!("this key is longer than YAML's limit of {MAX_KEY_LENGTH} characters"))
                .help("write `? ` before the key, and start the next line with its `: `"),
            _ => self.misplaced_on_line(),
        })
    }

    fn missing_colon(&self, start: usize) -> Diagnostic {
        self.error(start, "this line has no `:`, so it is not a `key: value` entry")
            .help("add the `:`; if the line continues the value above, indent it further")
    }

    fn missing_space(&self, colon: usize) -> Diagnostic {
        near_miss::missing_space().at(self.input.span(colon))
    }

    /// The current token cannot start a value.
    #[cold]
    pub fn no_value(&self) -> Diagnostic {
        match self.peek() {
            b',' if self.in_flow => {
                self.error(self.position, "there is no value before this comma").help("remove the comma")
            }
            b']' | b'}' if self.in_flow => self
                .error(self.position, "this bracket does not match the one that is open")
                .help("close `[` with `]`, and `{` with `}`"),
            b'-' if self.in_flow => self.near_miss(&[self.position]).unwrap_or_else(|| {
                self.error(self.position, "a list item with `- ` cannot stand inside brackets")
                    .help("close the bracket before it, or separate the items with commas")
            }),
            _ => self.reserved_start(self.position),
        }
    }

    #[cold]
    pub fn reserved_start(&self, position: usize) -> Diagnostic {
        self.near_miss(&[position]).unwrap_or_else(|| {
            let indicator = char::from(self.byte(position));
            let shown = if indicator == '`' { "a backtick".to_owned() } else { format!("`{indicator}`") };
            let names = "the name of an anchor or an alias has only letters, digits, `-` and `_`";
            self.error(position, format!("a value that starts with {shown} needs quotes"))
                .help("put the whole value in quotes")
                .maybe_help(matches!(indicator, '&' | '*').then(|| names.to_owned()))
        })
    }

    /// The collection at `opener` has neither a comma nor its closing bracket at the current token.
    #[cold]
    pub fn unclosed_bracket(&self, opener: usize) -> Diagnostic {
        self.near_miss(&[opener]).unwrap_or_else(|| {
            let (open, close) = if self.byte(opener) == b'[' { ('[', ']') } else { ('{', '}') };
            if self.column == END {
                return self
                    .error(opener, format!("this `{open}` is never closed"))
                    .help(format!("add the `{close}`; {QUOTE_IT}"));
            }
            if self.peek() == b'?' {
                return self
                    .error(self.position, "inside brackets, a value that contains `?` needs quotes")
                    .help(QUOTE_IT);
            }
            let next_entry = match self.folded_start() {
                Some(_) if self.peek() == b':' => scan::skip(self.bytes(), self.line_start, scan::is_blank),
                _ => self.position,
            };
            self.error(next_entry, format!("a `,` or a `{close}` is missing before this"))
                .label(self.input.span(opener), format!("the `{open}` is here"))
                .help("inside brackets, a value that contains `: ` or any of `?,[]{}` needs quotes")
        })
    }

    #[cold]
    pub fn unclosed_quote(&self, start: usize) -> Diagnostic {
        let line = &self.text[start..scan::line_end(self.bytes(), start)];
        let help = if line.contains(near_miss::CURLY_QUOTES) {
            "a curly quote does not close it: use a straight one"
        } else {
            "end the value with the same kind of quote"
        };
        self.error(start, "this quote is not closed").help(help)
    }

    #[cold]
    pub fn bad_escape(&self, position: usize) -> Diagnostic {
        self.error(position, "this backslash does not start a valid escape")
            .help("inside double quotes write `\\\\` for a backslash, or use single quotes")
    }

    #[cold]
    pub fn bad_block_header(&self, start: usize) -> Diagnostic {
        self.near_miss(&[start]).unwrap_or_else(|| {
            let indicator = char::from(self.byte(start));
            self.error(start, format!("`{indicator}` starts a block of text, which must begin on the next line"))
                .help(format!("move the text down; if the `{indicator}` is part of the value, put the value in quotes"))
        })
    }

    #[cold]
    pub fn tab_indentation(&self, position: usize) -> Diagnostic {
        self.error(position, "this line is indented with a tab").help("YAML allows only spaces for indentation")
    }

    #[cold]
    pub fn bad_tag(&self, start: usize) -> Diagnostic {
        self.error(start, "`!` starts a tag, and this is not a valid one").help(QUOTE_IT)
    }

    #[cold]
    pub fn second_property(&self, position: usize) -> Diagnostic {
        self.error(position, "a value can have only one anchor and one tag").help(QUOTE_IT)
    }

    #[cold]
    pub fn decorated_alias(&self, position: usize) -> Diagnostic {
        self.error(position, "an alias cannot have an anchor or a tag").help("put it on the value that the alias names")
    }

    #[cold]
    pub fn bad_directive(&self, start: usize) -> Diagnostic {
        self.error(start, "this directive is not valid")
            .help("write `%YAML 1.1`, `%YAML 1.2` or `%TAG !handle! prefix`, with a `---` line after the last one")
    }

    #[cold]
    pub fn too_deep(&self, position: usize) -> Diagnostic {
        self.error(position, format!("lists and maps are nested deeper than the limit of {MAX_DEPTH} levels"))
            .help("the levels inside a value count again wherever an alias repeats it")
    }
}
