//! One kustomization within a build.

use std::sync::Arc;

use super::Run;
use super::origin::Origin;
use crate::config::{Kustomization, Word};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::resource::Context;
use crate::source::{Folder, Loader};
use crate::yaml::Text;

pub struct Scope<'a> {
    pub run: &'a Run<'a>,
    pub folder: Arc<Folder>,
    pub file_name: &'static str,
    pub kustomization: Kustomization,
    /// Present if the top kustomization has `buildMetadata`.
    pub origin: Option<Origin>,
    /// For charts that name none: this kustomization's namespace, or else the nearest enclosing one's.
    pub chart_namespace: Text,
}

impl<'a> Scope<'a> {
    pub fn loader(&self) -> Loader<'_> {
        self.loader_in(&self.folder)
    }

    fn loader_in<'b>(&'b self, folder: &'b Arc<Folder>) -> Loader<'b> {
        Loader { folder, access: &self.run.session.access, sources: &self.run.reporter.sources }
    }

    pub fn context(&self, what: &str, span: Span) -> Context<'a> {
        self.run.context(what, span)
    }

    /// Says that a program has run, and may have changed any file.
    pub fn note_side_effect(&self) {
        self.run.memo().clear();
    }

    pub(super) fn origin_of(&self, entry: &str) -> Option<Origin> {
        self.origin.as_ref().map(|origin| origin.join(entry))
    }

    /// Reads the kustomization of a base or a component.
    pub(super) fn enter(&self, folder: Folder, entry: &Word) -> Result<Scope<'a>> {
        self.run.count_kustomization()?;
        let folder = Arc::new(folder);
        let loader = self.loader_in(&folder);
        let (file_name, source) = loader.kustomization()?;
        let kustomization = Kustomization::from_document(&Kustomization::parse(&source)?, self.run.reporter)?;
        self.run.read_openapi(&kustomization.openapi, &loader)?;
        if let Some(options) = kustomization.sort_options.as_ref().filter(|own| own.order.value != self.run.order) {
            let message = "`sortOptions` is ignored, since only the top kustomization's counts";
            self.run.reporter.warn(Diagnostic::warning("ignored-field", message).at(options.span));
        }
        let own_namespace = Some(&kustomization.namespace.value).filter(|namespace| !namespace.is_empty());
        let chart_namespace = own_namespace.unwrap_or(&self.chart_namespace).clone();
        Ok(Scope { run: self.run, origin: self.origin_of(entry), folder, file_name, kustomization, chart_namespace })
    }
}
