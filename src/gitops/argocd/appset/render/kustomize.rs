//! A kustomization, with the edits that Argo CD makes for `source.kustomize`. The file itself stays as it is.

use std::str::FromStr;

use super::Task;
use crate::diagnostic::{Code, Result, Span};
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::argocd::appset::spec::Kustomize;
use crate::gitops::source::{Piece, Source};
use crate::io::remote::RepoSpec;
use crate::kustomize::build::Session;
use crate::kustomize::config::{Kustomization, Pairs};
use crate::kustomize::edit::{Draft, List, PairField, Setting};
use crate::yaml::Node;
use crate::yaml::decode::Spanned;

pub fn render(task: &Task, settings: &Kustomize) -> Result<Vec<Piece>> {
    let file = task.place.kustomization_file().filter(|_| !task.source.written.field("kustomize").is_vacant());
    let document = file.map(|name| edited(task, name, settings)).transpose()?;
    // Only charts depend on the capabilities, and without them sources that differ in these still share their bases.
    let mut options = task.session.settings.clone();
    if options.helm.enabled {
        (options.helm.kube_version, options.helm.api_versions) = task.capabilities(&settings.capabilities);
    }
    let session = Session::new(task.session.workspace, task.repo.build_tree.clone(), options, task.session.reporter);
    Source::Kustomization { place: task.place.clone(), document, input: None }.render(&session)
}

fn edited(task: &Task, file: &str, settings: &Kustomize) -> Result<Node> {
    let document = Kustomization::parse(&*task.place.text(file, task.sources())?)?;
    let mut draft = Draft::new(&document, task.session.reporter)?;
    settings.name_prefix.iter().for_each(|prefix| draft.set(Setting::NamePrefix, prefix));
    settings.name_suffix.iter().for_each(|suffix| draft.set(Setting::NameSuffix, suffix));
    settings.namespace.iter().for_each(|namespace| draft.set(Setting::Namespace, namespace));
    if !settings.images.is_empty() {
        draft.set_images(&parse_each(&settings.images, |image| (task.variables.expand(image), image.span))?);
    }
    if !settings.replicas.is_empty() {
        draft.set_replicas(&parse_each(&settings.replicas, |item| {
            (format!("{}={}", item.name, item.count.as_ref().map_or("0", Node::text)), item.span)
        })?);
    }
    add_labels_and_annotations(task, settings, &mut draft)?;
    if !settings.patches.is_empty() {
        draft.append_patches(settings.patches.iter().cloned());
    }
    add_components(task, settings, &mut draft)?;
    Ok(draft.finish())
}

fn add_labels_and_annotations(task: &Task, settings: &Kustomize, draft: &mut Draft) -> Result<()> {
    let labels = match (settings.spares_selectors, *settings.labels_templates) {
        (true, include_templates) => PairField::Labels { include_templates },
        (false, true) if !settings.labels.is_empty() => {
            let error = Code::InvalidApplication.error("`labelIncludeTemplates` needs `labelWithoutSelector`");
            return Err(error.at(settings.labels_templates.span));
        }
        (false, _) => PairField::CommonLabels,
    };
    let mut add = |field, map: &Spanned<Pairs>, expands: bool, is_forced: bool, force: &str| {
        let value = |value: &str| if expands { task.variables.expand(value) } else { value.to_owned() };
        let pairs = parse_each(&map.value, |(key, text)| (format!("{key}:{}", value(text)), text.span))?;
        draft.add_pairs(field, &pairs, is_forced).map_err(|error| {
            let place = error.labels.first().map(|(span, _)| *span).unwrap_or_default();
            let error = Code::InvalidApplication.error(error.message.clone());
            error.at(map.span).label(place, "set here").help(format!("set `{force}: true`"))
        })
    };
    add(labels, &settings.labels, true, settings.forces_labels, "forceCommonLabels")?;
    let Kustomize { annotations, expands_annotations, forces_annotations, .. } = settings;
    add(PairField::CommonAnnotations, annotations, *expands_annotations, *forces_annotations, "forceCommonAnnotations")
}

/// Argo CD hands these to `kustomize edit` as arguments.
fn parse_each<I, T: FromStr<Err = &'static str>>(
    items: impl IntoIterator<Item = I>,
    argument: impl Fn(I) -> (String, Span),
) -> Result<Vec<T>> {
    let parse = |(text, span): (String, Span)| {
        text.parse().map_err(|why| Code::InvalidApplication.error(format!("`{text}` is not valid: {why}")).at(span))
    };
    items.into_iter().map(argument).map(parse).collect()
}

fn add_components(task: &Task, settings: &Kustomize, draft: &mut Draft) -> Result<()> {
    let mut components = Vec::new();
    for component in &settings.components {
        match task.place.find(component) {
            Err(_) if settings.ignores_missing_components => {}
            Err(error) if RepoSpec::parse(component).is_none() => return Err(error.at(component.span)),
            _ => components.push(component.to_string()),
        }
    }
    if !components.is_empty() {
        let listed = draft.read()?.components;
        components.retain(|component| listed.iter().all(|other| other.value != component.as_str()));
        draft.add(List::Components, &components);
    }
    Ok(())
}
