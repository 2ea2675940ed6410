//! The `matrix` generator: as Argo CD runs it if that works, and otherwise in the order that its parameters need.

use super::{Expansion, Generator, Set, retain_selected};
use crate::diagnostic::{Code, Diagnostic, Span, group_by};
use crate::gitops::argocd::appset::fault::{Fault, Result, listed};
use crate::gitops::argocd::appset::template::Dict;
use crate::kube::resource::LabelSelector;
use crate::yaml::Node;

const MAX_COMBINATIONS: usize = 1_000_000;

/// The generators of a matrix and of the matrices inside it, in an order that works.
#[derive(Default)]
pub struct Plan {
    pub order: Vec<Generator>,
    /// The combinations after each of them.
    pub stages: Vec<Vec<Set>>,
    /// Those of the inner matrices.
    pub selectors: Vec<Node>,
}

impl Generator {
    pub(super) fn check_depth(&self, depth: usize) -> Result<()> {
        if depth < 2 {
            return Ok(());
        }
        Err(refused("Argo CD allows `matrix` and `merge` only two levels deep", self.span))
    }
}

fn refused(reason: &str, span: Span) -> Fault {
    Fault { is_about_order: true, ..Code::InvalidApplicationSet.error(reason).at(span).into() }
}

impl Expansion<'_> {
    pub(super) fn matrix(&mut self, matrix: &Generator, depth: usize) -> Result<Vec<Set>> {
        if self.is_in_matrix {
            return self.as_written(matrix, depth);
        }
        let cause = match self.attempt(true, |expansion| expansion.as_written(matrix, depth)) {
            Err(fault) if fault.is_about_order => fault,
            outcome => return outcome,
        };
        let mut plan = match self.attempt(true, |expansion| expansion.plan(matrix)) {
            Ok(plan) => plan,
            Err(stuck) if stuck.is_about_order => {
                // No order helps, but Argo CD may carry on with `<no value>`.
                let outcome = self.attempt(false, |expansion| expansion.as_written(matrix, depth));
                return outcome.map_err(|fault| if fault.is_about_order { stuck } else { fault });
            }
            Err(fault) => return Err(fault),
        };
        self.warn_of_nesting(matrix, depth, &plan, cause);
        let mut sets = plan.stages.pop().unwrap_or_default();
        for selector in &plan.selectors {
            retain_selected(&mut sets, &LabelSelector::from_fields(selector)?);
        }
        Ok(sets)
    }

    /// If the work fails, its warnings and its steps are taken back.
    pub(super) fn attempt<T>(&mut self, is_strict: bool, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = (self.is_in_matrix, self.filler.is_strict);
        let (steps, warnings, dropped) = (self.steps.len(), self.filler.warnings.len(), self.dropped.len());
        (self.is_in_matrix, self.filler.is_strict) = (true, is_strict);
        let outcome = work(self);
        (self.is_in_matrix, self.filler.is_strict) = before;
        if outcome.is_err() {
            self.steps[steps..].iter_mut().for_each(|step| step.is_abandoned = true);
            self.filler.warnings.truncate(warnings);
            self.dropped.truncate(dropped);
        }
        outcome
    }

    pub(super) fn as_written(&mut self, matrix: &Generator, depth: usize) -> Result<Vec<Set>> {
        matrix.check_depth(depth)?;
        let children = matrix.children()?;
        if let Some(third) = children.get(2) {
            return Err(refused("Argo CD allows only two generators in a `matrix`", third.span));
        }
        let first = self.generate(&children[0], &Dict::default(), depth + 1)?;
        self.multiply(&first, &children[1], depth + 1)
    }

    /// Each set, combined with each that `generator` gives when it is rendered with that set.
    fn multiply(&mut self, sets: &[Set], generator: &Generator, depth: usize) -> Result<Vec<Set>> {
        let mut product = Vec::new();
        for set in sets {
            let known = self.unmatched.len();
            let others = self.generate(generator, &set.params, depth)?;
            let unmatched = self.unmatched.split_off(known);
            if others.is_empty() {
                self.dropped.extend(unmatched);
            }
            if product.is_empty() && sets.len().saturating_mul(others.len()) > MAX_COMBINATIONS {
                self.count_combinations(sets, generator, depth)?;
            }
            check_combinations(product.len() + others.len(), generator)?;
            for other in &others {
                product.push(self.combine(set, other, generator.span)?);
            }
        }
        Ok(product)
    }

    /// Keeps none, so that a product past the limit is refused before it has filled the memory.
    fn count_combinations(&mut self, sets: &[Set], generator: &Generator, depth: usize) -> Result<()> {
        let (steps, unmatched, mut count) = (self.steps.len(), self.unmatched.len(), 0);
        for set in sets {
            count += self.generate(generator, &set.params, depth)?.len();
            self.steps.truncate(steps);
            self.unmatched.truncate(unmatched);
            check_combinations(count, generator)?;
        }
        Ok(())
    }

    fn combine(&mut self, first: &Set, second: &Set, generator: Span) -> Result<Set> {
        let (params, origins) = (second.params.shallow_copy(), [&first.origins[..], &second.origins].concat());
        if self.is_go() {
            self.write_over(&Set { params: params.clone(), origins: second.origins.clone() }, first, generator);
            return Ok(Set { params, origins });
        }
        for (key, value) in second.params.entries().iter().chain(first.params.entries().iter()) {
            if params.get(key).is_some_and(|other| other.to_text() != value.to_text()) {
                let error = Code::InvalidApplicationSet
                    .error(format!("both sides of a matrix supply `{key}`, with different values"));
                let help =
                    "rename one (`pathParamPrefix` does that for Git), or set `goTemplate: true`, where the first wins";
                return Err(origins.iter().rev().fold(error, |error, origin| error.at(*origin)).help(help).into());
            }
            params.insert(key.clone(), value.to_text());
        }
        Ok(Set { params, origins })
    }

    /// What a plugin or a file supplies is known only once it has run, so each turn goes to the first that can.
    fn plan(&mut self, matrix: &Generator) -> Result<Plan> {
        let (mut plan, mut waiting) = (Plan::default(), Vec::new());
        flatten(matrix, &mut waiting, &mut plan.selectors)?;
        let start = vec![Set::default()];
        while !waiting.is_empty() {
            let (at, sets) = self.run_first_able(plan.stages.last().unwrap_or(&start), &waiting)?;
            plan.order.push(waiting.remove(at));
            plan.stages.push(sets);
        }
        Ok(plan)
    }

    fn run_first_able(&mut self, sets: &[Set], waiting: &[Generator]) -> Result<(usize, Vec<Set>)> {
        let mut first_fault = None;
        for (at, generator) in waiting.iter().enumerate() {
            match self.attempt(true, |expansion| expansion.multiply(sets, generator, 1)) {
                Err(fault) if fault.is_about_order => first_fault = first_fault.or(Some(fault)),
                outcome => return outcome.map(|product| (at, product)),
            }
        }
        Err(first_fault.unwrap_or_else(|| refused("no generator can run", Span::NONE)))
    }

    pub(super) fn warn_of_dropped(&mut self) {
        let mut dropped = std::mem::take(&mut self.dropped);
        dropped.retain(|(span, _)| self.missed.get(span) != Some(&true));
        for group in group_by(dropped, |(span, _)| *span) {
            let (span, mut paths) = (group[0].0, Vec::from_iter(group.into_iter().map(|(_, path)| path)));
            let (count, plural) = (paths.len(), if paths.len() == 1 { "" } else { "s" });
            paths.sort();
            paths.dedup();
            let message =
                format!("the matrix drops {count} combination{plural}, because Git has no {}", listed(&paths));
            let help = "a matrix cannot take a file as optional; to keep these, `merge` the other generator with one that reads all such files";
            self.world.reporter.warn(Diagnostic::warning("dropped-combinations", message).at(span).help(help));
        }
    }
}

fn flatten(matrix: &Generator, leaves: &mut Vec<Generator>, selectors: &mut Vec<Node>) -> Result<()> {
    for child in matrix.children()? {
        if child.kind == "matrix" {
            selectors.extend((!child.selector.is_null()).then(|| child.selector.clone()));
            flatten(&child, leaves, selectors)?;
        } else {
            leaves.push(child);
        }
    }
    Ok(())
}

fn check_combinations(count: usize, generator: &Generator) -> Result<()> {
    if count <= MAX_COMBINATIONS {
        return Ok(());
    }
    Err(Code::LimitExceeded
        .error(format!("this makes more than {MAX_COMBINATIONS} combinations"))
        .at(generator.span)
        .into())
}
