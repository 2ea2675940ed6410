//! What the name of a revision can stand for.

use gix::ObjectId;
use gix::hash::Prefix;

use super::Failure;
use crate::io::remote::Syntax;
use crate::io::remote::versions::{Range, parse_version};

pub const TAGS: &str = "refs/tags/";
const FEWEST_DIGITS: usize = 7;

#[derive(Clone, Copy)]
pub struct Revision<'a> {
    pub name: &'a str,
    pub syntax: Syntax,
}

impl<'a> Revision<'a> {
    pub fn hash(self) -> Option<ObjectId> {
        ObjectId::from_hex(self.name.as_bytes()).ok()
    }

    /// The full names that it can be short for, in git's order of preference.
    pub fn full_names(self) -> [String; 6] {
        let forms = [
            ("", ""),
            ("refs/", ""),
            (TAGS, ""),
            ("refs/heads/", ""),
            ("refs/remotes/", ""),
            ("refs/remotes/", "/HEAD"),
        ];
        forms.map(|(before, after)| format!("{before}{}{after}", self.name))
    }

    /// A tag in the range comes before a ref of this name.
    pub fn range(self) -> Option<Range<'a>> {
        Range::parse(self.name).filter(|_| self.syntax == Syntax::Revision && parse_version(self.name).is_none())
    }

    /// A ref of this name comes before a commit whose hash starts so.
    pub fn abbreviation(self) -> Option<Prefix> {
        Prefix::from_hex(self.name).ok().filter(|_| self.syntax == Syntax::Revision && self.name.len() >= FEWEST_DIGITS)
    }

    /// Tells it from a `ref` of the same spelling, which has a narrower meaning.
    pub fn unique_name(self) -> String {
        match self.hash() {
            Some(id) => id.to_string(),
            None if self.range().is_some() || self.abbreviation().is_some() => format!("{} (revision)", self.name),
            None => self.name.to_owned(),
        }
    }

    /// `names` are the repository's refs, in full.
    pub fn not_among(self, names: impl IntoIterator<Item = String>) -> Failure {
        match self.range() {
            Some(_) => Failure::new(format!("it has no tag in the range `{}`, and no branch of that name", self.name)),
            None => Failure::no_ref(self.name, names),
        }
    }

    /// Among refs by their full names.
    pub fn highest_tag<T>(self, refs: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Option<T> {
        self.range()?.highest(refs, |each| name(each).strip_prefix(TAGS).unwrap_or(""))
    }
}

/// The one commit among the objects whose hash starts with `prefix`.
pub fn commit_with_prefix(objects: &gix::odb::Handle, prefix: Prefix) -> Result<ObjectId, Failure> {
    use gix::odb::Header;
    let mut candidates = Default::default();
    objects.lookup_prefix(prefix, Some(&mut candidates)).map_err(|error| Failure::caused("it is damaged", &error))?;
    let is_commit = |id: &ObjectId| objects.try_header(id).ok().flatten().is_some_and(|it| it.kind().is_commit());
    match candidates.into_iter().filter(is_commit).collect::<Vec<_>>()[..] {
        [id] => Ok(id),
        [] => Err(Failure::new(format!("it has no branch, tag or commit `{prefix}`"))),
        _ => Err(Failure::new(format!("several of its commits start with {prefix}")).help("write more of the hash")),
    }
}
