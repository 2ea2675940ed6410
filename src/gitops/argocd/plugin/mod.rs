//! An Argo CD application: folders of charts, helmfiles, kustomizations and plain YAML, rendered together.
//!
//! Whoever writes the settings and the repository is not trusted with a shell; see [`trust`].

mod command;
mod discover;
mod environment;
mod hints;
mod manifests;
mod rendering;
pub mod settings;
mod stage;
mod trust;

pub use discover::application_at;
pub use environment::Environment;
pub use manifests::join;
use settings::{Settings, Written};
use trust::Trust;

use crate::diagnostic::{Diagnostic, Policy, Reporter, Result};
use crate::gitops::source::{Piece, Place};
use crate::kustomize::build::Workspace;

pub struct Request<'a> {
    pub workspace: &'a Workspace,
    pub app: &'a Place,
    /// The operator's variables, with those that Argo CD adds for a plugin.
    pub environment: &'a Environment,
    /// Settings by their native names. They beat those in the environment.
    pub flags: &'a [(&'static str, Written)],
    pub offline: bool,
}

pub struct Rendered {
    /// Each holds objects, and nothing else.
    pub pieces: Vec<Piece>,
    /// What the Application wants done with warnings.
    pub policy: Policy,
}

/// A folder that is rendered by itself: a sub-application.
struct Part {
    /// The path from the application's folder, which is itself `.`.
    name: String,
    settings: Settings,
}

struct Layout {
    settings: Settings,
    parts: Vec<Part>,
    /// The files that configure functions, as messages call them.
    ignored: Vec<String>,
}

impl Layout {
    fn read(Request { app, flags, environment, .. }: &Request, reporter: &Reporter) -> Result<Self> {
        let (settings, by_folder) = Settings::read(flags, environment, reporter)?;
        let ignored = stage::function_configs(app, std::iter::once(&settings).chain(by_folder.settings()))?;
        let names = discover::sub_applications(app, &settings, &ignored)?;
        by_folder.check(&names, reporter)?;
        let parts = names.into_iter().map(|name| Part { settings: by_folder.over(&settings, &name), name }).collect();
        Ok(Layout { settings, parts, ignored })
    }
}

/// A line for each sub-application, with what would render it.
pub fn discover(request: &Request, reporter: &Reporter) -> Result<Vec<String>> {
    let describe = |Part { name, .. }: &Part| Ok(format!("{name}: {}\n", stage::Tools::at(&request.app.enter(name)?)));
    Layout::read(request, reporter)?.parts.iter().map(describe).collect()
}

pub fn render(request: &Request, reporter: &Reporter) -> Result<Rendered> {
    let unsent = |error| discover::explain_unsent(error, request.app, request.environment);
    let layout = Layout::read(request, reporter).map_err(unsent)?;
    let explain = |error| unsent(trust::explain(hints::with_settings(error)));
    let pieces = rendering::render(request, &layout, reporter).map_err(explain)?;
    if pieces.is_empty() {
        let message = format!("`{}` yields no manifests", request.app.show("."));
        reporter.warn(Diagnostic::warning("no-manifests", message).note("a sync that prunes deletes every object"));
    }
    Ok(Rendered { pieces, policy: layout.settings.policy()? })
}
