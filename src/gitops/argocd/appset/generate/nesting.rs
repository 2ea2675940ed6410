//! For a matrix that works only in dependency order, a way to write it that Argo CD accepts.

use super::matrix::Plan;
use super::{Expansion, Generator, Set};
use crate::diagnostic::{Code, Diagnostic, without_named_secrets};
use crate::gitops::argocd::appset::application::overlay;
use crate::gitops::argocd::appset::document::{self, Fields, to_json, to_yaml};
use crate::gitops::argocd::appset::fault::{Fault, Result};
use crate::gitops::argocd::appset::template::{Dict, Value, parameter_actions};
use crate::yaml::{Entry, Node};

impl Expansion<'_> {
    pub(super) fn warn_of_nesting(&mut self, matrix: &Generator, depth: usize, plan: &Plan, cause: Fault) {
        let mut warning = Diagnostic::warning("matrix-nesting", "Argo CD cannot run this matrix as it is written");
        let place = cause.diagnostic.labels.first().map(|(span, _)| *span).unwrap_or_default();
        warning = warning.at(matrix.span).label(place, cause.diagnostic.message.clone());
        if cause.wanted.is_some() {
            warning = warning.note(
                "Argo CD renders only a matrix's later child, all at once, with the parameters of the earlier one",
            );
        }
        let order: Vec<_> = plan.order.iter().map(|generator| generator.kind).collect();
        warning = warning.note(format!("krmfn ran the generators in this order: {}", order.join(", ")));
        let text = self
            .accepted_nesting(matrix, depth, plan)
            .and_then(|accepted| to_json(&Node::seq([accepted.to_entry()])).and_then(|json| to_yaml(&json)).ok());
        let help = match text {
            Some(text) => format!(
                "Argo CD gives the same Applications for this nesting:\n{}",
                without_named_secrets(&text).trim_end()
            ),
            None => {
                "no nesting was found that Argo CD accepts; it has room for four generators, on two levels".to_owned()
            }
        };
        self.filler.warn((matrix.span, usize::MAX), || warning.help(help).into());
    }

    /// Each candidate is run by Argo CD's rules, and must give the sets that the plan gave.
    fn accepted_nesting(&mut self, matrix: &Generator, depth: usize, plan: &Plan) -> Option<Generator> {
        let expected = plan.stages.last()?;
        let splits = [2, 1].into_iter().filter(|split| (split + 1..=split + 2).contains(&plan.order.len()));
        let mut candidates =
            splits.map(|split| nest(matrix, plan, split, self.is_go())).collect::<Vec<_>>().into_iter();
        let mut accepted = candidates.find(|candidate| {
            let mut is_equal = false;
            // It fails on purpose, so that the trial leaves no steps or warnings behind.
            let _: Result<()> = self.attempt(true, |expansion| {
                is_equal = params_of(&expansion.as_written(candidate, depth)?) == params_of(expected);
                Err(Code::InvalidApplicationSet.error("").into())
            });
            is_equal
        })?;
        for selector in &plan.selectors {
            let expressions = [accepted.selector.list("matchExpressions"), selector.list("matchExpressions")].concat();
            accepted.selector = overlay(&accepted.selector, selector);
            if !expressions.is_empty() {
                accepted.selector.insert("matchExpressions", Node::seq(expressions));
            }
        }
        Some(accepted)
    }
}

fn params_of(sets: &[Set]) -> Value {
    Value::list(sets.iter().map(|set| set.params.clone()))
}

/// The first `split` generators of the plan against the rest.
fn nest(matrix: &Generator, plan: &Plan, split: usize, is_go: bool) -> Generator {
    let group = |generators: &[Generator]| match generators {
        [only] => only.to_entry(),
        several => {
            let children = Entry::new("generators", Node::seq(several.iter().map(Generator::to_entry)));
            Node::map([Entry::new("matrix", Node::map([children]))])
        }
    };
    let (earlier, later) = plan.order.split_at(split);
    let mut later = later.to_vec();
    if let ([_, last], true) = (&mut later[..], is_go) {
        let mut defer = |node: &Node| Ok(with_deferred_actions(node.clone(), &plan.stages[split - 1]));
        *last = last.with_question(&mut defer).unwrap_or_else(|_| last.clone());
    }
    let mut nested = matrix.clone();
    nested.body.insert("generators", Node::seq([group(earlier), group(&later)]));
    nested
}

/// Quotes each action that needs more than the outer matrix has, so that it survives until the inner one runs.
fn with_deferred_actions(mut node: Node, outer: &[Set]) -> Node {
    let defer = |inner: &mut Node| *inner = with_deferred_actions(inner.clone(), outer);
    node.items_mut().iter_mut().for_each(defer);
    node.entries_mut().iter_mut().for_each(|entry| defer(&mut entry.value));
    let mut text = node.text().to_owned();
    for (action, names) in parameter_actions(node.text()).into_iter().rev() {
        if !names.iter().all(|name| outer.iter().all(|set| has(&set.params, name))) {
            let written = &node.text()[action.clone()];
            let quoted =
                if written.contains('`') { serde_json::json!(written).to_string() } else { format!("`{written}`") };
            text.replace_range(action, &format!("{{{{{quoted}}}}}"));
        }
    }
    if text == node.text() { node } else { document::text(text, node.span()) }
}

fn has(params: &Dict, name: &str) -> bool {
    let Some((key, rest)) = name.split_once('.') else { return params.get(name).is_some() };
    matches!(params.get(key), Some(Value::Dict(inner)) if has(&inner, rest))
}
