//! "Did you mean".

/// The candidate that `name` is most likely a misspelling of, if any is near enough.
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
