//! A kustomization, with the edits that Argo CD makes for `source.kustomize`. The file itself stays as it is.

use std::str::FromStr;

use super::Task;
use super::sessions::Variant;
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::document::Fields;
use crate::kustomize::build::Job;
use crate::kustomize::config::{FILE_NAMES, Kustomization};
use crate::kustomize::edit::{Draft, List, PairField, Setting};
use crate::yaml::{Entry, Node};

pub fn render(task: &Task, settings: &Node) -> Result<Vec<Node>> {
    let target = task.repo.reach(&task.folder);
    let file = FILE_NAMES.iter().find(|name| task.has(name)).filter(|_| !settings.is_vacant());
    let kustomization = file.map(|name| edited(task, name, settings)).transpose()?;
    let shown = task.repo.show(&task.folder);
    let job = Job { kustomization, shown: shown.as_ref(), ..Job::new(&target) };
    let variant = Variant { stand_in: task.repo.stand_in(), capabilities: task.capabilities(settings) };
    let built = task.sessions.build(&job, variant)?;
    Ok(built.resources.iter().map(|resource| resource.node.clone()).collect())
}

fn edited(task: &Task, file: &str, settings: &Node) -> Result<Node> {
    let document = Kustomization::parse(&*task.repo.read(&task.path(file), task.sources())?)?;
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
        let path = task.path(component.text());
        let is_there = matches!(task.repo.locate(&path), Ok(Some(_)));
        if !is_there && settings.flag("ignoreMissingComponents") {
            continue;
        }
        if !is_there && crate::io::remote::RepoSpec::parse(component.text()).is_none() {
            task.repo.require(&path).map_err(|error| error.at(component.span()))?;
        }
        components.push(component.text().to_owned());
    }
    if !components.is_empty() {
        let listed = draft.read()?.components;
        components.retain(|component| listed.iter().all(|other| other.value != component.as_str()));
        draft.add(List::Components, &components);
    }
    Ok(())
}
