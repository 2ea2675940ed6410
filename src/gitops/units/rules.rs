//! `allow` and `deny` in `.krmfn.yaml`: what becomes of warnings, by path.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ignore::gitignore::Gitignore;

use super::settings::{covers, patterns};
use super::{Project, Target};
use crate::diagnostic::{Code, Diagnostic, Result, WARNING_NAMES, no_such_warning};
use crate::io::disk::is_file;
use crate::kustomize::config::SpannedText;
use crate::yaml::decode::{Spanned, decodable};

decodable! {
    pub struct WrittenRule {
        "warnings" => warnings: Vec<SpannedText>,
        "paths" => paths: Vec<SpannedText>,
    }
}

/// For one kind of warning.
pub(super) struct Rule {
    pub name: SpannedText,
    /// `None` is everywhere.
    paths: Option<Gitignore>,
    is_used: AtomicBool,
}

impl Rule {
    fn read_all(field: &str, entries: Vec<Spanned<WrittenRule>>) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        for Spanned { value, span } in entries {
            if value.warnings.is_empty() {
                return Err(Code::InvalidSettingsFile
                    .error(format!("this entry of `{field}` names no `warnings`"))
                    .at(span));
            }
            let paths = patterns(&value.paths)?;
            for name in value.warnings {
                if !WARNING_NAMES.contains(&name.as_str()) {
                    let (message, help) = no_such_warning(&name);
                    return Err(Code::InvalidSettingsFile.error(message).at(name.span).maybe_help(help));
                }
                rules.push(Rule { name, paths: paths.clone(), is_used: AtomicBool::new(false) });
            }
        }
        Ok(rules)
    }

    /// `path` is from the root, and a folder's ends in `/`.
    pub fn covers(&self, path: &str) -> bool {
        self.paths.as_ref().is_none_or(|patterns| covers(patterns, path.trim_end_matches('/'), path.ends_with('/')))
    }

    fn applies(&self, name: &str, paths: &[String]) -> bool {
        self.name.as_str() == name && (self.paths.is_none() || paths.iter().any(|path| self.covers(path)))
    }
}

#[derive(Default)]
pub(super) struct WarningRules {
    allow: Vec<Rule>,
    deny: Vec<Rule>,
}

impl WarningRules {
    pub fn read(allow: Vec<Spanned<WrittenRule>>, deny: Vec<Spanned<WrittenRule>>) -> Result<Self> {
        Ok(WarningRules { allow: Rule::read_all("allow", allow)?, deny: Rule::read_all("deny", deny)? })
    }

    /// `None` if warnings of this name are allowed at one of the paths, and else whether they are denied there.
    pub fn verdict(&self, name: &str, paths: impl FnOnce() -> Vec<String>) -> Option<bool> {
        if self.allow.iter().chain(&self.deny).all(|rule| rule.name.as_str() != name) {
            return Some(false);
        }
        let paths = paths();
        let allowing: Vec<_> = self.allow.iter().filter(|rule| rule.applies(name, &paths)).collect();
        allowing.iter().for_each(|rule| rule.is_used.store(true, Relaxed));
        allowing.is_empty().then(|| self.deny.iter().any(|rule| rule.applies(name, &paths)))
    }

    pub fn unused(&self) -> impl Iterator<Item = &Rule> {
        self.allow.iter().filter(|rule| !rule.is_used.load(Relaxed))
    }
}

impl Project<'_> {
    /// What the repository's comments and settings make of a unit's warning. `None` if it is dropped.
    pub fn judge(&self, warning: Diagnostic, target: &Target) -> Option<Diagnostic> {
        self.verdict(warning.name(), &warning, target).map(|is_denied| warning.denied_if(is_denied))
    }

    /// As [`WarningRules::verdict`], for the diagnostic's file and the unit's folder.
    pub(super) fn verdict(&self, name: &str, diagnostic: &Diagnostic, target: &Target) -> Option<bool> {
        let sources = &self.reporter.sources;
        let file = || Some(sources.locate(diagnostic.span())?.source.name.clone());
        let is_allowed_beside = sources.allows(name, diagnostic);
        let verdict =
            self.settings.rules.verdict(name, || file().into_iter().chain([format!("{}/", target.path)]).collect());
        // The files of a fetched repository are named `HOST/PATH@REVISION/FILE`, and cannot be mended from here.
        let is_fetched = |file: String| file.contains('@') && !is_file(self.root.join(file));
        verdict.filter(|_| !(is_allowed_beside || name == "deprecated" && file().is_some_and(is_fetched)))
    }
}
