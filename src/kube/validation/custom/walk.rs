//! Judges a prepared value by its schema.

use foldhash::HashMap;

use super::data::{Data, Path, is_null, is_true, place_of, same, spelling};
use super::schema::{Range, Schema};
use super::{Validator, Verdict, formats, resource};
use crate::diagnostic::{Code, Span, did_you_mean};
use crate::kube::validation::Finding;
use crate::yaml::Node;

const VALUES_SHOWN: usize = 12;

/// A value, and how it was reached.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub node: &'a Node,
    /// What the server pairs it with in the stored object.
    pub old: Option<&'a Node>,
    pub path: &'a Path<'a>,
    pub at: Span,
}

impl Site<'_> {
    pub fn error(&self, code: Code, message: impl Into<String>) -> Finding {
        Finding::error(code, self.path, self.at, message).unless_unfilled(self.node.text())
    }
}

pub struct Walk<'a> {
    pub validator: &'a Validator,
    /// Those that the server forgives in a value that an update leaves as it is.
    pub findings: Vec<Finding>,
    /// Those that it never forgives.
    pub lasting: Vec<Finding>,
    pub unchecked_rules: Vec<Span>,
    /// The server would put in the `status` that the cluster holds.
    pub lacks_status: bool,
    /// How many findings leave a value so misshapen that no rule above it is run.
    misshapen: usize,
}

fn described(kind: &str) -> &str {
    match kind {
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a string",
        "array" => "a list",
        "object" => "a map",
        other => other,
    }
}

/// What tells the items of a list of type `map` apart.
fn key_of(item: &Node, schema: &Schema) -> Vec<Option<String>> {
    schema.list_keys.iter().map(|key| item.get(key.text()).map(spelling)).collect()
}

impl<'a> Walk<'a> {
    pub fn new(validator: &'a Validator) -> Self {
        let (findings, lasting, unchecked_rules) = Default::default();
        Walk { validator, findings, lasting, unchecked_rules, lacks_status: false, misshapen: 0 }
    }

    pub fn finish(mut self) -> Verdict {
        self.findings.append(&mut self.lasting);
        Verdict { findings: self.findings, unchecked_rules: self.unchecked_rules }
    }

    pub fn value(&mut self, site: Site, schema_node: &Node) {
        let (schema, data) = (Schema::of(schema_node), Data::of(site.node));
        let (earlier, misshapen) = (self.findings.len(), self.misshapen);
        if self.has_type(site, &schema, &data) {
            self.allowed(site, &schema);
            match &data {
                Data::Str(text) => self.text(site, &schema, text),
                Data::List => self.list(site, &schema),
                Data::Map => self.map(site, &schema),
                _ => data.number().into_iter().for_each(|number| self.number(site, &schema, number)),
            }
            if data != Data::Null {
                self.alternatives(site, &schema);
                if self.misshapen == misshapen && !schema.rules.is_empty() {
                    self.run_rules(site, schema_node, schema.rules);
                }
            }
        }
        let forgives = self.findings.len() > earlier && self.validator.version.minor() >= 30;
        if forgives && site.old.is_some_and(|old| same(old, site.node)) {
            self.findings.truncate(earlier);
            self.misshapen = misshapen;
        }
    }

    fn refuse(&mut self, site: Site, message: String) {
        self.findings.push(site.error(Code::InvalidValue, message));
    }

    fn refuse_shape(&mut self, finding: Finding) {
        self.misshapen += 1;
        self.findings.push(finding);
    }

    fn has_type(&mut self, site: Site, schema: &Schema, data: &Data) -> bool {
        let (fits, wanted) = match (schema.kind, data.kind()) {
            (_, "null") if schema.is_nullable => return true,
            (_, found) if schema.is_int_or_string => {
                (matches!(found, "integer" | "string"), "a whole number or a string")
            }
            ("", _) | ("number", "integer") => return true,
            (wanted, found) => (wanted == found, described(wanted)),
        };
        if !fits {
            let hint = match (schema.kind, data) {
                ("string", Data::Bool(_) | Data::Int(_) | Data::Float(_)) => Some("put it in quotes"),
                ("integer", Data::Str(text)) if text.parse::<i64>().is_ok() => Some("remove the quotes"),
                ("boolean", Data::Str(text)) if text.parse::<bool>().is_ok() => Some("remove the quotes"),
                _ => None,
            };
            let finding = site.error(Code::WrongType, format!("must be {wanted}, but is {}", described(data.kind())));
            self.refuse_shape(Finding { hint: hint.map(str::to_owned).or(finding.hint), ..finding });
        }
        fits
    }

    fn allowed(&mut self, site: Site, schema: &Schema) {
        if schema.allowed.is_empty() || schema.allowed.iter().any(|allowed| same(allowed, site.node)) {
            return;
        }
        let names = || schema.allowed.iter().filter(|allowed| allowed.is_scalar()).map(Node::text);
        let mut shown: Vec<String> = names().take(VALUES_SHOWN).map(|name| format!("`{name}`")).collect();
        shown.extend((shown.len() < schema.allowed.len()).then(|| "the others that the definition lists".to_owned()));
        let finding = site.error(Code::InvalidValue, format!("must be one of {}", shown.join(", ")));
        self.refuse_shape(Finding { hint: did_you_mean(site.node.text(), names()).or(finding.hint), ..finding });
    }

    fn count(&mut self, site: Site, range: Range, count: usize, noun: &str) {
        let bounds = [
            ("least", range.least.filter(|least| (count as f64) < *least)),
            ("most", range.most.filter(|most| count as f64 > *most)),
        ];
        if let Some((side, bound)) = bounds.into_iter().find_map(|(side, bound)| Some((side, bound?))) {
            let plural = if bound == 1.0 { "" } else { "s" };
            self.refuse(site, format!("must have at {side} {bound} {noun}{plural}"));
            self.misshapen += usize::from(side == "most");
        }
    }

    fn text(&mut self, site: Site, schema: &Schema, text: &str) {
        let patterns = &self.validator.patterns;
        self.count(site, schema.length, text.chars().count(), "character");
        if !schema.pattern.is_empty() && patterns.finds(schema.pattern, text) == Some(false) {
            self.refuse(site, format!("must match `{}`", schema.pattern));
        }
        if let Some(wanted) = formats::wanted(schema.format, text, patterns) {
            self.refuse_shape(site.error(Code::InvalidValue, format!("must be {wanted}")));
        }
    }

    fn number(&mut self, site: Site, schema: &Schema, number: f64) {
        if let Some(least) =
            schema.number.least.filter(|least| number < *least || (schema.excludes_least && number == *least))
        {
            self.refuse(
                site,
                format!("must be {} {least}", if schema.excludes_least { "more than" } else { "at least" }),
            );
        }
        if let Some(most) =
            schema.number.most.filter(|most| number > *most || (schema.excludes_most && number == *most))
        {
            self.refuse(site, format!("must be {} {most}", if schema.excludes_most { "less than" } else { "at most" }));
        }
        // For a whole number, the server cuts off the factor's fraction.
        let factor = schema.multiple_of.map(|factor| if number.fract() == 0.0 { factor.trunc() } else { factor });
        if let Some(factor) = factor.filter(|factor| *factor > 0.0) {
            let times = number / factor;
            let tolerance = if number.fract() == 0.0 { 0.0 } else { 2e-9 * times.abs() };
            if (times - times.round()).abs() > tolerance {
                self.refuse(site, format!("must be a multiple of {factor}"));
            }
        }
    }

    fn list(&mut self, site: Site, schema: &Schema) {
        self.count(site, schema.item_count, site.node.items().len(), "item");
        let is_keyed = schema.list_type == "map";
        let old_items = site.old.filter(|_| is_keyed).map_or(&[][..], Node::items);
        let old_items: HashMap<_, _> = old_items.iter().rev().map(|item| (key_of(item, schema), item)).collect();
        let mut seen = HashMap::default();
        for (index, node) in site.node.items().iter().enumerate() {
            let key = match schema.list_type {
                "map" => Some(key_of(node, schema)),
                "set" => Some(vec![Some(spelling(node))]),
                _ => None,
            };
            let old = key.as_ref().and_then(|key| old_items.get(key).copied());
            let item = Site { node, old, path: &Path::Item(site.path, index), at: node.span().or(site.at) };
            if let Some(items) = schema.items {
                self.value(item, items);
            }
            if let Some(first) = key.and_then(|key| seen.insert(key, item.at)) {
                let keys: Vec<String> = schema.list_keys.iter().map(|key| format!("`{}`", key.text())).collect();
                let message = match is_keyed {
                    true => format!("has the same {} as an earlier item", keys.join(" and ")),
                    false => "is in the list twice".to_owned(),
                };
                let finding = Finding::error(Code::ConflictingFields, item.path, item.at, message);
                self.findings.push(Finding { related: vec![(first, "the earlier item".to_owned())], ..finding });
            }
        }
    }

    fn map(&mut self, site: Site, schema: &Schema) {
        self.count(site, schema.property_count, site.node.entries().len(), "field");
        for name in schema.required.iter().map(Node::text).filter(|name| site.node.get(name).is_none()) {
            self.refuse_shape(Finding::error(
                Code::MissingField,
                &Path::Field(site.path, name),
                site.at,
                "is required",
            ));
        }
        if schema.is_resource && !matches!(site.path, Path::Root("")) {
            self.lasting.extend(resource::check_embedded(site, self.validator.version));
        }
        let old_fields = site.old.map_or(&[][..], Node::entries).iter().filter(|entry| !is_null(&entry.value));
        let old_fields: HashMap<&str, &Node> = old_fields.map(|entry| (entry.key.text(), &entry.value)).collect();
        for entry in site.node.entries() {
            let name = entry.key.text();
            let (path, old) = (schema.path_to(site.path, name), old_fields.get(name).copied());
            let field = Site { node: &entry.value, old, path: &path, at: place_of(entry).or(site.at) };
            match schema.field(name) {
                Some(field_schema) => self.value(field, field_schema),
                None if schema.additional.is_some_and(|additional| !is_true(additional)) => {
                    self.findings.push(field.error(Code::UnexpectedField, "the definition allows no fields here"));
                }
                None => {}
            }
        }
    }

    fn alternatives(&mut self, site: Site, schema: &Schema) {
        let site = Site { old: None, ..site };
        schema.all_of.iter().for_each(|part| self.value(site, part));
        let validator = self.validator;
        let attempt = |alternative: &Node| {
            let mut walk = Walk::new(validator);
            walk.value(site, alternative);
            walk.findings
        };
        for (alternatives, is_exclusive) in [(schema.any_of, false), (schema.one_of, true)] {
            let attempts: Vec<Vec<Finding>> = alternatives.iter().map(attempt).collect();
            let fitting: Vec<&Node> =
                alternatives.iter().zip(&attempts).filter(|(_, faults)| faults.is_empty()).map(|(it, _)| it).collect();
            if let Some(unfilled) =
                attempts.iter().find(|faults| fitting.is_empty() && !faults.iter().any(Finding::is_error))
            {
                self.findings.extend_from_slice(unfilled);
            } else if fitting.is_empty() && !alternatives.is_empty() {
                self.findings.push(fits_none(site, &attempts));
            } else if is_exclusive && fitting.len() > 1 {
                self.findings.push(conflict(
                    site,
                    &fitting,
                    "fits several forms, of which the definition allows only one",
                ));
            }
        }
        if let Some(forbidden) = schema.not.filter(|forbidden| attempt(forbidden).is_empty()) {
            self.findings.push(conflict(site, &[forbidden], "has a form that the definition forbids"));
        }
    }
}

fn fits_none(site: Site, attempts: &[Vec<Finding>]) -> Finding {
    let own_path = String::from(site.path);
    let reason = |fault: &Finding| match fault.field.strip_prefix(&own_path).map(|rest| rest.trim_start_matches('.')) {
        Some("") | None => format!("it {}", fault.message),
        Some(field) => format!("`{field}` {}", fault.message),
    };
    let mut reasons: Vec<String> =
        attempts.iter().filter_map(|faults| faults.first()).take(VALUES_SHOWN).map(reason).collect();
    reasons.dedup();
    site.error(Code::InvalidValue, format!("fits none of the definition's forms: {}", reasons.join(", or ")))
}

/// Points at the fields that make the value fit these forms, since each may come from another file.
fn conflict(site: Site, forms: &[&Node], message: &str) -> Finding {
    let names = forms.iter().flat_map(|form| Schema::of(form).required).map(Node::text);
    let related = names.filter_map(|name| Some((site.node.entry(name)?.key.span(), format!("`{name}` is set here"))));
    Finding { related: related.collect(), ..site.error(Code::ConflictingFields, message) }
}
