//! "Did you mean".

use std::sync::Arc;

use super::Diagnostic;

/// Of a fixed vocabulary, such as field names, the word that `name` is most likely a misspelling of.
pub fn closest<T: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let name = name.to_lowercase();
    let allowed = (name.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.as_ref().to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by(|(a, first), (b, second)| a.cmp(b).then_with(|| first.as_ref().cmp(second.as_ref())))
        .map(|(_, candidate)| candidate)
}

pub fn did_you_mean<T: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<String> {
    let others = candidates.into_iter().filter(|candidate| candidate.as_ref() != name);
    closest(name, others).map(|other| format!("did you mean `{}`?", other.as_ref()))
}

/// Of names that users chose, the only one that `name` is a slip for. These often differ little on purpose, as `web-1`
/// and `web-2` do, and acting on the wrong one does harm. `works` tries a candidate.
pub fn misspelt<T: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = T>,
    works: impl Fn(&str) -> bool,
) -> Option<T> {
    let mut slips = candidates.into_iter().filter(|other| is_slip(name, other.as_ref()) && works(other.as_ref()));
    let first = slips.next()?;
    slips.all(|other| other.as_ref() == first.as_ref()).then_some(first)
}

/// The hint for [`misspelt`].
pub fn likely_meant<T: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = T>,
    works: impl Fn(&str) -> bool,
) -> Option<String> {
    misspelt(name, candidates, works).map(|other| format!("did you mean `{}`?", other.as_ref()))
}

/// Whether two names differ only in case and separators, or by a letter in one word; by two, if the word is long.
fn is_slip(a: &str, b: &str) -> bool {
    let digits = |name: &'_ str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    if a == b || a.len().abs_diff(b.len()) > 2 || digits(a) != digits(b) {
        return false;
    }
    let (a, b) = (words(a), words(b));
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|words| words[start..words.len() - end].concat());
    let allowed = match a.len().max(b.len()) {
        0..=2 => 0,
        3..=7 => 1,
        8..=100 => 2,
        _ => 0,
    };
    a == b || (allowed > 0 && strsim::osa_distance(&a, &b) <= allowed)
}

/// In lower case. A word ends at punctuation, and before a capital that follows a small letter.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for next in name.chars() {
        if next.is_alphanumeric() {
            let goes_on = last.is_alphanumeric() && !(last.is_lowercase() && next.is_uppercase());
            match words.last_mut().filter(|_| goes_on) {
                Some(word) => word.extend(next.to_lowercase()),
                None => words.push(next.to_lowercase().collect()),
            }
        }
        last = next;
    }
    words
}

/// A hint that is costly to find, and so is not sought for the errors that are left out.
#[derive(Clone, Default)]
pub(super) struct LateHelp(Option<Arc<dyn Fn() -> Option<String> + Send + Sync>>);

impl PartialEq for LateHelp {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for LateHelp {}

impl std::hash::Hash for LateHelp {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl std::fmt::Debug for LateHelp {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("LateHelp")
    }
}

impl Diagnostic {
    /// `seek` runs when the error leaves its build or is shown.
    #[must_use]
    pub fn late_help(mut self, seek: impl Fn() -> Option<String> + Send + Sync + 'static) -> Self {
        self.0.late_help = LateHelp(Some(Arc::new(seek)));
        self
    }

    pub(super) fn with_late_help_found(mut self) -> Self {
        let help = self.0.late_help.0.take().and_then(|seek| seek());
        self.maybe_help(help)
    }

    /// For when the cause turns out to be another than the hints assume.
    #[must_use]
    pub fn without_help(mut self) -> Self {
        self.0.helps.clear();
        self
    }
}
