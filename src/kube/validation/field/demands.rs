//! What a rule can demand of a field. A demand on a value holds where there is none, unless it is `need`ed.

use std::hash::Hash;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::Field;
use crate::diagnostic::did_you_mean;
use crate::kube::validation::Quantity;
use crate::kube::validation::formats::Verdict;
use crate::kube::validation::path::either;

impl<'a> Field<'a> {
    pub fn need(self, name: &'a str) -> Self {
        let field = self.get(name);
        if field.is_present() || field.is_unread {
            return field;
        } else if self.is_present() {
            field.missing("is required");
            return Field { missed_in: Some(self.report.findings.borrow().len() as u32 - 1), ..field };
        } else if let Some(index) = self.missed_in {
            let finding = &mut self.report.findings.borrow_mut()[index as usize];
            let inner = &field.path()[finding.field.len() + 1..];
            finding.hint =
                Some(format!("{} `{inner}`", finding.hint.take().map_or("it needs".into(), |hint| hint + ",")));
        }
        Field { missed_in: self.missed_in, ..field }
    }

    pub fn need_all(self, names: &[&'a str]) -> Self {
        names.iter().for_each(|name| _ = self.need(name));
        self
    }

    /// Demands the field, since `cause` is as it is.
    pub fn needed_by(self, cause: Self) -> Self {
        if !self.is_present() {
            self.missing(format!("is required {}", cause.as_reason())).beside(cause);
        }
        self
    }

    pub fn ruled_out_by(self, cause: Self) {
        if self.is_present() {
            self.as_a_whole().conflicts(cause, format!("cannot be set {}", cause.as_reason()));
        }
    }

    fn as_reason(self) -> String {
        match self.node {
            None => format!("without `{}`", self.name()),
            Some(node) if node.is_scalar() => format!("when `{}` is {}", self.name(), self.quoted()),
            Some(_) => format!("with `{}`", self.name()),
        }
    }

    /// Gives the first of the fields that is there.
    pub fn at_most_one(self, names: &[&'a str]) -> Option<(&'a str, Self)> {
        let mut present = names.iter().filter(|name| self.has(name)).map(|name| (*name, self.get(name)));
        let first = present.next()?;
        for (_, other) in present {
            let message = format!("cannot be set together with `{}`", first.0);
            other.as_a_whole().conflicts(first.1.as_a_whole(), message);
        }
        Some(first)
    }

    pub fn exactly_one(self, names: &[&'a str]) -> Option<(&'a str, Self)> {
        let chosen = self.at_most_one(names);
        if chosen.is_none() && self.is_present() {
            self.missing(format!("needs {}", either(names.iter().copied())));
        }
        chosen
    }

    pub fn is(self, format: impl FnOnce(&str) -> Verdict) -> Self {
        if let Some(Err(wanted)) = self.node.map(|node| format(node.text())) {
            self.invalid(format!("{} {wanted}", self.quoted()));
        }
        self
    }

    pub fn all_are(self, format: impl Fn(&str) -> Verdict) -> Self {
        self.items().for_each(|item| _ = item.is(&format));
        self
    }

    pub fn one_of(self, values: &[&str]) -> Self {
        if self.is_present() && !values.contains(&self.text()) {
            let remark = self.invalid(format!("must be {}", either(values.iter().copied())));
            did_you_mean(self.text(), values).map(|hint| remark.hint(hint));
        }
        self
    }

    /// The value is one of the names, which are those of `what`.
    pub fn is_among(self, names: impl Iterator<Item = Self> + Clone, what: &str) {
        if self.is_present() && !names.clone().any(|name| name.text() == self.text()) {
            self.invalid(format!("no {what} is named {}", self.quoted())).given_all(names);
        }
    }

    pub fn within(self, range: RangeInclusive<i64>) -> Self {
        match self.int() {
            Some(value) if range.contains(&value) => {}
            Some(_) if *range.end() == i64::MAX => _ = self.invalid(format!("must be at least {}", range.start())),
            Some(_) => _ = self.invalid(format!("must be from {} to {}", range.start(), range.end())),
            None => {}
        }
        self
    }

    pub fn at_least(self, least: i64) -> Self {
        self.within(least..=i64::MAX)
    }

    pub fn none_negative(self, names: &[&'a str]) {
        names.iter().filter(|name| self.has(name)).for_each(|name| _ = self.get(name).at_least(0));
    }

    pub fn port(self) -> Self {
        self.within(1..=65535)
    }

    pub fn not_negative(self) -> Self {
        if self.quantity().is_some_and(|amount| amount < Quantity::ZERO) {
            self.invalid("must not be negative");
        }
        self
    }

    pub fn positive(self) -> Self {
        if self.quantity().is_some_and(|amount| amount <= Quantity::ZERO) {
            self.invalid("must be greater than zero");
        }
        self
    }

    pub fn at_most_items(self, most: usize) -> Self {
        if self.count() > most {
            self.invalid(format!("must have at most {most} entries"));
        }
        self
    }

    /// No two items of this list have the same value in the field.
    pub fn distinct_in(self, name: &'a str) -> Self {
        if self.count() > 1 {
            distinct(self.items().map(|item| item.get(name)));
        }
        self
    }
}

pub fn distinct<'a>(fields: impl Iterator<Item = Field<'a>>) {
    distinct_by(fields.filter(|field| field.is_present()).map(|field| (field.text(), field)));
}

pub fn distinct_by<'a, K: Hash + Eq>(fields: impl Iterator<Item = (K, Field<'a>)>) {
    let mut seen = HashMap::default();
    for (key, field) in fields {
        let first = *seen.entry(key).or_insert(field);
        if first.place != field.place {
            field.conflicts(first, format!("{} is already used by `{}`", field.quoted(), first.path()));
        }
    }
}
