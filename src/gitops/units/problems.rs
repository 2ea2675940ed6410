//! Units that were skipped or that failed. Each cause is told once, with the units that share it.

use std::sync::Arc;

use super::{Outcome, Unit};
use crate::diagnostic::{Code, Diagnostic, SourceMap, group_by, some_of};

pub(super) const SKIPPED: &str = "skipped-unit";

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
    let faults = error.keeping(|one| !LACKS.iter().any(|code| one.is(*code)));
    faults.map_or_else(|| Outcome::Skipped(error.alone()), Outcome::Failed)
}

/// One warning for each remedy.
pub fn skipped_warnings<'u>(units: impl IntoIterator<Item = &'u Arc<Unit>>) -> Vec<Diagnostic> {
    let skipped = units.into_iter().filter_map(|unit| match &unit.outcome {
        Outcome::Skipped(why) if !unit.may_be_skipped => Some((why, &**unit)),
        _ => None,
    });
    let remedy = |why: &Diagnostic| (why.name(), why.is_denied, why.helps.first().unwrap_or(&why.message).clone());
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
            warning = warning
                .note(format!("they are {}", some_of(group.iter().map(|(_, unit)| format!("`{}`", unit.route())))));
        }
        why.helps.iter().fold(warning, Diagnostic::help).denied_if(why.is_denied)
    };
    group_by(skipped, |(why, _)| remedy(why)).into_iter().map(warning).collect()
}

/// The errors of those that failed, together.
pub fn failures<'u>(units: impl IntoIterator<Item = &'u Arc<Unit>>, sources: &SourceMap) -> Option<Diagnostic> {
    let errors = units.into_iter().filter_map(|unit| match &unit.outcome {
        Outcome::Failed(error) => Some((error, format!("`{}`", unit.route()))),
        _ => None,
    });
    Diagnostic::of_several(errors, sources, |units| format!("it breaks {}", some_of(units.iter().map(|&it| it.into()))))
}
