//! The units of one side, as far as they are known. Rendering one may add those that it deploys.

mod claims;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::flux::{Neighbours, without_repeats};
use super::nodes::{are_same, have_same_object, have_same_places};
use super::outline::Outlines;
use super::plan::{self, Means};
use super::problems::{SKIPPED, outcome_of};
use super::progress::Progress;
use super::roots::{self, Root};
use super::scope::Scope;
use super::{Kind, Outcome, Project, Side, Target, Unit, paths};
use crate::diagnostic::{Code, Result};
use crate::sync::{locked, on_all_cores};
use crate::yaml::{Node, Text};

const MAX_UNITS: usize = 100_000;
const MAX_DEPTH: usize = 50;

pub struct Entry {
    pub target: Arc<Target>,
    pub unit: Option<Arc<Unit>>,
    pub parent: Option<usize>,
    root: usize,
    /// Units of one cluster may consult each other. It is named by a path.
    cluster: Arc<str>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A root that stays whatever deploys it.
    Fixed,
    Found,
    /// A root of the other side, which is here only to be compared with that.
    Counterpart,
    /// A root that another unit deploys.
    Dropped,
}

pub struct Survey<'a> {
    pub outlines: Outlines<'a>,
    /// A side whose renderings may serve this one too.
    twin: Option<&'a Side>,
    progress: &'a Progress,
    pub entries: Vec<Entry>,
    ids: HashSet<String>,
    /// By root and name.
    namesakes: HashMap<(usize, Text), Vec<usize>>,
    of_root: HashMap<usize, Neighbours>,
    of_cluster: HashMap<Arc<str>, Neighbours>,
}

impl<'a> Survey<'a> {
    pub fn new(project: &'a Project, side: &'a Side, twin: Option<&'a Side>, progress: &'a Progress) -> Self {
        let (entries, ids, namesakes, of_root, of_cluster) = Default::default();
        Survey { outlines: Outlines { project, side }, twin, progress, entries, ids, namesakes, of_root, of_cluster }
    }

    /// Finds the roots, and unless all are to be rendered anyway, the rest: only what may deploy is rendered for that.
    pub fn start(&mut self, scope: &Scope, roots_suffice: bool) -> Result<()> {
        for Root { target, is_fixed } in roots::find(self.outlines, scope)? {
            self.add_root(target, if is_fixed { Role::Fixed } else { Role::Found });
        }
        if roots_suffice {
            return Ok(());
        }
        // Listed here, so that no thread of the pool waits for it.
        self.outlines.side.files(self.outlines.project)?;
        self.follow(&|outlines, target| outlines.may_deploy(target))?;
        while self.drop_deployed_roots() {
            self.follow(&|outlines, target| outlines.may_deploy(target))?;
        }
        Ok(())
    }

    /// Renders the units that are wanted, also among those that this brings to light.
    pub fn render_where(&mut self, is_wanted: impl Fn(Outlines, &Target) -> bool + Sync) -> Result<()> {
        let known = self.entries.len();
        self.follow(&is_wanted)?;
        while self.entries.len() > known && self.drop_deployed_roots() {
            self.follow(&is_wanted)?;
        }
        Ok(())
    }

    pub fn add_counterpart(&mut self, folder: &str) {
        self.add_root(Root::kustomization(folder, true).target, Role::Counterpart);
    }

    /// The entries that are units, with their numbers.
    pub fn living(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(_, entry)| self.entries[entry.root].role != Role::Dropped)
    }

    pub fn unit_count(&self) -> usize {
        self.living().filter(|(_, entry)| entry.role != Role::Counterpart).count()
    }

    /// Each entry is followed by those that it deploys.
    pub fn in_order(&self) -> Vec<usize> {
        let mut children = vec![Vec::new(); self.entries.len()];
        let mut waiting = Vec::new();
        for (index, entry) in self.living() {
            entry.parent.map_or(&mut waiting, |parent| &mut children[parent]).push(index);
        }
        waiting.sort_by_key(|root| std::cmp::Reverse((&self.entries[*root].target.origin, *root)));
        let mut order = Vec::new();
        while let Some(index) = waiting.pop() {
            order.push(index);
            waiting.extend(children[index].iter().rev());
        }
        order
    }

    /// Those that were rendered.
    pub fn into_units(self) -> Vec<Arc<Unit>> {
        self.in_order().into_iter().filter_map(|index| self.entries[index].unit.clone()).collect()
    }

    /// The objects besides files that its rendering follows from.
    pub fn consult(&self, entry: &Entry) -> plan::Consulted {
        let neighbours = self.of_root.get(&entry.root).into_iter().chain(self.of_cluster.get(&entry.cluster));
        entry.target.plan.consult(&neighbours.collect::<Vec<_>>())
    }

    fn add_root(&mut self, target: Target, role: Role) {
        let is_file = target.kind != Kind::Kustomization && role == Role::Found;
        let cluster = if is_file { format!("{}/", paths::split(&target.origin).0) } else { target.origin.clone() };
        if matches!(target.kind, Kind::Flux | Kind::HelmRelease) {
            let beside = || Neighbours::beside(&target.origin, self.outlines.project, self.outlines.side);
            self.of_cluster.entry(cluster.as_str().into()).or_insert_with(beside);
        }
        self.push(target, None, cluster.into(), role);
    }

    fn push(&mut self, mut target: Target, parent: Option<usize>, cluster: Arc<str>, role: Role) {
        let index = self.entries.len();
        let id = target.plain_id();
        let mut ids = std::iter::once(id.clone()).chain((2..).map(|number| format!("{id} #{number}")));
        target.id = ids.find(|id| role == Role::Counterpart || self.ids.insert(id.clone())).unwrap_or_default();
        let root = parent.map_or(index, |parent| self.entries[parent].root);
        self.namesakes.entry((root, target.name.clone())).or_default().push(index);
        self.entries.push(Entry { target: Arc::new(target), unit: None, parent, root, cluster, role });
    }

    fn add_child(&mut self, mut child: Target, parent: usize, unit: &Arc<Unit>) -> Result<()> {
        let Entry { root, cluster, .. } = &self.entries[parent];
        let is_namesake =
            |other: &Target| (other.kind, &other.name, &other.namespace) == (child.kind, &child.name, &child.namespace);
        let closes_a_cycle = unit.lineage().any(|above| is_namesake(above) && above.path == child.path);
        let is_again = |other: &usize| {
            let other = &self.entries[*other].target;
            let cluster = other.parent.as_ref().map(|parent| &parent.destination.cluster);
            is_namesake(other) && cluster == Some(&unit.destination.cluster) && have_same_object(other, &child)
        };
        let is_known = self.namesakes.get(&(*root, child.name.clone())).is_some_and(|known| known.iter().any(is_again));
        let settings = &self.outlines.project.settings;
        let folders = child.plan.footprint().folders;
        let is_left_out = !folders.is_empty() && folders.iter().all(|folder| settings.excludes(folder, true));
        if closes_a_cycle || is_known || is_left_out {
            return Ok(());
        }
        if self.entries.len() >= MAX_UNITS {
            return Err(Code::LimitExceeded.error(format!("there are more than {MAX_UNITS} units, which is the limit")));
        }
        if unit.lineage().count() >= MAX_DEPTH {
            let error = Code::LimitExceeded
                .error(format!("units deploy each other more than {MAX_DEPTH} deep, which is the limit"));
            child.plan = Arc::new(plan::Refused(error.at(child.object.as_ref().map(Node::span).unwrap_or_default())));
        }
        (child.origin, child.parent) = (unit.origin.clone(), Some(unit.clone()));
        self.push(child, Some(parent), cluster.clone(), Role::Found);
        Ok(())
    }

    fn follow(&mut self, is_wanted: &(dyn Fn(Outlines, &Target) -> bool + Sync)) -> Result<()> {
        let (mut asked, mut waiting) = (0, Vec::new());
        loop {
            let new = self.living().filter(|(index, entry)| *index >= asked && entry.unit.is_none());
            let new: Vec<_> = new.map(|(index, _)| index).collect();
            asked = self.entries.len();
            let wanted = in_parallel(&new, |index| is_wanted(self.outlines, &self.entries[*index].target));
            waiting.extend(new.into_iter().zip(wanted).filter_map(|(index, is_wanted)| is_wanted.then_some(index)));
            if waiting.is_empty() {
                return Ok(());
            }
            let lacks: Vec<_> =
                waiting.drain(..).map(|index| (self.consult(&self.entries[index]).lack, index)).collect();
            let (least, mut ready) = (lacks.iter().map(|(lack, _)| *lack).min(), Vec::new());
            lacks
                .into_iter()
                .for_each(|(lack, index)| if Some(lack) == least { &mut ready } else { &mut waiting }.push(index));
            self.render(&ready)?;
        }
    }

    pub fn render(&mut self, indices: &[usize]) -> Result<()> {
        self.progress.expect(indices.len());
        self.outlines.prefetch(indices.iter().map(|index| &*self.entries[*index].target));
        let outcomes = in_parallel(indices, |index| {
            let entry = &self.entries[*index];
            // A thread that waits within one build takes up another, on top of it.
            let work = || stacker::maybe_grow(1 << 20, 8 << 20, || self.render_one(entry));
            self.progress.during(&entry.target, || if indices.len() > 1 { work() } else { self.render_one(entry) })
        });
        for (&index, (unit, children)) in indices.iter().zip(outcomes) {
            self.of_root.entry(self.entries[index].root).or_default().add(&unit);
            self.of_cluster.entry(self.entries[index].cluster.clone()).or_default().add(&unit);
            self.entries[index].unit = Some(unit.clone());
            children.into_iter().try_for_each(|child| self.add_child(child, index, &unit))?;
        }
        Ok(())
    }

    fn render_one(&self, entry: &Entry) -> (Arc<Unit>, Vec<Target>) {
        let Outlines { project, side } = self.outlines;
        let mut unit = Unit { target: entry.target.clone(), ..Unit::clone(&self.rendering(entry)) };
        let (objects, reporter): (Vec<_>, _) =
            (unit.resources().iter().map(|resource| &resource.node).collect(), project.reporter.fork());
        let children = if entry.role == Role::Counterpart {
            Vec::new()
        } else {
            without_repeats(plan::targets_among(&objects, project, side, &reporter), &unit)
        };
        unit.warnings.extend(entry.target.own_warnings.iter().cloned().chain(reporter.into_distinct_warnings()));
        unit.warnings = unit.warnings.into_iter().filter_map(|it| project.judge(it, &entry.target)).collect();
        if let Outcome::Skipped(why) = &mut unit.outcome {
            let verdict = project.verdict(SKIPPED, why, &entry.target);
            (*why, unit.may_be_skipped) = (why.clone().denied_if(verdict == Some(true)), verdict.is_none());
        }
        (Arc::new(unit), children)
    }

    fn rendering(&self, entry: &Entry) -> Arc<Unit> {
        let (Outlines { project, side }, target) = (self.outlines, &entry.target);
        let (key, consulted) = ((target.kind, target.name.clone(), target.path.clone()), self.consult(entry).objects);
        let equals = |side: &Side| {
            let namesakes = locked(&side.rendered).get(&key).cloned().unwrap_or_default();
            namesakes.into_iter().filter(|unit| have_same_object(unit, target) && are_same(&unit.consulted, &consulted))
        };
        // An equal object from other lines would lend its places to this one's errors and causes.
        let is_from_same_lines = |unit: &Arc<Unit>| match (&unit.object, &target.object) {
            (Some(one), Some(other)) => have_same_places(one, other, &project.reporter.sources),
            _ => true,
        };
        if let Some(unit) = equals(side).find(is_from_same_lines) {
            return unit;
        }
        let of_twin = self.twin.and_then(|twin| equals(twin).find(|unit| side.tree.would_repeat(&unit.reads)));
        let unit = of_twin.unwrap_or_else(|| {
            let (tree, reporter) = (side.tree.recording(), project.reporter.fork());
            let means = Means { project, tree: tree.clone(), options: project.options.clone(), reporter: &reporter };
            let outcome = target.plan.render(&means, &consulted).map_err(|error| error.concealed(&reporter.sources));
            Arc::new(Unit {
                target: target.clone(),
                outcome: outcome.map_or_else(outcome_of, |resources| Outcome::Rendered(Arc::new(resources))),
                refutations: Arc::new(reporter.take_refutations()),
                warnings: reporter.into_distinct_warnings(),
                reads: tree.take_reads(),
                consulted: consulted.clone(),
                may_be_skipped: false,
            })
        });
        locked(&side.rendered).entry(key).or_default().push(unit.clone());
        unit
    }
}

/// One piece of work starts no threads.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    on_all_cores(|| items.par_iter().with_max_len(1 + items.len() / 256).map(&work).collect())
}
