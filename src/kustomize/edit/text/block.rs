//! Adding, removing and moving the lines of a block collection.

use super::layout::{Form, Member, Placed};
use super::lines::is_space;
use super::writer::{Owner, Splices, Writer, pair_up};
use crate::yaml::Node;

impl Writer<'_> {
    /// False, with nothing done, if the block has to be written anew.
    pub fn change_block(&self, old: &Placed, new: &Node, owner: Owner, splices: &mut Splices) -> bool {
        let (Some(first), Some(last)) = (old.members.first(), old.members.last()) else { return false };
        let mut parts = pair_up(old, new);
        // A member that is out of order is removed where it was, and added where it belongs.
        let mut stays = vec![false; old.members.len()];
        let mut previous = None;
        for (_, index) in &mut parts {
            *index = index.filter(|index| previous < Some(*index));
            previous = index.or(previous);
            index.iter().for_each(|index| stays[*index] = true);
        }
        let follows_dash = !self.text.starts_line(first.start);
        if parts.first().is_none_or(|(_, index)| follows_dash && index.is_none()) {
            return false;
        }

        let is_document = matches!(owner, Owner::Document);
        let column = if old.node.kind() == new.kind() {
            self.text.column(first.start)
        } else {
            self.column_under(owner, new.kind())
        };
        let mut at = if is_document { self.text.line_start(first.start) } else { first.lines.start };
        let mut spacing = "";
        for (part, index) in parts {
            let Some(index) = index else {
                splices.push((at..at, spacing.to_owned() + &self.member_lines(part, column)));
                continue;
            };
            self.change_member(&old.members[index], part, false, splices);
            at = old.members[index].lines.end;
            if is_document && !stays[index + 1..].contains(&true) {
                (at, spacing) = (self.after_comments(last.lines.end), if self.is_spaced(last) { "\n" } else { "" });
            }
        }

        let mut on_dash_line = follows_dash.then_some(first.start);
        for (index, member) in old.members.iter().enumerate().filter(|(index, _)| !stays[*index]) {
            if on_dash_line == Some(member.start) {
                let next = self.text.skip(member.lines.end, is_space);
                splices.push((member.start..next, String::new()));
                on_dash_line = Some(next);
            } else {
                let next = old.members.get(index + 1);
                self.remove(member, index > 0 && next.is_none_or(|next| self.is_spaced(next)), splices);
            }
        }
        true
    }

    /// Comment lines outside a list's items stay: they may be headings, or entries that are switched off.
    fn remove(&self, member: &Member, with_blank_line: bool, splices: &mut Splices) {
        let moves = self.surviving.contains(&member.part().identity());
        let mut start = if moves { member.lines.start } else { self.text.line_start(member.start) };
        if with_blank_line && start == member.lines.start && self.is_spaced(member) {
            start = self.text.line_start(start - 1);
        }
        if moves || member.key.is_none() || member.value.form != Form::Block || member.value.has_merged_entries() {
            return splices.push((start..member.lines.end, String::new()));
        }
        let key_line =
            self.text.slice(member.value.from..self.text.next_line(member.value.from)).trim_start_matches(' ');
        let comment = if key_line.starts_with('#') {
            " ".repeat(self.text.column(member.start)) + key_line
        } else {
            String::new()
        };
        splices.push((start..self.text.next_line(member.value.from), comment));
        member.value.members.iter().for_each(|inner| self.remove(inner, true, splices));
    }

    /// Whether there is an empty line above the member and its comments.
    fn is_spaced(&self, member: &Member) -> bool {
        let start = member.lines.start;
        start > 0 && self.text.slice(self.text.line_start(start - 1)..start).trim().is_empty()
    }

    fn after_comments(&self, mut at: usize) -> usize {
        while self.text.is_comment(at) {
            at = self.text.next_line(at);
        }
        at
    }
}
