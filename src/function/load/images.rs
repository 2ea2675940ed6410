//! Functions that are named by an image: a module in a registry, one of the catalog's, or what the user puts in its place.

use std::path::Path;

use super::{Finder, is_module};
use crate::diagnostic::{Code, Result, Span};
use crate::function::declaration::{Container, Invocation};
use crate::function::operator::Setting;
use crate::function::{Function, Runtime, catalog};
use crate::io::disk::{self, exists};
use crate::io::process::find_on_path;
use crate::yaml::decode::Spanned;

impl<'a> Finder<'a, '_> {
    pub(super) fn image(self, image: &str, declared: Option<&Invocation>) -> Result<Function<'a>> {
        if let Some(path) = self.host.settings.override_for(image) {
            return self.stand_in(path, declared);
        }
        let module = self.host.wasm.pull(image, self.site.reporter).map_err(|error| error.or_at(self.span))?;
        self.function(image, Runtime::Wasm(module), declared)
    }

    pub(super) fn container(self, container: &Container) -> Result<Function<'a>> {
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

    pub(super) fn built_in_image(self, image: &str, declared: Option<&Invocation>) -> Result<Function<'a>> {
        let unknown =
            || Code::Unsupported.error(format!("`{image}` is a container function, and krmfn runs no containers"));
        let native = catalog::find(image).unwrap_or_else(|| Err(unknown()));
        let native = native.map_err(|error| error.at(self.span).help(self.override_hint(image)))?;
        self.function(image, Runtime::Native(native), declared)
    }

    pub(super) fn override_hint(&self, name: &str) -> String {
        let setting = self.host.settings.name_of(Setting::Override);
        let written = if self.host.settings.is_sidecar { format!("{setting}=") } else { format!("{setting} ") };
        format!("run a WASM module or an executable in its place with `{written}{name}=PATH`")
    }

    /// The user named this file on the command line, which is permission enough.
    pub(super) fn stand_in(self, path: &Path, declared: Option<&Invocation>) -> Result<Function<'a>> {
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
}
