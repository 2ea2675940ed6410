//! The `krmfn` config management plugin, with the variables that Argo CD would give it.

use super::Task;
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::document::{Fields, to_json};
use crate::gitops::argocd::appset::spec::{Capabilities, Plugin};
use crate::gitops::argocd::plugin::{self as app, Environment, Request};
use crate::gitops::source::Piece;
use crate::gitops::units::Home;
use crate::yaml::Node;

pub fn render(task: &Task, settings: &Plugin) -> Result<Vec<Piece>> {
    task.repos.permit_helm("the `krmfn` plugin may run helm", task.session)?;
    if !settings.is_ours() {
        let name = &settings.name;
        let error = Code::Unsupported.error(format!("only the `krmfn` plugin can be rendered, not `{name}`"));
        return Err(error.at(name.span).help("without --render, the Application is still printed"));
    }
    let request = Request {
        workspace: task.session.workspace,
        app: &task.place,
        environment: &environment(task, settings)?,
        flags: &[],
        offline: task.session.settings.offline,
    };
    let reporter = task.session.reporter.fork();
    let outcome = app::render(&request, &reporter);
    let policy = outcome.as_ref().map(|rendered| rendered.policy.clone()).unwrap_or_default();
    let mut warnings = reporter.take_warnings();
    task.session.reporter.add_refutations(&reporter.take_refutations());
    warnings.retain(|warning| !policy.allows(warning.name()));
    // As in the sidecar, the source's own repository may allow them.
    let denied = warnings.iter().filter(|warning| policy.denies(warning.name())).cloned().collect();
    let denied = Home::of(&task.place.tree, &task.place.path).judge(denied, &reporter);
    warnings.into_iter().for_each(|warning| task.session.reporter.warn(warning));
    if !denied.is_empty() {
        let setting = if policy.is_strict { "strict" } else { "deny" };
        return Err(
            Code::Strict.error(format!("there are warnings, and this source's `{setting}` setting makes them errors"))
        );
    }
    Ok(outcome?.pieces)
}

/// Our own environment plays the sidecar's.
fn environment(task: &Task, settings: &Plugin) -> Result<Environment> {
    let mut variables = task.variables.clone();
    let (kube_version, api_versions) = task.capabilities(&Capabilities::default());
    variables.0.extend([("KUBE_VERSION".into(), kube_version), ("KUBE_API_VERSIONS".into(), api_versions.join(","))]);
    let mut given = vec![("ARGOCD_APP_PARAMETERS".to_owned(), to_json(&settings.parameters)?.to_string())];
    for entry in &settings.variables {
        given.push((format!("ARGOCD_ENV_{}", entry.name), variables.expand(&entry.value)));
    }
    for parameter in settings.parameters.items() {
        let mut add = |suffix: &str, value: &Node| {
            let name = app::settings::variable_name(&format!("PARAM_{}{suffix}", parameter.text_of("name")));
            given.push((name, value.text().to_owned()));
        };
        parameter.get("string").into_iter().for_each(|value| add("", value));
        parameter.field("map").entries().iter().for_each(|entry| add(&format!("_{}", entry.key.text()), &entry.value));
        parameter.list("array").iter().enumerate().for_each(|(at, item)| add(&format!("_{at}"), item));
    }
    let mut environment = Environment::from_process();
    environment.0.extend(variables.0.into_iter().chain(given));
    Ok(environment)
}
