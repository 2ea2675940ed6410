//! One attempt at a build: the state that its kustomizations share, and the passes that end it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::accumulate::Accumulated;
use super::memo::Memo;
use super::origin::Origin;
use super::size::Size;
use super::{Built, Input, Job, Scope, Session, lint, name_references, order, vars};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span, is_for_whole_units};
use crate::kube::field::{FieldSpecs, FieldTables};
use crate::kube::resource::annotations::{self, LOCAL_CONFIG};
use crate::kube::resource::{Cause, Context, IndexedValue, Resource, ResourceSet, check_object};
use crate::kube::schema::Schema;
use crate::kustomize::builtin::{HashSuffix, MapEntries, Transformer};
use crate::kustomize::config::{FILE_NAMES, Kustomization, Pairs, SpannedText, Winner, warn_of_repeated_keys};
use crate::kustomize::loader::{Folder, Loader};
use crate::yaml::{Node, Text};

/// Components that each include the next twice are applied in full every time.
pub const MAX_KUSTOMIZATIONS: usize = 100_000;

pub struct Attempt<'a> {
    pub session: &'a Session<'a>,
    pub reporter: &'a Reporter,
    pub input: Option<&'a Input>,
    pub input_was_listed: AtomicBool,
    /// Whether bases are built one after another.
    in_order: AtomicBool,
    /// How many lists of entries are being loaded on all cores.
    pub parallel_lists: AtomicUsize,
    pub wants_transformations: bool,
    /// The top kustomization's `sortOptions.order`.
    pub order: Text,
    built_in_schema: Schema,
    /// Set by the first `openapi` field, depth first; `None` if that names the built-in schema.
    chosen_schema: OnceLock<Option<Schema>>,
    retry: OnceLock<Retry>,
    /// Whether its bases may come out otherwise than those of other builds.
    is_peculiar: bool,
    own_memo: Memo,
    pub failures: Memo,
    /// Of what lists of entries have loaded and not yet handed on.
    pub pending: Size,
    /// Once it is set, nothing more is loaded.
    pub too_large: OnceLock<Diagnostic>,
    kustomizations: AtomicUsize,
}

/// Why an attempt was given up.
pub enum Retry {
    /// A base sets `openapi` or starts a program, so what was built beside it may be wrong.
    InOrder,
    /// A program needs real files. This is the top folder.
    OnDisk(Arc<Path>),
}

impl<'a> Attempt<'a> {
    pub fn make(session: &Session, job: &Job, in_order: bool) -> Result<Result<Built>, Retry> {
        let reporter = session.reporter.fork();
        let mut retry = None;
        let outcome = open(session, job, &reporter).and_then(|(folder, file_name, kustomization)| {
            let attempt = Attempt {
                session,
                reporter: &reporter,
                input: job.input,
                input_was_listed: AtomicBool::new(false),
                in_order: AtomicBool::new(in_order),
                parallel_lists: AtomicUsize::new(0),
                wants_transformations: kustomization.wants_metadata("transformerAnnotations"),
                order: kustomization
                    .sort_options
                    .as_ref()
                    .map_or("legacy".into(), |options| options.order.value.clone()),
                built_in_schema: Schema::default(),
                chosen_schema: OnceLock::new(),
                retry: OnceLock::new(),
                is_peculiar: job.input.is_some() || !kustomization.openapi.is_empty(),
                own_memo: Memo::default(),
                failures: Memo::default(),
                pending: Size::default(),
                too_large: OnceLock::new(),
                kustomizations: AtomicUsize::new(0),
            };
            let origin = (!kustomization.build_metadata.is_empty()).then(Origin::default);
            let chart_namespace = kustomization.namespace.value.clone();
            let top = Scope {
                is_lone_component: kustomization.is_component() && job.input.is_none(),
                attempt: &attempt,
                reporter: &reporter,
                folder,
                file_name,
                kustomization,
                origin,
                chart_namespace,
            };
            let built = attempt.build(&top);
            retry = attempt.retry.into_inner();
            built
        });
        if let Some(retry) = retry {
            return Err(retry);
        }
        session.reporter.adopt(reporter);
        Ok(outcome)
    }

    pub fn is_in_order(&self) -> bool {
        self.in_order.load(Relaxed)
    }

    fn give_up(&self, retry: Retry) -> Diagnostic {
        self.retry.get_or_init(|| retry);
        Code::Cancelled.error("the build has to start again")
    }

    /// A program may read and write any file, so from here on the build goes in order and trusts no memo.
    pub fn around_program<T>(&self, folder: &Folder, run: impl FnOnce() -> Result<T>) -> Result<T> {
        self.session.tree.record_unknown_reads();
        folder.tree.record_unknown_reads();
        if !self.session.tree.is_on_disk() {
            return Err(self.give_up(Retry::OnDisk(folder.route().last().unwrap_or(folder).path.clone())));
        }
        if self.parallel_lists.load(Relaxed) > 0 {
            return Err(self.give_up(Retry::InOrder));
        }
        self.in_order.store(true, Relaxed);
        let outcome = run();
        [&*self.session.memo, &self.own_memo, &self.failures].into_iter().for_each(Memo::clear);
        outcome
    }

    pub fn schema(&self) -> &Schema {
        self.chosen_schema.get().and_then(Option::as_ref).unwrap_or(&self.built_in_schema)
    }

    /// Whether a base has brought a schema, which may change the scope of what was loaded before it.
    pub fn may_have_changed_schema(&self) -> bool {
        self.is_in_order() && self.chosen_schema.get().is_some()
    }

    pub fn memo(&self) -> &Memo {
        if self.is_peculiar || self.is_in_order() { &self.own_memo } else { &self.session.memo }
    }

    pub fn context(&self, what: &str, span: Span) -> Context<'_> {
        let cause = Cause::new(what, span);
        Context { schema: self.schema(), reporter: self.reporter, cause, journal: self.session.settings.journal }
    }

    pub fn count_kustomization(&self) -> Result<()> {
        if self.retry.get().is_some() {
            return Err(self.give_up(Retry::InOrder));
        }
        if self.kustomizations.fetch_add(1, Relaxed) < MAX_KUSTOMIZATIONS {
            return Ok(());
        }
        Err(Code::LimitExceeded
            .error(format!("the build goes through more than {MAX_KUSTOMIZATIONS} kustomizations, which is the limit")))
    }

    /// Takes up a kustomization's `openapi` field. Only the first in a build counts, and it counts for all.
    pub fn read_openapi(&self, openapi: &Pairs, loader: &Loader) -> Result<()> {
        let source = openapi.get("path").map(|path| loader.text(path)).transpose()?;
        let version = openapi.get("version").filter(|version| source.is_some() || !version.is_empty());
        if self.chosen_schema.get().is_some() || (source.is_none() && version.is_none()) {
            return Ok(());
        }
        let is_top = loader.folder.parent.is_none();
        if !is_top && !self.is_in_order() {
            return Err(self.give_up(Retry::InOrder));
        }
        let schema = match (source, version) {
            (Some(_), Some(version)) => {
                return Err(Code::InvalidKustomization
                    .error("`openapi` cannot have both a `path` and a `version`")
                    .at(version.span));
            }
            (Some(source), None) if is_top => Some(Schema::custom(&source)?),
            (Some(source), None) => Some(self.built_in_schema.followed_by(&source)?),
            (None, Some(version)) if !Schema::is_builtin_version(version) => {
                let error =
                    Code::InvalidKustomization.error(format!("there is no built-in schema for Kubernetes `{version}`"));
                return Err(error.at(version.span).help("remove `version`, or give the `path` of a schema"));
            }
            (None, _) => None,
        };
        self.chosen_schema.get_or_init(|| schema);
        self.own_memo.clear();
        Ok(())
    }

    fn build(&self, top: &Scope) -> Result<Built> {
        let kustomization = &top.kustomization;
        self.read_openapi(&kustomization.openapi, &top.loader())?;
        let Accumulated { mut resources, tables, vars, .. } = top.accumulate(Accumulated::default())?;
        let tables = tables.unwrap_or_else(FieldTables::built_in);

        HashSuffix.transform(&mut resources, &self.context("name hash", Span::NONE))?;
        name_references::follow(&mut resources, &tables.name_references, &self.context("name reference", Span::NONE))?;
        vars::expand(&mut resources, &vars, &tables.var_reference, &self.context("vars", Span::NONE))
            .map_err(|error| top.excuse_absence(error))?;

        for resource in
            resources.iter().filter(|resource| resource.id().kind.is_empty() || resource.id().name.is_empty())
        {
            check_object(&resource.node).map_err(|error| error.note("it had one when it was read"))?;
        }
        let dropped = self.remove_local_config(&mut resources)?;
        resources.check_unique()?;

        let metadata_context =
            self.context("buildMetadata", kustomization.build_metadata.first().map_or(Span::NONE, |first| first.span));
        if self.session.settings.managed_by_label || kustomization.wants_metadata("managedByLabel") {
            let manager = SpannedText::new(format!("kustomize-v{}", crate::KUSTOMIZE_VERSION).into(), Span::NONE);
            let label = Pairs::from([("app.kubernetes.io/managed-by".into(), manager)]);
            let fields = FieldSpecs::everywhere("metadata/labels");
            MapEntries::new(&label, fields).transform(&mut resources, &metadata_context)?;
        }
        let (origins, transformations) =
            (kustomization.wants_metadata("originAnnotations"), self.wants_transformations);
        resources.change_each(
            &metadata_context,
            |resource| origins || transformations || annotations::of(&resource.node).is_some(),
            |resource| {
                if let Some(own) = annotations::of(&resource.node) {
                    warn_of_repeated_keys(own, Winner::Last, self.reporter);
                }
                annotations::finish(&mut resource.node);
                resource.write_provenance(origins, transformations);
                Ok(())
            },
        )?;

        let removed = std::mem::take(&mut resources.removed);
        let mut resources: Vec<_> = resources.into_resources().collect();
        // Before sorting, they lie in memory much as they do here.
        lint::check(&resources, &dropped, self.reporter);
        if top.is_lone_component {
            self.reporter.discard(is_for_whole_units);
        }
        order::sort(&mut resources, kustomization.sort_options.as_ref(), self.session.settings.reorder, self.reporter)?;
        Ok(Built::new(resources, removed, self.reporter.sources.total_bytes()))
    }

    fn remove_local_config(&self, resources: &mut ResourceSet) -> Result<lint::Dropped> {
        fn mark_of(resource: &Resource) -> Option<&Node> {
            annotations::of(&resource.node)?.get(LOCAL_CONFIG).filter(|flag| flag.non_null_text() != "false")
        }
        let mut dropped = lint::Dropped::default();
        for slot in resources.find(IndexedValue::All, |resource| Ok(mark_of(resource).is_some()))? {
            let Some((resource, mark)) = resources.get(slot).and_then(|resource| Some((resource, mark_of(resource)?)))
            else {
                continue;
            };
            dropped.add(resource, mark, self.reporter);
            let context = self.context("local-config", mark.span());
            resources.remove(slot, &context);
        }
        Ok(dropped)
    }
}

fn open(session: &Session, job: &Job, reporter: &Reporter) -> Result<(Arc<Folder>, &'static str, Kustomization)> {
    let folder = Arc::new(session.access.top_folder(&session.tree, job.target, job.shown)?);
    let loader = Loader { folder: &folder, access: &session.access, sources: &reporter.sources };
    let (file_name, document) = match &job.kustomization {
        Some(document) => {
            (FILE_NAMES.into_iter().find(|name| loader.exists(name)).unwrap_or(FILE_NAMES[0]), document.clone())
        }
        None => loader.kustomization().and_then(|(name, source)| Ok((name, Kustomization::parse(&source)?)))?,
    };
    let kustomization = Kustomization::from_document(&document, reporter)?;
    Ok((folder, file_name, kustomization))
}
