//! Flux's Kustomizations and HelmReleases as units, and where they find the objects that they name.

use std::sync::Arc;

use foldhash::HashSet;

use super::plan::{Consulted, Footprint, Means, Plan, Refused};
use super::{Destination, Kind, Project, Side, Target, Unit, paths};
use crate::diagnostic::{Reporter, Result};
use crate::gitops::flux::{self, Deployer, Objects, Surroundings, Wanted};
use crate::gitops::source::documents;
use crate::kube::resource::Resources;
use crate::kustomize::build::Session;
use crate::kustomize::config::FILE_NAMES;
use crate::yaml::{Node, Text, parse};

/// Added to what a unit lacks while one that it depends on is still to come, so that it goes after that.
const LATE: usize = 1 << 16;

/// What some units have deployed so far.
#[derive(Default)]
pub struct Neighbours {
    objects: Objects,
    /// The names and namespaces of the units.
    done: HashSet<(Text, Text)>,
}

impl Neighbours {
    /// Flux would apply a cluster's whole entry folder, so its files count. If PATHs name some of them, only those do.
    pub fn beside(file: &str, project: &Project, side: &Side) -> Self {
        let (folder, is_named) = (paths::split(file).0, |path: &str| project.paths.iter().any(|named| named == path));
        let files = side.tree.names_in(&project.root, folder).into_iter().map(|name| paths::join(folder, &name));
        let files = files.filter(|other| paths::is_yaml(other) && (is_named(other) || !is_named(file)));
        let objects: Vec<_> = files.flat_map(|file| objects_in(&file, project, side).unwrap_or_default()).collect();
        Neighbours { objects: Objects::of(&objects), done: HashSet::default() }
    }

    /// A chart is not rendered for every question, so no answer may depend on what it makes.
    pub fn add(&mut self, unit: &Unit) {
        self.done.insert((unit.name.clone(), unit.namespace.clone()));
        if unit.kind == Kind::Kustomization || (unit.kind == Kind::Flux && unit.destination.cluster.is_empty()) {
            self.objects.add(unit.resources().iter().map(|resource| &resource.node));
        }
    }
}

fn objects_in(file: &str, project: &Project, side: &Side) -> Result<Vec<Node>> {
    let content = side.tree.read_at(&project.root, file, file)?;
    documents(&*parse::text(file, content, &project.reporter.fork().sources)?)
}

fn is_deployer(object: &Node) -> bool {
    flux::is_kustomization(object) || flux::is_release(object)
}

/// Those in the files among the PATHs that deploy nothing themselves. They stand for what only a cluster has.
fn given_objects(project: &Project, side: &Side) -> Arc<Objects> {
    let read = || {
        let files = project.paths.iter().filter(|path| !FILE_NAMES.contains(&paths::split(path).1));
        // One that git ignores is in no commit, and must not count as a change.
        let on_disk = |file| objects_in(file, project, &project.working_tree());
        let files = files.filter_map(|file| objects_in(file, project, side).or_else(|_| on_disk(file)).ok());
        let objects: Vec<_> = files.filter(|objects| !objects.iter().any(is_deployer)).flatten().collect();
        Arc::new(Objects::of(&objects))
    };
    side.given_objects.get_or_init(read).clone()
}

struct FluxPlan {
    deployer: Deployer,
    /// Looked at before the neighbours: what the user gives, and what is deployed together with it.
    nearby: [Arc<Objects>; 2],
    footprint: Footprint,
    is_folder_missing: bool,
}

pub fn targets_among(objects: &[&Node], project: &Project, side: &Side, reporter: &Reporter) -> Vec<Target> {
    if !objects.iter().any(|object| is_deployer(object)) {
        return Vec::new();
    }
    let nearby = [given_objects(project, side), Arc::new(Objects::of(objects.iter().copied()))];
    let target = |object: &&Node| {
        let kind = if flux::is_release(object) { Kind::HelmRelease } else { Kind::Flux };
        let target = match Deployer::read(object, reporter) {
            Ok(deployer) => plan(kind, deployer, nearby.clone(), project, side),
            Err(error) => Target::new(kind, "", Refused(error)),
        };
        let (name, namespace) = flux::identity(object);
        Target { name, namespace, object: Some((*object).clone()), ..target }
    };
    objects.iter().filter(|object| is_deployer(object)).map(target).collect()
}

/// A folder that holds its own Kustomization deploys the rest through that one, and as that one edits it.
pub fn without_repeats(mut children: Vec<Target>, parent: &Target) -> Vec<Target> {
    let deploys_parent =
        |child: &Target| child.kind == Kind::Flux && child.plan.footprint().folders == [parent.path.as_str()];
    if parent.kind == Kind::Kustomization && children.iter().any(deploys_parent) {
        children.retain(deploys_parent);
    }
    children
}

fn plan(kind: Kind, deployer: Deployer, nearby: [Arc<Objects>; 2], project: &Project, side: &Side) -> Target {
    let (path, source) = (deployer.path(), deployer.source());
    let url = nearby.iter().find_map(|objects| objects.get(&source)?.get_path(&["spec", "url"]));
    let may_be_here = source.is_bootstrap_source()
        || url.map_or(source.kind == "GitRepository", |url| project.is_own_url(url.text()));
    // Which source is meant, and who needs a Kustomization's ConfigMaps, is known only once all are rendered.
    let footprint = Footprint {
        folders: Vec::from_iter(may_be_here.then(|| path.clone())),
        may_read_anything: kind == Kind::Flux || may_be_here || source.kind == "HelmChart",
        may_deploy: kind == Kind::Flux,
        ..Footprint::default()
    };
    let is_folder_missing = may_be_here && side.tree.find(&project.root, &path).is_err();
    let destination = Destination { cluster: deployer.cluster().into(), namespace: deployer.target_namespace().into() };
    Target { destination, ..Target::new(kind, &path, FluxPlan { deployer, nearby, footprint, is_folder_missing }) }
}

impl Plan for FluxPlan {
    fn footprint(&self) -> Footprint {
        self.footprint.clone()
    }

    fn consult(&self, neighbours: &[&Neighbours]) -> Consulted {
        let layers = || self.nearby.iter().map(|objects| &**objects).chain(neighbours.iter().map(|some| &some.objects));
        let found = self.deployer.consult(|wanted| layers().find_map(|objects| objects.get(wanted)).cloned());
        let lacking = found.iter().filter(|(wanted, found)| found.is_none() && !wanted.is_bootstrap_source()).count();
        let is_done = |Wanted { name, namespace, .. }: Wanted| {
            neighbours.iter().any(|some| some.done.contains(&(name.clone(), namespace.clone())))
        };
        let lack = match lacking {
            0 => 0,
            _ if self.deployer.dependencies().all(is_done) => lacking + usize::from(self.is_folder_missing),
            _ => lacking + LATE,
        };
        Consulted { objects: found.into_iter().filter_map(|(_, found)| found).collect(), lack }
    }

    fn render(&self, Means { project, tree, options, reporter, .. }: &Means, consulted: &[Node]) -> Result<Resources> {
        let session = &Session::new(project.workspace, tree.clone(), options.clone(), reporter);
        let (repos, checkout) = (&project.repos_with(project.own_repo(tree)?)?, Arc::new(project.own_repo(tree)?));
        self.deployer.render(&Surroundings { session, repos, checkout, objects: Objects::of(consulted) })
    }
}
