//! The recursion through `resources` and `components`.

mod shared_files;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::memo::Visit;
use super::size::{Size, text_bytes};
use super::vars::Vars;
use super::{Input, Scope, lint};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::kube::field::FieldTables;
use crate::kube::resource::{Resource, ResourceSet, Resources, Slot, defined_twice};
use crate::kustomize::config::{SpannedText, read_configuration, tables_from_crds};
use crate::kustomize::loader::{Folder, Target};
use crate::sync::on_all_cores;
use crate::yaml::parse;

/// Fewer entries than this are not worth starting threads for.
const PARALLEL_FROM: usize = 3;

/// What a kustomization hands to the one that includes it.
#[derive(Clone, Default)]
pub struct Accumulated {
    pub resources: ResourceSet,
    pub tables: Option<Arc<FieldTables>>,
    pub vars: Vars,
    pub visits: Vec<Arc<Visit>>,
    /// Whether the result may depend on an enclosing kustomization's namespace.
    pub has_charts: bool,
    /// Of the text that the resources were made from.
    bytes: usize,
    /// Whether the resources have caught up with a base's `openapi`. A build has only one.
    is_rescoped: bool,
}

impl Accumulated {
    fn add_tables(&mut self, incoming: Arc<FieldTables>) -> Result<()> {
        self.tables = Some(match self.tables.take() {
            Some(own) if Arc::ptr_eq(&own, &incoming) => own,
            None if FieldTables::is_built_in(&incoming) => incoming,
            own => Arc::new(own.unwrap_or_default().merged(&incoming)?),
        });
        Ok(())
    }

    fn add(&mut self, other: Accumulated) -> Result<()> {
        self.resources.append(other.resources);
        self.resources.check_unique()?;
        other.tables.map_or(Ok(()), |tables| self.add_tables(tables))?;
        self.vars.merge(other.vars)?;
        self.visits.extend(other.visits);
        self.has_charts |= other.has_charts;
        self.bytes += other.bytes;
        Ok(())
    }
}

impl Scope<'_> {
    /// Applies this kustomization. `built` is empty, except for a component.
    pub(super) fn accumulate(&self, mut built: Accumulated) -> Result<Accumulated> {
        let kustomization = &self.kustomization;
        if self.folder.parent.is_none() {
            self.attempt.session.workspace.count_build(&self.folder.path);
        }
        if !kustomization.components.is_empty() {
            let entries = kustomization.resources.iter().chain(&kustomization.components);
            self.attempt.session.access.remote.prefetch(entries.map(|entry| entry.as_str()));
        }
        self.add_entries(&mut built, &kustomization.resources)?;
        if let Some(input) =
            self.attempt.input.filter(|_| self.folder.parent.is_none() && !self.attempt.input_was_listed.load(Relaxed))
        {
            built.add(self.loaded_input(input, &input.file_name))?;
        }
        built.add_tables(self.own_tables()?)?;
        self.add_crds(&mut built)?;
        let first_generated = built.resources.end();
        self.run_generators(&mut built)?;
        let generated = (first_generated..built.resources.end()).filter_map(|slot| built.resources.get(slot));
        built.bytes += generated.map(|resource| text_bytes(&resource.node)).sum::<usize>();
        for entry in &kustomization.components {
            built = self.apply_component(built, entry).map_err(|error| error.reached_from(entry.span))?;
        }
        self.run_transformers(&mut built)?;
        self.run_validators(&mut built)?;
        built.vars.declare(&kustomization.vars, &mut built.resources, &self.context("vars", Default::default()))?;
        Ok(built)
    }

    /// Loads files and builds bases, on all cores, and adds them in the order of their entries.
    pub(super) fn add_entries(&self, built: &mut Accumulated, entries: &[SpannedText]) -> Result<()> {
        self.attempt.session.access.remote.prefetch(entries.iter().map(|entry| entry.as_str()));
        let mut loaded = self.load_entries(entries)?;
        let mut starts = Vec::with_capacity(entries.len());
        for part in &mut loaded {
            starts.push(built.resources.end());
            built.resources.append(std::mem::take(&mut part.resources));
        }
        let entry_of = |slot: Slot| {
            let index = starts.partition_point(|start| *start <= slot).checked_sub(1);
            index.map_or(Span::NONE, |index| entries[index].span)
        };
        if let Some(last) = entries.last() {
            let mut blamed = last.span;
            let checked = built.resources.check_unique_with(|(earlier, old), (later, new)| {
                blamed = entry_of(later);
                self.conflict(old, new, entry_of(earlier), blamed)
            });
            checked.map_err(|error| error.reached_from(blamed))?;
        }
        for (entry, part) in entries.iter().zip(loaded) {
            built.add(part).map_err(|error| error.reached_from(entry.span))?;
        }
        self.catch_up_with_schema(built);
        Ok(())
    }

    fn load_entries(&self, entries: &[SpannedText]) -> Result<Vec<Accumulated>> {
        let (attempt, own_size, shares_files) = (self.attempt, Size::default(), self.shares_files());
        let load = |entry: &SpannedText| {
            if attempt.too_large.get().is_some() {
                return Ok(Accumulated::default());
            }
            let part = self.load_entry(entry, shares_files).map_err(|error| error.reached_from(entry.span))?;
            let add_to = |size: &Size| size.add(part.resources.end() as usize, part.bytes);
            if let Err(error) = add_to(&own_size).and(add_to(&attempt.pending)) {
                attempt.too_large.get_or_init(|| error);
            }
            Ok(part)
        };
        let loaded = if attempt.is_in_order() {
            entries.iter().map(load).collect()
        } else if entries.len() < PARALLEL_FROM {
            Diagnostic::gather(entries.iter().map(load))
        } else {
            attempt.parallel_lists.fetch_add(1, Relaxed);
            let outcomes =
                on_all_cores(|| entries.par_iter().with_max_len(1 + entries.len() / 256).map(load).collect::<Vec<_>>());
            attempt.parallel_lists.fetch_sub(1, Relaxed);
            Diagnostic::gather(outcomes)
        };
        attempt.pending.remove(&own_size);
        // Which entry passed the limit is chance, so the whole list is blamed.
        match attempt.too_large.get().zip(entries.last()) {
            Some((error, last)) => Err(error.clone().at(last.span)),
            None => loaded,
        }
    }

    /// Two definitions of one object, or one definition that two entries lead to.
    fn conflict(&self, old: &Resource, new: &Resource, earlier_entry: Span, entry: Span) -> Diagnostic {
        let place = |resource: &Resource| self.reporter.sources.locate(resource.span).map(|place| place.to_string());
        if place(old) != place(new) || earlier_entry == entry {
            return defined_twice(old, new);
        }
        Code::DuplicateResource
            .error(format!("{} is included twice", new.id()))
            .label(entry, "through this entry")
            .label(earlier_entry, "and this one")
            .label(new.span, "it is defined here")
            .help("include it once, or give each copy its own `namePrefix`, `nameSuffix` or `namespace`")
    }

    fn catch_up_with_schema(&self, built: &mut Accumulated) {
        if self.attempt.may_have_changed_schema() && !std::mem::replace(&mut built.is_rescoped, true) {
            built.resources.rescope(self.attempt.schema());
        }
    }

    fn load_entry(&self, entry: &SpannedText, shares_files: bool) -> Result<Accumulated> {
        if let Some(input) = self.attempt.input.filter(|input| self.stands_in(input, entry)) {
            self.attempt.input_was_listed.store(true, Relaxed);
            return Ok(self.loaded_input(input, entry));
        }
        self.warn_of_joined_entries(entry);
        if shares_files && let Some(loaded) = self.shared_file(entry)? {
            return Ok(loaded);
        }
        match self.loader().target(entry)? {
            Target::File(source) => {
                let resources = Resource::read_all(&source, &self.context("resources", entry.span))?;
                if resources.is_empty() {
                    lint::check_empty_file(&source, entry.span, self.reporter);
                }
                Ok(Accumulated { bytes: source.text.len(), ..self.loaded(resources, entry) })
            }
            Target::Folder(folder) => self.base(folder, entry),
        }
    }

    fn stands_in(&self, input: &Input, entry: &str) -> bool {
        let is_named =
            entry.strip_suffix(&input.file_name).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'));
        is_named && !self.folder.is_remote && !entry.contains("://") && !self.loader().exists(entry)
    }

    /// `- ../a` with `- ../../b` indented below it is the one path `../a - ../../b`, which may well exist.
    fn warn_of_joined_entries(&self, entry: &SpannedText) {
        if let Some((first, _)) = entry.split_once(" - ").filter(|(first, _)| self.loader().exists(first)) {
            let message = format!("two entries have run together into one path, so `{first}` is left out");
            let warning = Diagnostic::warning("joined-entries", message).at(entry.span);
            self.reporter.warn(warning.help("indent every `-` of the list alike"));
        }
    }

    /// The input was read before any `openapi` field was.
    fn loaded_input(&self, input: &Input, file: &str) -> Accumulated {
        let mut loaded = self.loaded(input.resources.iter().cloned().map(Box::new).collect(), file);
        loaded.resources.rescope(self.attempt.schema());
        loaded
    }

    pub(super) fn loaded(&self, resources: Resources, file: &str) -> Accumulated {
        let origin = self.origin_of(file).map(|origin| origin.to_text());
        let mut loaded = Accumulated::default();
        for mut resource in resources {
            if let Some(origin) = &origin {
                resource.history.origin = origin.clone();
            }
            loaded.resources.push(resource);
        }
        loaded
    }

    fn base(&self, folder: Folder, entry: &SpannedText) -> Result<Accumulated> {
        self.remembered(folder, self.origin_of(entry), |folder, reporter| {
            let scope = self.enter(folder, entry, reporter)?;
            if scope.kustomization.is_component() {
                let error = Code::InvalidKustomization
                    .error(format!("`{}` is a Component", scope.folder.show("")))
                    .at(entry.span);
                return Err(error.help("list it under `components`"));
            }
            let mut built = scope.accumulate_on_enough_stack(Accumulated::default())?;
            let inner = std::mem::take(&mut built.visits);
            built.visits.push(Arc::new(Visit { path: scope.folder.path.clone(), inner }));
            Ok(built)
        })
    }

    fn apply_component(&self, mut built: Accumulated, entry: &SpannedText) -> Result<Accumulated> {
        let scope = self.enter(self.loader().subfolder(entry)?, entry, self.reporter)?;
        if !scope.kustomization.is_component() {
            let error = Code::InvalidKustomization
                .error(format!("`{}` is not a Component", scope.folder.show("")))
                .at(entry.span);
            return Err(error.help("list it under `resources`, or give it `kind: Component`"));
        }
        built.visits.push(Arc::new(Visit { path: scope.folder.path.clone(), inner: Vec::new() }));
        // As for a base, what comes back is added to nothing, which checks it and drops repeated field specs.
        let mut applied = scope.accumulate_on_enough_stack(built)?;
        let (visits, is_rescoped) = (std::mem::take(&mut applied.visits), applied.is_rescoped);
        let mut checked = Accumulated { visits, is_rescoped, ..Accumulated::default() };
        checked.add(applied)?;
        Ok(checked)
    }

    fn accumulate_on_enough_stack(&self, built: Accumulated) -> Result<Accumulated> {
        // Asking how much is left costs a read of /proc, which shallow builds are spared.
        if self.folder.depth < 8 {
            return self.accumulate(built);
        }
        stacker::maybe_grow(1 << 20, 8 << 20, || self.accumulate(built))
    }

    /// The built-in tables, with this kustomization's `configurations`.
    fn own_tables(&self) -> Result<Arc<FieldTables>> {
        if self.kustomization.configurations.is_empty() {
            return Ok(FieldTables::built_in());
        }
        let mut configured = FieldTables::default();
        for path in &self.kustomization.configurations {
            let document = parse::document(&*self.loader().text(path)?)?.unwrap_or_default();
            configured = configured.merged(&read_configuration(&document)?)?;
        }
        FieldTables::built_in().merged(&configured).map(Arc::new)
    }

    fn add_crds(&self, built: &mut Accumulated) -> Result<()> {
        self.kustomization.crds.iter().try_for_each(|path| {
            let definitions = parse::document(&*self.loader().text(path)?)?.unwrap_or_default();
            built.add_tables(Arc::new(tables_from_crds(&definitions, self.reporter)?))
        })
    }
}
