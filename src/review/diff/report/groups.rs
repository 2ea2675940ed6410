//! Each distinct change once, with all that share it.

use super::super::change::{Cause, FieldChange, Report, ResourceChange, Status, distinct};
use super::super::fields::are_same;
use super::super::lists::fingerprint;
use super::super::resources::without_hash;
use super::hunks::shared_ends;
use crate::diagnostic::group_by;
use crate::yaml::Node;

/// A resource in a unit, by their indexes in the report.
pub type Member = (usize, usize);

/// Changes that the same resources have.
pub struct Block<'a> {
    pub members: Vec<Member>,
    /// Empty where whole resources come or go, or only their names change.
    pub fields: Vec<Shared<'a>>,
    /// Of whole resources.
    pub causes: Vec<Cause>,
    pub varies: bool,
}

pub struct Shared<'a> {
    /// As the first member has it.
    pub field: &'a FieldChange,
    pub causes: Vec<Cause>,
    /// Others have the same change amid other text, such as their own name.
    pub varies: bool,
}

/// What it was called before overlays gave it prefixes and a hash.
pub fn first_name(change: &ResourceChange) -> (&str, &str) {
    (&change.resource.id().kind, without_hash(change.resource.original().name))
}

/// Of the units that are compared by field.
pub fn blocks(report: &Report) -> Vec<Block<'_>> {
    let compared =
        report.units.iter().enumerate().filter(|(_, it)| it.status == Status::Changed && it.obstacle.is_none());
    let changes = compared.flat_map(|(unit, it)| it.resources.iter().enumerate().map(move |(at, it)| ((unit, at), it)));
    let (whole, by_field): (Vec<_>, Vec<_>) = changes.partition(|(_, change)| change.fields.is_empty());
    let mut blocks = field_blocks(by_field);
    blocks.extend(whole_blocks(whole));
    blocks
}

struct Occurrence<'a> {
    member: Member,
    change: &'a ResourceChange,
    field: &'a FieldChange,
    /// Among its resource's fields.
    number: usize,
    path: String,
    values: [Option<Vec<u8>>; 2],
}

fn field_blocks<'a>(changes: Vec<(Member, &'a ResourceChange)>) -> Vec<Block<'a>> {
    let occurrences: Vec<Occurrence> = changes
        .into_iter()
        .flat_map(|(member, change)| {
            // A reference that follows a new hash is told with the resource that it names.
            change.fields.iter().enumerate().filter(|(_, field)| !field.follows_rename).map(move |(number, field)| {
                Occurrence {
                    member,
                    change,
                    field,
                    number,
                    path: field.path.to_string()
                        + &field.excerpt.as_ref().map_or(String::new(), |it| format!(" {}", it.line)),
                    values: [&field.old, &field.new].map(|node| node.as_ref().map(fingerprint)),
                }
            })
        })
        .collect();
    // The same values in the same resource, whichever line each unit has them from.
    let equal = group_by(&occurrences, |it| (&it.path, unhashed(it), first_name(it.change), it.field.is_ignored));
    let equal = equal.into_iter().map(|group| (distinct(group.iter().flat_map(|it| it.field.causes.clone())), group));
    // And the same edit, in whichever resource.
    let alike = group_by(equal, |(causes, group)| {
        (&group[0].path, essence(group[0]), causes.clone(), group[0].field.is_ignored)
    });

    let shared = alike.into_iter().map(|groups| {
        let causes = groups[0].0.clone();
        let mut all: Vec<&Occurrence> = groups.into_iter().flat_map(|(_, group)| group).collect();
        all.sort_by_key(|it| it.member);
        let (first, mut members) = (all[0], all.iter().map(|it| it.member).collect::<Vec<_>>());
        members.dedup();
        let varies = all.iter().any(|it| it.values != first.values);
        (members, first.number, Shared { field: first.field, causes, varies })
    });
    let block = |mut group: Vec<(Vec<Member>, usize, Shared<'a>)>| {
        group.sort_by_key(|(_, number, _)| *number);
        let members = std::mem::take(&mut group[0].0);
        Block { members, fields: group.into_iter().map(|it| it.2).collect(), causes: Vec::new(), varies: false }
    };
    group_by(shared, |(members, ..)| members.clone()).into_iter().map(block).collect()
}

/// A name that each unit gives another hash counts as one value.
fn unhashed<'a>(occurrence: &'a Occurrence) -> [Option<&'a [u8]>; 2] {
    let FieldChange { old, new, .. } = occurrence.field;
    [(old, 0), (new, 1)].map(|(node, side)| match node.as_ref().map(Node::text) {
        Some(name) if without_hash(name) != name => Some(without_hash(name).as_bytes()),
        _ => occurrence.values[side].as_deref(),
    })
}

/// What is left of a change without the text that both values share.
fn essence<'a>(occurrence: &'a Occurrence) -> [Option<&'a [u8]>; 2] {
    let FieldChange { old, new, causes, .. } = occurrence.field;
    match (
        old.as_ref().filter(|it| it.is_scalar()).map(Node::text),
        new.as_ref().filter(|it| it.is_scalar()).map(Node::text),
    ) {
        (Some(old), Some(new)) if !causes.is_empty() && old != new => {
            let (start, end) = shared_ends(old, new);
            [old, new].map(|text| Some(&text.as_bytes()[start..text.len() - end]))
        }
        _ => [0, 1].map(|side| occurrence.values[side].as_deref()),
    }
}

fn whole_blocks<'a>(changes: Vec<(Member, &'a ResourceChange)>) -> Vec<Block<'a>> {
    /// Copies of one file in many folders are found among the latest few.
    const COMPARED: usize = 4;
    let mut blocks: Vec<Block> = Vec::new();
    for namesakes in group_by(changes, |(_, change)| (change.status, first_name(change))) {
        let mut firsts: Vec<(usize, &ResourceChange)> = Vec::new();
        for group in group_by(namesakes, |(_, change)| change.status.eq(&Status::Added).then_some(change.resource.span))
        {
            let first = group[0].1;
            let is_same = |other: &ResourceChange| are_same(&first.resource.node, &other.resource.node);
            let equal = firsts.iter().rev().take(COMPARED).find(|(_, other)| is_same(other)).map(|(index, _)| *index);
            let index = equal.unwrap_or_else(|| {
                firsts.push((blocks.len(), first));
                blocks.push(Block { members: Vec::new(), fields: Vec::new(), causes: Vec::new(), varies: false });
                blocks.len() - 1
            });
            let block = &mut blocks[index];
            block.varies |= first.status == Status::Added && !group.iter().all(|(_, other)| is_same(other));
            block.members.extend(group.iter().map(|(member, _)| *member));
            block.causes.extend(group.iter().flat_map(|(_, change)| change.causes.clone()));
        }
    }
    blocks.iter_mut().for_each(|block| block.causes = distinct(std::mem::take(&mut block.causes)));
    blocks
}
