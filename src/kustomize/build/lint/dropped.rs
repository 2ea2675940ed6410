//! Resources that `local-config` takes out of the build, and that do not seem meant to go.

use foldhash::HashMap;

use super::Field;
use crate::diagnostic::{Diagnostic, Reporter, Span};
use crate::kube::doubt::Doubt;
use crate::kube::resource::{Id, Resource};
use crate::yaml::{Node, Text};

/// Those with a hash, by name and scope: nothing else can supply an object of such a name.
#[derive(Default)]
pub struct Dropped(HashMap<Text, HashMap<Text, (Id, Span)>>);

impl Dropped {
    /// `mark` is the value of its `local-config`.
    pub fn add(&mut self, resource: &Resource, mark: &Node, reporter: &Reporter) {
        let id = resource.id();
        let copied_by = resource.history.doubts.iter().find_map(|doubt| match doubt {
            Doubt::InheritedLocalConfig { copied_by } => Some(*copied_by),
            _ => None,
        });
        if let Some(copied_by) = copied_by {
            let message = format!("{id} is left out of the output, since it has inherited `local-config`");
            let warning =
                Diagnostic::warning("resource-dropped", message).label(copied_by, "this passes the mark on to it");
            reporter.warn(
                warning.help("if it is meant to be printed, keep the mark from it, or remove that with a later patch"),
            );
        } else if ["false", "no", "off", "0"].iter().any(|word| word.eq_ignore_ascii_case(mark.text())) {
            let message = format!("{id} is left out of the output, since its `local-config` is not exactly `false`");
            let warning = Diagnostic::warning("resource-dropped", message).at(mark.span());
            reporter.warn(warning.help("write \"false\", or remove the annotation"));
        } else if resource.history.needs_hash {
            self.0.entry(id.name.clone()).or_default().insert(id.scope().into(), (id.clone(), mark.span()));
        }
    }

    #[inline]
    pub(super) fn check(&self, field: &Field, referrer: &Resource, reporter: &Reporter) {
        if self.0.is_empty() || (field.key, field.parent) == ("name", "metadata") {
            return;
        }
        let namesakes = self.0.get(field.value.text());
        if let Some((id, mark)) = namesakes.and_then(|namesakes| namesakes.get(referrer.id().scope())) {
            let message =
                format!("{id} is left out of the output by `local-config`, yet {} refers to it", referrer.id());
            let warning = Diagnostic::warning("resource-dropped", message).at(*mark);
            let hint = "to keep it, give its generator that annotation with the value \"false\", under `options`";
            reporter.warn(warning.label(referrer.span, "this needs it").help(hint));
        }
    }
}
