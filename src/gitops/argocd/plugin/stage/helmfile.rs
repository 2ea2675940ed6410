//! A sub-application that the user's `helmfile` renders.

use super::edits::Edits;
use super::{HELMFILE_FOLDER, Stage};
use crate::diagnostic::{Diagnostic, Result};
use crate::gitops::argocd::plugin::command::output_of;
use crate::gitops::argocd::plugin::settings::{Argument, HELMFILE_CRDS, HELMFILE_MERGE, HELMFILE_PATCH, HELMFILE_PATH};
use crate::gitops::argocd::plugin::settings::{HELMFILE_TEMPLATE_PARAMS, Syntax};
use crate::gitops::source::Piece;
use crate::sync::locked;

/// The flags that name programs or files.
const VETTED: Syntax = Syntax {
    switches: &[],
    valued: &["args", "file", "helm-binary", "kustomize-binary", "post-renderer", "state-values-file", "values"],
    short: &[("-b", "helm-binary"), ("-f", "file"), ("-k", "kustomize-binary")],
};

/// `file` is the helmfile, or the folder of them.
pub fn render(stage: &Stage, file: &str) -> Result<Piece> {
    let (settings, place) = (stage.settings, &stage.place);
    let program = stage.shared.trust.program(settings.text(&HELMFILE_PATH).unwrap_or("helmfile"), &stage.place.path)?;
    let arguments = arguments(stage).map_err(|error| settings.blame(&HELMFILE_TEMPLATE_PARAMS, error))?;
    match Edits::new(stage, &HELMFILE_MERGE, &HELMFILE_PATCH) {
        Some(_) if file == HELMFILE_FOLDER => {
            let message = format!("`helmfile-merge` and `helmfile-patch` leave `{}` as it is", place.show(file));
            stage.session.reporter.warn(Diagnostic::warning("ignored-setting", message));
        }
        Some(edits) => stage.write(file, &edits.rewrite(place.read(file)?, &place.show(file))?)?,
        None => {}
    }
    let scratch = stage.shared.cache.scratch()?;
    let command = stage.tool(program, scratch.path()).current_dir(&stage.place.path).arg("template");
    let command = command.args(settings.is_on(&HELMFILE_CRDS).then_some("--include-crds")).args(arguments);
    let what = format!("helmfile in `{}`", stage.shown());
    let _turn = locked(&stage.shared.helmfile_turn);
    Piece::release(&what, output_of(command, &what)?, stage.sources())
}

fn arguments(stage: &Stage) -> Result<Vec<String>> {
    let unquoted = |word: String| {
        let inner = ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote));
        inner.unwrap_or(&word).to_owned()
    };
    let words = stage.settings.list(&HELMFILE_TEMPLATE_PARAMS)?.into_iter().map(unquoted).collect();
    let vet = |argument: Argument| {
        match &argument {
            Argument::Valued("args", _) => stage.shared.trust.require_all(&argument.describe())?,
            Argument::Valued("file" | "state-values-file" | "values", url) if url.contains("://") => {
                stage.shared.trust.require_all(&format!("a URL after {}", argument.describe()))?
            }
            Argument::Valued("file" | "state-values-file" | "values", path) => drop(stage.place.find(path)?),
            Argument::Valued(_, program) if program.contains('/') => {
                drop(stage.shared.trust.program(program, &stage.place.path)?)
            }
            Argument::Valued(_, program) => stage.shared.trust.require_name(program)?,
            _ => {}
        }
        Ok(argument.spell())
    };
    VETTED.read(words)?.into_iter().map(vet).collect()
}
