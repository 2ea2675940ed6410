//! The report for a person: warnings, then errors, then the summary, so that what matters stays on the screen.

use super::Report;
use crate::diagnostic::{printable, render_each};

impl Report<'_> {
    pub fn text(&self, colour: bool) -> String {
        let (warnings, errors): (Vec<_>, Vec<_>) = self.problems.iter().partition(|it| it.diagnostic.is_warning());
        let (of_objects, of_builds): (Vec<_>, Vec<_>) = warnings.into_iter().partition(|it| !it.objects.is_empty());
        let of_builds =
            self.project.reporter.group_by_message(of_builds.iter().map(|it| it.diagnostic.clone()).collect());
        let explained = [of_objects, errors].map(|problems| problems.iter().map(|it| it.explained()).collect());
        let blocks = [of_builds].into_iter().chain(explained).flat_map(|all| render_each(&all, self.sources(), colour));
        blocks.chain(self.summary().iter().map(|line| printable(line, "\u{FFFD}"))).map(|block| block + "\n").collect()
    }
}
