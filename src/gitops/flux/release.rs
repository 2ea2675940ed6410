//! A HelmRelease: a chart with values, and then its post-renderers.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::kustomization::{add_edits, session_in};
use super::sources::{filled, from_root, not_defined};
use super::spec::{ChartSpec, ReleaseSpec};
use super::{Deployer, Surroundings, entry, values};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::gitops::source::{Piece, Place, Repo, Source};
use crate::helm::Release;
use crate::kube::resource::Resources;
use crate::yaml::Node;

const LONGEST_NAME: usize = 53;

pub fn render(owner: &Deployer, spec: &ReleaseSpec, around: &Surroundings) -> Result<Resources> {
    let options = &around.session.settings.helm;
    if !options.enabled {
        return Err(Code::HelmNotEnabled
            .error("a HelmRelease needs helm, which is not enabled")
            .help("pass --enable-helm"));
    }
    let (values, secrets) = values::of_release(spec, &owner.namespace, around)?;
    let (place, default_values) = chart(owner, spec, around)?;
    let release = Release {
        name: release_name(owner, spec),
        namespace: owner.target_namespace().to_owned(),
        kube_version: options.kube_version.clone(),
        api_versions: options.api_versions.clone(),
        default_values,
        values: vec![values],
        include_crds: spec.install.crds != "Skip" && !spec.install.skips_crds,
        skip_tests: !spec.test.is_enabled,
        skip_hooks: spec.install.disables_hooks,
        debug: options.debug,
        extra_arguments: Vec::from_iter(
            spec.install.disables_schema_validation.then(|| "--skip-schema-validation".to_owned()),
        ),
        ..Release::default()
    };
    let mut source = Source::Chart { place: place.clone(), release: Box::new(release) };
    for edits in spec.post_renderers.iter().filter_map(|renderer| renderer.kustomize.as_ref()) {
        let mut document = Node::map([entry("resources", Node::seq([]))]);
        add_edits(&mut document, edits);
        for patch in document.get_mut("patches").into_iter().flat_map(Node::items_mut) {
            patch.get_mut("patch").into_iter().for_each(|text| admit_flow_style(text, around.session.reporter));
        }
        source =
            Source::Kustomization { place: place.clone(), document: Some(document), input: Some(Box::new(source)) };
    }
    let mut session = session_in(&place.tree, around.session);
    session.helm = around.session.helm.clone();
    let mut resources = Piece::resources(source.render(&session)?, &session)?;
    resources.iter_mut().filter(|_| !secrets.is_empty()).for_each(|resource| secrets.mark(&mut resource.node));
    Ok(resources)
}

/// kustomize takes a patch that starts with `[` for JSON. What was meant by one in YAML is clear, so it is still shown.
fn admit_flow_style(patch: &mut Node, reporter: &Reporter) {
    let text = patch.text().trim();
    if text.starts_with('[') && serde_json::from_str::<serde_json::Value>(text).is_err() {
        let warning =
            Diagnostic::warning("patch-not-json", "Flux will refuse this patch: it starts with `[` and is not JSON");
        reporter.warn(warning.at(patch.span()).help("write each operation on a line that starts with `- `"));
        patch.set_text(format!("---\n{text}"));
    }
}

fn release_name(owner: &Deployer, spec: &ReleaseSpec) -> String {
    let name = match (spec.release_name.as_str(), spec.shared.target_namespace.as_str()) {
        ("", "") => owner.name.to_string(),
        ("", namespace) => format!("{namespace}-{}", owner.name),
        (name, _) => name.to_owned(),
    };
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let hash = data_encoding::HEXLOWER.encode(&Sha256::digest(&name)[..6]);
    format!("{}-{hash}", &name[..name.floor_char_boundary(LONGEST_NAME - 1 - hash.len())])
}

/// Its folder, and what takes the place of its `values.yaml`.
fn chart(owner: &Deployer, spec: &ReleaseSpec, around: &Surroundings) -> Result<(Place, Option<Vec<u8>>)> {
    let source = owner.source();
    let (chart, source) = match (&spec.chart_ref, source.kind.as_str()) {
        (None, _) => (spec.chart.spec.clone(), source),
        (Some(_), "HelmChart") => {
            let chart = ChartSpec::of(around.objects.get(&source).ok_or_else(|| not_defined(&source))?)?;
            (chart.clone(), chart.source_ref.wanted(&source.namespace))
        }
        (Some(_), _) => return Ok((around.chart_of_registry(&source)?.top.clone(), None)),
    };
    let name = filled(&chart.chart)?;
    let open = || -> Result<(Arc<Repo>, String)> {
        if source.kind == "HelmRepository" {
            Ok((around.chart_of_repository(&source, name, filled(&chart.version)?)?, ".".to_owned()))
        } else if name.ends_with(".tgz") {
            Err(Code::Unsupported.error("krmfn renders a chart in git only from its folder"))
        } else {
            Ok((around.repository(&source)?.0, from_root(name)))
        }
    };
    let (repo, folder) = open().map_err(|error| error.or_at(chart.chart.span))?;
    let place = repo.top.enter(&folder).map_err(|error| error.or_at(chart.chart.span))?;
    Ok((place, values::of_files(&chart, &repo.top, &around.session.reporter.sources)?))
}
