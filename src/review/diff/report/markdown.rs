//! The report for a pull request. Users' text is only ever inside code, where it cannot format, link or mention.

use super::super::change::Report;
use super::hunks::Line;
use super::outline::{Item, Mark, outline};
use super::phrase::{Phrase, Piece, count, number};
use super::text::visible;
use crate::diagnostic::SourceMap;

/// GitHub takes 65,536 characters. Bytes are counted, and room is left for a marker and a few lines of the caller's.
const MAX_BYTES: usize = 64_000;
/// So that one resource leaves room for the others.
const MAX_ITEM_BYTES: usize = 12_000;
const MAX_CODE_BYTES: usize = 600;
const MAX_NOTES: usize = 40;
const MAX_UNITS: usize = 6;
const MAX_FOLDED_UNITS: usize = 250;

pub fn markdown(report: &Report, sources: &SourceMap) -> String {
    let outline = outline(report, sources);
    let mut page = format!("**{}**\n", outline.summary);
    let mut left_out = 0;
    for (index, (heading, items)) in outline.sections.iter().enumerate() {
        // Later sections keep some room, so that a long one cannot hide them.
        let limit = MAX_BYTES - 4_000 * (outline.sections.len() - 1 - index);
        page += &format!("\n### {heading}\n");
        let mut shown = 0;
        for item in items {
            let texts =
                [true, false].into_iter().map(|folds_units| written(item, folds_units && page.len() < limit / 2));
            match texts.into_iter().find(|text| page.len() + text.len() <= limit) {
                Some(text) => page += &text,
                None => break,
            }
            shown += 1;
        }
        if shown < items.len() {
            page += &format!("\n… and {} more.\n", number(items.len() - shown));
            left_out += items.len() - shown;
        }
    }
    if left_out > 0 {
        let left_out = count(left_out, "item");
        page += &format!(
            "\n**This report is cut to fit a comment: it leaves out {left_out}.** Run `krmfn diff` for all.\n"
        );
    }
    page
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn code(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_CODE_BYTES);
    let text = visible(&text[..end]) + if end < text.len() { "…" } else { "" };
    let ticks = "`".repeat(longest_run_of_ticks(&text) + 1);
    // At the start of a line, three would open a block.
    let (guard, pad) =
        (if ticks.len() > 2 { "&#8203;" } else { "" }, if ticks.len() > 1 || text.is_empty() { " " } else { "" });
    format!("{guard}{ticks}{pad}{text}{pad}{ticks}")
}

fn phrase(phrase: &Phrase) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Ours(text) => text.clone(),
        Piece::Theirs(text) => code(text),
    };
    phrase.0.iter().map(piece).collect()
}

fn written(item: &Item, folds_units: bool) -> String {
    let sign = match item.mark {
        Mark::Alarm => "🛑 ",
        Mark::Warning => "⚠️ ",
        Mark::Added => "➕ ",
        Mark::Removed => "➖ ",
        Mark::Changed => "✏️ ",
    };
    let mut text = format!("\n{sign}{}", phrase(&item.title));
    if !item.causes.is_empty() {
        text += &format!(" ← {}", code(&item.causes));
    }

    if !item.units.is_empty() {
        text += &format!("<br>in {}", phrase(&Phrase::default().paths(&item.units, MAX_UNITS)));
    }
    text.push('\n');
    text.extend(item.notes.iter().take(MAX_NOTES).map(|note| format!("- {}\n", phrase(note))));
    text.extend((item.notes.len() > MAX_NOTES).then(|| format!("- and {} more\n", item.notes.len() - MAX_NOTES)));
    if !item.lines.is_empty() {
        text += &fenced(&item.lines);
    }
    if folds_units && item.units.len() > MAX_UNITS + 1 {
        let all = count(item.units.len(), "unit");
        let units = phrase(&Phrase::default().list(&item.units, MAX_FOLDED_UNITS));
        text += &format!("\n<details><summary>{all}</summary>\n\n{units}\n\n</details>\n");
    }
    text
}

fn fenced(lines: &[Line]) -> String {
    let mut body = String::new();
    for (index, line) in lines.iter().enumerate() {
        let text = visible(&match line {
            Line::Field(path, causes) if causes.is_empty() => format!("@@ {path} @@"),
            Line::Field(path, causes) => format!("@@ {path} ← {causes} @@"),
            Line::Old(text, _) => format!("- {text}"),
            Line::New(text, _) => format!("+ {text}"),
            Line::Same(text) => format!("  {text}"),
            Line::Remark(text) => format!("# {text}"),
        });
        if body.len() + text.len() > MAX_ITEM_BYTES {
            body += &format!("# cut: {} more\n", count(lines.len() - index, "line"));
            break;
        }
        body.extend([&text, "\n"]);
    }
    let fence = "`".repeat(longest_run_of_ticks(&body).max(2) + 1);
    format!("\n{fence}diff\n{body}{fence}\n")
}
