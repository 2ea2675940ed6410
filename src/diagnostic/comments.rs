//! `# krmfn: allow NAME, NAME reason`: a comment that allows warnings on its line, or on the next if it stands alone,
//! and in all that is indented below that. It goes by lines, since the text need not be YAML.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::code::CODE_NAMES;
use super::{Diagnostic, SourceFile, SourceMap, Span, UNMATCHED, WARNING_NAMES, closest, did_you_mean};

const MARK: &str = "krmfn";
/// The first is ours, and the others are what other tools would have.
const VERBS: [&str; 5] = ["allow", "ignore", "disable", "skip", "deny"];
const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// Like [`UNMATCHED`], these are about what a whole entry selects, so a comment on any line of it will do.
const ABOUT_REACH: [&str; 3] = ["empty-target", "wide-target", "wildcard-misread"];
/// How far the ends of an entry are sought, which keeps the cost linear.
const ENTRY_LINES: usize = 200;

/// One name in a comment.
#[derive(Debug)]
pub(super) struct Allowance {
    meaning: Meaning,
    word: Range<usize>,
    covers: Range<usize>,
    /// The number of the one before it that may cover it too.
    outer: Option<usize>,
    is_used: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Meaning {
    Kind(&'static str),
    UnknownKind,
    Malformed,
}

/// A text without such a comment costs one search for `#`.
pub(super) fn read(text: &str) -> Vec<Allowance> {
    if !memchr::memchr_iter(b'#', text.as_bytes()).any(|at| after_mark(&text[at + 1..]).is_some()) {
        return Vec::new();
    }
    let mut all: Vec<Allowance> = Vec::new();
    // Those whose block has not ended, each with the depth of its line; and how many have met their line.
    let (mut open, mut placed) = (Vec::<(usize, usize)>::new(), 0);
    let (mut end, mut end_of_code, mut text_indent) = (0, 0, None);
    for line in text.split_inclusive(LINE_ENDS) {
        let start = end;
        end += line.len();
        let indent = line.len() - line.trim_start_matches(' ').len();
        if line.trim().is_empty() {
            continue;
        }
        text_indent.take_if(|key| indent <= *key);
        let comment = text_indent.is_none().then(|| start_of_comment(line)).flatten().unwrap_or(line.len());
        all.extend(words_of(&line[comment..]).into_iter().map(|(meaning, word)| Allowance {
            meaning,
            word: start + comment + word.start..start + comment + word.end,
            covers: start..text.len() + 1,
            outer: None,
            is_used: AtomicBool::new(false),
        }));
        let code = line[..comment].trim();
        if code.is_empty() {
            continue;
        }
        // A list may stand at the indent of its key.
        let depth = 2 * indent + usize::from(code == "-" || code.starts_with("- "));
        while let Some((number, _)) = open.pop_if(|(_, own)| depth <= *own) {
            all[number].covers.end = end_of_code;
        }
        for (number, allowance) in all.iter_mut().enumerate().skip(placed) {
            allowance.outer = open.last().map(|(outer, _)| *outer);
            open.push((number, depth));
        }
        (placed, end_of_code) = (all.len(), end);
        if text_indent.is_none() && starts_text(code) {
            text_indent = Some(line.len() - line.trim_start_matches([' ', '-']).len());
        }
    }
    all
}

/// The item of a list that holds `offset`, or else the `target` of a plugin's config.
fn entry_around(text: &str, offset: usize) -> Option<Range<usize>> {
    let indent_of = |line: &str| {
        let code = line.trim();
        (!code.is_empty() && !code.starts_with('#')).then(|| line.len() - line.trim_start_matches(' ').len())
    };
    let mut end = text[offset..].find(LINE_ENDS).map_or(text.len(), |at| offset + at + 1);
    let (mut start, mut depth) = (end, usize::MAX);
    text[..end].split_inclusive(LINE_ENDS).rev().take(ENTRY_LINES).find(|line| {
        start -= line.len();
        let Some(indent) = indent_of(line).filter(|indent| *indent < depth) else { return false };
        depth = indent;
        line.split_whitespace().next() == Some("-") || line.starts_with("target:")
    })?;
    let mut passed = end;
    for line in text[end..].split_inclusive(LINE_ENDS).take(ENTRY_LINES) {
        passed += line.len();
        match indent_of(line) {
            Some(indent) if indent <= depth => break,
            Some(_) => end = passed,
            None => {}
        }
    }
    Some(start..end)
}

fn after_mark(comment: &str) -> Option<&str> {
    let (mark, rest) = comment.trim_start_matches([' ', '\t']).split_at_checked(MARK.len())?;
    (mark.eq_ignore_ascii_case(MARK) && rest.starts_with([':', ' '])).then_some(rest)
}

fn start_of_comment(line: &str) -> Option<usize> {
    let (mut quote, mut previous) = (None, b' ');
    let mut bytes = line.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (quote, byte) {
            (None, b'#') if previous.is_ascii_whitespace() => return Some(offset),
            (None, b'"' | b'\'') if b" \t[{,'".contains(&previous) => quote = Some(byte),
            (Some(b'"'), b'\\') => _ = bytes.next(),
            (Some(opened), _) if opened == byte => quote = None,
            _ => {}
        }
        previous = byte;
    }
    None
}

/// Whether the lines below are a value, in which `#` starts no comment. An inline patch is YAML in its turn.
fn starts_text(code: &str) -> bool {
    let header = code.trim_end_matches(|last: char| last.is_ascii_digit() || matches!(last, '+' | '-'));
    let key = header.strip_suffix(['|', '>']).and_then(|rest| rest.trim_end().strip_suffix(':'));
    key.is_some_and(|key| !key.ends_with("patch") && !key.ends_with("Patch"))
}

/// The names in a comment, and where they are in it. What follows the last one is the reason.
fn words_of(comment: &str) -> Vec<(Meaning, Range<usize>)> {
    let Some(rest) = after_mark(comment.trim_start_matches('#')) else { return Vec::new() };
    let word_from = |from: usize, gaps: &[char]| {
        let start = comment.len() - comment[from..].trim_start_matches(gaps).len();
        let rest = comment[start..].trim_start_matches(|it: char| it.is_alphanumeric() || matches!(it, '-' | '_'));
        start..comment.len() - rest.len()
    };
    let verb = word_from(comment.len() - rest.len(), &[':', ' ', '\t']);
    let mut word = word_from(verb.end, &[':', '=', '(', '[', '`', ' ', '\t']);
    let is_allow = comment[verb.clone()].eq_ignore_ascii_case(VERBS[0]);
    if !is_allow || word.is_empty() {
        let is_meant = is_allow || (rest.starts_with(':') && closest(&comment[verb.clone()], VERBS).is_some());
        return Vec::from_iter(is_meant.then_some((Meaning::Malformed, verb)));
    }
    let kind =
        |word: &Range<usize>| WARNING_NAMES.iter().copied().find(|it| it.eq_ignore_ascii_case(&comment[word.clone()]));
    let mut words = Vec::new();
    loop {
        words.push((kind(&word).map_or(Meaning::UnknownKind, Meaning::Kind), word.clone()));
        let next = word_from(word.end, &[',', '`', ' ', '\t']);
        if next.is_empty() || !(comment[word.end..next.start].contains(',') || kind(&next).is_some()) {
            return words;
        }
        word = next;
    }
}

impl SourceFile {
    fn span_of(&self, allowance: &Allowance) -> Span {
        self.span(allowance.word.start).with_length(allowance.word.len())
    }

    pub(super) fn has_faulty_comment(&self) -> bool {
        self.allowances.iter().any(|allowance| !matches!(allowance.meaning, Meaning::Kind(_)))
    }

    pub(super) fn warnings_of_comments(&self) -> impl Iterator<Item = Diagnostic> {
        self.allowances.iter().filter_map(|allowance| {
            let word = &self.text[allowance.word.clone()];
            let (message, help) = match allowance.meaning {
                Meaning::Kind(_) => return None,
                Meaning::UnknownKind => no_such_warning(word),
                Meaning::Malformed => {
                    ("this comment allows nothing".to_owned(), Some("write `# krmfn: allow NAME`".to_owned()))
                }
            };
            Some(Diagnostic::warning("invalid-allowance", message).at(self.span_of(allowance)).maybe_help(help))
        })
    }

    /// Every comment that does is marked as used.
    fn allows(&self, name: &str, offset: usize) -> bool {
        let innermost = self.allowances.partition_point(|it| it.covers.start <= offset).checked_sub(1);
        let around = std::iter::successors(innermost, |number| self.allowances[*number].outer);
        let around = around.map(|number| &self.allowances[number]).filter(|it| it.covers.contains(&offset));
        let is_about_entry = !self.allowances.is_empty() && (UNMATCHED.contains(&name) || ABOUT_REACH.contains(&name));
        let entry = is_about_entry.then(|| entry_around(&self.text, offset)).flatten().unwrap_or_default();
        let [first, end] = [entry.start, entry.end].map(|at| self.allowances.partition_point(|it| it.word.start < at));
        let mut is_allowed = false;
        for allowance in around.chain(&self.allowances[first..end]) {
            if matches!(allowance.meaning, Meaning::Kind(kind) if kind == name) {
                allowance.is_used.store(true, Relaxed);
                is_allowed = true;
            }
        }
        is_allowed
    }
}

/// A message and a hint for a name that is none of [`WARNING_NAMES`].
pub fn no_such_warning(name: &str) -> (String, Option<String>) {
    if CODE_NAMES.contains(&name) {
        (format!("`{name}` is an error, not a warning"), None)
    } else {
        (format!("there is no warning `{name}`"), did_you_mean(name, WARNING_NAMES))
    }
}

impl SourceMap {
    /// Whether a comment beside one of the diagnostic's places allows warnings of this name.
    pub fn allows(&self, name: &str, diagnostic: &Diagnostic) -> bool {
        let places = diagnostic.labels.iter().filter(|_| self.has_allowances());
        places.filter_map(|(span, _)| self.locate(*span)).filter(|it| it.source.allows(name, it.offset)).count() > 0
    }

    /// The names in comments that have allowed nothing so far.
    pub fn unused_allowances(&self) -> Vec<(&'static str, Span)> {
        let sources = self.with_allowances();
        let mut unused = Vec::new();
        // A file may have been read more than once, and through a link under another name.
        for copies in super::group_by(sources.iter(), |source| source.text.as_str()) {
            let is_used = |number: usize| copies.iter().any(|copy| copy.allowances[number].is_used.load(Relaxed));
            let numbers: Vec<usize> = (0..copies[0].allowances.len()).filter(|number| !is_used(*number)).collect();
            for file in super::group_by(copies.iter(), |copy| &copy.name).into_iter().map(|same| same[0]) {
                for allowance in numbers.iter().map(|number| &file.allowances[*number]) {
                    if let Meaning::Kind(name) = allowance.meaning {
                        unused.push((name, file.span_of(allowance)));
                    }
                }
            }
        }
        unused
    }
}
