//! The Applications among some objects: those that are written out, and those that ApplicationSets make.

use std::path::PathBuf;
use std::sync::Arc;

use super::plan::Refused;
use super::{Kind, Project, Side, Target, application};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile};
use crate::gitops::argocd::appset::{Application, Input, Options, in_order};
use crate::gitops::source::Repos;
use crate::io::named_file;
use crate::kustomize::config::SpannedText;
use crate::yaml::{Node, parse};

/// What the command line gives generators in the place of a cluster.
pub struct Answers {
    clusters: Option<Arc<SourceFile>>,
    fixtures: Option<Arc<SourceFile>>,
    others: Options,
}

impl Answers {
    /// The files are read once, since one may be a pipe.
    pub fn read(mut options: Options, reporter: &Reporter) -> Result<Self> {
        let read = |file: Option<PathBuf>| file.map(|file| named_file::read(&file, &reporter.sources)).transpose();
        Ok(Answers {
            clusters: read(options.clusters.take())?,
            fixtures: read(options.fixtures.take())?,
            others: options,
        })
    }
}

/// What the generators of one side consult.
pub struct Generators {
    input: Input,
    repos: Repos,
}

impl Generators {
    fn new(project: &Project, side: &Side) -> Result<Self> {
        let (Answers { clusters, fixtures, others }, reporter) = (&project.answers, project.reporter);
        let text = |given: &Option<Arc<SourceFile>>, setting: &Option<SpannedText>| match (given, setting) {
            (None, Some(path)) => {
                // The settings are the working tree's, and may name a file that an older side lacks.
                let tree =
                    if side.tree.find(&project.root, path.as_str()).is_ok() { &side.tree } else { &project.on_disk };
                let bytes = tree.read_at(&project.root, path.as_str(), path).map_err(|error| error.at(path.span))?;
                parse::text(path, bytes, &reporter.sources).map(Some)
            }
            _ => Ok(given.clone()),
        };
        let (clusters, fixtures) =
            (text(clusters, &project.settings.clusters)?, text(fixtures, &project.settings.fixtures)?);
        let input = Input::with_texts(others, clusters.as_deref(), fixtures.as_deref(), reporter)?;
        Ok(Generators { input, repos: project.listed_repos(side)? })
    }
}

pub fn targets_of(object: &Node, project: &Project, side: &Side, reporter: &Reporter) -> Vec<Target> {
    let kind = object.text_of("kind");
    if !matches!(kind, "Application" | "ApplicationSet") || !object.text_of("apiVersion").starts_with("argoproj.io/") {
        return Vec::new();
    }
    let targets = if kind == "Application" {
        Application::read(object, reporter).map(|one| vec![application::target(one, project, side)])
    } else {
        let made =
            |one| Target { maker: Some(metadata(object, "name").to_text()), ..application::target(one, project, side) };
        expand(object, project, side, reporter).map(|applications| applications.into_iter().map(made).collect())
    };
    targets.unwrap_or_else(|error| vec![stand_in(object, error)])
}

fn expand(set: &Node, project: &Project, side: &Side, reporter: &Reporter) -> Result<Vec<Application>> {
    let Generators { input, repos } =
        side.generators.get_or_init(|| Generators::new(project, side)).as_ref().map_err(Clone::clone)?;
    let own = reporter.fork();
    let applications = input.expand(set, repos, &own).and_then(|applications| in_order(applications, &own));
    let warnings = own.into_distinct_warnings();
    let lack = warnings.iter().find(|warning| warning.name() == "no-clusters");
    // An ApplicationSet that is faulty in itself is so with any clusters.
    let is_for_lack = |error: &Diagnostic| error.is(Code::InvalidTemplate);
    if let Some(lack) = lack.filter(|_| applications.as_ref().map_or_else(is_for_lack, Vec::is_empty)) {
        return Err(Code::NeedsCluster
            .error("its generator takes the clusters that Argo CD knows")
            .at(lack.labels.first().map(|(span, _)| *span).unwrap_or_default())
            .help("pass `--clusters FILE`, or set `clusters` in .krmfn.yaml; the file needs no credentials")
            .help("`kubectl get secrets -n argocd -l argocd.argoproj.io/secret-type=cluster -o yaml` prints one"));
    }
    warnings.into_iter().for_each(|warning| reporter.warn(warning));
    applications
}

fn metadata(object: &Node, key: &str) -> Node {
    object.get_path(&["metadata", key]).filter(|value| !value.is_null()).cloned().unwrap_or_else(|| Node::string(""))
}

/// The unit that stands for an object whose Applications cannot be had.
fn stand_in(object: &Node, error: Diagnostic) -> Target {
    let (name, namespace) = (metadata(object, "name"), metadata(object, "namespace").to_text());
    let plan = Refused(error.or_at(name.span().or(object.span())));
    Target { name: name.to_text(), namespace, object: Some(object.clone()), ..Target::new(Kind::Application, "", plan) }
}
