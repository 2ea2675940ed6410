//! Plugin folders, in which a plugin is the file `GROUP/VERSION/lower-case-kind/Kind`.

use std::path::{Component, Path, PathBuf};

use super::operator::Setting;
use super::{FunctionOptions, KINDS};
use crate::diagnostic::{Code, Diagnostic, Result, closest, did_you_mean};
use crate::io::disk;
use crate::io::process::path_variable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Executable,
    Wasm,
    Go,
}

const SUFFIXES: [(Form, &str); 3] = [(Form::Executable, ""), (Form::Wasm, ".wasm"), (Form::Go, ".so")];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Installed {
    pub api_version: String,
    pub kind: String,
    pub form: Form,
    pub path: PathBuf,
    pub is_from_repository: bool,
}

const REPOSITORY: &str = "the repository";

#[derive(Clone, Debug)]
pub struct Folder {
    pub path: PathBuf,
    /// The flag or the variable that names it.
    pub source: &'static str,
    /// It exists, but an earlier one of kustomize's folders does too.
    pub is_shadowed: bool,
}

/// Every `--plugin-root`, then kustomize's folders. Of those, as in kustomize, only the first that exists counts.
pub struct Folders {
    pub all: Vec<Folder>,
    /// The flag or the variable that adds one.
    setting: &'static str,
}

impl Folders {
    pub fn new(settings: &FunctionOptions) -> Self {
        let under = |variable, rest: &str| {
            let value = path_variable(variable)?;
            Some((if rest.is_empty() { value } else { value.join(rest) }, variable))
        };
        let defaults = [
            under("KUSTOMIZE_PLUGIN_HOME", ""),
            under("XDG_CONFIG_HOME", "kustomize/plugin"),
            under("HOME", ".config/kustomize/plugin"),
            under("HOME", "kustomize/plugin"),
        ];
        let folder = |path: &Path, source, is_shadowed| {
            // Plugins start in another folder.
            Folder { path: disk::absolute(path), source, is_shadowed }
        };
        let setting = settings.name_of(Setting::PluginRoot);
        let mut folders =
            Vec::from_iter(settings.repository_plugins.iter().map(|root| folder(root, REPOSITORY, false)));
        folders.extend(settings.plugin_roots.iter().map(|root| folder(root, setting, false)));
        let mut has_home = false;
        for (path, variable) in defaults.into_iter().flatten() {
            let exists = disk::exists(&path);
            if folders.iter().all(|earlier| earlier.path != path) {
                folders.push(folder(&path, variable, exists && has_home));
            }
            has_home |= exists;
        }
        Folders { all: folders, setting }
    }

    fn searched(&self) -> impl Iterator<Item = &Folder> {
        self.all.iter().filter(|folder| !folder.is_shadowed)
    }

    /// The files that claim this kind, in order of precedence.
    pub(super) fn find(&self, api_version: &str, kind: &str) -> Vec<Installed> {
        self.searched().flat_map(|folder| folder.find(api_version, kind)).collect()
    }

    /// Every plugin, in order of precedence.
    pub fn installed(&self) -> Vec<Installed> {
        self.searched().flat_map(Folder::installed).collect()
    }

    /// The plugins that `Kind` or `GROUP/VERSION/Kind` may mean; all have one `apiVersion`.
    pub(super) fn find_by_name(&self, name: &str, preferred_version: &str) -> Result<Vec<Installed>> {
        let (api_version, kind) = name.rsplit_once('/').unwrap_or((preferred_version, name));
        let mut found = self.find(api_version, kind);
        if found.is_empty() && !name.contains('/') {
            found = self.installed().into_iter().filter(|plugin| plugin.kind == kind).collect();
        }
        match found.iter().find(|plugin| plugin.api_version != found[0].api_version) {
            None => Ok(found),
            Some(other) => Err(Code::InvalidFunction
                .error(format!("`{kind}` is installed under more than one apiVersion"))
                .help(format!("write `{}/{kind}` or `{}/{kind}`", found[0].api_version, other.api_version))),
        }
    }

    /// Adds to `error` where a plugin was looked for, and what may have been meant.
    pub(super) fn explain_absence(&self, api_version: &str, kind: &str, error: Diagnostic) -> Diagnostic {
        let searched: Vec<String> = self.searched().map(|folder| folder.path.display().to_string()).collect();
        let error = if searched.is_empty() { error } else { error.note(format!("looked in {}", searched.join(", "))) };
        let installed = self.installed();
        let mut shadowed = self.all.iter().filter(|folder| folder.is_shadowed);
        let hint = if let Some(folder) = shadowed.find(|folder| !folder.find(api_version, kind).is_empty()) {
            let path = folder.path.display();
            Some(format!(
                "only the first of kustomize's folders that exists is searched: name {path} with `{}`",
                self.setting
            ))
        } else if let Some(other) = installed.iter().find(|plugin| plugin.kind == kind) {
            Some(format!("it is installed for `apiVersion: {}`", other.api_version))
        } else if let Some((version, ..)) = KINDS.iter().find(|(_, own, _)| *own == kind) {
            Some(format!("krmfn has it for `apiVersion: {version}`"))
        } else if closest(api_version, ["builtin", "built-in"]).is_some() {
            Some("for one of kustomize's own, write `apiVersion: builtin`".to_owned())
        } else {
            did_you_mean(
                kind,
                installed.iter().map(|plugin| plugin.kind.as_str()).chain(KINDS.map(|(_, kind, _)| kind)),
            )
        };
        error.help(hint.unwrap_or_else(|| {
            format!("name its folder with `{}`; `krmfn fn list` shows what is installed", self.setting)
        }))
    }
}

impl Folder {
    fn find(&self, api_version: &str, kind: &str) -> Vec<Installed> {
        let stays_inside = Path::new(api_version).components().all(|part| matches!(part, Component::Normal(_)));
        if !stays_inside || kind.is_empty() || kind.contains('/') || kind.starts_with('.') {
            return Vec::new();
        }
        let home = self.path.join(api_version).join(kind.to_lowercase());
        let candidates = SUFFIXES.iter().map(|(form, suffix)| (*form, home.join([kind, suffix].concat())));
        let is_from_repository = self.source == REPOSITORY;
        let plugin = |(form, path)| Installed {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            form,
            path,
            is_from_repository,
        };
        candidates.filter(|(_, path)| disk::is_file(path)).map(plugin).collect()
    }

    fn installed(&self) -> Vec<Installed> {
        let names = |path: &str| -> Vec<String> {
            disk::names_in(self.path.join(path)).into_iter().filter(|name| !name.starts_with('.')).collect()
        };
        // An apiVersion is one folder deep in the core group, and otherwise two.
        let with_versions = |group: String| {
            names(&group).iter().map(|version| format!("{group}/{version}")).chain([group.clone()]).collect::<Vec<_>>()
        };
        let mut plugins = Vec::new();
        for api_version in names("").into_iter().flat_map(with_versions) {
            for home in names(&api_version) {
                for file in names(&format!("{api_version}/{home}")) {
                    let kind = file.split_once('.').map_or(file.as_str(), |(kind, _)| kind);
                    if kind.to_lowercase() == home {
                        plugins.extend(self.find(&api_version, kind));
                    }
                }
            }
        }
        plugins.sort();
        plugins.dedup();
        plugins
    }
}
