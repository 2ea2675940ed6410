//! One kustomization within a build.

use std::sync::Arc;

use super::Attempt;
use super::origin::Origin;
use crate::diagnostic::{Diagnostic, Reporter, Result, Span};
use crate::kube::resource::Context;
use crate::kustomize::config::{Kustomization, SpannedText};
use crate::kustomize::loader::{Folder, Loader};
use crate::yaml::{Node, Text};

pub struct Scope<'a> {
    pub attempt: &'a Attempt<'a>,
    /// Its own, if its warnings are to be kept with it.
    pub reporter: &'a Reporter,
    pub folder: Arc<Folder>,
    pub file_name: &'static str,
    pub kustomization: Kustomization,
    /// Present if the top kustomization has `buildMetadata`.
    pub origin: Option<Origin>,
    /// For charts that name none: this kustomization's namespace, or else the nearest enclosing one's.
    pub chart_namespace: Text,
    /// Whether it is a Component that no Kustomization has led to.
    pub is_lone_component: bool,
}

impl<'a> Scope<'a> {
    pub fn loader(&self) -> Loader<'_> {
        Loader { folder: &self.folder, access: &self.attempt.session.access, sources: &self.reporter.sources }
    }

    pub fn context(&self, what: &str, span: Span) -> Context<'a> {
        Context { reporter: self.reporter, ..self.attempt.context(what, span) }
    }

    pub(super) fn origin_of(&self, entry: &str) -> Option<Origin> {
        self.origin.as_ref().map(|origin| origin.join(entry))
    }

    /// Reads the kustomization of a base or a component.
    pub(super) fn enter(&self, folder: Folder, entry: &SpannedText, reporter: &'a Reporter) -> Result<Scope<'a>> {
        self.attempt.count_kustomization()?;
        let folder = Arc::new(folder);
        let loader = Loader { folder: &folder, sources: &reporter.sources, ..self.loader() };
        let (file_name, source) = loader.kustomization()?;
        let kustomization = read(&Kustomization::parse(&source)?, &folder, reporter)?;
        self.attempt.read_openapi(&kustomization.openapi, &loader)?;
        if let Some(options) = kustomization.sort_options.as_ref().filter(|own| own.order.value != self.attempt.order) {
            let message = "`sortOptions` is ignored, since only the top kustomization's counts";
            reporter.warn(Diagnostic::warning("ignored-field", message).at(options.span));
        }
        let own_namespace = Some(&kustomization.namespace.value).filter(|namespace| !namespace.is_empty());
        let chart_namespace = own_namespace.unwrap_or(&self.chart_namespace).clone();
        Ok(Scope {
            is_lone_component: self.is_lone_component && kustomization.is_component(),
            attempt: self.attempt,
            reporter,
            origin: self.origin_of(entry),
            folder,
            file_name,
            kustomization,
            chart_namespace,
        })
    }
}

/// Whoever includes a remote base cannot mend its deprecated fields.
fn read(document: &Node, folder: &Folder, reporter: &Reporter) -> Result<Kustomization> {
    if !folder.is_remote || !folder.route().any(|step| step.url.is_some() && step.parent.is_some()) {
        return Kustomization::from_document(document, reporter);
    }
    let own = reporter.fork();
    let outcome = Kustomization::from_document(document, &own);
    own.into_distinct_warnings().into_iter().filter(|it| it.name() != "deprecated").for_each(|it| reporter.warn(it));
    outcome
}
