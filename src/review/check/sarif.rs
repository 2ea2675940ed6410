//! The report as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use super::report::Problem;
use crate::diagnostic::Location;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn physical(place: &Location) -> Value {
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(&place.source.name, ESCAPED_IN_PATHS).to_string(), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": place.line, "startColumn": place.column, "endLine": place.end_line, "endColumn": place.end_column},
    })
}

/// In a message, `[text](target)` is a link and `{0}` an argument.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](").replace('{', "{{").replace('}', "}}")})
}

impl Report<'_> {
    pub fn sarif(&self) -> String {
        let names: BTreeSet<&str> = self.problems.iter().map(|problem| problem.diagnostic.name()).collect();
        let (placed, placeless): (Vec<_>, Vec<_>) =
            self.problems.iter().map(|it| self.result(it)).partition(|it| it.get("locations").is_some());
        // GitHub refuses a whole log for one result without a place.
        let notices = placeless.iter().map(|result| json!({"level": result["level"], "message": result["message"]}));
        let summary = self.summary().into_iter().map(|line| json!({"level": "note", "message": message(&line)}));
        let log = json!({
            "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "krmfn",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": names.iter().map(|name| json!({"id": name})).collect::<Value>(),
                }},
                "columnKind": "unicodeCodePoints",
                "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notices.chain(summary).collect::<Value>()}],
                "results": placed,
            }],
        });
        format!("{log:#}\n")
    }

    fn result(&self, problem: &Problem) -> Value {
        let mut result = json!({
            "ruleId": problem.diagnostic.name(),
            "level": if problem.diagnostic.is_fatal() { "error" } else { "warning" },
            "message": message(&self.prose(problem)),
        });
        if let [(main, _), others @ ..] = &self.files_of(&problem.diagnostic)[..] {
            let related = |((place, label), id): (&(Location, &str), usize)| json!({"id": id, "physicalLocation": physical(place), "message": message(label)});
            result["locations"] = json!([{"physicalLocation": physical(main)}]);
            result["relatedLocations"] = others.iter().zip(1..).map(related).collect();
        }
        result
    }
}
