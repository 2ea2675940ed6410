//! Runs an ApplicationSet's generators.

mod api;
mod clusters;
mod findings;
mod fixtures;
mod forge;
mod git;
mod list;
mod matrix;
mod merge;
mod near_miss;
mod nesting;
mod plugin;
mod pull_request;
mod scm;
mod sharing;
mod single;

use std::collections::HashMap;

pub use api::Api;
pub use clusters::Cluster;
pub use fixtures::Fixtures;
pub use plugin::Endpoint;
pub use sharing::leak;

use super::document::Fields;
use super::fault::{Asker, Fault, Result, Supplier, names_in};
use super::fill::Filler;
use super::input::Input;
use super::template::Dict;
use crate::diagnostic::{Code, Diagnostic, Reporter, Span, group_by};
use crate::gitops::source::Repos;
use crate::kube::resource::LabelSelector;
use crate::yaml::{Entry, Node};

const KINDS: [&str; 9] =
    ["list", "clusters", "git", "scmProvider", "clusterDecisionResource", "pullRequest", "matrix", "merge", "plugin"];

/// What generators consult in the place of a cluster.
pub struct World<'a> {
    pub reporter: &'a Reporter,
    pub repos: &'a Repos,
    pub input: &'a Input,
}

/// One set of parameters.
#[derive(Clone, Default)]
pub struct Set {
    pub params: Dict,
    /// The list element, file or generator behind each of its parts.
    pub origins: Vec<Span>,
}

impl Set {
    fn new(params: Dict, origin: Span) -> Self {
        Set { params, origins: vec![origin] }
    }

    /// The last of its origins, which best tells it from its neighbours.
    pub fn origin(&self) -> Span {
        self.origins.last().copied().unwrap_or_default()
    }

    pub fn deep_copy(&self) -> Self {
        Set { params: self.params.deep_copy(), origins: self.origins.clone() }
    }
}

#[derive(Clone)]
pub struct Generator {
    pub kind: &'static str,
    pub span: Span,
    pub body: Node,
    selector: Node,
}

impl Generator {
    /// An entry of `generators` may hold several kinds at the top level.
    fn all_in(entry: &Node) -> Result<Vec<Self>> {
        let of_kind = |kind| {
            let Entry { key, value } = entry.entry(kind)?;
            Some(Generator { kind, span: key.span(), body: value.clone(), selector: entry.field("selector") })
        };
        let all: Vec<_> = KINDS.into_iter().filter_map(of_kind).collect();
        if all.is_empty() {
            let help =
                format!("the generators are {}; write one with no settings as `clusters: {{}}`", KINDS.join(", "));
            // `{}` is what an operator's template leaves for the operator to fill in.
            let code =
                if entry.is_map() && entry.is_vacant() { Code::NeedsCluster } else { Code::InvalidApplicationSet };
            return Err(code.error("this entry holds no generator").at(entry.span()).help(help).into());
        }
        Ok(all)
    }

    fn one_in(entry: &Node) -> Result<Self> {
        match &Generator::all_in(entry)?[..] {
            [first, second, ..] => {
                let error = Code::InvalidApplicationSet
                    .error(format!("this entry holds both `{}` and `{}`", first.kind, second.kind));
                Err(error.at(second.span).help("start each generator with `- `").into())
            }
            all => Ok(all[0].clone()),
        }
    }

    pub fn has_children(&self) -> bool {
        has_children(self.kind)
    }

    fn children(&self) -> Result<Vec<Self>> {
        let children = self.body.list("generators");
        if children.len() < 2 {
            let error = Code::InvalidApplicationSet.error(format!(
                "a `{}` needs two generators, and this has {}",
                self.kind,
                children.len()
            ));
            return Err(error.at(self.span).into());
        }
        children.iter().map(Generator::one_in).collect()
    }

    fn to_entry(&self) -> Node {
        let own = Entry { key: Node::string(self.kind).at(self.span), value: self.body.clone() };
        let selector = (!self.selector.is_null()).then(|| Entry::new("selector", self.selector.clone()));
        Node::map(std::iter::once(own).chain(selector))
    }

    /// Its fields but for those that are rendered with its own parameters.
    fn question(&self) -> Node {
        let asks = |entry: &&Entry| !matches!(entry.key.text(), "values" | "template");
        Node::map(self.body.entries().iter().filter(asks).cloned()).at(self.body.span())
    }

    /// A copy in which its question is changed, and so are those of its children, with their selectors.
    fn with_question(&self, change: &mut dyn FnMut(&Node) -> Result<Node>) -> Result<Self> {
        let mut changed = self.clone();
        for Entry { key, value } in self.question().entries() {
            let mut child = |entry| {
                let child = Generator::one_in(entry)?.with_question(change)?;
                Ok(Generator { selector: change(&child.selector)?, ..child }.to_entry())
            };
            let value = match key.text() {
                "generators" => Node::seq(value.items().iter().map(&mut child).collect::<Result<Vec<_>>>()?),
                _ => change(value)?,
            };
            changed.body.insert(key.text(), value);
        }
        Ok(changed)
    }
}

/// What a generator gave.
pub struct Generated {
    pub kind: &'static str,
    pub span: Span,
    pub sets: Vec<Set>,
    /// It ran in an order of a matrix that was given up.
    is_abandoned: bool,
}

/// The state of one ApplicationSet's generators.
pub struct Expansion<'a> {
    pub world: &'a World<'a>,
    pub owner: &'a Node,
    pub filler: Filler<'a>,
    steps: Vec<Generated>,
    /// By what was asked, so that trying another order asks no server twice.
    answers: HashMap<String, Vec<Set>>,
    is_in_matrix: bool,
    /// Git paths that matched nothing, until a matrix learns whether that cost it a combination.
    unmatched: Vec<(Span, String)>,
    dropped: Vec<(Span, String)>,
    /// The Git patterns that have matched nothing, and whether that leaves a generator short by their own fault.
    missed: HashMap<Span, bool>,
}

impl<'a> Expansion<'a> {
    pub fn new(world: &'a World<'a>, owner: &'a Node, filler: Filler<'a>) -> Self {
        let (steps, answers, unmatched, dropped, missed) = Default::default();
        Expansion { world, owner, filler, steps, answers, is_in_matrix: false, unmatched, dropped, missed }
    }

    /// Each top-level generator with its sets. All run, since one may supply what another lacks.
    pub fn run(&mut self) -> std::result::Result<Vec<(Generator, Vec<Set>)>, Vec<Fault>> {
        let (mut outputs, mut faults) = (Vec::new(), Vec::new());
        for entry in self.owner.field("spec").list("generators") {
            for generator in Generator::all_in(entry).map_err(|fault| faults.push(fault)).unwrap_or_default() {
                match self.generate(&generator, &Dict::default(), 0) {
                    Ok(sets) => outputs.push((generator, sets)),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        self.warn_of_dropped();
        if faults.is_empty() { Ok(outputs) } else { Err(faults) }
    }

    /// `given` is a set of a matrix's earlier child, and `depth` counts the matrices and merges around.
    fn generate(&mut self, generator: &Generator, given: &Dict, depth: usize) -> Result<Vec<Set>> {
        let selector = LabelSelector::from_fields(&generator.selector)?;
        let mut rendered = generator.clone();
        if !given.is_empty() {
            rendered = generator.with_question(&mut |node| self.filler.fill(node, given, Asker::Generator))?;
        }
        let mut sets = match generator.kind {
            "matrix" => self.matrix(&rendered, depth),
            "merge" => self.merge(&rendered, depth),
            _ => self.single(&rendered, given),
        }
        .map_err(|fault| fault.map(|diagnostic| diagnostic.or_at(generator.span)))?;
        retain_selected(&mut sets, &selector);
        // A matrix or a merge around it writes to its sets.
        let kept = if depth == 0 { sets.clone() } else { sets.iter().map(Set::deep_copy).collect() };
        self.steps.push(Generated { kind: generator.kind, span: generator.span, sets: kept, is_abandoned: false });
        Ok(sets)
    }

    fn is_go(&self) -> bool {
        self.filler.engine.is_go()
    }

    /// One step for each generator, however often it ran.
    pub fn steps(&self, with_abandoned: bool) -> Vec<Generated> {
        let steps = self.steps.iter().filter(|step| with_abandoned || !step.is_abandoned);
        let join = |runs: Vec<&Generated>| Generated {
            sets: runs.iter().flat_map(|run| run.sets.clone()).collect(),
            ..*runs[0]
        };
        group_by(steps, |step| step.span).into_iter().map(join).collect()
    }

    pub fn suppliers(&self) -> Vec<Supplier> {
        let singles = self.steps(true).into_iter().filter(|step| !has_children(step.kind));
        let names = |sets: &[Set]| sets.iter().map(|set| names_in(&set.params)).collect();
        singles.map(|step| Supplier { kind: step.kind, span: step.span, sets: names(&step.sets) }).collect()
    }

    pub fn has_faulty_pattern(&self) -> bool {
        self.missed.values().any(|is_faulty| *is_faulty)
    }

    pub fn label_empty_generators(&self, warning: Diagnostic) -> Diagnostic {
        let steps = self.steps(false);
        let empty = steps.iter().filter(|step| step.sets.is_empty());
        let culprits: Vec<_> = empty.clone().filter(|step| !has_children(step.kind)).collect();
        let culprits = if culprits.is_empty() { empty.take(1).collect() } else { culprits };
        culprits
            .iter()
            .fold(warning, |warning, step| warning.label(step.span, "this generator gives no parameter sets"))
    }
}

fn has_children(kind: &str) -> bool {
    matches!(kind, "matrix" | "merge")
}

fn retain_selected(sets: &mut Vec<Set>, selector: &LabelSelector) {
    sets.retain(|set| selector.is_empty() || selector.matches_map(&set.params.flatten()));
}
