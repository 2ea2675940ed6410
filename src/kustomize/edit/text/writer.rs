//! Compares a document's layout with new data, and writes what differs.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::layout::{Form, Identity, Member, Part, Placed};
use super::lines::Lines;
use super::{same_scalar, spelling};
use crate::diagnostic::Span;
use crate::yaml::{Kind, Node, Style, same_data};

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    Usual,
    /// For when that came out wrong, because one part of the text depends on another: aliases are spelt
    /// out, and `|` blocks are avoided.
    Cautious {
        lacks_newline: bool,
    },
}

/// What a value hangs from.
#[derive(Clone, Copy)]
pub enum Owner {
    Document,
    Key { column: usize },
    Dash { column: usize },
    Flow,
}

/// Replacements for ranges of the text.
pub type Splices = Vec<(Range<usize>, String)>;

pub struct Writer<'a> {
    pub text: Lines<'a>,
    care: Care,
    /// How far the file indents a list, and a map, under a key.
    list_indent: Option<usize>,
    map_indent: Option<usize>,
    pub is_json: bool,
    /// The members of blocks, whose lines move with them.
    origins: HashMap<Identity, &'a Member<'a>>,
    /// The members that are still somewhere in the new data.
    pub surviving: HashSet<Identity>,
}

impl<'a> Writer<'a> {
    pub fn new(text: &'a str, root: &'a Placed<'a>, new: &Node, care: Care) -> Self {
        let mut writer = Writer::without_text(care);
        writer.text = Lines(text);
        writer.is_json = root.form == Form::Flow
            && root.node.entries().first().is_some_and(|first| first.key.style() == Style::DoubleQuoted);
        writer.study(root);
        writer.note_survivors(new);
        writer
    }

    fn without_text(care: Care) -> Self {
        let (origins, surviving) = Default::default();
        Writer { text: Lines(""), care, list_indent: None, map_indent: None, is_json: false, origins, surviving }
    }

    pub fn afresh(new: &Node) -> String {
        Writer::without_text(Care::Usual).value_text(new, Owner::Document) + "\n"
    }

    fn study(&mut self, placed: &'a Placed<'a>) {
        for member in placed.members.iter().filter(|_| placed.form == Form::Block) {
            if self.text.starts_line(member.start) {
                self.origins.entry(member.part().identity()).or_insert(member);
            }
            if member.key.is_some() && member.value.form == Form::Block {
                let indent = self.text.column(member.value.range.start).saturating_sub(self.text.column(member.start));
                if member.value.node.is_seq() { &mut self.list_indent } else { &mut self.map_indent }
                    .get_or_insert(indent);
            }
            self.study(&member.value);
        }
    }

    fn note_survivors(&mut self, node: &Node) {
        for part in Part::all(node) {
            self.surviving.insert(part.identity());
            self.note_survivors(part.value);
        }
    }

    pub fn document(&self, root: &Placed, new: &Node) -> Option<String> {
        let mut splices = Splices::new();
        if root.node.is_null() {
            splices.push((root.range.clone(), self.value_text(new, Owner::Document) + "\n"));
        } else {
            self.change(root, new, Owner::Document, &mut splices);
        }
        self.apply(0..self.text.0.len(), splices)
    }

    /// `None` if the splices overlap.
    pub fn apply(&self, range: Range<usize>, mut splices: Splices) -> Option<String> {
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut result, mut at) = (String::new(), range.start);
        for (range, new) in splices {
            result += self.text.0.get(at..range.start)?;
            result += &new;
            at = range.end;
        }
        Some(result + self.text.0.get(at..range.end)?)
    }

    pub fn change(&self, old: &Placed, new: &Node, owner: Owner, splices: &mut Splices) {
        let is_fragile = self.is_fragile(old);
        if !is_fragile && (self.care == Care::Usual || old.members.is_empty()) && same_data(old.node, new, same_scalar)
        {
            return;
        }
        let can_stay = !is_fragile && !old.members.is_empty() && !new.is_scalar();
        let changed = can_stay
            && match old.form {
                Form::Block => self.change_block(old, new, owner, splices),
                _ => self.change_flow(old, new, splices),
            };
        if !changed {
            self.replace(old, &if old.form == Form::Alias { detached(new) } else { new.clone() }, owner, splices);
        }
    }

    fn is_fragile(&self, old: &Placed) -> bool {
        let Care::Cautious { lacks_newline } = self.care else { return false };
        let is_last_block = matches!(old.node.style(), Style::Literal | Style::Folded)
            && self.text.from(old.range.end).trim().is_empty();
        old.form == Form::Alias || old.has_merged_entries() || (lacks_newline && is_last_block)
    }

    pub fn change_member(&self, old: &Member, new: Part, in_flow: bool, splices: &mut Splices) {
        if let (Some(old), Some(new)) = (&old.key, new.key)
            && old.node.text() != new.text()
        {
            splices.push((old.range.clone(), spelling::inline(new, new.style(), in_flow)));
        }
        let owner = match (in_flow, &old.key) {
            (true, _) => Owner::Flow,
            (false, Some(_)) => Owner::Key { column: self.text.column(old.start) },
            (false, None) => Owner::Dash { column: self.text.column(old.start) },
        };
        self.change(&old.value, new.value, owner, splices);
    }

    fn replace(&self, old: &Placed, new: &Node, owner: Owner, splices: &mut Splices) {
        let keeps_quotes = new.is_scalar() && matches!(old.node.style(), Style::SingleQuoted | Style::DoubleQuoted);
        let mut written = if keeps_quotes {
            spelling::inline(new, old.node.style(), true)
        } else if old.form == Form::Flow && old.node.is_vacant() && Part::all(new).any(|part| !part.value.is_scalar()) {
            // `[]` only says that there is nothing yet, and nested data is hard to read in brackets.
            self.value_text(&new.clone().styled(Style::Plain), owner)
        } else if old.form == Form::Flow {
            self.flow_text(new)
        } else {
            self.value_text(new, owner)
        };
        let mut range = old.range.clone();
        if old.form == Form::Block {
            range.end = old.members.last().map_or(range.end, |last| last.lines.end - 1);
        }
        if written.starts_with('\n') {
            range.start = old.from;
        } else if range.is_empty() || (old.form == Form::Block && matches!(owner, Owner::Key { .. })) {
            range.start = old.from;
            written.insert(0, ' ');
        }
        // A comment behind the old value stays on the first line.
        if let Some(first_break) = written.find('\n') {
            let line_end = self.text.line_end(range.end);
            written.insert_str(first_break, self.text.slice(range.end..line_end));
            range.end = line_end;
        }
        splices.push((range, written));
    }

    /// The column of the members of a block under `owner`.
    pub fn column_under(&self, owner: Owner, kind: Kind) -> usize {
        match owner {
            Owner::Document | Owner::Flow => 0,
            Owner::Dash { column } => column + 2,
            Owner::Key { column } if kind == Kind::Seq => column + self.list_indent.unwrap_or(0),
            Owner::Key { column } => column + self.map_indent.or(self.list_indent).unwrap_or(2).max(2),
        }
    }

    /// What follows a key's `:` or a dash, but for the space. It starts with a line break if it is a block under a key.
    fn value_text(&self, node: &Node, owner: Owner) -> String {
        let column = self.column_under(owner, node.kind());
        if matches!(owner, Owner::Flow) || (!node.is_scalar() && (node.is_vacant() || node.style() == Style::Flow)) {
            return self.flow_text(node);
        }
        if node.is_scalar() {
            let literal = spelling::literal(node.text(), column).filter(|_| self.care == Care::Usual);
            return literal.unwrap_or_else(|| spelling::inline(node, written_style(node), false));
        }
        let lines: String = Part::all(node).map(|part| self.member_lines(part, column)).collect();
        let lines = lines.strip_suffix('\n').unwrap_or(&lines);
        if matches!(owner, Owner::Key { .. }) { format!("\n{lines}") } else { lines.trim_start_matches(' ').to_owned() }
    }

    /// Whole lines for a member of a block: those that it had elsewhere, or new ones.
    pub fn member_lines(&self, part: Part, column: usize) -> String {
        if let Some(moved) =
            self.origins.get(&part.identity()).and_then(|origin| self.moved_lines(origin, part, column))
        {
            return moved;
        }
        let (lead, owner) = match part.key {
            Some(key) => (spelling::inline(key, written_style(key), false) + ":", Owner::Key { column }),
            None => ("-".to_owned(), Owner::Dash { column }),
        };
        let value = self.value_text(part.value, owner);
        format!("{}{lead}{}{value}\n", " ".repeat(column), if value.starts_with('\n') { "" } else { " " })
    }

    fn moved_lines(&self, origin: &Member, part: Part, column: usize) -> Option<String> {
        let mut splices = Splices::new();
        self.change_member(origin, part, false, &mut splices);
        let old_column = self.text.column(origin.start);
        let shift = |line: &str| {
            let indent = line.len() - line.trim_start_matches(' ').len();
            if line.is_empty() {
                "\n".to_owned()
            } else {
                format!("{}{}\n", " ".repeat(column), &line[indent.min(old_column)..])
            }
        };
        Some(self.apply(origin.lines.clone(), splices)?.lines().map(shift).collect())
    }
}

/// The quotes that the user gave a scalar. New ones are quoted as their text requires.
pub fn written_style(node: &Node) -> Style {
    if node.span() == Span::NONE { Style::Plain } else { node.style() }
}

/// A copy that is not taken for any part of the text.
fn detached(node: &Node) -> Node {
    let mut copy = node.clone().at(Span::NONE);
    copy.items_mut().iter_mut().for_each(|item| *item = detached(item));
    for entry in copy.entries_mut() {
        (entry.key, entry.value) = (detached(&entry.key), detached(&entry.value));
    }
    copy
}

/// Each new member, with the index of the old one that it continues. Merged entries that stay are left out.
pub fn pair_up<'n>(old: &Placed, new: &'n Node) -> Vec<(Part<'n>, Option<usize>)> {
    let mut unused: HashMap<Identity, Vec<usize>> = HashMap::default();
    for (index, member) in old.members.iter().enumerate().rev() {
        unused.entry(member.part().identity()).or_default().push(index);
    }
    let stays_merged = |part: Part| {
        old.has_merged_entries()
            && Part::all(old.node)
                .any(|was| was.identity() == part.identity() && same_data(was.value, part.value, same_scalar))
    };
    let paired = Part::all(new).map(|part| (part, unused.get_mut(&part.identity()).and_then(Vec::pop)));
    paired.filter(|(part, index)| index.is_some() || !stays_merged(*part)).collect()
}
