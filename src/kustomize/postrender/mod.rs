//! A kustomization applied to manifests that something else has rendered.

mod helm;
pub mod plugin;
mod quick;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Code, Reporter, Result, Span};
use crate::helm::rendered_source;
use crate::io::disk::is_file;
use crate::kube::resource::{Cause, Context, Resource, annotations, objects};
use crate::kube::schema::Schema;
use crate::kustomize::build::{Built, Input, Job, Session};
use crate::yaml::{Node, Text};
pub use helm::HelmInput;
pub use quick::QuickEdits;

/// The file that a kustomization usually lists for the rendered manifests.
pub const USUAL_FILE_NAME: &str = "all.yaml";

const HOOK: &str = "helm.sh/hook";

fn is_hook(object: &Node) -> bool {
    annotations::of(object).is_some_and(|own| own.get(HOOK).is_some())
}

/// The objects in rendered manifests. `name` is what messages call the text.
pub fn read(name: &str, manifests: Vec<u8>, reporter: &Reporter) -> Result<Vec<Resource>> {
    Ok(as_resources(objects(&*rendered_source(name, manifests, &reporter.sources)?)?, reporter))
}

/// A hook may share its identity with other objects.
fn as_resources(objects: Vec<Node>, reporter: &Reporter) -> Vec<Resource> {
    let schema = Schema::default();
    let context = Context { schema: &schema, reporter, cause: Cause::new("resources", Span::NONE), journal: false };
    let mut resources: Vec<Resource> = objects.into_iter().map(|object| Resource::new(object, &context)).collect();

    // Namespaces are left out, since `namespace:` may yet make them equal.
    let namesake = |resource: &Resource| (resource.id().kind.clone(), resource.id().name.clone());
    let ordinary: HashSet<(Text, Text)> =
        resources.iter().filter(|resource| !is_hook(&resource.node)).map(namesake).collect();
    let mut next_twins: HashMap<(Text, Text), u32> = HashMap::default();
    for hook in resources.iter_mut().filter(|resource| is_hook(&resource.node)) {
        let next = next_twins.entry(namesake(hook)).or_insert_with_key(|key| u32::from(ordinary.contains(key)));
        hook.history.copy_number = *next;
        *next += 1;
    }
    resources
}

/// Builds the job's kustomization with `input` among its resources.
pub fn apply(session: &Session, job: Job, input: Input) -> Result<Built> {
    let leftover = job.target.join(&input.file_name);
    session.build(&Job { input: Some(&input), ..job }).map_err(|error| {
        let hint = || format!("`{}` exists: if an earlier render left it, delete it", leftover.display());
        let is_leftover = error.is(Code::DuplicateResource) && is_file(&leftover);
        error.maybe_help(is_leftover.then(hint))
    })
}
