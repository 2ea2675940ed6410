//! Units that were skipped or that failed. Each cause is told once, with the units that share it.

use std::sync::Arc;

use super::{Outcome, Unit};
use crate::diagnostic::{Code, Diagnostic, SourceMap, group_by};

pub(super) const SKIPPED: &str = "skipped-unit";
const UNITS_NAMED: usize = 3;

/// These say what the machine or the command line lacks, and nothing about the repository.
const LACKS: [Code; 8] = [
    Code::ExecNotEnabled,
    Code::FetchFailed,
    Code::HelmNotEnabled,
    Code::HelmUnavailable,
    Code::NeedsCluster,
    Code::NotAllowed,
    Code::Offline,
    Code::Unsupported,
];

pub(super) fn outcome_of(error: Diagnostic) -> Outcome {
    let is_lack = |one: &&Diagnostic| LACKS.iter().any(|code| one.is(*code));
    let faults = error.with_others().filter(|one| !is_lack(one)).map(Diagnostic::alone).reduce(Diagnostic::and);
    faults.map_or_else(|| Outcome::Skipped(error.alone()), Outcome::Failed)
}

/// One warning for each remedy.
pub fn skipped_warnings<'u>(units: impl IntoIterator<Item = &'u Arc<Unit>>) -> Vec<Diagnostic> {
    let skipped = units.into_iter().filter_map(|unit| match &unit.outcome {
        Outcome::Skipped(why) if !unit.may_be_skipped => Some((why, &**unit)),
        _ => None,
    });
    let remedy = |why: &Diagnostic| (why.name(), why.helps.first().unwrap_or(&why.message).clone());
    let warning = |group: Vec<(&Diagnostic, &Unit)>| {
        let (why, first) = group[0];
        let reasons: foldhash::HashSet<_> = group.iter().map(|(why, _)| &why.message).collect();
        let subject =
            if group.len() == 1 { format!("`{}` is", first.label()) } else { format!("{} units are", group.len()) };
        let others =
            if reasons.len() > 1 { format!(", and {} more like it", reasons.len() - 1) } else { String::new() };
        let mut warning = Diagnostic::warning(SKIPPED, format!("{subject} skipped: {}{others}", why.headline()));
        warning = why.labels.iter().take(1).fold(warning, |warning, (span, label)| warning.label(*span, label));
        warning = why.notes.iter().fold(warning, Diagnostic::note);
        if group.len() > 1 {
            warning = warning.note(format!("they are {}", some_of(&group)));
        }
        why.helps.iter().fold(warning, Diagnostic::help)
    };
    group_by(skipped, |(why, _)| remedy(why)).into_iter().map(warning).collect()
}

/// The errors of those that failed, together.
pub fn failures<'u>(units: impl IntoIterator<Item = &'u Arc<Unit>>, sources: &SourceMap) -> Option<Diagnostic> {
    let errors = units.into_iter().filter_map(|unit| match &unit.outcome {
        Outcome::Failed(error) => Some(error.with_others().map(move |one| (one, &**unit))),
        _ => None,
    });
    // A file may have been read more than once, so places are compared by name.
    let fault = |error: &Diagnostic| {
        let place = error.labels.first().and_then(|(span, _)| sources.locate(*span));
        (error.message.clone(), place.map(|place| place.to_string()))
    };
    let told = |group: Vec<(&Diagnostic, &Unit)>| group[0].0.alone().note(format!("it breaks {}", some_of(&group)));
    group_by(errors.flatten(), |(error, _)| fault(error)).into_iter().map(told).reduce(Diagnostic::and)
}

fn some_of(group: &[(&Diagnostic, &Unit)]) -> String {
    let named: Vec<_> = group.iter().take(UNITS_NAMED).map(|(_, unit)| format!("`{}`", unit.route())).collect();
    match group.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
