//! A binding's subject from another namespace, which `namespace` has taken over.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::doubt::Doubt;
use crate::kube::resource::Resource;
use crate::yaml::Node;

pub struct Subjects<'a> {
    resources: &'a [Box<Resource>],
    /// From which namespace to which anything but a role or a binding has moved.
    moves: OnceLock<HashSet<(&'a str, &'a str)>>,
}

impl<'a> Subjects<'a> {
    pub fn new(resources: &'a [Box<Resource>]) -> Self {
        Subjects { resources, moves: OnceLock::new() }
    }

    /// Then the account, or the pods that use it, have come along, and the subject is right to follow.
    fn has_moved(&self, from: &str, to: &str) -> bool {
        let moves = self.moves.get_or_init(|| {
            let others = self.resources.iter().filter(|resource| !resource.id().kind.starts_with("Role"));
            others
                .flat_map(|resource| {
                    resource.history.earlier_identities().map(|had| (had.scope, resource.id().scope()))
                })
                .collect()
        });
        from != to && moves.contains(&(from, to))
    }

    pub fn check(&self, binding: &Resource, reporter: &Reporter) {
        if binding.history.doubts.is_empty() {
            return;
        }
        let subjects = binding.node.get("subjects").map_or(&[][..], Node::items).iter();
        let subjects = subjects.map(|subject| (subject.text_of("name"), subject.text_of("namespace")));
        let (present, namespaces): (HashSet<_>, HashMap<_, _>) = (subjects.clone().collect(), subjects.rev().collect());
        for doubt in &binding.history.doubts {
            let Doubt::MovedSubject { account, from, written, moved_by } = doubt else { continue };
            let Some(to) = namespaces.get(account.as_str()) else { continue };
            // A later patch may have put it back.
            if present.contains(&(account.as_str(), from.as_str())) || self.has_moved(from, to) {
                continue;
            }
            let message = format!(
                "{} grants its role to the account `{account}` of `{to}`, in place of that of `{from}`",
                binding.id()
            );
            let hint = "set it back with a patch in an overlay, or use a NamespaceTransformer with `setRoleBindingSubjects: none`";
            let warning = Diagnostic::warning("wide-target", message).at(*written);
            reporter.warn(warning.label(*moved_by, "this overwrites it").help(hint));
        }
    }
}
