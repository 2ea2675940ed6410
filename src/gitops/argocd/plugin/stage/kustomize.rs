//! A sub-application with a kustomization.

use super::edits::Edits;
use super::{Rendering, Stage};
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::plugin::command::output_of;
use crate::gitops::argocd::plugin::settings::{
    Argument, KUSTOMIZE_MERGE, KUSTOMIZE_PARAMS, KUSTOMIZE_PATCH, KUSTOMIZE_PATH, Syntax,
};
use crate::gitops::source::{Piece, Source};
use crate::io::disk::clean;
use crate::kustomize::build::BuildOptions;
use crate::kustomize::config::Kustomization;
use crate::kustomize::postrender::USUAL_FILE_NAME;
use crate::yaml::{Node, emit};

pub const PROGRAM: &str = "kustomize";
/// Where another kustomize finds a chart's output, unless its kustomization has a place for that.
const RELEASE_FILE: &str = "_lovely_resource.yaml";

#[rustfmt::skip]
const BUILD: Syntax = Syntax {
    switches: &[
        "as-current-user", "enable-alpha-plugins", "enable-exec", "enable-helm", "enable-managedby-label", "helm-debug",
        "network", "stack-trace",
    ],
    valued: &[
        "env", "helm-api-versions", "helm-command", "helm-kube-version", "load-restrictor", "mount", "network-name",
        "reorder",
    ],
    short: &[("-e", "env")],
};

/// Arguments of `kustomize build`, as far as an Application may choose them.
pub fn apply_arguments(shared: &Rendering, words: Vec<String>, settings: &mut BuildOptions) -> Result<()> {
    let mut api_versions = Vec::new();
    for argument in BUILD.read(words)? {
        match &argument {
            Argument::Switch("enable-managedby-label", is_on) => settings.managed_by_label = *is_on,
            Argument::Switch("helm-debug", is_on) => settings.helm.debug = *is_on,
            Argument::Valued("helm-api-versions", version) => api_versions.push(version.clone()),
            Argument::Valued("helm-kube-version", version) => settings.helm.kube_version = version.clone(),
            Argument::Valued("helm-command", name) if name != "helm" => {
                settings.helm.command = Some(shared.trust.program(name, &shared.app.path)?.into());
            }
            Argument::Valued("load-restrictor", rule) if rule == "none" => settings.unrestricted = true,
            Argument::Valued("load-restrictor", rule) => {
                settings.unrestricted = choose(&argument, rule, ["LoadRestrictionsNone", "LoadRestrictionsRootOnly"])?;
            }
            Argument::Valued("reorder", order) => {
                settings.reorder = Some(choose(&argument, order, ["legacy", "none"])?)
            }
            Argument::Valued("env", entry) => {
                let is_harmless = match entry.split_once('=') {
                    Some((name, _)) => shared.trust.admits_variable(name, shared.environment),
                    // Any other would show a function the sidecar's own environment.
                    None => settings.functions.variables.iter().any(|(name, _)| name == entry),
                };
                if !is_harmless {
                    shared.trust.require_all(&format!("`--env {}`", entry.split('=').next().unwrap_or_default()))?;
                }
                settings.functions.env.push(entry.clone());
            }
            Argument::Other(_) => {
                return Err(
                    Code::InvalidSetting.error(format!("{} is not supported for a kustomization", argument.describe()))
                );
            }
            // Charts are always on, the operator decides about programs, and there are no containers.
            _ => {}
        }
    }
    if !api_versions.is_empty() {
        settings.helm.api_versions = api_versions;
    }
    Ok(())
}

/// Whether the value is the first of two.
fn choose(argument: &Argument, value: &str, [first, second]: [&str; 2]) -> Result<bool> {
    if value != first && value != second {
        return Err(Code::InvalidSetting.error(format!("{} must be `{first}` or `{second}`", argument.describe())));
    }
    Ok(value == first)
}

/// `release` is the folder's chart or helmfile.
pub fn source(stage: &Stage, file: &str, release: Option<Source>) -> Result<Source> {
    let edits = Edits::new(stage, &KUSTOMIZE_MERGE, &KUSTOMIZE_PATCH);
    let mut document = None;
    if edits.is_some() || release.is_some() {
        let written = Kustomization::parse(&*stage.place.text(file, stage.sources())?)?;
        let edited = edits.map_or(Ok(written.clone()), |edits| edits.apply(written, &stage.place.show(file)))?;
        document = Some(if release.is_some() { with_resources(edited) } else { edited });
    }
    let Some(program) = stage.settings.program(&KUSTOMIZE_PATH, PROGRAM) else {
        return Ok(Source::Kustomization { place: stage.place.clone(), document, input: release.map(Box::new) });
    };
    let release =
        release.map(|release| release.render(&stage.session)).transpose()?.and_then(|mut pieces| pieces.pop());
    let output = run_another(stage, program, file, document, release)?;
    Piece::printed(&format!("the kustomization in `{}`", stage.shown()), output, stage.sources()).map(Source::Output)
}

/// Beside a chart, a kustomization that says nothing is not empty.
fn with_resources(document: Node) -> Node {
    let mut document = if document.is_null() { Node::map([]) } else { document };
    if document.get("resources").is_none_or(Node::is_null) {
        document.insert("resources", Node::seq([]));
    }
    document
}

fn run_another(
    stage: &Stage,
    program: &str,
    file: &str,
    mut edited: Option<Node>,
    release: Option<Piece>,
) -> Result<Vec<u8>> {
    let (settings, trust) = (stage.settings, stage.shared.trust);
    let path =
        trust.program(program, &stage.shared.app.path).map_err(|error| settings.blame(&KUSTOMIZE_PATH, error))?;
    let arguments = BUILD.read(settings.list(&KUSTOMIZE_PARAMS)?)?;
    // It knows neither the list of programs nor the edge of the repository.
    for argument in &arguments {
        let is_harmless = matches!(
            argument,
            Argument::Switch("enable-helm" | "enable-managedby-label" | "helm-debug" | "stack-trace", _)
                | Argument::Valued("helm-api-versions" | "helm-kube-version" | "reorder", _)
        );
        if !is_harmless {
            trust.require_all(&argument.describe()).map_err(|error| settings.blame(&KUSTOMIZE_PARAMS, error))?;
        }
    }
    if let Some((release, resources)) = release.zip(edited.as_mut().and_then(|document| document.get_mut("resources")))
    {
        let is_usual = |entry: &Node| clean(entry.text().as_ref()).as_os_str() == USUAL_FILE_NAME;
        let has_place = resources.items().iter().any(is_usual) && !stage.place.has_file(USUAL_FILE_NAME);
        if !has_place {
            resources.push(Node::string(RELEASE_FILE));
        }
        stage.write(if has_place { USUAL_FILE_NAME } else { RELEASE_FILE }, release.text()?.as_bytes())?;
    }
    edited.map(|document| stage.write(file, emit::styled(&document).as_bytes())).transpose()?;
    let scratch = stage.shared.cache.scratch()?;
    let command = stage.tool(path, scratch.path()).current_dir(&stage.shared.app.path).args(["build", "--enable-helm"]);
    output_of(command.args(arguments.iter().map(Argument::spell)).arg(&stage.place.path), &format!("`{program}`"))
}
