//! Selectors of labels and of nodes.

use foldhash::HashMap;

use super::metadata::labels;
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{dns_subdomain, label_value, qualified_name};

pub fn label_selector(selector: Field) {
    labels(selector.get("matchLabels"));
    for expression in selector.get("matchExpressions").items() {
        expression.need("operator").one_of(&["In", "NotIn", "Exists", "DoesNotExist"]);
        requirement(expression).all_are(label_value);
    }
}

/// Gives its values.
fn requirement(expression: Field<'_>) -> Field<'_> {
    expression.need("key").is(qualified_name);
    operands(expression)
}

pub fn operands(expression: Field<'_>) -> Field<'_> {
    let (operator, values) = (expression.get("operator"), expression.get("values"));
    match operator.text() {
        "In" | "NotIn" => _ = values.needed_by(operator),
        "Exists" | "DoesNotExist" => values.ruled_out_by(operator),
        "Gt" | "Lt" if values.count() != 1 => _ = values.conflicts(operator, "must hold one value for this `operator`"),
        _ => {}
    }
    values
}

pub fn node_selector(selector: Field) {
    selector.need("nodeSelectorTerms").items().for_each(|term| node_term(term, true));
}

pub fn node_term(term: Field, is_required: bool) {
    for expression in term.get("matchExpressions").items() {
        expression.need("operator");
        let values = requirement(expression);
        if is_required && term.since(33) {
            values.all_are(label_value);
        }
    }
    for expression in term.get("matchFields").items() {
        expression.need("key").one_of(&["metadata.name"]);
        expression.need("operator").one_of(&["In", "NotIn"]);
        expression.need("values").at_most_items(1).all_are(dns_subdomain);
    }
}

/// Reports each requirement of the selector that the labels do not meet.
pub fn selects<'a>(selector: Field<'a>, labels: Field<'a>) {
    has_labels(selector.get("matchLabels"), labels);
    for expression in selector.get("matchExpressions").items() {
        let (key, values) = (expression.get("key"), expression.get("values"));
        let label = labels.key(key.text());
        if !is_met(expression, label.found().map(Field::text)) {
            let remark = label.conflicts(expression, "does not meet this entry of the `selector`'s `matchExpressions`");
            remark.given(key).given(values).given_all(values.items());
        }
    }
}

pub fn is_met(expression: Field, label: Option<&str>) -> bool {
    let is_listed = expression.get("values").items().any(|value| Some(value.text()) == label);
    match expression.text_of("operator") {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => label.is_some(),
        "DoesNotExist" => label.is_none(),
        _ => true,
    }
}

pub fn has_labels<'a>(wanted: Field<'a>, labels: Field<'a>) {
    let held: HashMap<_, _> = labels.entries().map(|(key, value)| (key.text(), value)).collect();
    for (key, value) in wanted.entries() {
        let label = held.get(key.text()).copied().unwrap_or_else(|| labels.key(key.text()));
        if !label.is_present() || label.text() != value.text() {
            let message = format!("must be {}, as the `selector` asks in `{}`", value.quoted(), wanted.name());
            label.conflicts(value, message).given(key);
        }
    }
}
