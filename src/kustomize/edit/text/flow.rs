//! Changing a collection in brackets, on one line or on several.

use super::layout::{Part, Placed};
use super::spelling;
use super::writer::{Splices, Writer, pair_up, written_style};
use crate::yaml::{Node, Style};

/// What stands between two members, or between one and a bracket.
struct Gap {
    has_comma: bool,
    /// A comment on the line of what comes before.
    comment: String,
    /// The rest, which leads up to what comes after.
    lead: String,
}

impl Gap {
    fn new(text: &str) -> Self {
        let comma = text.find([',', '#']).filter(|at| text[*at..].starts_with(','));
        let text = comma.map_or(text.to_owned(), |at| [text[..at].trim_end_matches(' '), &text[at + 1..]].concat());
        let (comment, lead) = text.split_at(text.find('\n').unwrap_or(0));
        Gap { has_comma: comma.is_some(), comment: comment.to_owned(), lead: lead.to_owned() }
    }

    /// The lead's comment lines, and the white space that follows them.
    fn split_lead(&self) -> (&str, &str) {
        self.lead.split_at(self.lead.rfind('\n').unwrap_or(0))
    }
}

impl Writer<'_> {
    /// False, with nothing done, if the collection has to be written anew.
    pub fn change_flow(&self, old: &Placed, new: &Node, splices: &mut Splices) -> bool {
        if old.node.kind() != new.kind() {
            return false;
        }
        let parts = pair_up(old, new);
        if parts.iter().map(|(_, index)| *index).eq((0..old.members.len()).map(Some)) {
            old.members
                .iter()
                .zip(parts)
                .for_each(|(member, (part, _))| self.change_member(member, part, true, splices));
            return true;
        }
        let inside = old.range.start + 1..old.range.end - 1;
        let refilled = self.refill(old, &parts, inside.clone()).filter(|_| !old.has_merged_entries());
        refilled.map(|text| splices.push((inside, text))).is_some()
    }

    fn refill(&self, old: &Placed, parts: &[(Part, Option<usize>)], inside: std::ops::Range<usize>) -> Option<String> {
        let starts = [inside.start].into_iter().chain(old.members.iter().map(|member| member.lines.end));
        let ends = old.members.iter().map(|member| member.start).chain([inside.end]);
        let gaps: Vec<Gap> = starts.zip(ends).map(|(start, end)| Gap::new(self.text.slice(start..end))).collect();
        let [opening, .., closing] = gaps.as_slice() else { return None };
        let usual_lead = Some(gaps[gaps.len() - 2].split_lead().1).filter(|lead| !lead.is_empty()).unwrap_or(" ");

        let mut text = opening.comment.clone();
        let mut after_comment = !opening.comment.is_empty();
        let mut lead_up = |text: &mut String, lead: &str, comment_follows: bool| {
            if after_comment && !lead.contains('\n') {
                *text += &format!("\n{}", " ".repeat(self.text.column(inside.start)));
            }
            *text += lead;
            after_comment = comment_follows;
        };
        for (position, (part, index)) in parts.iter().enumerate() {
            let own_lead = index.map_or(usual_lead, |index| &gaps[index].lead);
            let lead = match position {
                0 if !own_lead.contains('#') => opening.split_lead().1,
                _ if own_lead.is_empty() => usual_lead,
                _ => own_lead,
            };
            let comment = index.map_or("", |index| &gaps[index + 1].comment);
            lead_up(&mut text, lead, !comment.is_empty());
            text += &match index.map(|index| &old.members[index]) {
                Some(member) => {
                    let mut splices = Splices::new();
                    self.change_member(member, *part, true, &mut splices);
                    self.apply(member.lines.clone(), splices)?
                }
                None => self.flow_member(*part),
            };
            if position + 1 < parts.len() || closing.has_comma {
                text.push(',');
            }
            text += comment;
        }
        // The comment lines above what was removed stay.
        for (index, gap) in gaps[..old.members.len()].iter().enumerate() {
            if gap.lead.contains('#') && !parts.iter().any(|(_, kept)| *kept == Some(index)) {
                lead_up(&mut text, gap.split_lead().0, true);
            }
        }
        lead_up(&mut text, &closing.lead, false);
        Some(text)
    }

    pub fn flow_text(&self, node: &Node) -> String {
        if node.is_scalar() {
            return spelling::inline(node, if self.is_json { Style::DoubleQuoted } else { written_style(node) }, true);
        }
        let members = Part::all(node).map(|part| self.flow_member(part)).collect::<Vec<_>>().join(", ");
        if node.is_seq() { format!("[{members}]") } else { format!("{{{members}}}") }
    }

    fn flow_member(&self, part: Part) -> String {
        part.key.map_or(String::new(), |key| self.flow_text(key) + ": ") + &self.flow_text(part.value)
    }
}
