//! Why a pattern of a `git` generator matches nothing, where that is the pattern's fault.

use crate::diagnostic::{Diagnostic, Span};
use crate::gitops::argocd::appset::paths;
use crate::kube::glob::Glob;

/// A pattern that has matched none of `paths`.
pub struct Miss<'a> {
    pub glob: Glob,
    pub written: &'a str,
    /// What it could have matched: for an exclusion, what the other patterns take.
    pub paths: &'a [String],
    /// The repository's files, unless this is an exclusion.
    pub files: Option<&'a [String]>,
}

pub fn is_hidden(folder: &str) -> bool {
    folder.split('/').any(|name| name.starts_with('.'))
}

impl Miss<'_> {
    /// `None` if it may well be right, with nothing there yet.
    pub fn explain(&self, span: Span) -> Option<Diagnostic> {
        let is_of_folders = self.glob == Glob::Path;
        let pattern = &paths::clean(self.written.trim_start_matches('/'));
        let is_misspelt = match self.glob {
            Glob::Path => pattern != self.written,
            glob => glob == Glob::Pathspec && self.written.starts_with('/'),
        };
        let (cause, help) = match self.fault_in(pattern) {
            Some(fault) => fault,
            None if is_of_folders && pattern == "." => ("the repository's root is not among the directories", None),
            None if is_misspelt => {
                ("paths are compared as text, and have no `./` and no `/` at either end", self.offer(pattern))
            }
            None => return None,
        };
        let what = if is_of_folders { "folder" } else { "file" };
        let warning =
            Diagnostic::warning("pattern-no-match", format!("`{}` matches no {what}, because {cause}", self.written));
        Some(warning.at(span).maybe_help(help))
    }

    fn fault_in(&self, pattern: &str) -> Option<(&'static str, Option<String>)> {
        if self.first(self.glob, pattern).is_some() {
            return None;
        }
        if let Some(path) = self.first(Glob::DoubleStar, pattern) {
            if pattern.contains('{') {
                let help = format!("give each alternative a `path` of its own, to match `{path}`");
                return Some(("braces stand for themselves here", Some(help)));
            }
            let depth = path.split('/').count().saturating_sub(pattern.split('/').count() - 1);
            let names = pattern.split('/').flat_map(|name| if name == "**" { vec!["*"; depth] } else { vec![name] });
            let help = self.offer(&names.collect::<Vec<_>>().join("/"));
            return Some(("`**` means no more than `*` here", help.or(Some(format!("it does not reach `{path}`")))));
        }
        let in_lower_case = self.glob.compile(&pattern.to_lowercase()).ok()?;
        let is_near = |path: &&String| self.is_seen(path) && in_lower_case.matches(&path.to_lowercase());
        if let Some(path) = self.paths.iter().find(is_near) {
            return Some(("letter case counts", Some(format!("the repository has `{path}`"))));
        }
        let files = self.files.filter(|_| self.glob == Glob::Path)?;
        if is_hidden(pattern) && pattern != "." && !Glob::Path.select(pattern, self.paths).ok()?.is_empty() {
            return Some(("Argo CD passes over folders that start with `.`", None));
        }
        let file = *Glob::Path.select(pattern, files).ok()?.first().filter(|_| paths::base(pattern).contains('.'))?;
        Some(("it names files", Some(format!("list it under `files`, to match `{file}`"))))
    }

    fn is_seen(&self, path: &str) -> bool {
        self.glob != Glob::Path || !is_hidden(path)
    }

    fn first(&self, glob: Glob, pattern: &str) -> Option<&str> {
        glob.select(pattern, self.paths).ok()?.into_iter().find(|path| self.is_seen(path))
    }

    fn offer(&self, pattern: &str) -> Option<String> {
        let path = self.first(self.glob, pattern)?;
        Some(if path == pattern {
            format!("write `{pattern}`")
        } else {
            format!("write `{pattern}`, to match `{path}`")
        })
    }
}
