//! The report for a terminal.

use std::ops::Range;

use super::super::change::Report;
use super::hunks::Line;
use super::outline::{Item, Mark, outline};
use super::phrase::{Phrase, Piece};
use crate::diagnostic::SourceMap;

const MAX_UNITS: usize = 6;

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "31";
const GREEN: &str = "32";
const YELLOW: &str = "33";
const CYAN: &str = "36";

/// Users' text on one line, with nothing that could steer a terminal or turn the line round.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let steers = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if steers || (character.is_control() && character != '\t') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn text(report: &Report, sources: &SourceMap, colour: bool) -> String {
    let (outline, mut page) = (outline(report, sources), Page { text: String::new(), colour });
    page.put(BOLD, &outline.summary).end();
    for (heading, items) in &outline.sections {
        page.end().put("1;4", heading).end();
        for (index, item) in items.iter().enumerate() {
            if index > 0 && !(item.lines.is_empty() && items[index - 1].lines.is_empty()) {
                page.end();
            }
            page.item(item);
        }
    }
    page.text
}

struct Page {
    text: String,
    colour: bool,
}

impl Page {
    fn put(&mut self, style: &str, text: &str) -> &mut Self {
        if self.colour && !style.is_empty() && !text.is_empty() {
            self.text.extend(["\x1b[", style, "m", &visible(text), "\x1b[0m"]);
        } else {
            self.text += &visible(text);
        }
        self
    }

    fn end(&mut self) -> &mut Self {
        self.text.push('\n');
        self
    }

    fn phrase(&mut self, phrase: &Phrase, ours: &str, theirs: &str) -> &mut Self {
        phrase.0.iter().fold(self, |page, piece| match piece {
            Piece::Ours(text) => page.put(ours, text),
            Piece::Theirs(text) => page.put(theirs, text),
        })
    }

    fn causes(&mut self, causes: &str) -> &mut Self {
        if causes.is_empty() { self } else { self.put(DIM, "  ← ").put(CYAN, causes) }
    }

    fn value(&mut self, sign: &str, colour: &str, text: &str, own: &Range<usize>) -> &mut Self {
        let stressed = if own.len() == text.len() { colour.to_owned() } else { format!("{colour};7") };
        self.put("", "    ").put(colour, sign).put(colour, &text[..own.start]);
        self.put(&stressed, &text[own.clone()]).put(colour, &text[own.end..])
    }

    fn item(&mut self, item: &Item) {
        let (sign, colour) = match item.mark {
            Mark::Alarm => ("! ", RED),
            Mark::Warning => ("! ", YELLOW),
            Mark::Added => ("+ ", GREEN),
            Mark::Removed => ("- ", RED),
            Mark::Changed => ("~ ", YELLOW),
        };
        self.put(colour, sign).phrase(&item.title, colour, BOLD).causes(&item.causes).end();
        if !item.units.is_empty() {
            self.put(DIM, "  in ").phrase(&Phrase::default().paths(&item.units, MAX_UNITS), DIM, DIM).end();
        }
        for note in &item.notes {
            self.put("", "  ").phrase(note, "", "").end();
        }
        for line in &item.lines {
            match line {
                Line::Field(path, causes) => self.put("", "  ").put("", path).causes(causes),
                Line::Old(text, own) => self.value("- ", RED, text, own),
                Line::New(text, own) => self.value("+ ", GREEN, text, own),
                Line::Same(text) => self.put("", "      ").put(DIM, text),
                Line::Remark(text) => self.put("", "    ").put(DIM, &format!("({text})")),
            }
            .end();
        }
    }
}
