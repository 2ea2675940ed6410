//! A kustomization applied to manifests that something else has rendered.

pub mod plugin;
mod quick;

use std::path::Path;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::helm::read_manifests;
use crate::io::disk::is_file;
use crate::kube::field::child_map;
use crate::kube::resource::{Cause, Context, Resource, annotations};
use crate::kube::schema::Schema;
use crate::kustomize::build::{Built, Input, Job, Session};
use crate::yaml::{Node, Text};
pub use quick::QuickEdits;

/// The file that a kustomization usually lists for the rendered manifests.
pub const USUAL_FILE_NAME: &str = "all.yaml";

const HOOK: &str = "helm.sh/hook";
/// By this Helm 4 files each object under its template again.
const TEMPLATE_NAME: &str = "postrenderer.helm.sh/postrender-filename";

fn annotation<'a>(resource: &'a Resource, key: &str) -> Option<&'a Node> {
    annotations::of(&resource.node)?.get(key)
}

/// The objects in rendered manifests, of which a hook may share its identity with others. `name` is what messages call
/// the text.
pub fn read(name: &str, manifests: Vec<u8>, reporter: &Reporter) -> Result<Vec<Resource>> {
    let schema = Schema::default();
    let context = Context { schema: &schema, reporter, cause: Cause::new("resources", Span::NONE), journal: false };
    let mut resources = read_manifests(name, manifests, &context)?;

    // Namespaces are left out, since `namespace:` may yet make them equal.
    let namesake = |resource: &Resource| (resource.id().kind.clone(), resource.id().name.clone());
    let is_hook = |resource: &Resource| annotation(resource, HOOK).is_some();
    let ordinary: HashSet<(Text, Text)> =
        resources.iter().filter(|resource| !is_hook(resource)).map(namesake).collect();
    let mut next_twins: HashMap<(Text, Text), u32> = HashMap::default();
    for hook in resources.iter_mut().filter(|resource| is_hook(resource)) {
        let next = next_twins.entry(namesake(hook)).or_insert_with_key(|key| u32::from(ordinary.contains(key)));
        hook.history.copy_number = *next;
        *next += 1;
    }
    Ok(resources)
}

/// Builds the job's kustomization with `input` among its resources.
pub fn apply(session: &Session, job: Job, input: Input) -> Result<Built> {
    let template_of = |resource: &Resource| Some((resource.span, annotation(resource, TEMPLATE_NAME)?.clone()));
    let templates: HashMap<Span, Node> = input.resources.iter().filter_map(template_of).collect();
    let leftover = job.target.join(&input.file_name);
    let job = Job { input: Some(&input), ..job };
    let mut built = session.build(&job).map_err(|error| with_hint(error, &leftover, !templates.is_empty()))?;
    // A patch that replaces an object's annotations knows nothing of this one.
    for resource in built.resources.iter_mut().filter(|resource| annotation(resource, TEMPLATE_NAME).is_none()) {
        if let Some(template) = templates.get(&resource.span) {
            child_map(child_map(&mut resource.node, "metadata"), "annotations").insert(TEMPLATE_NAME, template.clone());
        }
    }
    Ok(built)
}

/// Explains the failures that come of how the input was made.
fn with_hint(error: Diagnostic, leftover: &Path, is_from_helm_4: bool) -> Diagnostic {
    if error.is(Code::DuplicateResource) && is_file(leftover) {
        error.help(format!("`{}` exists: if an earlier render left it, delete it", leftover.display()))
    } else if error.is(Code::CrdNotFound) {
        error.help(if is_from_helm_4 {
            "Helm 4 keeps a chart's `crds/` from post-renderers: pipe `helm template --include-crds` in instead"
        } else {
            "Helm passes on a chart's `crds/` only in `helm template --include-crds`"
        })
    } else {
        error
    }
}
