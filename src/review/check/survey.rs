//! All that is wrong on one side of a change.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::catalogue::Catalogue;
use super::judge::Judge;
use super::updates::{self, Stored};
use super::{Units, collisions, map_all};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::gitops::units::{Outcome, Project, Unit};
use crate::kube::resource::Resource;
use crate::kube::validation::Finding;
use crate::yaml::{Node, Text};

const PARALLEL_FROM_BYTES: usize = 128 << 10;
const PARALLEL_FROM_OBJECTS: usize = 100;

/// One error or warning in one unit.
#[derive(Clone)]
pub struct Fault<'a> {
    pub unit: &'a Arc<Unit>,
    pub diagnostic: Diagnostic,
    /// `None` for what the build has said.
    pub subject: Option<Subject<'a>>,
}

#[derive(Clone)]
pub struct Subject<'a> {
    pub resource: &'a Resource,
    /// Among the unit's resources.
    pub index: usize,
    pub finding: Finding,
}

pub struct Survey<'a> {
    pub units: &'a Units,
    pub catalogue: Catalogue<'a>,
    pub faults: Vec<Fault<'a>>,
    /// How many objects there are of each `apiVersion` and kind that has no schema.
    pub unknown_kinds: BTreeMap<(Text, Text), usize>,
    pub unchecked_rules: HashSet<Span>,
}

impl<'a> Fault<'a> {
    pub fn in_object(unit: &'a Arc<Unit>, index: usize, finding: Finding) -> Self {
        let resource = &*unit.resources()[index];
        let finding = Finding { span: finding.span.or(resource.span), ..finding };
        Fault { unit, diagnostic: finding.to_diagnostic(), subject: Some(Subject { resource, index, finding }) }
    }
}

impl<'a> Survey<'a> {
    #[must_use]
    pub fn with_flux_links(mut self, project: &Project) -> Self {
        let warnings = project.broken_flux_links(self.units).into_iter();
        self.faults.extend(warnings.map(|(unit, diagnostic)| Fault { unit, diagnostic, subject: None }));
        self
    }

    pub fn take(judge: &Judge, units: &'a Units, definitions: &'a [Node], stored: &Stored) -> Self {
        let catalogue = Catalogue::new(units, definitions);
        let objects = units.iter().flat_map(|unit| unit.resources().iter().enumerate().map(move |it| (unit, it)));
        let objects: Vec<_> = objects.collect();
        let is_much = objects.len() >= PARALLEL_FROM_OBJECTS || judge.sources.total_bytes() >= PARALLEL_FROM_BYTES;
        let verdicts = map_all(&objects, is_much, |(unit, (index, resource))| {
            let old = stored.get(&(unit.id.as_str(), *index)).copied();
            let mut verdict = judge.verdict(&resource.node, old, &catalogue.candidates(&resource.node, unit))?;
            updates::soften(&mut verdict.findings, &resource.node, old, unit);
            Some(verdict)
        });
        let mut faults: Vec<Fault> = units
            .iter()
            .flat_map(|unit| of_build(unit, judge.sources))
            .chain(collisions::find(units, &catalogue))
            .collect();
        let (mut unknown_kinds, mut unchecked_rules) = (BTreeMap::new(), HashSet::default());
        for ((unit, (index, resource)), verdict) in objects.into_iter().zip(verdicts) {
            let findings = if let Some(verdict) = verdict {
                unchecked_rules.extend(verdict.unchecked_rules);
                verdict.findings
            } else {
                *unknown_kinds.entry((resource.id().api_version.clone(), resource.id().kind.clone())).or_default() += 1;
                Vec::from_iter(catalogue.misspelling(&resource.node))
            };
            faults.extend(findings.into_iter().map(|finding| Fault::in_object(unit, index, finding)));
        }
        Survey { units, catalogue, faults, unknown_kinds, unchecked_rules }
    }
}

fn of_build<'a>(unit: &'a Arc<Unit>, sources: &SourceMap) -> impl Iterator<Item = Fault<'a>> + use<'a> {
    let errors = if let Outcome::Failed(error) = &unit.outcome { error.told(sources) } else { Vec::new() };
    let all = errors.into_iter().chain(unit.warnings.iter().cloned());
    all.map(move |diagnostic| Fault { unit, diagnostic, subject: None })
}
