//! The chain of KRM functions.

use std::path::Path;

use super::Stage;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::function::Site;
use crate::gitops::argocd::plugin::settings::{FUNCTIONS, Settings};
use crate::gitops::source::Place;
use crate::kube::resource::objects;
use crate::kustomize::config::SpannedText;
use crate::yaml::Node;

enum Entry<'a> {
    Inline(&'a str),
    /// A file of configs.
    File(&'a str),
    /// A function's name, and its arguments.
    Line(&'a str),
}

impl<'a> Entry<'a> {
    fn of(written: &'a str) -> Self {
        let trimmed = written.trim();
        if trimmed.starts_with('{') || trimmed.contains('\n') {
            Entry::Inline(written)
        } else if !trimmed.contains(' ') && (trimmed.ends_with(".yaml") || trimmed.ends_with(".yml")) {
            Entry::File(trimmed)
        } else {
            Entry::Line(trimmed)
        }
    }
}

/// The files that configure functions, and so are no manifests.
pub fn function_configs<'a>(app: &Place, settings: impl Iterator<Item = &'a Settings>) -> Result<Vec<String>> {
    let mut entries = Diagnostic::gather(settings.map(|settings| settings.list(&FUNCTIONS)))?.concat();
    entries.retain(|entry| matches!(Entry::of(entry), Entry::File(_)));
    Ok(entries.iter().map(|file| app.show(file.trim())).collect())
}

/// Paths start at the application's folder, since one chain may serve many sub-applications.
pub fn apply(stage: &Stage, chain: &[String], mut resources: Vec<Node>) -> Result<Vec<Node>> {
    let (app, host) = (stage.shared.app, &stage.session.functions);
    let read = |path: &SpannedText| app.read(path.as_str()).map_err(|error| error.or_at(path.span));
    let site = Site {
        folder: &app.path,
        shown: Path::new(&app.shown),
        tree: &app.tree,
        read: &read,
        reporter: stage.session.reporter,
    };
    for entry in chain {
        let source = match Entry::of(entry) {
            Entry::Inline(text) => {
                stage.sources().add_private(stage.settings.origin(&FUNCTIONS), text.replace("\r\n", "\n"))?
            }
            Entry::File(path) => app.text(path, stage.sources())?,
            Entry::Line(line) => {
                let words = shlex::split(line).unwrap_or_default();
                let Some((name, arguments)) = words.split_first() else {
                    return Err(
                        Code::InvalidSetting.error("a function needs a name, and every quote in its line closed")
                    );
                };
                resources = host.load_named(name, arguments, None, site)?.apply(&resources)?;
                continue;
            }
        };
        for config in objects(&source)? {
            resources = host.load(&config, config.text_of("kind"), site)?.apply(&resources)?;
        }
    }
    Ok(resources)
}
