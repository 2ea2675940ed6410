//! Reads an object as the server does: strictly, by its type, and with defaults filled in.
//!
//! What comes out is a tree in which a value is there only if Go would see it, and whose tags tell how to compare it.

use super::path::{Step, either, path_of};
use super::schema::{Member, Shape, TABLE, Type};
use super::{Finding, KubeVersion, Quantity, formats};
use crate::diagnostic::{Code, did_you_mean};
use crate::yaml::scalar::{Value, read_printed};
use crate::yaml::{Entry, Kind, Node, Style, Tag, Text};

/// Stands for a value that no rule may judge, since it could not be read or is not heeded.
pub const UNREAD: Tag = Tag::Custom;
pub const QUANTITY: Tag = Tag::Float;
pub const BYTES: Tag = Tag::Binary;
/// Of a map whose keys are data and not fields.
pub const DICTIONARY: Style = Style::Flow;

/// Newer values of an enum are known from Kubernetes' source only, which does not tell whether they are switched on.
const LAST_RELEASE_WITH_ENUMS: u8 = 34;

pub struct Decoder<'a> {
    version: KubeVersion,
    path: Vec<Step<'a>>,
    /// The types around the current value, each with the length of its path.
    owners: Vec<(&'static Type, usize)>,
    /// Off where the server reads values but does not judge them.
    checks_enums: bool,
    /// Off below `items` and its like in a CRD, which the server reads with a decoder that skips unknown fields.
    is_strict: bool,
    in_flow: bool,
    pub findings: Vec<Finding>,
    /// The maps that have an unknown field, which may be what seems to be missing from them.
    pub misspelt_in: Vec<String>,
}

impl<'a> Decoder<'a> {
    pub fn new(version: KubeVersion) -> Self {
        let (path, owners, findings, misspelt_in) = Default::default();
        Decoder { version, path, owners, checks_enums: true, is_strict: true, in_flow: false, findings, misspelt_in }
    }

    pub fn structure(&mut self, node: &'a Node, of: &'static Type) -> Node {
        self.owners.push((of, self.path.len()));
        let mut decoded = Node::map([]).at(node.span());
        if let Some(entries) = decoded.entry_list() {
            entries.reserve(node.entries().len() + of.defaults.count());
        }
        for Entry { key, value } in node.entries() {
            self.path.push(Step::Field(key.text()));
            match of.field(key.text(), self.version) {
                None if self.is_strict => self.unknown(key, of),
                None => {}
                Some(_) if value.is_null() => {}
                Some(member) => {
                    if let Some(value) = self.member(value, member) {
                        decoded.append(Entry { key: key.clone(), value });
                    }
                }
            }
            self.path.pop();
        }
        self.owners.pop();
        of.defaults.apply(&mut decoded);
        decoded
    }

    fn member(&mut self, node: &'a Node, member: &Member) -> Option<Node> {
        let (is_heeded, before) = (member.heeded_from <= self.version.minor(), self.checks_enums);
        let is_claims =
            member.name == "volumeClaimTemplates" && self.version.minor() < super::rules::WHOLE_STATEFUL_SETS;
        self.checks_enums &= is_heeded && member.name != "status" && !is_claims;
        let was_strict = self.is_strict;
        self.is_strict &= !matches!(member.shape, Shape::StructOrOther(_));
        let value = self.value(node, member, member.around);
        (self.checks_enums, self.is_strict) = (before, was_strict);
        let is_free_form = member.around.is_empty() && matches!(member.shape, Shape::Any | Shape::StructOrOther(_));
        // An autoscaler's `policies` are the one list for which a rule tells empty from absent.
        let counts_when_zero = member.is_pointer || is_free_form || member.name == "policies";
        (is_heeded && (counts_when_zero || !is_zero(&value))).then_some(value)
    }

    fn value(&mut self, node: &'a Node, member: &Member, around: &str) -> Node {
        let outside = self.in_flow;
        self.in_flow |= !node.is_scalar() && node.style() == Style::Flow;
        let value = match (around.split_at_checked(2), member.shape) {
            (Some(("[]", inner)), _) if node.is_seq() || node.is_null() => {
                let items = node.items().iter().enumerate();
                Node::seq(items.map(|(index, item)| self.child(Step::Index(index), item, member, inner)))
            }
            (Some(("[]", _)), _) => self.wrong_type(node, "a list"),
            (Some((_, inner)), _) if node.is_map() || node.is_null() => {
                let entry = |Entry { key, value }: &'a Entry| Entry {
                    key: key.clone(),
                    value: self.child(Step::Key(key.text()), value, member, inner),
                };
                Node::map(node.entries().iter().map(entry)).styled(DICTIONARY)
            }
            (None, Shape::Struct(index) | Shape::StructOrOther(index)) if node.is_map() || node.is_null() => {
                self.structure(node, TABLE.type_at(index))
            }
            (None, Shape::StructOrOther(_)) if node.is_scalar() && member.name == "additionalProperties" => {
                self.scalar(node, Shape::Bool)
            }
            (None, Shape::Any | Shape::StructOrOther(_)) => node.clone(),
            (Some(_), _) | (None, Shape::Struct(_)) => self.wrong_type(node, "a map"),
            (None, shape) => {
                let value = self.scalar(node, shape);
                let is_unset = value.text().is_empty() && !member.is_pointer && member.around.is_empty();
                if member.is_enum() && self.checks_enums && value.tag() != UNREAD && !is_unset {
                    self.enumerated(value, member)
                } else {
                    value
                }
            }
        };
        self.in_flow = outside;
        value.at(node.span())
    }

    fn child(&mut self, step: Step<'a>, node: &'a Node, member: &Member, around: &str) -> Node {
        self.path.push(step);
        let value = self.value(node, member, around);
        self.path.pop();
        value
    }

    fn read(&self, node: &'a Node) -> Option<Value<'a>> {
        Some(match read_printed(node, self.in_flow).ok().filter(|_| node.is_scalar())? {
            // JSON has no `3.0`.
            Value::Float(number) if number.fract() == 0.0 && number.abs() < 9e18 => Value::Int(number as i64),
            value => value,
        })
    }

    fn scalar(&mut self, node: &'a Node, shape: Shape) -> Node {
        let tagged = |text: Text, tag| Node::scalar(text, tag, Style::Plain, node.span());
        let shared = |text: &str| if std::ptr::eq(text, node.text()) { node.to_text() } else { text.into() };
        match (shape, self.read(node)) {
            (Shape::String | Shape::Bytes | Shape::Time, Some(Value::Null)) => tagged(Text::new(), Tag::Str),
            (Shape::Quantity, Some(Value::Null)) => tagged("0".into(), QUANTITY),
            (_, Some(Value::Null)) => Node::int(0),
            (Shape::String | Shape::IntOrString, Some(Value::Str(text))) => tagged(shared(&text), Tag::Str),
            (Shape::Bool, Some(Value::Bool(value))) => Node::bool(value),
            (Shape::Int32 | Shape::IntOrString, Some(Value::Int(value))) if i32::try_from(value).is_err() => {
                self.refuse(Code::InvalidValue, node, "does not fit into 32 bits".to_owned(), None)
            }
            (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Some(Value::Int(value))) => Node::int(value),
            (Shape::Quantity | Shape::Number, Some(number @ (Value::Int(_) | Value::Uint(_) | Value::Float(_)))) => {
                tagged(number.to_text(|float| float.to_string()), QUANTITY)
            }
            (Shape::Quantity, Some(Value::Str(text))) => match Quantity::parse(text.trim_matches(' ')) {
                Some(_) => tagged(text.trim().into(), QUANTITY),
                None => {
                    let hint = "write a number with no unit, or with m, k, M, G, T, Ki, Mi, Gi or Ti and no space";
                    self.refuse(
                        Code::InvalidValue,
                        node,
                        "must be a quantity, such as 500m or 2Gi".to_owned(),
                        Some(hint),
                    )
                }
            },
            (Shape::Bytes | Shape::Time, Some(Value::Str(text))) => {
                match if shape == Shape::Bytes { formats::base64(&text) } else { formats::time(&text) } {
                    Ok(()) => tagged(shared(&text), if shape == Shape::Bytes { BYTES } else { Tag::Str }),
                    Err(wanted) => {
                        let in_secret = matches!(self.path[..], [Step::Field("data"), _]);
                        let hint = in_secret.then_some("plain text belongs under `stringData`");
                        self.refuse(Code::InvalidValue, node, wanted.into_owned(), hint)
                    }
                }
            }
            (Shape::Bool, _) => self.wrong_type(node, "true or false"),
            (Shape::Int32 | Shape::Int64, _) => self.wrong_type(node, "a whole number"),
            (Shape::Number, _) => self.wrong_type(node, "a number"),
            (Shape::Quantity, _) => self.wrong_type(node, "a quantity"),
            (Shape::IntOrString, _) => self.wrong_type(node, "a whole number or text"),
            _ => self.wrong_type(node, "text"),
        }
    }

    fn enumerated(&mut self, value: Node, member: &Member) -> Node {
        let (text, minor) = (value.text(), self.version.minor());
        match member.values().find(|(name, from)| *name == text && *from <= minor) {
            Some((_, from)) if from > LAST_RELEASE_WITH_ENUMS => {
                let message = format!("`{text}` is new, and clusters may need a feature gate for it");
                self.findings.push(Finding::warning("may-be-refused", self.field(), value.span(), message));
                unread(&value)
            }
            Some(_) => value,
            None => {
                let is_known =
                    |(name, from): &(&str, u8)| *from <= minor.min(LAST_RELEASE_WITH_ENUMS) && !name.is_empty();
                let names = || member.values().filter(is_known).map(|(name, _)| name);
                let hint = did_you_mean(text, names());
                self.refuse(Code::InvalidValue, &value, format!("must be {}", either(names())), hint.as_deref())
            }
        }
    }

    fn field(&self) -> String {
        path_of(self.path.iter().copied())
    }

    #[cold]
    fn refuse(&mut self, code: Code, node: &Node, message: String, hint: Option<&str>) -> Node {
        let finding = Finding::error(code, self.field(), node.span(), message);
        self.findings.push(Finding { hint: hint.map(str::to_owned), ..finding }.unless_unfilled(node.text()));
        unread(node)
    }

    #[cold]
    fn wrong_type(&mut self, node: &'a Node, wanted: &str) -> Node {
        let reads_as_wanted = |text: &str| match wanted {
            "true or false" => matches!(text, "true" | "false"),
            _ => wanted.ends_with("number") && text.parse::<i64>().is_ok(),
        };
        let quote = (wanted == "text").then_some("put the value in quotes");
        let (found, hint) = match self.read(node) {
            Some(Value::Str(text)) => ("text", reads_as_wanted(&text).then_some("take the quotes away")),
            Some(Value::Bool(_)) => ("a boolean", quote),
            Some(Value::Float(_)) => ("a fraction", quote),
            Some(_) => ("a number", quote),
            None => (node.kind().describe(), None),
        };
        let hint = hint.or((wanted == "a list").then_some("start each item with `- `"));
        let value = self.refuse(Code::WrongType, node, format!("must be {wanted}, but is {found}"), hint);
        // YAML reads a bare `{{ name }}` as a map within a key.
        if let ([Entry { key, .. }], Some(finding)) = (node.entries(), self.findings.last_mut()) {
            finding.excuse(if key.is_map() { "{{}}" } else { key.text() });
        }
        value
    }

    #[cold]
    fn unknown(&mut self, key: &Node, of: &Type) {
        let name = key.text();
        let message = format!("{} has no such field", of.name);
        let finding = Finding::error(Code::UnexpectedField, self.field(), key.span(), message);
        let hint = self.hint_for_unknown(name, of);
        self.findings.push(Finding { hint, ..finding }.unless_unfilled(name));
        self.misspelt_in.push(path_of(self.path[..self.path.len() - 1].iter().copied()));
    }

    fn hint_for_unknown(&self, name: &str, of: &Type) -> Option<String> {
        if let Some(other) = of.fields.iter().find(|field| field.name == name) {
            return Some(match (other.releases.start(), other.releases.end()) {
                (first, _) if self.version.minor() < *first => format!("it came in Kubernetes 1.{first}"),
                (_, last) => format!("it was removed in Kubernetes 1.{}", last + 1),
            });
        }
        let fields = || of.fields.iter().filter(|field| field.releases.contains(&self.version.minor()));
        let has_it = |other: &Type| other.field(name, self.version).is_some();
        let holds_it = |field: &&Member| matches!(field.shape, Shape::Struct(index) if has_it(TABLE.type_at(index)));
        let below: Vec<_> = fields().filter(|field| field.name != "status").filter(holds_it).collect();
        let above = self.owners.iter().rev().find(|(owner, _)| has_it(owner));
        did_you_mean(name, fields().map(|field| field.name)).or_else(|| match (&below[..], above) {
            ([only], _) => Some(format!("`{}` has a field of this name", only.name)),
            (_, Some((_, 0))) => Some("the object's top level has a field of this name".to_owned()),
            (_, Some((_, depth))) => {
                Some(format!("`{}` has a field of this name", path_of(self.path[..*depth].iter().copied())))
            }
            _ => None,
        })
    }
}

fn unread(node: &Node) -> Node {
    Node::scalar(node.to_text(), UNREAD, Style::Plain, node.span())
}

fn is_zero(value: &Node) -> bool {
    match (value.kind(), value.tag()) {
        (Kind::Scalar, Tag::Int) => value.text() == "0",
        (Kind::Scalar, Tag::Bool) => value.text() == "false",
        (Kind::Scalar, QUANTITY) => Quantity::parse(value.text()) == Some(Quantity::ZERO),
        (Kind::Scalar, tag) => tag != UNREAD && value.text().is_empty(),
        _ => value.is_vacant(),
    }
}
