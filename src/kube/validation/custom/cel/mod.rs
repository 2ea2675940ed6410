//! The rules in `x-kubernetes-validations`.
//!
//! The `kube-cel` crate supplies Kubernetes' functions. The language is read and run here, because the crate's
//! interpreter differs from the server where it would raise false alarms: `.?` fails on a field that is not set,
//! `size` counts bytes, and sets are compared in order.

mod compile;
mod evaluate;
mod functions;
mod library;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

use std::sync::Arc;

use evaluate::{Stop, evaluate};
use syntax::{Expr, Unparsed};
use value::{Value, unescaped};

use super::data::{Path, is_true, place_of, same};
use super::walk::{Site, Walk};
use crate::diagnostic::{Code, Span};
use crate::kube::validation::Finding;
use crate::sync::OnceEach;
use crate::yaml::{Entry, Node, Text};

const FIELDS_SHOWN: usize = 4;

/// Why the text is not CEL, if it surely is not.
pub fn syntax_fault(text: &str) -> Option<String> {
    if let Err(Unparsed::Malformed(reason)) = syntax::parse(text) { Some(reason) } else { None }
}

#[derive(Default)]
pub struct Programs(OnceEach<Text, Arc<Result<Expr, Unparsed>>>);

impl Programs {
    fn parsed(&self, text: &str) -> Arc<Result<Expr, Unparsed>> {
        self.0.get(text.into(), || Arc::new(syntax::parse(text)))
    }
}

impl Walk<'_> {
    pub fn run_rules(&mut self, site: Site, schema: &Node, rules: &[Node]) {
        let validator = self.validator;
        let (new, old) = (Value::of(site.node, Some(schema)), site.old.map(|old| Value::of(old, Some(schema))));
        for rule in rules {
            let program = validator.programs.parsed(rule.text_of("rule"));
            let reads_status = matches!(site.path, Path::Root("")) && rule.text_of("rule").contains("status");
            let (Ok(expr), false) = (&*program, reads_status && self.lacks_status) else {
                self.unchecked_rules.push(rule.span());
                continue;
            };
            let is_transition = expr.mentions("oldSelf");
            let old = match &old {
                _ if rule.get("optionalOldSelf").is_some_and(is_true) => Value::optional(old.clone()),
                None if is_transition => continue,
                old => old.clone().unwrap_or(Value::Null),
            };
            let run = |expr: &Expr| {
                evaluate(expr, vec![("self", new.clone()), ("oldSelf", old.clone())], &validator.patterns)
            };
            let written = rule.text_of("rule").split_whitespace().collect::<Vec<_>>().join(" ");
            match run(expr) {
                Ok(Value::Bool(true)) => {}
                Ok(Value::Bool(false)) => {
                    let computed =
                        match validator.programs.parsed(rule.text_of("messageExpression")).as_ref().as_ref().map(run) {
                            Ok(Ok(Value::Str(text))) if !text.contains('\n') => text,
                            _ => Text::new(),
                        };
                    let messages = [computed.trim(), rule.text_of("message").trim()];
                    let message =
                        messages.into_iter().find(|text| !text.is_empty()).unwrap_or("breaks a rule of the definition");
                    let code =
                        if is_transition && site.old.is_some() { Code::ImmutableField } else { Code::InvalidValue };
                    let finding = broken(site, rule, expr, code, message, &written);
                    if is_transition { self.lasting.push(finding) } else { self.findings.push(finding) }
                }
                Err(Stop::Fails(reason)) => {
                    let message = format!("a rule of the definition fails: {reason}");
                    self.lasting.push(broken(site, rule, expr, Code::InvalidValue, &message, &written));
                }
                Ok(_) | Err(Stop::Unsupported) => self.unchecked_rules.push(rule.span()),
            }
        }
    }
}

/// A rule on a map is blamed on the fields that it reads, which may come from several files.
fn broken(site: Site, rule: &Node, expr: &Expr, code: Code, message: &str, written: &str) -> Finding {
    let mut read = Vec::new();
    fields_read(expr, &mut read);
    let named = field_path(rule.text_of("fieldPath"));
    let is_unchanged = |names: &[String]| {
        follow(site.node, names)
            .zip(site.old.and_then(|old| follow(old, names)))
            .is_some_and(|(new, old)| same(&new.value, &old.value))
    };
    read.sort_by_cached_key(|names| (*names != named, is_unchanged(names)));
    let mut places: Vec<(Span, String)> = Vec::new();
    for entry in std::iter::once(&named).chain(&read).filter_map(|names| follow(site.node, names)) {
        if places.len() < FIELDS_SHOWN && places.iter().all(|(span, _)| *span != place_of(entry)) {
            places.push((place_of(entry), format!("the rule also reads `{}`", entry.key.text())));
        }
    }
    let at = if places.is_empty() { site.at } else { places.remove(0).0.or(site.at) };
    let field =
        named.iter().fold(String::from(site.path), |parent, name| (&Path::Field(&Path::Root(&parent), name)).into());
    let hint = Some(format!("the rule is `{written}`"));
    let finding = Finding { related: places, hint, ..Finding::error(code, field, at, message) };
    let values = read.iter().filter_map(|names| follow(site.node, names)).map(|entry| &entry.value);
    values.chain(read.is_empty().then_some(site.node)).fold(finding, unless_any_unfilled)
}

fn unless_any_unfilled(finding: Finding, node: &Node) -> Finding {
    let children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    if finding.is_error() { children.fold(finding.unless_unfilled(node.text()), unless_any_unfilled) } else { finding }
}

fn follow<'a>(node: &'a Node, names: &[String]) -> Option<&'a Entry> {
    let (last, parents) = names.split_last()?;
    parents.iter().try_fold(node, |node, name| node.get(name))?.entry(last)
}

/// The names in each `self.a.b`.
fn fields_read(expr: &Expr, found: &mut Vec<Vec<String>>) {
    fn chain(expr: &Expr) -> Option<Vec<String>> {
        match expr {
            Expr::Select(operand, name) => chain(operand).map(|names| [names, vec![unescaped(name)]].concat()),
            _ => (expr.name() == Some("self")).then(Vec::new),
        }
    }
    match chain(expr) {
        Some(names) => found.extend((!names.is_empty()).then_some(names)),
        None => expr.children().into_iter().for_each(|child| fields_read(child, found)),
    }
}

/// The names in a `fieldPath`, such as `.labels['a.b']`.
fn field_path(mut text: &str) -> Vec<String> {
    let mut names = Vec::new();
    loop {
        let quoted = text.strip_prefix("['").and_then(|rest| rest.split_once("']"));
        let dotted = || text.strip_prefix('.').map(|rest| rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())));
        let Some((name, rest)) = quoted.or_else(dotted) else { return names };
        names.push(name.to_owned());
        text = rest;
    }
}
