//! A sub-application that the user's `helmfile` renders.

use super::edits::Edits;
use super::{HELMFILE_FOLDER, Stage};
use crate::diagnostic::{Diagnostic, Result};
use crate::gitops::argocd::plugin::command::output_of;
use crate::gitops::argocd::plugin::settings::{Argument, HELMFILE_CRDS, HELMFILE_MERGE, HELMFILE_PATCH, HELMFILE_PATH};
use crate::gitops::argocd::plugin::settings::{HELMFILE_TEMPLATE_PARAMS, Syntax};
use crate::gitops::source::Piece;
use crate::sync::locked;
use crate::yaml::{Node, parse};

const ONE_AT_A_TIME: &str = "--sequential-helmfiles";

/// The flags that name programs or files, and those that also come from the cluster.
const VETTED: Syntax = Syntax {
    switches: &[],
    valued: &[
        "args",
        "file",
        "helm-binary",
        "kube-version",
        "kustomize-binary",
        "post-renderer",
        "state-values-file",
        "values",
    ],
    short: &[("-b", "helm-binary"), ("-f", "file"), ("-k", "kustomize-binary")],
};

/// `file` is the helmfile, or the folder of them.
pub fn render(stage: &Stage, file: &str) -> Result<Piece> {
    let (settings, place) = (stage.settings, &stage.place);
    let program = stage.shared.trust.program(settings.text(&HELMFILE_PATH).unwrap_or("helmfile"), &stage.place.path)?;
    let mut arguments = arguments(stage).map_err(|error| settings.blame(&HELMFILE_TEMPLATE_PARAMS, error))?;
    match Edits::new(stage, &HELMFILE_MERGE, &HELMFILE_PATCH) {
        Some(_) if file == HELMFILE_FOLDER => {
            let message = format!("`helmfile-merge` and `helmfile-patch` leave `{}` as it is", place.show(file));
            stage.session.reporter.warn(Diagnostic::warning("ignored-setting", message));
        }
        Some(edits) => stage.write(file, &edits.rewrite(place.read(file)?, &place.show(file))?)?,
        None => {}
    }
    let scratch = stage.shared.cache.scratch()?;
    let what = format!("helmfile in `{}`", stage.shown());
    let command = || stage.tool(program.clone(), scratch.path()).current_dir(&place.path).arg("template");
    let helmfiles = texts(stage, file)?;
    if !helmfiles.iter().any(|text| sets_kube_version(text, stage)) {
        add_kube_version(stage, &mut arguments);
    }
    let has_several = helmfiles.len() > 1 || helmfiles.iter().any(|text| text.contains("helmfiles:"));
    // Files that helmfile reads side by side overwrite each other's `--args`. An older one has no such flag, and no need.
    let takes_turns = add_api_versions(stage, &mut arguments)
        && has_several
        && String::from_utf8_lossy(&output_of(command().arg("--help"), &what)?).contains(ONE_AT_A_TIME);
    let switches = [settings.is_on(&HELMFILE_CRDS).then_some("--include-crds"), takes_turns.then_some(ONE_AT_A_TIME)];
    let command = command().args(switches.into_iter().flatten()).args(arguments.iter().map(Argument::spell));
    let _turn = locked(&stage.shared.helmfile_turn);
    Piece::release(&what, output_of(command, &what)?, stage.sources())
}

fn texts(stage: &Stage, file: &str) -> Result<Vec<String>> {
    let place = if file == HELMFILE_FOLDER { &stage.place.enter(file)? } else { &stage.place };
    let files = place
        .walk(|_, items| items.retain(|item| !item.is_folder && (file == HELMFILE_FOLDER || item.name == file)))?;
    // helmfile has its own words for a file that cannot be read.
    Ok(files.iter().filter_map(|file| String::from_utf8(place.read(file).ok()?).ok()).collect())
}

/// For itself or for a release. The flag would beat that, where a kustomization's chart keeps its own.
fn sets_kube_version(text: &str, stage: &Stage) -> bool {
    let sets_it = |node: &Node| node.get("kubeVersion").is_some();
    let in_document =
        |top: &Node| sets_it(top) || top.get("releases").is_some_and(|list| list.items().iter().any(sets_it));
    // A template may not be YAML yet.
    let documents =
        || parse::documents(&*stage.session.reporter.fork().sources.add_private("helmfile", text.to_owned())?);
    text.contains("kubeVersion:") && documents().map_or(true, |documents| documents.iter().any(in_document))
}

/// First, so that one among the user's arguments wins.
fn add_kube_version(stage: &Stage, arguments: &mut Vec<Argument>) {
    let version = stage.shared.environment.kube_version();
    if !version.is_empty() {
        arguments.insert(0, Argument::Valued("kube-version", version));
    }
}

/// helmfile has no flag for them, and reads only its last `--args`, which it splits at spaces. Whether there are any.
fn add_api_versions(stage: &Stage, arguments: &mut Vec<Argument>) -> bool {
    let mut versions = stage.shared.environment.api_versions();
    versions.retain(|version| !version.contains(' '));
    let own = arguments.iter().rev().find_map(|argument| match argument {
        Argument::Valued("args", own) => Some(own.as_str()),
        _ => None,
    });
    let joined = format!("--api-versions={} {}", versions.join(","), own.unwrap_or_default());
    arguments.extend((!versions.is_empty()).then_some(Argument::Valued("args", joined)));
    !versions.is_empty()
}

fn arguments(stage: &Stage) -> Result<Vec<Argument>> {
    let unquoted = |word: String| {
        let inner = ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote));
        inner.unwrap_or(&word).to_owned()
    };
    let words = stage.settings.list(&HELMFILE_TEMPLATE_PARAMS)?.into_iter().map(unquoted).collect();
    let vet = |argument: Argument| {
        match &argument {
            Argument::Valued("kube-version", _) => {}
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
        Ok(argument)
    };
    VETTED.read(words)?.into_iter().map(vet).collect()
}
