//! Functions that are found by their config's kind.

use std::path::Path;

use super::Finder;
use crate::diagnostic::{Code, Result};
use crate::function::declaration::ANNOTATION;
use crate::function::lookup::{Folders, Form, Installed};
use crate::function::{Function, KINDS, Native, Runtime, legacy};
use crate::io::disk::read_file;
use crate::yaml::{Entry, Node};

impl<'a> Finder<'a, '_> {
    pub(super) fn installed_module(&self, path: &Path) -> Result<Runtime> {
        let name = path.to_string_lossy();
        self.host.wasm.load(&name, &read_file(path)?).map(Runtime::Wasm)
    }

    pub(super) fn by_kind(self, api_version: &str, kind: &str) -> Result<Function<'a>> {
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
    pub(super) fn first_usable(
        self,
        plugins: &[Installed],
        own: Option<&(&str, &str, Native)>,
    ) -> Option<Result<Function<'a>>> {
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
}
