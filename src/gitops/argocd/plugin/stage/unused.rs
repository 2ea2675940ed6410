//! What the layout of an application leaves without effect.

use super::{Stage, Tools};
use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::gitops::argocd::plugin::discover::manifest_files;
use crate::gitops::argocd::plugin::manifests::Checked;
use crate::gitops::argocd::plugin::settings::{HELM_MERGE, HELM_PATCH, HELM_VALUES, HELMFILE_MERGE, HELMFILE_PATCH};
use crate::gitops::argocd::plugin::settings::{KUSTOMIZE_MERGE, KUSTOMIZE_PATCH, Setting};
use crate::kustomize::config::FILE_NAMES;

/// Those that edit or name files of a tool that none of their sub-applications uses.
pub fn warn_of_unused_settings(stages: &[Stage], reporter: &Reporter) {
    let warn = |what: &str, settings: &[Setting], has_it: fn(&Tools) -> bool| {
        for setting in settings {
            let having = || stages.iter().filter(|stage| stage.settings.is_given_by_application(setting));
            if let Some(stage) = having().next().filter(|_| !having().any(|stage| has_it(&stage.tools))) {
                let origin = stage.settings.origin(setting);
                let message = format!("`{origin}` has no effect, since no sub-application that it is for has {what}");
                reporter
                    .warn(Diagnostic::warning("ignored-setting", message).help("`krmfn render --discover` lists them"));
            }
        }
    };
    warn("a `Chart.yaml`", &[HELM_VALUES, HELM_MERGE, HELM_PATCH], |tools| tools.chart);
    warn("a kustomization", &[KUSTOMIZE_MERGE, KUSTOMIZE_PATCH], |tools| tools.kustomization.is_some());
    warn("a helmfile", &[HELMFILE_MERGE, HELMFILE_PATCH], |tools| tools.helmfile.is_some());
}

impl Stage<'_> {
    /// One file at the top has a chart or a kustomization further down read as plain YAML.
    pub(super) fn explain_plain_yaml(&self, outcome: Result<Vec<Checked>>) -> Result<Vec<Checked>> {
        if self.tools.chart || self.tools.helmfile.is_some() || self.tools.kustomization.is_some() {
            return outcome;
        }
        let checked = outcome.map_err(|error| self.with_cause(&error.alone()).unwrap_or(error))?;
        let mut objects = checked.iter().flat_map(|piece| &piece.objects);
        if let Some(object) =
            objects.find(|object| object.text_of("apiVersion").starts_with("kustomize.config.k8s.io/"))
        {
            let warning = Diagnostic::warning("unbuilt-kustomization", "this kustomization is printed, and not built");
            let warning = warning.at(object.span());
            self.session.reporter.warn(self.with_cause(&warning).unwrap_or(warning));
        }
        Ok(checked)
    }

    fn with_cause(&self, fault: &Diagnostic) -> Option<Diagnostic> {
        let files = manifest_files(&self.place, self.shared.ignored).ok()?;
        let is_for_a_tool = |name: &str| matches!(name, "Chart.yaml" | "helmfile.yaml") || FILE_NAMES.contains(&name);
        let buried = files.iter().find(|file| file.rsplit_once('/').is_some_and(|(_, name)| is_for_a_tool(name)))?;
        // A hidden file makes a sub-application too, though it is no manifest.
        let top = files.iter().find(|file| !file.contains('/')).map(|file| format!("`{}`", self.place.show(file)));
        let note = format!(
            "{} makes all of `{}` one sub-application of plain YAML, so `{}` is read as a manifest",
            top.as_deref().unwrap_or("a file at its top"),
            self.shown(),
            self.place.show(buried)
        );
        let help =
            top.map(|_| format!("move the YAML files at the top of `{}` into a folder of their own", self.shown()));
        Some(fault.clone().note(note).maybe_help(help))
    }
}
