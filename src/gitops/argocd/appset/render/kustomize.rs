//! A kustomization, with the edits that Argo CD makes for `source.kustomize`. The file itself stays as it is.

use std::str::FromStr;

use super::Task;
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::source::Source;
use crate::io::remote::RepoSpec;
use crate::kustomize::build::Session;
use crate::kustomize::config::Kustomization;
use crate::kustomize::edit::{Draft, List, PairField, Setting};
use crate::yaml::{Entry, Node};

pub fn source(task: &Task, settings: &Node) -> Result<Source> {
    let file = task.place.kustomization_file().filter(|_| !settings.is_vacant());
    let document = file.map(|name| edited(task, name, settings)).transpose()?;
    Ok(Source::Kustomization { place: task.place.clone(), document, input: None })
}

/// Only charts depend on the capabilities, and without them sources that differ in these still share their bases.
pub fn session<'a>(task: &Task<'a>, settings: &Node) -> Session<'a> {
    let mut options = task.session.settings.clone();
    if options.helm.enabled {
        (options.helm.kube_version, options.helm.api_versions) = task.capabilities(settings);
    }
    Session::new(task.session.workspace, task.repo.build_tree.clone(), options, task.session.reporter)
}

fn edited(task: &Task, file: &str, settings: &Node) -> Result<Node> {
    let document = Kustomization::parse(&*task.place.text(file, task.sources())?)?;
    let mut draft = Draft::new(&document, task.session.reporter)?;
    for (key, setting) in
        [("namePrefix", Setting::NamePrefix), ("nameSuffix", Setting::NameSuffix), ("namespace", Setting::Namespace)]
    {
        settings.get(key).into_iter().for_each(|value| draft.set(setting, value.text()));
    }
    if let Some(images) = settings.get("images") {
        draft.set_images(&parse_each(images.items(), |image| (task.variables.expand(image.text()), image))?);
    }
    if let Some(replicas) = settings.get("replicas") {
        let count = |item: &Node| item.get("count").map_or("0", Node::text).to_owned();
        draft.set_replicas(&parse_each(replicas.items(), |item| {
            (format!("{}={}", item.text_of("name"), count(item)), item)
        })?);
    }
    let labels = match (settings.flag("labelWithoutSelector"), settings.flag("labelIncludeTemplates")) {
        (true, include_templates) => PairField::Labels { include_templates },
        (false, true) if settings.get("commonLabels").is_some() => {
            let error = Code::InvalidApplication.error("`labelIncludeTemplates` needs `labelWithoutSelector`");
            return Err(error.at(settings.span_of("labelIncludeTemplates")));
        }
        (false, _) => PairField::CommonLabels,
    };
    for (key, field, force, expands) in [
        ("commonLabels", labels, "forceCommonLabels", true),
        (
            "commonAnnotations",
            PairField::CommonAnnotations,
            "forceCommonAnnotations",
            settings.flag("commonAnnotationsEnvsubst"),
        ),
    ] {
        let value = |value: &Node| if expands { task.variables.expand(value.text()) } else { value.text().to_owned() };
        let map = settings.field(key);
        let pairs = parse_each(map.entries(), |entry: &Entry| {
            (format!("{}:{}", entry.key.text(), value(&entry.value)), &entry.key)
        })?;
        draft.add_pairs(field, &pairs, settings.flag(force)).map_err(|error| {
            let place = error.labels.first().map(|(span, _)| *span).unwrap_or_default();
            Code::InvalidApplication
                .error(error.message.clone())
                .at(map.span())
                .label(place, "set here")
                .help(format!("set `{force}: true`"))
        })?;
    }
    if let Some(patches) = settings.get("patches") {
        draft.append_patches(patches.items().iter().cloned());
    }
    add_components(task, settings, &mut draft)?;
    Ok(draft.finish())
}

/// Argo CD hands these to `kustomize edit` as arguments.
fn parse_each<I, T: FromStr<Err = &'static str>>(
    items: &[I],
    argument: impl Fn(&I) -> (String, &Node),
) -> Result<Vec<T>> {
    let parse = |(text, node): (String, &Node)| {
        text.parse()
            .map_err(|why| Code::InvalidApplication.error(format!("`{text}` is not valid: {why}")).at(node.span()))
    };
    items.iter().map(argument).map(parse).collect()
}

fn add_components(task: &Task, settings: &Node, draft: &mut Draft) -> Result<()> {
    let mut components = Vec::new();
    for component in settings.list("components") {
        match task.place.find(component.text()) {
            Err(_) if settings.flag("ignoreMissingComponents") => {}
            Err(error) if RepoSpec::parse(component.text()).is_none() => return Err(error.at(component.span())),
            _ => components.push(component.text().to_owned()),
        }
    }
    if !components.is_empty() {
        let listed = draft.read()?.components;
        components.retain(|component| listed.iter().all(|other| other.value != component.as_str()));
        draft.add(List::Components, &components);
    }
    Ok(())
}
