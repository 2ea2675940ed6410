//! Parameter sets as tables.

use std::collections::{BTreeMap, BTreeSet};

use super::document::Fields;
use super::generate::Expansion;
use crate::diagnostic::{one_line, padded, printable};
use crate::kube::resource::annotations::LAST_APPLIED;
use crate::yaml::Text;

/// One for each generator, in the order in which they finished, so that a matrix follows its children.
pub fn tables(expansion: &Expansion) -> Vec<String> {
    let name = one_line(expansion.owner.field("metadata").text_of("name"));
    let describe = |step: super::generate::Generated| {
        let place = expansion.filler.sources.locate(step.span).map(|at| format!(" at {}:{}", at.source.name, at.line));
        let (count, plural) = (step.sets.len(), if step.sets.len() == 1 { "" } else { "s" });
        let rows: Vec<_> = step.sets.iter().map(|set| set.params.flatten()).collect();
        format!("{name}: {}{}, {count} set{plural}\n{}", step.kind, place.unwrap_or_default(), table(&rows))
    };
    expansion.steps(false).into_iter().map(|step| printable(&describe(step), "")).collect()
}

fn table(rows: &[BTreeMap<Text, Text>]) -> String {
    let names: BTreeSet<&Text> = rows.iter().flat_map(BTreeMap::keys).collect();
    if names.is_empty() {
        return String::new();
    }
    let mut lines = vec![String::new(); rows.len() + 1];
    for name in names {
        let values = rows.iter().map(|row| {
            row.get(name).map_or("-".to_owned(), |value| cell(if name.ends_with(LAST_APPLIED) { "***" } else { value }))
        });
        let cells: Vec<String> = std::iter::once(cell(name)).chain(values).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            line.push_str(&format!("  {}", padded(&cell, width)));
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// In quotes if it could be misread, or would break the line.
fn cell(text: &str) -> String {
    let is_plain = !matches!(text, "" | "-") && text.trim() == text && !text.contains(char::is_control);
    if is_plain { text.to_owned() } else { format!("{text:?}") }
}
