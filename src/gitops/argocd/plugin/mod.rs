//! An Argo CD application: folders of charts, helmfiles, kustomizations and plain YAML, rendered together.
//!
//! Whoever writes the settings and the repository is not trusted with a shell; see [`trust`].

mod command;
mod discover;
mod environment;
mod manifests;
mod run;
pub mod settings;
mod stage;
mod tree;
mod trust;

use std::path::Path;

pub use environment::Environment;
use run::Run;
use settings::{Settings, Written};
use tree::AppFolder;
use trust::Trust;

use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::io::cache::Cache;
use crate::kustomize::build::Workspace;

pub struct Request<'a> {
    pub workspace: &'a Workspace,
    pub folder: &'a Path,
    /// What messages call the folder.
    pub shown: &'a Path,
    /// The root of its repository. By default `ARGOCD_APP_SOURCE_PATH` or a `.git` tells.
    pub repository: Option<&'a Path>,
    /// The operator's variables, with those that Argo CD adds for a plugin.
    pub environment: &'a Environment,
    /// Settings by their native names. They beat those in the environment.
    pub flags: &'a [(&'static str, Written)],
    pub offline: bool,
}

pub struct Rendered {
    /// A stream of YAML documents, each of them an object or a list of objects.
    pub text: String,
    /// Whether the Application asks for warnings to be errors.
    pub is_strict: bool,
}

/// A folder that is rendered by itself: a sub-application.
struct Part {
    /// The path from the application's folder, which is itself `.`.
    name: String,
    settings: Settings,
}

fn open(request: &Request, reporter: &Reporter) -> Result<(AppFolder, Settings, Vec<Part>)> {
    let tree = AppFolder::find(request)?;
    let (settings, by_folder) = Settings::read(request.flags, request.environment, reporter)?;
    let function_configs = stage::function_configs(std::iter::once(&settings).chain(by_folder.settings()))?;
    let tree = tree.ignoring(function_configs);
    let names = discover::sub_applications(&tree, &settings)?;
    by_folder.check(&names, reporter)?;
    let parts = names.into_iter().map(|name| Part { settings: by_folder.over(&settings, &name), name }).collect();
    Ok((tree, settings, parts))
}

/// A line for each sub-application, with what would render it.
pub fn discover(request: &Request, reporter: &Reporter) -> Result<Vec<String>> {
    let (tree, _, parts) = open(request, reporter)?;
    let describe = |part: &Part| format!("{}: {}\n", part.name, stage::Tools::in_folder(&tree.app.join(&part.name)));
    Ok(parts.iter().map(describe).collect())
}

pub fn render(request: &Request, reporter: &Reporter) -> Result<Rendered> {
    let (tree, settings, parts) = open(request, reporter)?;
    let is_strict = settings.is_on(&settings::STRICT);
    let text = render_parts(request, &tree, &parts, reporter).map_err(trust::explain)?;
    if text.is_empty() {
        let message = format!("`{}` yields no manifests", tree.show("."));
        reporter.warn(Diagnostic::warning("no-manifests", message).note("a sync that prunes deletes every object"));
    }
    Ok(Rendered { text, is_strict })
}

/// Programs may write anywhere, so they run in a copy of the repository. Most applications need none even where some
/// are allowed, and are spared the copy.
fn render_parts(request: &Request, tree: &AppFolder, parts: &[Part], reporter: &Reporter) -> Result<String> {
    let (trust, cache) = (Trust::read(request.environment), Cache::from_env());
    let attempt = |tree: &AppFolder, trust: &Trust, reporter: &Reporter| {
        Run { request, tree, trust, cache: &cache, reporter }.render(parts)
    };
    if trust.allows_nothing() {
        return attempt(tree, &trust, reporter);
    }
    if tree.plugin_folder().is_none() && !parts.iter().any(|part| part.settings.names_programs()) {
        let trial = reporter.fork();
        let outcome = attempt(tree, &Trust::nothing(), &trial);
        if !outcome.as_ref().is_err_and(trust::is_refusal) {
            reporter.adopt(trial);
            return outcome;
        }
    }
    let scratch = cache.scratch()?;
    let copy = tree.copy_into(scratch.path())?;
    attempt(&copy, &trust.moved(&tree.root, &copy.root), reporter)
}
