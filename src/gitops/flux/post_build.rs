//! `postBuild`: variables are substituted in each object's printed YAML, which is then read again.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::envsubst::{self, Use};
use super::spec::PostBuild;
use super::{Deployer, Objects, Surroundings, Wanted};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceMap, Span, did_you_mean};
use crate::function::stream;
use crate::gitops::source::retyped;
use crate::kube::resource::{Cause, Resources, check_object};
use crate::yaml::{Node, Text, parse};

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

struct Variable {
    /// Or the object in which it is encrypted.
    value: Result<Text, Wanted>,
    span: Span,
}

struct Variables<'a> {
    by_name: BTreeMap<Text, Variable>,
    /// Objects that only the cluster has. Any other variable may be in them.
    missing: Vec<Wanted>,
    reporter: &'a Reporter,
}

pub fn substitute(resources: &mut Resources, spec: &PostBuild, owner: &Deployer, around: &Surroundings) -> Result<()> {
    let mut variables = Variables { by_name: BTreeMap::new(), missing: Vec::new(), reporter: around.session.reporter };
    // A Kustomization may deploy its own variables, which were first applied by hand.
    let own = Objects::of(resources.iter().map(|resource| &resource.node).filter(|_| !spec.substitute_from.is_empty()));
    for link in &spec.substitute_from {
        let wanted = link.wanted(&owner.namespace);
        let Some(object) = around.objects.get(&wanted).or(own.get(&wanted)) else {
            variables.missing.extend((!link.is_optional).then_some(wanted));
            continue;
        };
        for datum in around.data_of(object).map_err(|error| error.or_at(wanted.span))? {
            let value = datum.value.ok_or_else(|| wanted.clone());
            variables.set(datum.key.text(), value, datum.span).map_err(|error| error.at(wanted.span))?;
        }
    }
    for (name, value) in &spec.substitute {
        variables.set(name, Ok(value.value.clone()), value.span).map_err(|error| error.at(value.span))?;
    }
    if variables.by_name.is_empty() && variables.missing.is_empty() && spec.strategy != "Always" {
        return Ok(());
    }
    around.change_each(resources, Cause::new("postBuild", owner.span), |object| {
        let is_off = |field| object.get_path(&["metadata", field, SWITCH]).is_some_and(|it| it.text() == "disabled");
        if any_scalar(object, &mut |scalar| scalar.text().contains('$')) && !is_off("labels") && !is_off("annotations")
        {
            *object = variables.substituted(object)?;
        }
        Ok(())
    })
}

fn any_scalar(node: &Node, is_so: &mut impl FnMut(&Node) -> bool) -> bool {
    (node.is_scalar() && is_so(node))
        || node.items().iter().any(|item| any_scalar(item, is_so))
        || node.entries().iter().any(|entry| is_so(&entry.key) || any_scalar(&entry.value, is_so))
}

impl Variables<'_> {
    fn set(&mut self, name: &str, value: Result<Text, Wanted>, span: Span) -> Result<()> {
        if !name.starts_with(|first: char| !first.is_ascii_digit())
            || name.contains(|it: char| !it.is_ascii_alphanumeric() && it != '_')
        {
            let error = Code::InvalidVar.error(format!("`{name}` cannot be the name of a variable"));
            return Err(error.help("a name has letters, digits and `_`, and does not start with a digit"));
        }
        self.by_name.insert(name.into(), Variable { value: value.map(|value| value.replace("\n", "")), span });
        Ok(())
    }

    /// `None` for one that is not known here.
    fn value(&self, name: &str) -> Option<&str> {
        match self.by_name.get(name) {
            Some(variable) => variable.value.as_deref().ok(),
            None => self.missing.is_empty().then_some(""),
        }
    }

    fn substituted(&self, object: &Node) -> Result<Node> {
        let printed = envsubst::expand(&stream([object])?, &mut |used| self.value(used.name));
        // The printed text has no place in any file, so each scalar is gone through by itself too.
        let (mut origins, mut fault, mut first_use) = (HashMap::default(), None, Span::NONE);
        any_scalar(object, &mut |scalar| {
            if scalar.text().contains("${") {
                first_use = first_use.or(scalar.span());
                match self.origin_of(scalar) {
                    Ok(origin) => origins.extend(origin.map(|origin| (scalar.to_text(), origin))),
                    Err(error) => drop(fault.get_or_insert(error.at(scalar.span()))),
                }
            }
            false
        });
        let printed = printed.map_err(|error| {
            let help =
                format!("write `$${{` for the characters themselves, or annotate the object `{SWITCH}: disabled`");
            fault.unwrap_or(error.at(object.span())).help(help)
        })?;
        let source = self.reporter.sources.add_private("the substituted object", printed)?;
        let place_of = |written: &Node| origins.get(written.text()).copied().unwrap_or(written.span());
        let read = parse::document(&source).and_then(|read| retyped(&read.unwrap_or_default(), object, &place_of));
        // The parser's own message may quote a Secret's value.
        let read = read.map_err(|_| {
            let error = Code::InvalidYaml.error("the object is no longer YAML once its variables are substituted");
            error
                .at(self.culprit(object).or(first_use))
                .help("a value is put in as it is: it may need quotes of its own")
        })?;
        check_object(&read).map(|()| read)
    }

    /// The first scalar that does not survive substitution by itself.
    fn culprit(&self, object: &Node) -> Span {
        let mut found = Span::NONE;
        any_scalar(object, &mut |scalar| {
            let survives = || {
                let printed = stream([&Node::map([super::entry("key", scalar.clone())])]).ok()?;
                let text = envsubst::expand(&printed, &mut |used| self.value(used.name)).ok()?;
                parse::document(&*SourceMap::default().add("", text).ok()?).ok()
            };
            let is_at_fault = scalar.text().contains("${") && survives().is_none();
            found = if is_at_fault { scalar.span() } else { Span::NONE };
            is_at_fault
        });
        found
    }

    /// Where a variable that goes into it is set, a Secret's before others. Warns of those that have no value.
    fn origin_of(&self, scalar: &Node) -> Result<Option<Span>> {
        let mut origins = Vec::new();
        envsubst::expand(scalar.text(), &mut |used| {
            let variable = self.by_name.get(used.name);
            match variable.map(|variable| (&variable.value, variable.span)) {
                Some((Ok(_), span)) => origins.push(span),
                _ => self.warn(&used, variable, scalar.span()),
            }
            self.value(used.name)
        })?;
        let is_private =
            |span: &&Span| self.reporter.sources.locate(**span).is_some_and(|place| place.source.is_private);
        Ok(origins.iter().find(is_private).or(origins.first()).copied())
    }

    fn warn(&self, &Use { name, has_default }: &Use, variable: Option<&Variable>, span: Span) {
        let stays = |why: &str, wanted: &Wanted, help: &str| {
            let warning =
                Diagnostic::warning("unknown-variable", format!("`${{{name}}}` stays as it is: {wanted} {why}"));
            warning.at(span).label(wanted.span, "named here").help(help)
        };
        self.reporter.warn(match (variable.map(|variable| &variable.value), self.missing.last()) {
            (Some(Err(wanted)), _) => stays("is encrypted", wanted, "set SOPS_AGE_KEY_FILE to a key for it"),
            (_, Some(wanted)) => stays("is not deployed here", wanted, "name a file that holds it as another PATH"),
            _ if has_default => return,
            _ => {
                Diagnostic::warning("unset-variable", format!("`{name}` is not set, so Flux puts nothing in its place"))
                    .at(span)
                    .help(
                        did_you_mean(name, self.by_name.keys()).unwrap_or(format!("`$${{{name}}}` keeps it as it is")),
                    )
            }
        });
    }
}
