//! A kustomization's generators, transformers and validators, in kustomize's order.

use super::absorb::absorb;
use super::accumulate::Accumulated;
use super::origin::{Origin, record_transformation};
use super::{Scope, chart, plugin};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::kube::field::{FieldSpecs, FieldTables, child_map};
use crate::kube::resource::{Behavior, Cause, Context, Resource, ResourceSet, Resources, annotations};
use crate::kustomize::builtin::*;
use crate::kustomize::config::{DataGenerator, Labels, SpannedText};
use crate::yaml::{Node, Text, emit};

/// A transformer that is ready to run.
struct Step<'a> {
    transformer: Box<dyn Transformer + 'a>,
    cause: Cause,
    origin: Option<Text>,
}

fn is_builtin(config: &Resource) -> bool {
    config.id().api_version == "builtin"
}

impl Scope<'_> {
    fn builtin_origin(&self, kind: &str) -> Option<Text> {
        self.origin_of(self.file_name).map(|file| file.configuring("builtin", kind, "", ""))
    }

    /// The objects under `generators`, `transformers` or `validators`: inline ones, then files and folders.
    fn plugin_configs(&self, entries: &[SpannedText], built: &mut Accumulated) -> Result<Resources> {
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        let (inline, paths): (Vec<SpannedText>, Vec<SpannedText>) =
            entries.iter().cloned().partition(|entry| self.loader().is_inline(entry));
        let mut configs = Accumulated::default();
        for text in inline {
            let source = self.reporter.sources.add_embedded(text.as_str(), text.span)?;
            let read = Resource::read_all(&source, &self.context("resources", text.span))?;
            configs.resources.append(self.loaded(read, self.file_name).resources);
            configs.resources.check_unique()?;
        }
        self.add_entries(&mut configs, &paths)?;
        built.visits.append(&mut configs.visits);
        built.has_charts |= configs.has_charts;
        Ok(configs.resources.into_resources().collect())
    }

    pub(super) fn run_generators(&self, built: &mut Accumulated) -> Result<()> {
        let kustomization = &self.kustomization;
        let configs = self.plugin_configs(&kustomization.generators, built)?;
        let sources = DataSources { loader: self.loader(), bare_keys: &self.attempt.session.settings.bare_keys };
        let mut add = |generated: Vec<Resource>, origin: &Option<Text>, cause: &Cause| {
            let context = self.context(&cause.what, cause.span);
            generated.into_iter().try_for_each(|mut resource| {
                if let Some(origin) = origin.as_ref().filter(|_| resource.history.origin.is_empty()) {
                    resource.history.origin = origin.clone();
                }
                let needs_earlier = matches!(resource.history.behavior, Some(Behavior::Merge | Behavior::Replace));
                let absorbed = absorb(&mut built.resources, resource, &context);
                absorbed.map_err(|error| if needs_earlier { self.excuse_absence(error) } else { error })
            })
        };

        let mut generate_data = |field: &str, kind: DataKind, generator: &DataGenerator, span: Span| {
            let context = self.context(field, span);
            let generated = sources.generate(kind, generator, &kustomization.generator_options, &context)?;
            let plugin = if let DataKind::ConfigMap = kind { "ConfigMapGenerator" } else { "SecretGenerator" };
            add(vec![generated], &self.builtin_origin(plugin), &context.cause)
        };
        for generator in &kustomization.config_maps {
            generate_data("configMapGenerator", DataKind::ConfigMap, generator, generator.span)?;
        }
        for secret in &kustomization.secrets {
            generate_data(
                "secretGenerator",
                DataKind::Secret { secret_type: &secret.secret_type },
                &secret.data,
                secret.span,
            )?;
        }

        let has_charts = !kustomization.helm_charts.is_vacant() || !kustomization.legacy_helm_charts.is_vacant();
        if has_charts {
            let origin = self.builtin_origin(chart::GENERATOR_KIND);
            for (span, rendered) in chart::inflate_fields(self)? {
                add(rendered, &origin, &Cause::new("helmCharts", span))?;
            }
        }

        let is_chart = |config: &Resource| is_builtin(config) && config.id().kind == chart::GENERATOR_KIND;
        let inflate =
            |config: &Resource| chart::inflate_config(self, config, &self.context(chart::GENERATOR_KIND, config.span));
        // Charts render at once, unless an executable generator may write one that a later one reads.
        let mut early = Vec::new().into_iter();
        let may_write = self.attempt.session.settings.functions.may_start_programs()
            && !configs.iter().all(|config| is_builtin(config));
        if !may_write && configs.iter().any(|config| is_chart(config)) {
            let helm = &self.attempt.session.helm;
            early = helm.in_parallel(&configs, |config| is_chart(config).then(|| inflate(config))).into_iter();
        }
        for config in &configs {
            let inflated = early.next().flatten();
            let context = self.context(&config.id().kind, config.span);
            let generated = match config.id().kind.as_str() {
                _ if !is_builtin(config) => plugin::generate(self, config, &context),
                chart::GENERATOR_KIND => inflated.unwrap_or_else(|| inflate(config)),
                _ => generate_from_config(config, &sources, &context).map(|resource| vec![resource]),
            };
            add(generated.map_err(|error| error.or_at(config.span))?, &Origin::of_plugin(config), &context.cause)?;
        }
        built.has_charts |= has_charts;
        Ok(())
    }

    pub(super) fn run_transformers(&self, built: &mut Accumulated) -> Result<()> {
        let mut steps = self.builtin_steps(&built.tables.clone().unwrap_or_default())?;
        for config in self.plugin_configs(&self.kustomization.transformers, built)? {
            steps.push(self.plugin_step(config, plugin::Role::Transformer)?);
        }
        for step in steps {
            self.run_step(&step, &mut built.resources)?;
            if let Some(origin) = &step.origin {
                let context = self.context("buildMetadata", step.cause.span);
                record_transformation(&mut built.resources, origin, self.attempt.wants_transformations, &context)?;
            }
        }
        Ok(())
    }

    fn run_step(&self, step: &Step, resources: &mut ResourceSet) -> Result<()> {
        let context = Context { cause: step.cause.clone(), ..self.context("", Span::NONE) };
        let mut run = |context: &Context| step.transformer.transform(resources, context);
        let outcome = if self.is_lone_component { self.run_alone(&context, run) } else { run(&context) };
        outcome.map_err(|error| error.or_at(step.cause.span))
    }

    fn plugin_step(&self, config: Box<Resource>, role: plugin::Role) -> Result<Step<'_>> {
        let mut context = self.context(&config.id().kind, config.span);
        // The entry that lists the configuration's file.
        context.cause.entry = config.journal.steps().first().map_or(config.span, |first| first.cause.entry);
        let origin = Origin::of_plugin(&config);
        let transformer = if is_builtin(&config) {
            transformer_from_config(&config, &self.loader(), &context)
        } else {
            plugin::transformer(self, *config, role)
        };
        Ok(Step {
            transformer: transformer.map_err(|error| error.or_at(context.cause.span))?,
            cause: context.cause,
            origin,
        })
    }

    fn builtin_steps(&self, tables: &FieldTables) -> Result<Vec<Step<'_>>> {
        let (written, loader) = (&self.kustomization, self.loader());
        let mut steps: Vec<Result<Step>> = Vec::new();
        let mut add = |field: &str, kind: &str, span: Span, transformer: Result<Box<dyn Transformer>>| {
            let step =
                |transformer| Step { transformer, cause: Cause::new(field, span), origin: self.builtin_origin(kind) };
            steps.push(transformer.map(step).map_err(|error| error.reached_from(span)));
        };

        if !written.merge_patches.is_empty() {
            let patches = Patches::load_merges(&written.merge_patches, &SpannedText::default(), &loader, self.reporter);
            add("patchesStrategicMerge", "PatchStrategicMergeTransformer", written.merge_patches.span, boxed(patches));
        }
        for entry in &written.patches {
            let patches = Patches::load(entry, &loader, &self.context("patches", entry.span));
            add("patches", "PatchTransformer", entry.span, boxed(patches));
        }
        if !written.namespace.is_empty() {
            let namespace = Namespace::new(&written.namespace, tables.namespace.clone());
            add("namespace", "NamespaceTransformer", written.namespace.span, boxed(Ok(namespace)));
        }
        if !written.name_prefix.is_empty() {
            let prefix = Affix::prefix(&written.name_prefix, tables.name_prefix.clone());
            add("namePrefix", "PrefixTransformer", written.name_prefix.span, boxed(Ok(prefix)));
        }
        if !written.name_suffix.is_empty() {
            let suffix = Affix::suffix(&written.name_suffix, tables.name_suffix.clone());
            add("nameSuffix", "SuffixTransformer", written.name_suffix.span, boxed(Ok(suffix)));
        }
        for labels in &written.labels {
            let entries = label_fields(labels, tables).map(|fields| MapEntries::new(&labels.pairs, fields));
            add("labels", "LabelTransformer", labels.span, boxed(entries));
        }
        // kustomize runs it, and records that, after `labels` even if it is empty.
        if !written.labels.is_empty() || !written.common_labels.is_empty() {
            let entries = MapEntries::new(&written.common_labels, tables.common_labels.clone());
            add("commonLabels", "LabelTransformer", written.common_labels.span, boxed(Ok(entries)));
        }
        if !written.common_annotations.is_empty() {
            let entries = MapEntries::new(&written.common_annotations, tables.common_annotations.clone());
            add("commonAnnotations", "AnnotationsTransformer", written.common_annotations.span, boxed(Ok(entries)));
        }
        for entry in &written.json_patches {
            add("patchesJson6902", "PatchJson6902Transformer", entry.span, boxed(Patches::load_json(entry, &loader)));
        }
        for replica in &written.replicas {
            let replicas = Replicas { replica: replica.value.clone(), fields: tables.replicas.clone() };
            add("replicas", "ReplicaCountTransformer", replica.span, boxed(Ok(replicas)));
        }
        // All entries go in one pass, unless each has to leave its own record.
        let one_by_one = self.attempt.wants_transformations || self.attempt.session.settings.journal;
        for images in written.images.chunks(if one_by_one { 1 } else { usize::MAX }) {
            let transformer = Images::new(images, tables.images.clone(), self.reporter);
            add("images", "ImageTagTransformer", images[0].span, boxed(Ok(transformer)));
        }
        if !written.replacements.is_empty() {
            let replacements = Replacements::load(&written.replacements, &loader, self.reporter);
            add("replacements", "ReplacementTransformer", written.replacements.span, boxed(replacements));
        }
        Diagnostic::gather(steps)
    }

    pub(super) fn run_validators(&self, built: &mut Accumulated) -> Result<()> {
        let configs = self.plugin_configs(&self.kustomization.validators, built)?;
        let steps =
            Diagnostic::gather(configs.into_iter().map(|config| self.plugin_step(config, plugin::Role::Validator)))?;
        for step in steps {
            let mut checked = built.resources.clone();
            self.run_step(&step, &mut checked)?;
            accept_validated(&mut built.resources, checked, &step)?;
        }
        Ok(())
    }
}

fn boxed(transformer: Result<impl Transformer + 'static>) -> Result<Box<dyn Transformer>> {
    Ok(Box::new(transformer?))
}

fn label_fields(labels: &Labels, tables: &FieldTables) -> Result<FieldSpecs> {
    let mut fields = labels.fields.merged(&tables.labels)?;
    if labels.include_selectors {
        return fields.merged(&tables.common_labels);
    }
    if labels.include_templates {
        fields = fields.merged(&tables.template_labels)?;
    }
    fields.merged(&FieldSpecs::everywhere("metadata/labels"))
}

/// A validator may add the label `validated-by` and change nothing else. What it drops or adds is ignored.
fn accept_validated(resources: &mut ResourceSet, checked: ResourceSet, validator: &Step) -> Result<()> {
    let printed = |object: &Node| {
        let (mut object, mut text) = (object.clone(), Vec::new());
        annotations::finish(&mut object);
        child_map(child_map(&mut object, "metadata"), "labels").remove("validated-by");
        emit::manifest(&object, &mut text).map(|()| text)
    };
    let is_same_size = checked.iter().count() == resources.iter().count();
    for after in checked.into_resources() {
        let mut slots = resources.find_ever(after.id())?.into_iter();
        let is_before = |before: &&Resource| {
            before.id().is_same_object(after.id()) && before.history.copy_number == after.history.copy_number
        };
        match slots.find_map(|slot| Some((slot, resources.get(slot).filter(is_before)?))) {
            Some((slot, before)) if printed(&before.node)? == printed(&after.node)? => resources.replace(slot, *after),
            None if !is_same_size => {}
            _ => {
                let name = validator.transformer.name().unwrap_or(&validator.cause.what);
                let error = Code::ValidatorChanged.error(format!("the validator `{name}` changed {}", after.id()));
                return Err(error.at(validator.cause.span).help("if it is meant to, list it under `transformers`"));
            }
        }
    }
    Ok(())
}
