//! Undoing edits, and rendering a unit again to see what they did.

use foldhash::HashMap;

use super::{Finder, Inquiry};
use crate::function::sops::is_decrypted;
use crate::gitops::units::{Kind, Unit};
use crate::kube::resource::Resource;
use crate::review::diff::change::ResourceChange;
use crate::review::diff::edits::Edit;
use crate::review::diff::resources;
use crate::yaml::Text;

/// For one unit, and for a run.
const MAX_TRIALS: usize = 16;
const MAX_TRIALS_IN_ALL: usize = 4000;

/// What some edits do on top of all the others.
pub struct Trial<'a> {
    pub edits: Vec<Edit<'a>>,
    /// `None` if the unit does not render without them.
    pub effects: Option<HashMap<[Text; 3], ResourceChange>>,
}

pub fn identity(resource: &Resource) -> [Text; 3] {
    [&resource.id().kind, &resource.id().namespace, &resource.id().name].map(Text::clone)
}

impl<'a> Inquiry<'a> {
    pub(super) fn trials(&self, suspects: &[Edit<'a>]) -> &[Trial<'a>] {
        self.trials.get_or_init(|| {
            let Finder { project, head: side, edits, comparer, unit_count } = self.finder;
            let Some(head) = self.pair.head.as_ref().filter(|head| self.is_quick(head)) else { return Vec::new() };
            // A new file matters through the line that lists it.
            let undoable: Vec<Edit> =
                suspects.iter().copied().filter(|edit| edit.file.is_on_both_sides() && !edit.file.is_link).collect();
            let limit = MAX_TRIALS.min(MAX_TRIALS_IN_ALL / unit_count);
            let by_file = undoable.len() > limit;
            let groups: Vec<&[Edit]> = undoable.chunk_by(|a, b| by_file && a.file.name == b.file.name).collect();
            let follows_route = self.edits_of_object().is_none_or(|edits| !edits.is_empty());
            let trial = |group: &&[Edit<'a>]| {
                let without = project.render_in(edits.undoing(group, suspects), side, head, follows_route);
                let effects = without.map(|without| {
                    let changes = resources::compare(&without, head.resources(), &head.destination.namespace, comparer);
                    changes.into_iter().map(|change| (identity(&change.resource), change)).collect()
                });
                Trial { edits: group.to_vec(), effects }
            };
            if groups.len() > limit { Vec::new() } else { groups.iter().map(trial).collect() }
        })
    }

    fn is_quick(&self, unit: &Unit) -> bool {
        let sources = self.finder.comparer.sources;
        let is_output_of_helm = |resource: &Resource| {
            let is_private = sources.locate(resource.span).is_some_and(|place| place.source.is_private);
            resource.history.from_chart || (is_private && !is_decrypted(resource.span, sources))
        };
        unit.kind != Kind::HelmRelease
            && !self.finder.project.options.functions.may_start_programs()
            && !unit.resources().iter().any(|resource| is_output_of_helm(resource))
    }
}
