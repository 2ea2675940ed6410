//! The units of two sides in pairs, of which only those that a change may reach are rendered.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::nodes::{are_same, have_same_object};
use super::outline::Suspects;
use super::progress::Progress;
use super::scope::Scope;
use super::survey::{Entry, Survey};
use super::{Kind, Project, Side, Target, Unit, paths};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::tree::FileKind;
use crate::io::tree::git::Files;

pub struct Comparison {
    /// Those that may differ, in the order of the head, and then those that only the base has.
    pub pairs: Vec<Pair>,
    /// Sorted. A submodule is one entry.
    pub changed_files: Vec<String>,
    /// Those of them that are links now.
    pub links: HashSet<String>,
    submodules: Vec<PathBuf>,
    /// Of the head, in all.
    pub unit_count: usize,
}

impl Comparison {
    /// The changed files, and all that the pairs read in the submodules among them.
    pub fn maybe_edited(&self, root: &Path) -> Vec<String> {
        let pairs = if self.submodules.is_empty() { &[] } else { &self.pairs[..] };
        let read = pairs.iter().flat_map(|it| it.base.iter().chain(&it.head)).flat_map(|unit| unit.reads.files());
        let inner: BTreeSet<_> = read.filter(|file| self.submodules.iter().any(|it| file.starts_with(it))).collect();
        let inner = inner.into_iter().filter_map(|file| paths::from_root(root, file));
        self.changed_files.iter().cloned().chain(inner).collect()
    }
}

/// One of the two may be missing.
pub struct Pair {
    pub base: Option<Arc<Unit>>,
    pub head: Option<Arc<Unit>>,
}

impl Pair {
    pub fn unit(&self) -> &Arc<Unit> {
        self.head.as_ref().or(self.base.as_ref()).expect("a pair has a unit")
    }
}

impl Project<'_> {
    pub fn compare(&self, base: &Side, head: &Side) -> Result<Comparison> {
        let (scope, progress) = (Scope::new(self, &[base, head])?, Progress::start());
        let changed_files = head.files(self)?.differences(base.files(self)?);
        let suspects = Suspects::new(changed_files.clone(), head.files(self)?);
        let changed = Suspects::new(changed_files.clone(), &Files::default());
        self.require_versions([base, head], &changed_files)?;
        // The head goes first, so that what both sides share has the head's places.
        let mut new = Survey::new(self, head, None, &progress);
        new.start(&scope, false)?;
        let mut old = Survey::new(self, base, Some(head), &progress);
        old.start(&scope, false)?;
        add_counterparts(&old, &mut new);
        add_counterparts(&new, &mut old);
        loop {
            let pairs = Matching::new(&old, &new).that_may_differ(&suspects);
            let unrendered = |survey: &Survey, indices: &mut dyn Iterator<Item = usize>| -> Vec<usize> {
                indices.filter(|index| survey.entries[*index].unit.is_none()).collect()
            };
            let of_base = unrendered(&old, &mut pairs.iter().filter_map(|pair| pair.0));
            let of_head = unrendered(&new, &mut pairs.iter().filter_map(|pair| pair.1));
            let known = (old.entries.len(), new.entries.len());
            new.render(&of_head)?;
            old.render(&of_base)?;
            // Otherwise one has turned out to deploy others.
            if known == (old.entries.len(), new.entries.len()) {
                let unit = |survey: &Survey, index: Option<usize>| survey.entries[index?].unit.clone();
                let pairs =
                    pairs.into_iter().map(|(base, head)| Pair { base: unit(&old, base), head: unit(&new, head) });
                let pairs = pairs
                    .filter(|pair| !shares_its_rendering(pair) || new.outlines.might_have_read(pair.unit(), &changed))
                    .collect();
                self.warn_of_unused_stand_ins();
                let files = head.files(self)?;
                let of_kind =
                    |kind| changed_files.iter().filter(move |it| files.get(it).is_some_and(|it| it.kind == kind));
                let links = of_kind(FileKind::Link).cloned().collect();
                let submodules = of_kind(FileKind::Folder).map(|path| self.root.join(path)).collect();
                return Ok(Comparison { pairs, changed_files, links, submodules, unit_count: new.unit_count() });
            }
        }
    }

    /// "No change" would otherwise pass for an all-clear.
    pub fn warn_if_empty(&self, comparison: &Comparison) {
        if comparison.unit_count == 0 && comparison.pairs.is_empty() {
            let warning = Diagnostic::warning("no-units", "nothing that is deployed was found on either side");
            let help =
                "a PATH names what is deployed, not what was edited; without one, the whole repository is compared";
            self.warn(if self.paths.is_empty() { warning } else { warning.help(help) });
        }
    }

    /// A file that cannot be read would otherwise look like one that deploys nothing.
    fn require_versions(&self, sides: [&Side; 2], paths: &[String]) -> Result<()> {
        let commits: Vec<_> = sides.iter().filter_map(|side| side.commit.as_deref()).collect();
        for side in sides.into_iter().filter(|side| side.commit.is_some()) {
            let files = side.files(self)?;
            let mut changed = paths.iter().filter_map(|path| files.get(path));
            if let Some(file) = changed.find(|file| self.git.as_ref().is_some_and(|git| git.lacks(file))) {
                return Err(Code::UnknownRevision
                    .error(format!("this partial clone lacks `{}` as it is in `{}`", file.path, side.name))
                    .help(format!("`git diff --stat {}` fetches what is needed", commits.join(" "))));
            }
        }
        Ok(())
    }
}

fn shares_its_rendering(Pair { base, head }: &Pair) -> bool {
    base.as_ref().zip(head.as_ref()).is_some_and(|(base, head)| Arc::ptr_eq(&base.reads, &head.reads))
}

/// A kustomization that has only gained or lost a user is neither added nor removed.
fn add_counterparts(from: &Survey, to: &mut Survey) {
    let folders = |survey: &Survey| -> Vec<String> {
        let kustomizations = survey.living().filter(|(_, entry)| entry.target.kind == Kind::Kustomization);
        kustomizations.map(|(_, entry)| entry.target.path.clone()).collect()
    };
    let known: HashSet<String> = folders(to).into_iter().collect();
    for folder in folders(from).iter().filter(|folder| !known.contains(*folder)) {
        if to.outlines.of(folder).is_some_and(|outline| !outline.is_component()) {
            to.add_counterpart(folder);
        }
    }
}

/// Entries by their numbers: the base's, and the head's.
struct Matching<'a> {
    surveys: [&'a Survey<'a>; 2],
    partners: [HashMap<usize, usize>; 2],
}

impl<'a> Matching<'a> {
    fn new(old: &'a Survey, new: &'a Survey) -> Self {
        let mut matching = Matching { surveys: [old, new], partners: Default::default() };
        matching.pair_by(|target| Some(&target.id));
        // An object that has only moved to another file or parent still deploys the same thing.
        matching.pair_by(|target| {
            (!target.name.is_empty()).then_some((
                target.kind,
                &target.name,
                &target.namespace,
                &target.destination,
                &target.path,
            ))
        });
        matching.pair_by(|target| {
            (!target.name.is_empty()).then_some((target.kind, &target.name, &target.namespace, &target.destination))
        });
        matching
    }

    /// Pairs those that are left, where a key is on each side once.
    fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(&'a Target) -> Option<K>) {
        let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::default();
        for (side, survey) in self.surveys.into_iter().enumerate() {
            for (index, entry) in survey.living().filter(|(index, _)| !self.partners[side].contains_key(index)) {
                if let Some(key) = key_of(&entry.target) {
                    groups.entry(key).or_default()[side].push(index);
                }
            }
        }
        for [old, new] in groups.into_values() {
            if let ([old], [new]) = (&old[..], &new[..]) {
                self.partners[0].insert(*old, *new);
                self.partners[1].insert(*new, *old);
            }
        }
    }

    fn that_may_differ(&self, suspects: &Suspects) -> Vec<(Option<usize>, Option<usize>)> {
        let [old, new] = self.surveys;
        let may_differ = |before: &Entry, after: &Entry| {
            !have_same_object(&before.target, &after.target)
                || !are_same(&old.consult(before).objects, &new.consult(after).objects)
                || new.outlines.may_read(&after.target, suspects)
        };
        let stand_ins = self.surveys.map(stand_ins);
        let is_news = |side: usize, index: usize| {
            let (survey, target) = (self.surveys[side], &self.surveys[side].entries[index].target);
            // A sparse checkout lacks folders that have not changed.
            let is_unchanged = target.kind == Kind::Kustomization && !survey.outlines.may_read(target, suspects);
            !is_unchanged && !self.is_hidden(side, index, &stand_ins[1 - side])
        };
        let of_head = new.in_order().into_iter().filter_map(|index| match self.partners[1].get(&index) {
            Some(&partner) => {
                may_differ(&old.entries[partner], &new.entries[index]).then_some((Some(partner), Some(index)))
            }
            None => is_news(1, index).then_some((None, Some(index))),
        });
        let of_base =
            old.in_order().into_iter().filter(|index| !self.partners[0].contains_key(index) && is_news(0, *index));
        of_head.chain(of_base.map(|index| (Some(index), None))).collect()
    }

    /// Whether the other side may lack it only because what would deploy it cannot be rendered there.
    fn is_hidden(&self, side: usize, index: usize, stand_ins: &StandIns) -> bool {
        let (own, other) = (self.surveys[side], self.surveys[1 - side]);
        let mut entry = &own.entries[index];
        loop {
            let Target { origin, maker, name, .. } = &*entry.target;
            let Some(parent) = entry.parent else {
                let has = |name: &str| stand_ins.contains(&(Err(origin.as_str()), name));
                return !name.is_empty() && (has("") || maker.as_ref().is_some_and(|maker| has(maker)));
            };
            if let Some(&partner) = self.partners[side].get(&parent) {
                return other.entries[partner].unit.as_ref().is_some_and(|unit| !unit.is_rendered())
                    || maker.as_ref().is_some_and(|maker| stand_ins.contains(&(Ok(partner), maker.as_str())));
            }
            entry = &own.entries[parent];
        }
    }
}

/// The entries that stand for a file or an ApplicationSet whose units are not known: the parent or the file, and the name.
type StandIns<'a> = HashSet<(std::result::Result<usize, &'a str>, &'a str)>;

fn stand_ins<'a>(survey: &'a Survey) -> StandIns<'a> {
    let stands_in = |target: &Target| match &target.object {
        Some(object) => object.text_of("kind") == "ApplicationSet",
        None => target.kind != Kind::Kustomization,
    };
    let entries = survey.living().map(|(_, entry)| entry).filter(|entry| stands_in(&entry.target));
    entries.map(|entry| (entry.parent.ok_or(entry.target.origin.as_str()), entry.target.name.as_str())).collect()
}
