//! Why a field has its value. A build with a journal keeps every revision of each resource, and the
//! writes are found by comparing them, which works alike for patches, plugins and charts.

mod blame;
mod field;
mod report;

pub use blame::blame;
pub use field::writes_to;
pub use report::{Explanation, Write};

use crate::diagnostic::{Code, Result, Span, did_you_mean};
use crate::kube::resource::{Resource, Revision};
use crate::kustomize::build::Built;
use crate::yaml::{Node, same_data, scalar};

/// The resource that `KIND/NAME` means: by its final name, or else an earlier one, or else among the removed.
pub fn find<'a>(built: &'a Built, wanted: &str, namespace: Option<&str>) -> Result<&'a Resource> {
    let Some((kind, name)) = wanted.split_once('/') else {
        return Err(Code::InvalidArgument
            .error(format!("`{wanted}` is not of the form KIND/NAME"))
            .help("for example, `Deployment/web`"));
    };
    let all = || built.resources.iter().chain(&built.removed).map(Box::as_ref);
    let is_kind = |resource: &&Resource| resource.identities().any(|had| had.kind.eq_ignore_ascii_case(kind));
    let in_namespace = |resource: &&Resource| namespace.is_none_or(|namespace| resource.id().scope() == namespace);
    let had_name = |resource: &&Resource| {
        resource
            .journal
            .iter()
            .any(|revision| revision.node.get("metadata").is_some_and(|metadata| metadata.text_of("name") == name))
    };
    let namesakes: Vec<&Resource> = all().filter(is_kind).filter(in_namespace).filter(had_name).collect();
    let rank = |resource: &&Resource| (resource.node.is_null(), resource.id().name != name);
    let best = namesakes.iter().map(rank).min();
    match namesakes.into_iter().filter(|resource| Some(rank(resource)) == best).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let names = all().filter(is_kind).flat_map(Resource::identities).map(|had| had.name);
            let elsewhere = all().filter(is_kind).find(had_name).map(|other| format!("there is {}", other.id()));
            let hint = elsewhere.or_else(|| did_you_mean(name, names));
            let hint = hint.or_else(|| did_you_mean(kind, all().map(|resource| resource.id().kind.as_str())));
            Err(Code::ResourceNotFound.error(format!("the build has no {kind} named `{name}`")).maybe_help(hint))
        }
        ref several => {
            let listed: Vec<String> = several.iter().take(5).map(|resource| resource.id().to_string()).collect();
            Err(Code::AmbiguousResource
                .error(format!("{} resources are or were `{wanted}`", several.len()))
                .note(format!("among them {}", listed.join(", ")))
                .help("give the final name, and `--namespace` if that is not enough"))
        }
    }
}

fn print_alike(a: &Node, b: &Node) -> bool {
    scalar::read_printed(a, false).ok() == scalar::read_printed(b, false).ok()
}

/// A resource's revisions, oldest first.
struct Journal<'a>(&'a [Revision]);

impl Journal<'_> {
    /// A plugin or a generator hands back a new tree, whose positions say nothing about what it changed.
    fn is_new_tree(&self, number: usize) -> bool {
        number > 0 && self.0[number].node.span() != self.0[number - 1].node.span()
    }

    /// Whether a revision wrote this field. Writing the value that was there counts, if it can be told.
    fn wrote(&self, number: usize, old: Option<&Node>, new: Option<&Node>) -> bool {
        match (old, new) {
            (Some(old), Some(new)) => {
                !same_data(old, new, print_alike)
                    || (new.is_scalar() && old.span() != new.span() && !self.is_new_tree(number))
            }
            _ => old.is_some() != new.is_some(),
        }
    }

    /// Where the value of a write is written, or else the instruction that made it.
    fn place(&self, number: usize, old: Option<&Node>, new: Option<&Node>) -> Span {
        let cause = &self.0[number].cause;
        let own = new.map_or(Span::NONE, Node::span);
        let is_plugin_output =
            self.is_new_tree(number) && !matches!(cause.what.as_str(), "configMapGenerator" | "secretGenerator");
        if is_plugin_output || old.is_some_and(|old| old.span() == own) {
            cause.span.or(own)
        } else {
            own.or(cause.span)
        }
    }
}
