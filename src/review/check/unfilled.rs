//! Placeholders and ciphertext in kustomizations that nothing in the repository deploys. If they are many, they have one
//! cause, a step after the build that krmfn cannot see, and one remedy.

use super::report::Problem;
use crate::diagnostic::{SourceMap, group_by, some_of};
use crate::gitops::units::Kind;

const MANY: usize = 4;

/// Tells them once for each kind, at the first place.
pub fn fold(problems: Vec<Problem>, sources: &SourceMap) -> Vec<Problem> {
    let place = |problem: &Problem| sources.locate(problem.diagnostic.span());
    // kustomize itself should have put a var in.
    let is_var =
        |problem| place(problem).is_some_and(|at| at.source.line(at.line).is_some_and(|it| it.1.contains("$(")));
    let keys: Vec<_> = (problems.iter().enumerate())
        .map(|(number, problem)| {
            let (name, is_denied) = (problem.diagnostic.name(), problem.diagnostic.is_denied);
            let awaits_a_step = matches!(name, "placeholder" | "ciphertext")
                && problem.units.iter().all(|unit| unit.kind == Kind::Kustomization)
                && !is_var(problem);
            if awaits_a_step { Ok((name, is_denied)) } else { Err(number) }
        })
        .collect();
    let join = |group: Vec<Problem>| {
        if group.len() < MANY {
            return group;
        }
        let others = group[1..].iter().map(|it| place(it).map(|at| format!("{}:{}", at.source.name, at.line)));
        let note = format!("the same holds at {}", some_of(others.map(Option::unwrap_or_default)));
        let first = &group[0].diagnostic;
        let hint = format!("if a step after the build sees to these, allow `{}` for their paths", first.name());
        let units = group_by(group.iter().flat_map(|it| &it.units), |unit| &unit.id);
        let objects = group_by(group.iter().flat_map(|it| &it.objects), |id| id.identity());
        vec![Problem {
            diagnostic: first.clone().note(note).help(hint),
            units: units.into_iter().map(|same| same[0].clone()).collect(),
            objects: objects.into_iter().map(|same| same[0].clone()).collect(),
        }]
    };
    let groups = group_by(keys.into_iter().zip(problems), |(key, _)| *key);
    groups.into_iter().flat_map(|group| join(group.into_iter().map(|(_, problem)| problem).collect())).collect()
}
