//! Answers from a file, in the place of a server's or a repository's.

use super::single::sets_of;
use super::{Generator, Set};
use crate::diagnostic::{Code, Reporter, Result, SourceFile};
use crate::gitops::argocd::appset::document;
use crate::gitops::argocd::appset::input::conformed;
use crate::gitops::argocd::appset::types::GENERATOR;
use crate::yaml::Node;

const FORMAT: &str =
    "the file is a list; each entry has a generator, with the fields to match, and `parameters`, a list";

pub struct Fixtures(Vec<(Generator, Node)>);

impl Fixtures {
    pub fn read(text: &SourceFile, reporter: &Reporter) -> Result<Self> {
        let list = document::first(text)?;
        if !list.is_seq() && !list.is_null() {
            return Err(Code::InvalidArgument.error("the fixtures are not a list").at(list.span()).help(FORMAT));
        }
        let fixture = |entry: &Node| {
            let mut entry = entry.clone();
            let Some(sets) = entry.remove("parameters").filter(Node::is_seq) else {
                return Err(Code::InvalidArgument
                    .error("this fixture has no list of `parameters`")
                    .at(entry.span())
                    .help(FORMAT));
            };
            let generator =
                Generator::one_in(&conformed(&entry, &GENERATOR, reporter)?).map_err(|fault| fault.diagnostic)?;
            if generator.has_children() {
                let error =
                    Code::InvalidArgument.error(format!("a `{}` asks nothing, so it takes no fixture", generator.kind));
                return Err(error.at(generator.span).help("give fixtures for its children"));
            }
            sets_of(sets.items())?;
            Ok((generator, sets))
        };
        list.items().iter().map(fixture).collect::<Result<_>>().map(Fixtures)
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.0.iter().any(|(pattern, _)| pattern.kind == kind)
    }

    /// The sets of the first entry whose fields the rendered generator has too.
    pub fn answer(&self, generator: &Generator) -> Option<Vec<Set>> {
        let fits = |pattern: &Generator| pattern.kind == generator.kind && is_part_of(&pattern.body, &generator.body);
        self.0.iter().find(|(pattern, _)| fits(pattern)).and_then(|(_, sets)| sets_of(sets.items()).ok())
    }
}

fn is_part_of(part: &Node, whole: &Node) -> bool {
    let has_entry =
        |entry: &crate::yaml::Entry| whole.get(entry.key.text()).is_some_and(|value| is_part_of(&entry.value, value));
    part.kind() == whole.kind()
        && part.text() == whole.text()
        && part.entries().iter().all(has_entry)
        && part.items().len() == whole.items().len()
        && part.items().iter().zip(whole.items()).all(|(part, whole)| is_part_of(part, whole))
}
