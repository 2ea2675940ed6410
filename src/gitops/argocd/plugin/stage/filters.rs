//! Preprocessors, which edit a sub-application's files, and plugins, which filter its YAML.

use super::{Rendering, Stage};
use crate::diagnostic::{Diagnostic, Result};
use crate::gitops::argocd::plugin::Part;
use crate::gitops::argocd::plugin::command::{name_of, output_of, prepare};
use crate::gitops::argocd::plugin::manifests::as_plugin_input;
use crate::gitops::argocd::plugin::settings::{PLUGINS, PREPROCESSORS};
use crate::gitops::source::Piece;

pub(in crate::gitops::argocd::plugin) fn preprocess(shared: &Rendering, Part { name, settings }: &Part) -> Result<()> {
    for line in settings.list(&PREPROCESSORS)? {
        let what = format!("the preprocessor `{}`", name_of(&line));
        prepare(&line, &shared.app.path.join(name), shared.trust)
            .and_then(|program| output_of(program.envs(&shared.environment.0), &what))
            .map_err(|error| settings.blame(&PREPROCESSORS, error))?;
    }
    Ok(())
}

/// Only what the last one prints has to be YAML.
pub fn apply_plugins(stage: &Stage, pieces: Vec<Piece>) -> Result<Vec<Piece>> {
    let (shared, lines) = (stage.shared, stage.settings.list(&PLUGINS)?);
    if lines.is_empty() {
        return Ok(pieces);
    }
    let (mut text, mut what) = (as_plugin_input(&pieces)?.into_bytes(), String::new());
    for line in &lines {
        what = format!("the plugin `{}`", name_of(line));
        let output = prepare(line, &stage.place.path, shared.trust)
            .and_then(|program| output_of(program.envs(&shared.environment.0).input(&text), &what))
            .map_err(|error| stage.settings.blame(&PLUGINS, error))?;
        if output.trim_ascii().is_empty() && !text.trim_ascii().is_empty() {
            let message = format!("{what} printed nothing, which removes every resource of `{}`", stage.shown());
            stage.session.reporter.warn(Diagnostic::warning("function-dropped-input", message));
        }
        text = output;
    }
    Ok(vec![Piece::printed(&format!("{what} in `{}`", stage.shown()), text, stage.sources())?])
}
