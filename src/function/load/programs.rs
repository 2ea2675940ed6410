//! Exec functions, and the permission that they and their stand-ins in the binary need.

use std::path::PathBuf;

use super::Finder;
use crate::diagnostic::{Code, Result};
use crate::function::declaration::Exec;
use crate::function::{Function, Native, Runtime};
use crate::io::disk::{exists, is_file};
use crate::io::process::find_on_path;

impl<'a> Finder<'a, '_> {
    pub(super) fn exec(self, exec: &Exec, kind: &str) -> Result<Function<'a>> {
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

    pub(super) fn built_in(&self, name: &str, native: Native) -> Result<Runtime> {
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

    pub(super) fn program(&self, name: &str) -> Result<PathBuf> {
        if name.contains('/') {
            return self.permitted(name.into());
        }
        self.permitted(find_on_path(name).ok_or_else(|| {
            let hint = is_file(self.site.folder.join(name)).then(|| format!("for the file here, write `./{name}`"));
            self.error(format!("the function `{name}` is not a program on PATH")).maybe_help(hint)
        })?)
    }

    pub(super) fn permitted(&self, program: PathBuf) -> Result<PathBuf> {
        self.host.settings.exec_policy.check(&self.site.folder.join(&program)).map_err(|error| error.at(self.span))?;
        Ok(program)
    }
}
