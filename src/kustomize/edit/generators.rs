//! `configMapGenerator` and `secretGenerator`. No message here holds a literal's value.

use super::Draft;
use super::named::name_of;
use super::tree::{Fields, overwrite, text, text_map};
use crate::diagnostic::{Code, Diagnostic, Result, likely_meant};
use crate::kube::resource::effective_namespace;
use crate::kustomize::config::SecretGenerator;
use crate::yaml::decode::{Decode, Rules};
use crate::yaml::{Kind, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum GeneratorKind {
    ConfigMap,
    Secret,
}

impl GeneratorKind {
    pub(super) fn field(self) -> &'static str {
        match self {
            GeneratorKind::ConfigMap => "configMapGenerator",
            GeneratorKind::Secret => "secretGenerator",
        }
    }
}

#[derive(Clone, Copy)]
pub struct GeneratorId<'a> {
    pub kind: GeneratorKind,
    pub name: &'a str,
    /// Empty is the same as `default`.
    pub namespace: &'a str,
}

impl GeneratorId<'_> {
    fn names(&self, generator: &Node) -> bool {
        name_of(generator) == self.name
            && effective_namespace(generator.field_text("namespace")) == effective_namespace(self.namespace)
    }
}

/// What to add to a generator. Empty text means "not set".
#[derive(Default)]
pub struct NewData {
    pub literals: Vec<String>,
    pub files: Vec<String>,
    pub envs: Vec<String>,
    pub behavior: String,
    /// Only for a Secret that is new.
    pub secret_type: String,
    pub disable_hash: bool,
}

impl Draft<'_> {
    /// Adds to the generator, which is made if need be. Returns it, so that the caller can check its files.
    pub fn add_data(&mut self, id: GeneratorId, data: &NewData) -> Result<SecretGenerator> {
        let new = || text_map([("name", id.name), ("namespace", id.namespace), ("type", &data.secret_type)]);
        let generator = self.root.ensure_item(id.kind.field(), |generator| id.names(generator), new);
        if !data.behavior.is_empty() {
            generator.set_field_text("behavior", &data.behavior);
        }
        for (field, words) in [("literals", &data.literals), ("files", &data.files), ("envs", &data.envs)] {
            generator.extend_list(field, words.iter().map(|word| text(word)));
        }
        if data.disable_hash {
            let options = generator.ensure("options", Kind::Map);
            *options.ensure("disableNameSuffixHash", Kind::Scalar) = Node::bool(true);
            for name in ["labels", "annotations", "immutable"] {
                if options.take(name).is_some() {
                    let message = format!(
                        "`--disableNameSuffixHash` removed `options.{name}` from `{}`, as in kustomize",
                        id.name
                    );
                    self.reporter.warn(Diagnostic::warning("options-dropped", message).at(options.span()));
                }
            }
        }
        decoded(generator)
    }

    /// Gives new values to literals that exist, and moves the generator if `new_namespace` is not empty.
    pub fn set_data(&mut self, id: GeneratorId, literals: &[String], new_namespace: &str) -> Result<SecretGenerator> {
        let index = self.index_of(id).ok_or_else(|| self.no_generator(id))?;
        let generator = &mut self.root.ensure(id.kind.field(), Kind::Seq).items_mut()[index];
        for literal in literals {
            set_literal(generator, literal)?;
        }
        if !new_namespace.is_empty() {
            generator.set_field_text("namespace", new_namespace);
        }
        decoded(generator)
    }

    /// At least one of the generators must exist.
    pub fn remove_generators(&mut self, ids: &[GeneratorId]) -> Result<()> {
        let (found, missing): (Vec<&GeneratorId>, Vec<_>) = ids.iter().partition(|id| self.index_of(**id).is_some());
        if let ([], [first, ..]) = (found.as_slice(), missing.as_slice()) {
            return Err(self.no_generator(**first));
        }
        missing.iter().for_each(|id| self.warn_not_listed(&format!("`{}`", id.name), self.hint_for(**id)));
        for id in found {
            self.root.take_items(id.kind.field(), |generator| id.names(generator));
        }
        Ok(())
    }

    fn index_of(&self, id: GeneratorId) -> Option<usize> {
        self.root.field_items(id.kind.field()).iter().position(|generator| id.names(generator))
    }

    fn no_generator(&self, id: GeneratorId) -> Diagnostic {
        let namespace = effective_namespace(id.namespace);
        Code::CannotEdit
            .error(format!("`{}` has no `{}` in the namespace `{namespace}`", id.kind.field(), id.name))
            .maybe_help(self.hint_for(id))
    }

    fn hint_for(&self, id: GeneratorId) -> Option<String> {
        let generators = self.root.field_items(id.kind.field());
        match generators
            .iter()
            .find(|generator| name_of(generator) == id.name)
            .map(|found| found.field_text("namespace"))
        {
            Some("") => Some("leave out `--namespace`".to_owned()),
            Some(namespace) => Some(format!("pass `--namespace {namespace}`")),
            None => likely_meant(id.name, generators.iter().map(name_of), |_| true),
        }
    }
}

fn set_literal(generator: &mut Node, literal: &str) -> Result<()> {
    let Some((key, _)) = literal.split_once('=') else {
        return Err(Code::CannotEdit.error("a literal must be written `KEY=value`"));
    };
    let mut literals = generator.field_items("literals").to_vec();
    let Some(place) = literals.iter_mut().find(|old| key_of(old) == Some(key)) else {
        let hint = likely_meant(key, literals.iter().filter_map(key_of), |_| true);
        return Err(Code::CannotEdit
            .error(format!("`{}` has no literal with the key `{key}`", name_of(generator)))
            .at(generator.span())
            .help(hint.unwrap_or("`krmfn edit add` adds a key".to_owned())));
    };
    overwrite(place, literal);
    generator.set_items("literals", literals);
    Ok(())
}

fn key_of(literal: &Node) -> Option<&str> {
    literal.text().split_once('=').map(|(key, _)| key)
}

fn decoded(generator: &Node) -> Result<SecretGenerator> {
    let mut current = generator.clone();
    super::fix::fold_env(&mut current);
    SecretGenerator::decode(&current, Rules::STRICT)
}
