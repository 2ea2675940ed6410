//! The report for programs. A finding has the fields of `--error-format json`, and says what it is found in.

use serde_json::{Value, json};

use super::Report;
use super::report::Problem;
use crate::diagnostic::render_json;
use crate::kube::resource::Id;

fn object(id: &Id) -> Value {
    json!({"apiVersion": &*id.api_version, "kind": &*id.kind, "namespace": &*id.namespace, "name": &*id.name})
}

impl Report<'_> {
    pub fn json(&self) -> String {
        let unknown = self.unknown_kinds.iter();
        let unknown = unknown
            .map(|((api_version, kind), count)| json!({"apiVersion": &**api_version, "kind": &**kind, "count": count}));
        let report = json!({
            "kubeVersion": self.version.to_string(),
            "findings": self.problems.iter().map(|problem| self.finding(problem)).collect::<Value>(),
            "units": self.units.iter().map(|unit| unit.json()).collect::<Value>(),
            "unknownKinds": unknown.collect::<Value>(),
            "summary": {
                "objects": self.object_count(),
                "errors": self.error_count(),
                "warnings": self.problems.len() - self.error_count(),
                "olderErrors": self.older.0,
                "olderWarnings": self.older.1,
                "uncheckedRules": self.unchecked_rules,
            },
        });
        format!("{report:#}\n")
    }

    fn finding(&self, problem: &Problem) -> Value {
        let mut finding: Value =
            serde_json::from_str(&render_json(&problem.diagnostic, self.sources())).unwrap_or_default();
        finding["field"] = problem.diagnostic.field.join(".").into();
        finding["objects"] = problem.objects.iter().map(object).collect();
        finding["units"] = problem.units.iter().map(|unit| unit.json_head()).collect();
        finding
    }
}
