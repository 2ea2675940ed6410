//! A Component that is built by itself, as by a job that builds every folder. What it is for is not there.

use super::Scope;
use crate::diagnostic::{Code, Diagnostic, Result, UNMATCHED};
use crate::kube::resource::Context;

const ABSENCES: [Code; 3] = [Code::CrdNotFound, Code::PatchTargetNotFound, Code::ResourceNotFound];
const REMEDY: &str = "build a kustomization that lists it under `components`";

impl Scope<'_> {
    fn says_it_is_alone(&self) -> String {
        format!("`{}` is a Component, and is built without the resources that it is for", self.folder.show(""))
    }

    /// For an error that says that a resource is missing.
    pub(super) fn excuse_absence(&self, error: Diagnostic) -> Diagnostic {
        if self.is_lone_component { error.without_help().note(self.says_it_is_alone()).help(REMEDY) } else { error }
    }

    /// Runs one of its steps, and calls it a Component where the step would say that it finds nothing.
    pub(super) fn run_alone(&self, context: &Context, step: impl FnOnce(&Context) -> Result<()>) -> Result<()> {
        let own = self.reporter.fork();
        let outcome = step(&Context { reporter: &own, ..context.clone() });
        if own.discard(|warning| UNMATCHED.contains(&warning.name())) {
            let warning = Diagnostic::warning("component-alone", self.says_it_is_alone());
            own.warn(warning.at(self.kustomization.kind.span).help(REMEDY));
        }
        self.reporter.adopt(own);
        outcome.map_err(
            |error| if ABSENCES.iter().any(|code| error.is(*code)) { self.excuse_absence(error) } else { error },
        )
    }
}
