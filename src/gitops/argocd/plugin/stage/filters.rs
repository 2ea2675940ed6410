//! Preprocessors, which edit a sub-application's files, and plugins, which filter its YAML.

use super::Stage;
use crate::diagnostic::{Diagnostic, Result};
use crate::gitops::argocd::plugin::command::{name_of, output_of, prepare};
use crate::gitops::argocd::plugin::manifests::{Piece, as_plugin_input};
use crate::gitops::argocd::plugin::settings::{PLUGINS, PREPROCESSORS};
use crate::gitops::argocd::plugin::{Part, Run};

pub fn preprocess(run: &Run, Part { name, settings }: &Part) -> Result<()> {
    for line in settings.list(&PREPROCESSORS)? {
        let what = format!("the preprocessor `{}`", name_of(&line));
        prepare(&line, &run.tree.app.join(name), run.trust)
            .and_then(|program| output_of(program.envs(&run.request.environment.0), &what))
            .map_err(|error| settings.blame(&PREPROCESSORS, error))?;
    }
    Ok(())
}

/// Only what the last one prints has to be YAML.
pub fn apply_plugins(stage: &Stage, pieces: Vec<Piece>) -> Result<Vec<Piece>> {
    let (run, lines) = (stage.run, stage.settings.list(&PLUGINS)?);
    if lines.is_empty() {
        return Ok(pieces);
    }
    let (mut text, mut what) = (as_plugin_input(&pieces).into_bytes(), String::new());
    for line in &lines {
        what = format!("the plugin `{}`", name_of(line));
        let output = prepare(line, &stage.folder, run.trust)
            .and_then(|program| output_of(program.envs(&run.request.environment.0).input(&text), &what))
            .map_err(|error| stage.settings.blame(&PLUGINS, error))?;
        if output.trim_ascii().is_empty() && !text.trim_ascii().is_empty() {
            let message = format!("{what} printed nothing, which removes every resource of `{}`", stage.shown);
            run.reporter.warn(Diagnostic::warning("function-dropped-input", message));
        }
        text = output;
    }
    Ok(vec![Piece::printed(&format!("{what} in `{}`", stage.shown), text, stage.sources())?])
}
