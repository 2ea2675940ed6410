//! What the reports for people say, and in which order.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::super::change::{Cause, Danger, Report, ResourceChange, Status, UnitChange, distinct};
use super::super::fields::Comparer;
use super::super::path::{Path, Step};
use super::super::resources::without_hash;
use super::groups::{Block, Member, blocks, first_name};
use super::hunks::{self, Line};
use super::phrase::{Phrase, count, number, say};
use crate::diagnostic::{Diagnostic, SourceMap, group_by};
use crate::gitops::units::Kind;

const MAX_NAMES: usize = 4;

pub struct Outline {
    pub summary: String,
    /// None is empty.
    pub sections: Vec<(&'static str, Vec<Item>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Alarm,
    Warning,
    Added,
    Removed,
    Changed,
}

pub struct Item {
    pub mark: Mark,
    pub title: Phrase,
    pub causes: String,
    /// Those that it is about, unless the title names them.
    pub units: Vec<String>,
    pub notes: Vec<Phrase>,
    pub lines: Vec<Line>,
}

impl Item {
    fn new(mark: Mark, title: Phrase) -> Self {
        Item { mark, title, causes: String::new(), units: Vec::new(), notes: Vec::new(), lines: Vec::new() }
    }
}

pub fn outline(report: &Report, sources: &SourceMap) -> Outline {
    let writer = Writer { report, sources, labels: labels(&report.units), followers: followers(report) };
    let mut sections = vec![
        ("Broken", writer.obstacles(|unit| unit.status == Status::Broken, Mark::Alarm)),
        ("Dangers", writer.dangers()),
        ("Units", writer.comings_and_goings()),
        ("Changes", writer.changes()),
        (
            "Not compared",
            writer.obstacles(|unit| !matches!(unit.status, Status::Broken | Status::Changed), Mark::Warning),
        ),
    ];
    sections.retain(|(_, items)| !items.is_empty());
    Outline { summary: summary(report), sections }
}

fn summary(report: &Report) -> String {
    if report.units.is_empty() {
        return format!("No change in {}.", count(report.unit_count, "unit"));
    }
    let tally = |statuses: &mut dyn Iterator<Item = Status>| {
        let mut counts: BTreeMap<Status, usize> = BTreeMap::new();
        statuses.for_each(|status| *counts.entry(status).or_default() += 1);
        counts
            .iter()
            .map(|(status, count)| format!("{} {}", number(*count), status.name()))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let units = tally(&mut report.units.iter().map(|unit| unit.status));
    let resources = tally(&mut report.units.iter().flat_map(|unit| &unit.resources).map(|change| change.status));
    let resources = if resources.is_empty() { resources } else { format!(" Resources: {resources}.") };
    format!("Units: {units}, of {}.{resources}", number(report.unit_count))
}

/// As short as tells them apart.
fn labels(units: &[UnitChange]) -> Vec<String> {
    let mut labels: Vec<String> = units.iter().map(|it| it.unit.label()).collect();
    let longer: [fn(&UnitChange) -> String; 2] = [
        |it| {
            if it.unit.parent.is_some() {
                format!("{} ({})", it.unit.label(), it.unit.root().label())
            } else {
                it.unit.label()
            }
        },
        |it| it.unit.route(),
    ];
    for longer in longer {
        let mut uses: HashMap<String, usize> = HashMap::default();
        labels.iter().for_each(|label| *uses.entry(label.clone()).or_default() += 1);
        for (label, unit) in labels.iter_mut().zip(units).filter(|(label, _)| uses[*label] > 1) {
            *label = longer(unit);
        }
    }
    labels
}

fn followers(report: &Report) -> HashMap<(usize, &str), Vec<Member>> {
    let mut followers: HashMap<_, Vec<Member>> = HashMap::default();
    for (unit, UnitChange { resources, .. }) in report.units.iter().enumerate() {
        for (index, change) in resources.iter().enumerate() {
            for name in change.fields.iter().filter(|field| field.follows_rename).flat_map(|field| &field.new) {
                followers.entry((unit, name.text())).or_default().push((unit, index));
            }
        }
    }
    followers
}

fn causes_of(danger: &Danger, change: &ResourceChange) -> Vec<Cause> {
    let keys: Vec<&str> = match danger {
        Danger::Deletion(_) | Danger::Handover { .. } => return change.causes.clone(),
        Danger::Immutable { field, .. } => field.split('[').take(1).flat_map(|keys| keys.split('.')).collect(),
        Danger::Restart => vec!["spec", "template"],
    };
    let path = Path(keys.into_iter().map(|key| Step::Key(key.into())).collect());
    change.fields.iter().filter(|field| field.path.overlaps(&path)).flat_map(|field| field.causes.clone()).collect()
}

fn unique<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

struct Writer<'a> {
    report: &'a Report,
    sources: &'a SourceMap,
    labels: Vec<String>,
    /// By unit and new name, the resources that refer to one that is renamed.
    followers: HashMap<(usize, &'a str), Vec<Member>>,
}

impl Writer<'_> {
    fn change(&self, (unit, resource): Member) -> &ResourceChange {
        &self.report.units[unit].resources[resource]
    }

    fn units_of(&self, members: &[Member]) -> Vec<String> {
        unique(members.iter().map(|(unit, _)| *unit)).into_iter().map(|unit| self.labels[unit].clone()).collect()
    }

    /// A resource that has another name or namespace in each unit goes by what they have in common.
    fn names_of(&self, members: &[Member]) -> Vec<String> {
        let namesakes = group_by(members.iter().map(|member| self.change(*member)), |change| first_name(change));
        let name = |changes: Vec<&ResourceChange>| {
            let id = changes[0].resource.id();
            let ids = || changes.iter().map(|change| change.resource.id());
            let own = without_hash(&id.name);
            let name = if ids().all(|other| without_hash(&other.name) == own) { own } else { first_name(changes[0]).1 };
            let has_one_namespace = !id.namespace.is_empty() && ids().all(|other| other.namespace == id.namespace);
            if has_one_namespace {
                format!("{} {}/{name}", id.kind, id.namespace)
            } else {
                format!("{} {name}", id.kind)
            }
        };
        namesakes.into_iter().map(name).collect()
    }

    fn about(&self, mark: Mark, members: &[Member], one: &str, several: &str) -> Item {
        let names = self.names_of(members);
        let title = Phrase::default().list(&names, MAX_NAMES).say(if names.len() == 1 { one } else { several });
        Item { units: self.units_of(members), ..Item::new(mark, title) }
    }

    fn dangers(&self) -> Vec<Item> {
        let mut all: Vec<(&Danger, Member)> = Vec::new();
        for (unit, UnitChange { resources, .. }) in self.report.units.iter().enumerate() {
            for (index, change) in resources.iter().enumerate() {
                all.extend(change.dangers.iter().map(|danger| (danger, (unit, index))));
            }
        }
        all.sort();
        let item = |group: Vec<(&Danger, Member)>| {
            let members: Vec<Member> = group.iter().map(|(_, member)| *member).collect();
            let causes =
                hunks::causes(&distinct(members.iter().flat_map(|it| causes_of(group[0].0, self.change(*it)))));
            let about = |mark, one: &str, several: &str| Item { causes, ..self.about(mark, &members, one, several) };
            match group[0].0 {
                Danger::Deletion(loss) => about(
                    Mark::Alarm,
                    &format!(" is deleted, and with it {loss}"),
                    &format!(" are deleted, and with each {loss}"),
                ),
                Danger::Handover { to } => {
                    let item = about(Mark::Warning, " moves to ", " move to ");
                    Item { title: item.title.quote(to).say(", and may be pruned on the way"), ..item }
                }
                Danger::Immutable { field, message } => {
                    let item = about(Mark::Alarm, " changes an immutable field, ", " change an immutable field, ");
                    Item { title: item.title.quote(field), notes: vec![Phrase::default().quote(message)], ..item }
                }
                Danger::Restart => about(Mark::Warning, " restarts its pods", " restart their pods"),
            }
        };
        // Each deletion is named, however many there are.
        let key = |(danger, member): &(&Danger, Member)| {
            ((*danger).clone(), matches!(danger, Danger::Deletion(_)).then(|| first_name(self.change(*member))))
        };
        group_by(all, key).into_iter().map(item).collect()
    }

    fn comings_and_goings(&self) -> Vec<Item> {
        let units = self.report.units.iter().zip(&self.labels).filter(|(unit, _)| match unit.status {
            Status::Changed => unit.obstacle.is_some(),
            status => matches!(status, Status::Added | Status::Removed),
        });
        let item = |group: Vec<(&UnitChange, &String)>| {
            let (first, labels) = (group[0].0, group.iter().map(|(_, label)| (*label).clone()).collect::<Vec<_>>());
            let (mark, one, several) = match first.status {
                Status::Added => (Mark::Added, " appears", " appear"),
                Status::Removed => (Mark::Removed, " goes away", " go away"),
                _ => (Mark::Added, " renders again", " render again"),
            };
            let title = say(if first.unit.kind == Kind::Kustomization { "Kustomization " } else { "" })
                .paths(&labels, 2 * MAX_NAMES)
                .say(if labels.len() == 1 { one } else { several });
            let mut item = Item::new(mark, title);
            item.causes = hunks::causes(&distinct(group.iter().flat_map(|(unit, _)| unit.causes.clone())));
            for changes in group_by(&first.resources, |change| &change.resource.id().kind) {
                let names: Vec<String> = changes.iter().map(|it| first_name(it).1.to_owned()).collect();
                let kind = Phrase::default().quote(changes[0].resource.id().kind.as_str());
                item.notes.push(kind.say(": ").list(&names, MAX_NAMES));
            }
            item
        };
        let key = |(unit, _): &(&'_ UnitChange, &String)| {
            let names = unit.resources.iter().map(first_name).map(|(kind, name)| format!("{kind} {name}"));
            (unit.status, unit.unit.kind, names.collect::<Vec<_>>())
        };
        group_by(units, key).into_iter().map(item).collect()
    }

    fn changes(&self) -> Vec<Item> {
        let mut blocks = blocks(self.report);
        blocks.sort_by_cached_key(|block| {
            let first = self.change(block.members[0]);
            let gravest = block.members.iter().flat_map(|member| &self.change(*member).dangers).min().cloned();

            let is_grave = gravest.is_some_and(|danger| danger != Danger::Restart);
            (
                !is_grave,
                first.status != Status::Removed,
                first.status == Status::Added,
                first_name(first),
                usize::MAX - block.members.len(),
            )
        });
        // Resources that one line removes need no heading each.
        let key = |(index, block): &(usize, Block)| match self.change(block.members[0]).status {
            Status::Removed => Err((block.causes.clone(), self.units_of(&block.members))),
            _ => Ok(*index),
        };
        let mut removed = HashMap::default();
        for (unit, UnitChange { resources, .. }) in self.report.units.iter().enumerate() {
            let gone = resources.iter().filter(|change| change.status == Status::Removed);
            removed.extend(gone.map(|change| ((unit, first_name(change)), &change.resource.node)));
        }
        let (mut shown, comparer) = (HashMap::default(), Comparer::new(self.sources));
        let merge = |group: Vec<(usize, Block)>| {
            let members: Vec<Member> = group.iter().flat_map(|(_, block)| block.members.clone()).collect();
            let (block, first) = (&group[0].1, self.change(members[0]));
            let mut item = self.block(block, &members);
            if first.status == Status::Added {
                let (manifest, earlier) = (&first.resource.node, shown.get(&first_name(first)).copied());
                let variant = earlier.and_then(|earlier| hunks::of_variant(earlier, manifest, &comparer));
                let predecessor =
                    removed.get(&(members[0].0, first_name(first))).filter(|_| first.resource.id().kind != "Secret");
                let variant = variant.or_else(|| hunks::of_successor(predecessor?, manifest, &comparer));
                item.lines = variant.unwrap_or_else(|| hunks::of_manifest(manifest));
                item.lines
                    .extend(block.varies.then(|| Line::Remark("as in the first unit; the others adapt it".into())));
                shown.entry(first_name(first)).or_insert(manifest);
            }
            item
        };
        group_by(blocks.into_iter().enumerate(), key).into_iter().map(merge).collect()
    }

    fn block(&self, block: &Block, members: &[Member]) -> Item {
        let first = self.change(members[0]);
        let mut item = match first.status {
            Status::Added => self.about(Mark::Added, members, " is added", " are added"),
            Status::Removed => self.about(Mark::Removed, members, " is removed", " are removed"),
            _ if members.iter().all(|member| self.change(*member).status == Status::Renamed) => {
                self.about(Mark::Changed, members, " gets a new hash in its name", " get new hashes in their names")
            }
            _ => self.about(Mark::Changed, members, "", ""),
        };
        // The title has room for few.
        let names = self.names_of(members);
        if names.len() > MAX_NAMES + 1 {
            item.notes
                .push(say("also ").list(&names[MAX_NAMES..], if first.status == Status::Removed { 100 } else { 12 }));
        }
        let followers = unique(
            members
                .iter()
                .filter_map(|(unit, index)| {
                    self.followers.get(&(*unit, self.change((*unit, *index)).resource.id().name.as_str()))
                })
                .flatten()
                .copied(),
        );
        if !followers.is_empty() && first.status == Status::Renamed {
            item.notes.push(say("the new name goes into ").list(&self.names_of(&followers), MAX_NAMES));
        }
        item.causes = hunks::causes(&block.causes);
        item.lines = block.fields.iter().flat_map(hunks::of_field).collect();

        item
    }

    /// One fault is told once, however many units have it.
    fn obstacles(&self, is_wanted: impl Fn(&UnitChange) -> bool, mark: Mark) -> Vec<Item> {
        let units = self.report.units.iter().zip(&self.labels).filter(|(unit, _)| is_wanted(unit));
        let units = units.filter_map(|(unit, label)| Some((unit.obstacle.as_ref()?, unit, label)));
        let place = |obstacle: &Diagnostic| {
            let place = self.sources.locate(obstacle.labels.first()?.0)?;
            Some(format!("{}:{}", place.source.name, place.line))
        };
        let item = |group: Vec<(&Diagnostic, &UnitChange, &String)>| {
            let obstacle = group[0].0;
            let mut item = Item::new(mark, Phrase::default().quote(obstacle.headline()));
            item.units = group.iter().map(|(.., label)| (*label).clone()).collect();
            let places = unique(group.iter().filter_map(|(obstacle, ..)| place(obstacle)));
            item.notes.extend((!places.is_empty()).then(|| say("at ").list(&places, 2)));
            let causes = distinct(group.iter().flat_map(|(_, unit, _)| unit.causes.clone()));
            item.notes.extend((!causes.is_empty()).then(|| {
                say(if mark == Mark::Alarm { "caused by " } else { "edited: " }).quote(hunks::causes(&causes))
            }));
            item.notes.extend(obstacle.notes.iter().map(|note| say("note: ").quote(note)));
            item.notes.extend(obstacle.helps.iter().map(|help| say("help: ").quote(help)));
            item
        };
        group_by(units, |(obstacle, ..)| obstacle.headline()).into_iter().map(item).collect()
    }
}
