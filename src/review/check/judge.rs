//! The verdict on one object. What several units share untouched is judged once.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::quality::RandomState;

use crate::diagnostic::SourceMap;
use crate::kube::validation::custom::{Definition, Validator, Verdict};
use crate::kube::validation::{KubeVersion, check_object, check_update, is_built_in, waive_for_update};
use crate::sync::OnceEach;
use crate::yaml::Node;

const MOST_FINDINGS: usize = 100;

/// The nodes are kept so that no other takes their addresses, from which the key was made.
type Remembered = (Vec<Node>, Verdict);

pub struct Judge<'a> {
    pub sources: &'a SourceMap,
    version: KubeVersion,
    validator: Validator,
    hasher: RandomState,
    verdicts: OnceEach<u64, Arc<Remembered>>,
}

/// By content as deep as `levels`, where every overlay makes copies, and by address below.
fn identify(node: &Node, levels: usize, hasher: &mut impl Hasher) {
    (node.span(), node.text(), node.tag() as u8, node.style() as u8, node.entries().len()).hash(hasher);
    node.items().as_ptr().hash(hasher);
    if levels == 0 {
        return node.entries().as_ptr().hash(hasher);
    }
    for entry in node.entries() {
        identify(&entry.key, 0, hasher);
        identify(&entry.value, if entry.key.text() == "spec" { 0 } else { levels - 1 }, hasher);
    }
}

/// Blaming a finding means going through its object, so an object that is bad throughout would take quadratic time.
fn shortened(mut verdict: Verdict) -> Verdict {
    let findings = &mut verdict.findings;
    if findings.len() > MOST_FINDINGS {
        let more = findings.len() - MOST_FINDINGS;
        findings.sort_by_key(|finding| !finding.is_error());
        findings.truncate(MOST_FINDINGS);
        findings[MOST_FINDINGS - 1].hint = Some(format!("the object has {more} more findings, which are not shown"));
    }
    verdict
}

impl<'a> Judge<'a> {
    pub fn new(version: KubeVersion, sources: &'a SourceMap) -> Self {
        let (hasher, verdicts) = Default::default();
        Judge { sources, version, validator: Validator::new(version), hasher, verdicts }
    }

    fn once(&self, question: &str, nodes: &[&Node], judge: impl FnOnce() -> Verdict) -> Verdict {
        let mut hasher = self.hasher.build_hasher();
        question.hash(&mut hasher);
        nodes.iter().for_each(|node| identify(node, if node.get("kind").is_some() { 3 } else { 0 }, &mut hasher));
        let remember = || Arc::new((nodes.iter().copied().cloned().collect(), shortened(judge())));
        self.verdicts.get(hasher.finish(), remember).1.clone()
    }

    /// As an update of `old`, if that is given. `None` if its kind has no schema.
    pub fn verdict(&self, object: &Node, old: Option<&Node>, candidates: &[Definition]) -> Option<Verdict> {
        if !candidates.is_empty() {
            return self.custom(object, old, candidates);
        } else if !is_built_in(object.text_of("apiVersion"), object.text_of("kind")) {
            return None;
        }
        let of = |findings| Verdict { findings, ..Verdict::default() };
        let mut verdict = self.once("creation", &[object], || of(check_object(object, self.version)));
        if let Some(definition) = Definition::of(object) {
            let schemas =
                self.once("definition", &[definition.spec], || of(self.validator.check_definition(definition)));
            verdict.findings.extend(schemas.findings);
        }
        if let Some(old) = old.filter(|old| !old.shares_storage_with(object)) {
            waive_for_update(&mut verdict.findings, old, object, self.version);
            let update = self.once("update", &[object, old], || of(check_update(old, object, self.version)));
            verdict.findings.extend(update.findings);
        }
        Some(verdict)
    }

    /// It is not known which of the candidates the cluster has, so the mildest verdict counts.
    fn custom(&self, object: &Node, old: Option<&Node>, candidates: &[Definition]) -> Option<Verdict> {
        let errors = |verdict: &Verdict| verdict.findings.iter().filter(|finding| finding.is_error()).count();
        let mut refusals = Vec::new();
        for definition in candidates {
            let nodes: Vec<&Node> = [definition.spec, object].into_iter().chain(old).collect();
            match self.once("custom", &nodes, || self.validator.check(object, old, *definition)) {
                verdict if errors(&verdict) == 0 => return Some(verdict),
                verdict => refusals.push(verdict),
            }
        }
        let is_other_version = |verdict: &Verdict| verdict.findings.iter().any(|finding| finding.field == "apiVersion");
        refusals.into_iter().min_by_key(|verdict| (is_other_version(verdict), errors(verdict)))
    }
}
