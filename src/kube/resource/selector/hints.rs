//! Why a selector misses what it seems to ask for.

use super::{Selector, WrittenSelector, fits};
use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::field::Pattern;
use crate::kube::resource::hints::{HINT_LIMIT, HINTED_WARNINGS};
use crate::kube::resource::{Resource, ResourceSet, Sought};
use crate::yaml::Text;
use crate::yaml::decode::Spanned;

/// How an instruction compares a selector with a resource's identities.
type IdentityTest = fn(&Selector, &Resource) -> bool;

/// A selector as it would be if its wildcards were wildcards.
struct AsWildcard {
    selector: Selector,
    /// The first part that is one, and the regular expression that it stands for.
    written: Spanned<Text>,
    meant: String,
}

impl AsWildcard {
    fn reason(&self) -> String {
        format!("`{}` is a regular expression, not a wildcard", self.written)
    }
}

impl Selector {
    fn passes(&self, test: IdentityTest, resource: &Resource) -> bool {
        test(self, resource) && self.matches_metadata(resource).unwrap_or(false)
    }

    fn as_wildcard(&self) -> Option<AsWildcard> {
        let patterns = [&self.name, &self.namespace, &self.kind, &self.group, &self.version];
        patterns.into_iter().flatten().find(|pattern| matches!(pattern, Pattern::Regex(_)))?;
        let (mut rewritten, mut first) = (self.written.clone(), None);
        let WrittenSelector { name, namespace, kind, group, version, .. } = &mut rewritten;
        for part in [name, namespace, kind, group, version] {
            if let Some(meant) = Pattern::for_wildcard(part) {
                first.get_or_insert_with(|| (part.clone(), meant.clone()));
                part.value = meant.into();
            }
        }
        let (written, meant) = first?;
        Some(AsWildcard { selector: Selector::new(&Spanned::new(rewritten, self.span)).ok()?, written, meant })
    }

    /// Warns if it misses one of `resources` that a wildcard would take, as `web*` takes `web` and misses `web-api`.
    pub fn warn_of_wildcard<'a>(
        &self,
        test: IdentityTest,
        resources: impl Iterator<Item = &'a Resource>,
        reporter: &Reporter,
    ) {
        let Some(wildcard) = self.as_wildcard() else { return };
        let is_missed = |it: &&Resource| wildcard.selector.passes(test, it) && !self.passes(test, it);
        if let Some(missed) = resources.take(HINT_LIMIT).find(is_missed) {
            let message = format!("{}, so it misses {}", wildcard.reason(), missed.id());
            let warning = Diagnostic::warning("wildcard-misread", message).at(wildcard.written.span);
            reporter.warn(warning.help(format!("to match it too, write `{}`", wildcard.meant)));
        }
    }

    /// Adds to `warning` why nothing matches, or what was perhaps meant.
    pub fn explain_no_match(&self, test: IdentityTest, resources: &mut ResourceSet, warning: Diagnostic) -> Diagnostic {
        resources.hints_given += 1;
        if resources.hints_given > HINTED_WARNINGS {
            return warning;
        }
        if let Some(deletion) = resources.deletion_of(|resource| self.passes(test, resource)) {
            return deletion.explain(warning);
        }
        let all = || resources.iter().take(HINT_LIMIT);
        if let Some(wildcard) = self.as_wildcard() {
            let taken = all().find(|resource| wildcard.selector.passes(test, resource));
            let hint = taken.map(|taken| format!("`{}` matches {}", wildcard.meant, taken.id()));
            return warning.note(wildcard.reason()).maybe_help(hint);
        }
        let is_named_so = |it: &&Resource| it.id().name == self.written.name.value && fits(&self.kind, &it.id().kind);
        if let Some(found) = all().find(is_named_so).filter(|found| !fits(&self.name, &found.id().name)) {
            let escaped = Pattern::escaped(&found.id().name);
            return warning.help(format!("the name is a regular expression: for {}, write `{escaped}`", found.id()));
        }
        let has_metadata = |resource: &Resource| self.matches_metadata(resource).unwrap_or(false);
        if let Some(found) = all().find(|it| self.kind.is_some() && self.fits_names(it) && has_metadata(it)) {
            let (id, group, version) = (found.id(), found.id().group(), found.id().version());
            let hint = || format!("there is {id}, whose group is `{group}` and version `{version}`");
            return warning.maybe_help((!self.fits_api(found)).then(hint));
        }
        if let Some(found) = all().find(|it| self.name.is_some() && test(self, it) && !has_metadata(it)) {
            return warning.note(format!("there is {}, but at this point the selector does not fit it", found.id()));
        }
        let written = &self.written;
        let is_plain = [&self.kind, &self.name, &self.namespace]
            .into_iter()
            .flatten()
            .all(|part| !matches!(part, Pattern::Regex(_)));
        let sought =
            Sought { api_version: "", kind: &written.kind, name: &written.name, namespace: &written.namespace };
        let hint = || resources.nearest(sought, |resource| self.fits_api(resource) && has_metadata(resource));
        warning.maybe_help(is_plain.then(hint).flatten())
    }
}
