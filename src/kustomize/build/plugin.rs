//! Plugins and KRM functions as steps of a build.

use foldhash::{HashMap, HashSet};

pub use super::name_references::follow as follow_name_references;
use super::{Scope, chart};
use crate::diagnostic::Result;
pub use crate::function::Role;
use crate::function::{Function, Returned, Site};
use crate::kube::doubt::Doubt;
use crate::kube::resource::annotations::{self, BEHAVIOR, LOCAL_CONFIG, NEEDS_HASH};
use crate::kube::resource::{Behavior, Context, Id, Identity, IndexedValue, Resource, ResourceSet};
use crate::kustomize::builtin::Transformer;
use crate::kustomize::catalog::chart_generators;
use crate::kustomize::config::SpannedText;
use crate::kustomize::loader::Folder;
use crate::yaml::Node;
use crate::yaml::scalar::go_bool;

pub(super) fn generate(scope: &Scope, config: &Resource, context: &Context) -> Result<Vec<Resource>> {
    let step = PluginStep::load(scope, config, Role::Generator)?;
    if let Some(rendered) = step.render_charts(&ResourceSet::default(), context) {
        return rendered;
    }
    let generated = step.run(&[])?.into_iter().map(|returned| step.generated(returned.node, context));
    let generated = generated.collect::<Result<Vec<_>>>()?;
    step.check_unique(generated.iter())?;
    Ok(generated)
}

pub(super) fn transformer<'a>(scope: &'a Scope, config: Resource, role: Role) -> Result<Box<dyn Transformer + 'a>> {
    Ok(Box::new(PluginStep::load(scope, &config, role)?))
}

struct PluginStep<'a> {
    scope: &'a Scope<'a>,
    function: Function<'a>,
    role: Role,
}

impl<'a> PluginStep<'a> {
    fn load(scope: &'a Scope, config: &Resource, role: Role) -> Result<Self> {
        let read = |path: &SpannedText| Ok(scope.loader().bytes(path)?.1);
        let Folder { path, shown, tree, .. } = &*scope.folder;
        let site = Site { folder: path, shown, tree, read: &read, reporter: scope.reporter };
        let function =
            scope.attempt.session.functions.load(&config.node_with_history(), config.original().kind, site)?;
        Ok(PluginStep { scope, function, role })
    }

    fn run(&self, objects: &[Node]) -> Result<Vec<Returned>> {
        let apply = || self.function.apply_in_build(objects, self.role);
        if self.function.is_executable() {
            self.scope.attempt.around_program(&self.scope.folder, apply)
        } else {
            apply()
        }
    }

    /// For `render-helm-chart`: the objects of its charts, less those that are `present` or that come twice.
    fn render_charts(&self, present: &ResourceSet, context: &Context) -> Option<Result<Vec<Resource>>> {
        let (config, mounts) = self.function.charts()?;
        let render = || {
            let mut rendered = Vec::new();
            for generator in chart_generators(config, mounts, &self.scope.loader(), context.reporter)? {
                rendered.extend(chart::inflate_config(self.scope, &Resource::new(generator, context), context)?);
            }
            let key = |id: &Id| [id.group(), &id.kind, &id.namespace, &id.name].map(str::to_owned);
            let mut seen: HashSet<_> = present.iter().map(|resource| key(resource.id())).collect();
            rendered.retain(|resource| seen.insert(key(resource.id())));
            // To kustomize they come from a function, so `namespace` applies to them.
            rendered.iter_mut().for_each(|resource| resource.history.from_chart = false);
            Ok(rendered)
        };
        Some(render())
    }

    /// Takes over the two annotations by which a plugin sets a generator's options.
    fn generated(&self, mut object: Node, context: &Context) -> Result<Resource> {
        let own = annotations::of(&object).cloned().unwrap_or_default();
        let Some(needs_hash) = own.get(NEEDS_HASH).map_or(Some(false), |flag| go_bool(flag.text())) else {
            return Err(self.function.error(&format!("set `{NEEDS_HASH}` to something other than true or false")));
        };
        let others = own.entries().iter().filter(|entry| ![NEEDS_HASH, BEHAVIOR].contains(&entry.key.text()));
        annotations::rebuild(&mut object, "annotations", others);
        let mut resource = Resource::new(object, context);
        resource.history.needs_hash |= needs_hash;
        resource.history.behavior = Some(Behavior::parse(own.text_of(BEHAVIOR)));
        self.doubt_its_mark(&mut resource, context);
        Ok(resource)
    }

    fn doubt_its_mark(&self, made: &mut Resource, context: &Context) {
        if self.function.has_passed_on_its_mark(&made.node) {
            made.history.doubts.push(Doubt::InheritedLocalConfig { copied_by: context.cause.span });
        }
    }

    fn check_unique<'r>(&self, mut resources: impl Iterator<Item = &'r Resource>) -> Result<()> {
        let mut seen = HashSet::default();
        match resources.find(|resource| !seen.insert((key(resource.id()), resource.history.copy_number))) {
            Some(again) => Err(self.function.error(&format!("printed {} twice", again.id()))),
            None => Ok(()),
        }
    }
}

fn key(id: &Id) -> (&str, Identity<'_>) {
    (&id.api_version, id.identity())
}

impl Transformer for PluginStep<'_> {
    fn name(&self) -> Option<&str> {
        Some(self.function.name())
    }

    /// As in kustomize, an object that keeps its identity keeps its place, and any other goes to the end.
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        if let Some(rendered) = self.render_charts(resources, context) {
            return rendered.map(|rendered| rendered.into_iter().for_each(|resource| resources.push(resource)));
        }
        let slots = resources.find(IndexedValue::All, |_| Ok(true))?;
        let before: Vec<&Resource> = resources.iter().collect();
        let output = self.run(&before.iter().map(|resource| resource.node_with_history()).collect::<Vec<_>>())?;
        let (mut after, sources): (Vec<Resource>, Vec<Option<usize>>) =
            output.into_iter().map(|Returned { node, source }| (Resource::new(node, context), source)).unzip();
        let places = places(&before, &after, &sources);
        for ((resource, place), source) in after.iter_mut().zip(&places).zip(sources) {
            let earlier = place.or(source).map(|index| before[index]);
            if let Some(earlier) = earlier {
                resource.succeed(earlier);
                resource.history.doubts = earlier.history.doubts.clone();
            }
            if earlier.and_then(|earlier| annotations::of(&earlier.node)?.get(LOCAL_CONFIG)).is_none() {
                self.doubt_its_mark(resource, context);
            }
            if place.is_none() {
                // kustomize ties a var to the identity.
                resource.history.vars.clear();
            }
        }
        self.check_unique(after.iter())?;

        resources.retain(|_| false);
        for (resource, place) in after.into_iter().zip(places) {
            match place {
                Some(index) => resources.replace(slots[index], resource),
                None => resources.push(resource),
            }
        }
        Ok(())
    }
}

/// For each resource of the output, the one of the input that has its identity. Its source decides between copies of one identity.
fn places(before: &[&Resource], after: &[Resource], sources: &[Option<usize>]) -> Vec<Option<usize>> {
    let mut unclaimed: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, resource) in before.iter().enumerate() {
        unclaimed.entry(key(resource.id())).or_default().push(index);
    }
    let mut places = Vec::with_capacity(after.len());
    for (resource, source) in after.iter().zip(sources) {
        let namesakes = unclaimed.get_mut(&key(resource.id())).filter(|namesakes| !namesakes.is_empty());
        places.push(namesakes.map(|namesakes| {
            let own = namesakes.iter().position(|index| Some(*index) == *source);
            namesakes.remove(own.unwrap_or(0))
        }));
    }
    places
}
