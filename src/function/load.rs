//! From a config or a name to a function that may run.

use std::path::{Path, PathBuf};

use super::declaration::{ANNOTATION, Container, Declaration, Exec, Invocation, Wasm, Wishes};
use super::lookup::{Folders, Form, Installed};
use super::operator::Setting;
use super::{Function, Host, KINDS, Native, Runtime, Site, catalog, exec, legacy};
use crate::diagnostic::{Code, Diagnostic, Result, SourceMap, Span};
use crate::io::disk::{self, clean_text, exists, is_file, read_file};
use crate::io::process::find_on_path;
use crate::yaml::decode::Spanned;
use crate::yaml::{Entry, Node, Text};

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

    fn image(self, image: &str, declared: Option<&Invocation>) -> Result<Function<'a>> {
        if let Some(path) = self.host.settings.override_for(image) {
            return self.stand_in(path, declared);
        }
        let module = self.host.wasm.pull(image, self.site.reporter).map_err(|error| error.or_at(self.span))?;
        self.function(image, Runtime::Wasm(module), declared)
    }

    fn container(self, container: &Container) -> Result<Function<'a>> {
        let (image, settings) = (&container.image, &self.host.settings);
        // kustomize gives a container every variable that was passed with `-e`.
        let passed =
            settings.env.iter().filter(|entry| !entry.contains('=')).map(|name| Spanned::new(name.into(), Span::NONE));
        let invocation = Invocation { args: Vec::new(), envs: container.envs.iter().cloned().chain(passed).collect() };
        if let Some(path) = settings.override_for(image) {
            return self.stand_in(path, Some(&invocation));
        }
        Ok(Function { wishes: container.wishes(), ..self.built_in_image(image, Some(&invocation))? })
    }

    fn built_in_image(self, image: &str, declared: Option<&Invocation>) -> Result<Function<'a>> {
        let unknown =
            || Code::Unsupported.error(format!("`{image}` is a container function, and krmfn runs no containers"));
        let native = catalog::find(image).unwrap_or_else(|| Err(unknown()));
        let native = native.map_err(|error| error.at(self.span).help(self.override_hint(image)))?;
        self.function(image, Runtime::Native(native), declared)
    }

    fn override_hint(&self, name: &str) -> String {
        let setting = self.host.settings.name_of(Setting::Override);
        let written = if self.host.settings.is_sidecar { format!("{setting}=") } else { format!("{setting} ") };
        format!("run a WASM module or an executable in its place with `{written}{name}=PATH`")
    }

    /// The user named this file on the command line, which is permission enough.
    fn stand_in(self, path: &Path, declared: Option<&Invocation>) -> Result<Function<'a>> {
        let name = path.to_string_lossy();
        let code = if is_module(path) {
            self.installed_module(path)?
        } else {
            let here = disk::absolute(path);
            let on_path = (!exists(&here) && !name.contains('/')).then(|| find_on_path(&name)).flatten();
            let program = self.permitted(on_path.unwrap_or(here))?;
            if !exists(&program) {
                let setting = self.host.settings.name_of(Setting::Override);
                let error = self.error(format!("`{setting}` names `{name}`, which does not exist"));
                return Err(error
                    .maybe_help(path.is_relative().then(|| "its path is relative to the working directory".into())));
            }
            Runtime::Exec(program)
        };
        self.function(&name, code, declared)
    }

    fn exec(self, exec: &Exec, kind: &str) -> Result<Function<'a>> {
        let name = if exec.path.is_empty() { kind } else { exec.path.as_str() };
        if !self.host.settings.enable_plugins {
            let error = Code::ExecNotEnabled
                .error(format!("the exec function `{name}` of `{kind}` is not allowed to run"))
                .at(self.span);
            return Err(error.help("if you trust it, pass `--enable-alpha-plugins --enable-exec`"));
        }
        let code = if exec.path.is_empty() {
            Runtime::Skipped("its annotation has no `exec.path`, `wasip1.file` or `wasip1.image`")
        } else if !self.host.settings.enable_exec {
            Runtime::Skipped("exec functions need `--enable-exec`")
        } else {
            self.program_or_built_in(name)?
        };
        self.function(name, code, Some(&exec.invocation))
    }

    fn program_or_built_in(&self, name: &str) -> Result<Runtime> {
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let is_installed = || match name.contains('/') {
            true => self.site.tree.find(self.site.folder, name).is_ok() || exists(self.site.folder.join(name)),
            false => find_on_path(name).is_some(),
        };
        match Native::for_program(file_name) {
            Some(native) if !is_installed() => self.built_in(file_name, native),
            _ => self.program(name).map(Runtime::Exec),
        }
    }

    fn built_in(&self, name: &str, native: Native) -> Result<Runtime> {
        if native.needs_permission() && !self.host.settings.enable_plugins {
            return Err(Code::ExecNotEnabled
                .error(format!("the plugin `{name}` decrypts with your keys, and is not allowed to run"))
                .at(self.span)
                .help("if you trust this kustomization, pass `--enable-alpha-plugins`"));
        } else if native.needs_permission() {
            self.host.settings.exec_policy.check_name(name).map_err(|error| error.at(self.span))?;
        }
        Ok(Runtime::Native(native))
    }

    fn program(&self, name: &str) -> Result<PathBuf> {
        if name.contains('/') {
            return self.permitted(name.into());
        }
        self.permitted(find_on_path(name).ok_or_else(|| {
            let hint = is_file(self.site.folder.join(name)).then(|| format!("for the file here, write `./{name}`"));
            self.error(format!("the function `{name}` is not a program on PATH")).maybe_help(hint)
        })?)
    }

    fn permitted(&self, program: PathBuf) -> Result<PathBuf> {
        self.host.settings.exec_policy.check(&self.site.folder.join(&program)).map_err(|error| error.at(self.span))?;
        Ok(program)
    }

    fn installed_module(&self, path: &Path) -> Result<Runtime> {
        let name = path.to_string_lossy();
        self.host.wasm.load(&name, &read_file(path)?).map(Runtime::Wasm)
    }

    fn by_kind(self, api_version: &str, kind: &str) -> Result<Function<'a>> {
        if let Some(path) = self.host.settings.override_for(kind) {
            return self.stand_in(path, None);
        }
        let folders = Folders::new(&self.host.settings);
        let own = KINDS.iter().find(|own| (own.0, own.1) == (api_version, kind));
        self.first_usable(&folders.find(api_version, kind), own).unwrap_or_else(|| {
            if api_version.is_empty() {
                let hint = "add one; for a generator or transformer of kustomize's own, it is `builtin`";
                return Err(self.error(format!("the config of `{kind}` has no `apiVersion`")).help(hint));
            }
            let place = Path::new(api_version).join(kind.to_lowercase()).join(kind);
            let error = self.error(format!("the plugin `{kind}` is not installed")).note(format!(
                "its config has no `{ANNOTATION}` annotation, so a plugin folder must hold `{}` or its `.wasm`",
                place.display()
            ));
            let flag = (!self.host.settings.enable_plugins)
                .then(|| "an executable also needs `--enable-alpha-plugins`".into());
            Err(folders.explain_absence(api_version, kind, error).maybe_help(flag))
        })
    }

    /// An executable that may not run gives way to its WASM form, and that to krmfn's `own`. If nothing is usable, the
    /// first reason is given.
    fn first_usable(self, plugins: &[Installed], own: Option<&(&str, &str, Native)>) -> Option<Result<Function<'a>>> {
        let (settings, mut refusal) = (&self.host.settings, None);
        for plugin in plugins {
            let ready = |code| self.plugin(&plugin.api_version, &plugin.kind, code);
            let is_listed = !plugin.is_from_repository && settings.exec_policy.lists(&plugin.kind);
            let code = match plugin.form {
                Form::Wasm => return Some(self.installed_module(&plugin.path).and_then(ready)),
                Form::Executable if settings.enable_plugins && is_listed => Ok(plugin.path.clone()),
                Form::Executable if settings.enable_plugins => self.permitted(plugin.path.clone()),
                Form::Executable => Err(Code::ExecNotEnabled
                    .error(format!("the plugin `{}` is an executable, and is not allowed to run", plugin.kind))
                    .at(self.span)
                    .help(format!("if you trust {}, pass `--enable-alpha-plugins`", plugin.path.display()))),
                Form::Go => Err(self
                    .error(format!("{} is a Go plugin, which krmfn does not run", plugin.path.display()))
                    .help(self.override_hint(&plugin.kind))),
            };
            match code {
                Ok(program) => return Some(ready(Runtime::Legacy(program))),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        let Some((api_version, kind, native)) = own else { return refusal.map(Err) };
        Some(self.built_in(kind, *native).and_then(|code| self.plugin(api_version, kind, code)))
    }

    fn plugin(self, api_version: &str, kind: &str, code: Runtime) -> Result<Function<'a>> {
        let config = self.config.cloned().unwrap_or_else(|| {
            let metadata = Node::map([Entry::new("name", Node::string(kind.to_lowercase()))]);
            let fields =
                [("apiVersion", Node::string(api_version)), ("kind", Node::string(kind)), ("metadata", metadata)];
            Node::map(fields.map(|(key, value)| Entry::new(key, value)))
        });
        let args = legacy::arguments(&config, self.site)?;
        Ok(Function { args, config: Some(config), ..self.function(kind, code, None)? })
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
