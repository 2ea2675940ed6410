//! From a config or a name to a function that may run.

mod images;
mod plugins;
mod programs;

use std::path::Path;

use super::declaration::{Declaration, Invocation, Wasm, Wishes};
use super::lookup::Folders;
use super::{Function, Host, KINDS, Runtime, Site, catalog, exec};
use crate::diagnostic::{Code, Diagnostic, Result, SourceMap, Span};
use crate::io::disk::{self, clean_text, is_file};
use crate::io::process::find_on_path;
use crate::yaml::decode::Spanned;
use crate::yaml::{Node, Text};

pub const WASM_MAGIC: &[u8; 4] = b"\0asm";

impl Host {
    /// The file that a config names as its function, if it names one.
    pub fn declared_file(config: &Node, sources: &SourceMap) -> Option<Text> {
        let Declaration { wasm, exec, .. } = Declaration::of(config, sources).ok()??;
        wasm.map_or(Some(exec.path), |wasm| wasm.value.file).map(|file| file.value).filter(|file| !file.is_empty())
    }

    /// The function that a config declares, or else the plugin for `kind`, which is the kind that the config began with.
    pub fn load<'a>(&'a self, config: &Node, kind: &str, site: Site<'a, '_>) -> Result<Function<'a>> {
        let span = config.get("kind").unwrap_or(config).span();
        let loader = Finder { host: self, site, config: Some(config), span };
        let load = || match Declaration::of(config, &site.reporter.sources)? {
            Some(declaration) => loader.declared(&declaration, kind),
            None => loader.by_kind(config.text_of("apiVersion"), kind),
        };
        load().map_err(|error| error.or_at(span))
    }

    /// The function that a user names: `oci://IMAGE`, a path, an installed `Kind` or `GROUP/VERSION/Kind`, or a program
    /// on PATH. Only [`super::FunctionOptions::exec_policy`] and, for a plugin, `enable_plugins` can refuse it.
    pub fn load_named<'a>(
        &'a self,
        name: &str,
        args: &[String],
        config: Option<&Node>,
        site: Site<'a, '_>,
    ) -> Result<Function<'a>> {
        Ok(Finder { host: self, site, config, span: Span::NONE }.named(name)?.with_args(args))
    }
}

impl Function<'_> {
    #[must_use]
    pub fn with_args(mut self, more: &[String]) -> Self {
        self.args.extend_from_slice(more);
        self
    }
}

#[derive(Clone, Copy)]
struct Finder<'a, 'c> {
    host: &'a Host,
    site: Site<'a, 'c>,
    config: Option<&'c Node>,
    span: Span,
}

impl<'a> Finder<'a, '_> {
    fn at(self, span: Span) -> Self {
        Finder { span: span.or(self.span), ..self }
    }

    fn error(&self, message: String) -> Diagnostic {
        Code::FunctionNotFound.error(message).at(self.span)
    }

    /// `declared` is `None` where there is no place to ask for variables, and so all that were passed are given.
    fn function(&self, name: &str, code: Runtime, declared: Option<&Invocation>) -> Result<Function<'a>> {
        let settings = &self.host.settings;
        let envs = declared.map(|invocation| invocation.envs.as_slice());
        let env = match code {
            Runtime::Wasm(_) | Runtime::Native(_) => settings.sandbox_environment(envs),
            Runtime::Exec(_) => exec::environment(envs.unwrap_or_default(), settings, self.site.reporter)?,
            Runtime::Legacy(_) | Runtime::Skipped(_) => Vec::new(),
        };
        Ok(Function {
            host: self.host,
            reporter: self.site.reporter,
            name: name.to_owned(),
            span: self.span,
            config: self.config.cloned(),
            folder: self.site.folder.to_owned(),
            shown: self.site.shown.to_owned(),
            tree: self.site.tree.clone(),
            code,
            args: declared.iter().flat_map(|invocation| &invocation.args).map(Text::to_string).collect(),
            env,
            wishes: Wishes::default(),
        })
    }

    fn declared(self, declaration: &Declaration, kind: &str) -> Result<Function<'a>> {
        let Declaration { wasm, container, exec, .. } = declaration;
        match wasm {
            Some(wasm) => self.at(wasm.span).wasm(wasm),
            None if !container.image.is_empty() => self.at(container.image.span).container(container),
            None => self.at(exec.path.span).exec(exec, kind),
        }
    }

    fn wasm(self, wasm: &Wasm) -> Result<Function<'a>> {
        let wishes = wasm.wishes()?;
        let function = match (&wasm.file, &wasm.image) {
            (Some(file), None) => self.at(file.span).module_file(file, Some(&wasm.invocation)),
            (None, Some(image)) => self.at(image.span).image(image, Some(&wasm.invocation)),
            _ => Err(self.error("`wasip1` needs either `file` or `image`, and not both".to_owned())),
        };
        Ok(Function { wishes, ..function? })
    }

    fn module_file(self, file: &Spanned<Text>, declared: Option<&Invocation>) -> Result<Function<'a>> {
        let content = (self.site.read)(file).map_err(|error| match declared {
            Some(_) if error.is(Code::FileNotFound) => self.explain_missing_module(error),
            _ => error,
        })?;
        let module = self.host.wasm.load(file, &content).map_err(|error| error.or_at(self.span))?;
        self.function(file, Runtime::Wasm(module), declared)
    }

    fn explain_missing_module(&self, error: Diagnostic) -> Diagnostic {
        let folder = clean_text(self.site.shown);
        let written = self.site.reporter.sources.locate(self.span);
        let is_elsewhere = written.is_some_and(|place| clean_text(Path::new(&place.source.name).join("..")) != folder);
        let hint = "to share a module, put it in a `kind: Component` that lists its config, and list that component";
        error
            .note(format!("looked in `{folder}`: a path starts at the kustomization that lists the config"))
            .maybe_help(is_elsewhere.then(|| hint.to_owned()))
    }

    fn named(self, name: &str) -> Result<Function<'a>> {
        if let Some(image) = name.strip_prefix("oci://") {
            return self.image(image, None);
        }
        if catalog::find(name).is_some() {
            return self.built_in_image(name, None);
        }
        let file = self.site.folder.join(name);
        if is_module(&file) {
            return self.module_file(&Spanned::new(name.into(), Span::NONE), None);
        }
        let folders = Folders::new(&self.host.settings);
        let api_version = self.config.map_or("", |config| config.text_of("apiVersion"));
        let is_program = is_file(&file) || name.starts_with(['/', '.']) || find_on_path(name).is_some();
        let own = KINDS.iter().find(|(version, kind, _)| name == *kind || name == format!("{version}/{kind}"));
        if let Some(plugin) = self.first_usable(&folders.find_by_name(name, api_version)?, own.filter(|_| !is_program))
        {
            return plugin;
        }
        if is_program {
            return self.function(name, Runtime::Exec(self.program(name)?), None);
        }
        let (api_version, kind) = name.rsplit_once('/').unwrap_or((api_version, name));
        let error = self.error(format!(
            "`{}` is not a file, an installed function or a program on PATH",
            crate::io::net::redact(name)
        ));
        let for_image = name.contains([':', '@']).then(|| "write an image as `oci://REGISTRY/NAME:TAG`".to_owned());
        Err(folders.explain_absence(api_version, kind, error).maybe_help(for_image))
    }
}

pub fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wasm") || disk::starts_with(path, WASM_MAGIC)
}
