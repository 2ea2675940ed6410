//! Field specs: which fields of which kinds a transformer writes to.

use std::sync::{Arc, OnceLock};

use ecow::EcoVec;

use super::path::{Trail, split_escaped};
use super::size::check_depth;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::yaml::decode::{Decode, Rules, decodable};
use crate::yaml::{Entry, Kind, Node, Tag, Text, same_text};

/// Group and version; the core group is empty.
#[inline]
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    match api_version.bytes().position(|byte| byte == b'/') {
        Some(slash) => (&api_version[..slash], &api_version[slash + 1..]),
        None => ("", api_version),
    }
}

decodable! {
    /// A filter on group, version and kind, in which an empty part lets anything through.
    #[derive(Debug, PartialEq, Eq)]
    pub struct Gvk {
        "group" => group: Text,
        "version" => version: Text,
        "kind" => kind: Text,
    }
}

#[inline(always)]
fn fits(wanted: &str, found: &str) -> bool {
    wanted.is_empty() || same_text(wanted, found)
}

impl Gvk {
    #[inline]
    pub fn selects(&self, api_version: &str, kind: &str) -> bool {
        fits(&self.kind, kind) && {
            let (group, version) = split_api_version(api_version);
            self.selects_api(group, version)
        }
    }

    #[inline]
    pub fn selects_api(&self, group: &str, version: &str) -> bool {
        fits(&self.group, group) && fits(&self.version, version)
    }

    /// What kustomize orders kinds of one rank by.
    pub fn sort_key(group: &str, version: &str, kind: &str) -> String {
        let parts = [(group, "~G"), (version, "~V"), (kind, "~K")];
        parts.map(|(part, blank)| if part.is_empty() { blank } else { part }).join("_")
    }
}

/// What a walk puts where a spec with `create` finds nothing, or null.
#[derive(Clone, Copy)]
pub struct Create {
    pub kind: Kind,
    pub tag: Tag,
    pub span: Span,
}

impl Create {
    pub fn scalar(tag: Tag, span: Span) -> Option<Self> {
        Some(Create { kind: Kind::Scalar, tag, span })
    }

    pub fn map(span: Span) -> Option<Self> {
        Some(Create { kind: Kind::Map, tag: Tag::Untyped, span })
    }
}

#[derive(Clone, Debug)]
struct Segment {
    key: Text,
    /// Written `key[]`: never created.
    is_list: bool,
    /// Empty, or written as a way into a list, which lists do not need here and maps refuse.
    is_no_key: bool,
}

impl Segment {
    fn new(written: &str) -> Self {
        let key = written.strip_suffix("[]").unwrap_or(written).trim();
        let is_no_key =
            matches!(key, "" | "-" | "*") || key.parse::<i64>().is_ok() || (key.starts_with('[') && key.ends_with(']'));
        Segment { key: key.into(), is_list: written.ends_with("[]"), is_no_key }
    }
}

#[derive(Clone, Debug, Default)]
pub struct FieldSpec {
    pub gvk: Gvk,
    pub path: Text,
    pub create: bool,
    pub span: Span,
    /// Split on first use: a build uses few of the built-in specs.
    segments: OnceLock<EcoVec<Segment>>,
}

decodable! {
    struct WrittenSpec {
        "path" => path: Text,
        "create" => create: bool,
        .. gvk: Gvk,
    }
}

impl Decode for FieldSpec {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        let written = WrittenSpec::decode_value(node, rules)?;
        check_depth(written.path.split('/').count()).map_err(|error| error.at(node.span()))?;
        Ok(FieldSpec { span: node.span(), ..FieldSpec::new(written.gvk, &written.path, written.create) })
    }
}

impl FieldSpec {
    pub fn new(gvk: Gvk, path: &str, create: bool) -> Self {
        FieldSpec { gvk, path: path.into(), create, span: Span::NONE, segments: OnceLock::new() }
    }

    /// The same field of other kinds.
    pub fn for_kinds(&self, gvk: Gvk) -> Self {
        FieldSpec { gvk, ..self.clone() }
    }

    /// Calls `visit` on each field at the path, going through every item of the lists on the way.
    /// It does not look at the kind.
    pub fn walk(
        &self,
        root: &mut Node,
        create: Option<Create>,
        mut visit: impl FnMut(&mut Node, &Trail) -> Result<()>,
    ) -> Result<()> {
        let split = || split_escaped(&self.path, '/').iter().map(|segment| Segment::new(segment)).collect();
        let (segments, create) = (self.segments.get_or_init(split), create.filter(|_| self.create));
        if create.is_none() && !meets_anything(root, segments) {
            return Ok(());
        }
        Walk { create, trail: Trail::new(), visit: &mut visit }.descend(root, segments).map_err(|error| {
            error.label(self.span, "this field spec leads there").note(format!("at the field `{}`", self.path))
        })
    }
}

/// Whether a walk that creates nothing would visit, change or refuse anything. Most would not, and a
/// walk copies the shared collections that it goes through.
fn meets_anything(node: &Node, segments: &[Segment]) -> bool {
    let Some((segment, rest)) = segments.split_first() else { return true };
    let meets_in = |child: &Node| (segment.is_list && child.is_null()) || meets_anything(child, rest);
    match node.kind() {
        Kind::Map => segment.is_no_key || node.get(&segment.key).is_some_and(meets_in),
        Kind::Seq => node.items().iter().any(|item| meets_anything(item, segments)),
        Kind::Scalar => !node.is_null(),
    }
}

struct Walk<'a> {
    create: Option<Create>,
    trail: Trail,
    visit: &'a mut dyn FnMut(&mut Node, &Trail) -> Result<()>,
}

impl Walk<'_> {
    fn descend(&mut self, node: &mut Node, segments: &[Segment]) -> Result<()> {
        let Some((segment, rest)) = segments.split_first() else { return (self.visit)(node, &self.trail) };
        match node.kind() {
            Kind::Map => self.enter(node, segment, rest),
            Kind::Seq => {
                node.items_mut().iter_mut().enumerate().try_for_each(|(index, item)| self.step(index, item, segments))
            }
            Kind::Scalar if node.is_null() => Ok(()),
            Kind::Scalar => {
                let message = format!("expected a map with `{}` in it, found a single value", segment.key);
                Err(Code::WrongType.error(message).at(node.span()))
            }
        }
    }

    fn step(&mut self, index: usize, child: &mut Node, segments: &[Segment]) -> Result<()> {
        self.trail.push(index as u32);
        self.descend(child, segments)?;
        self.trail.pop();
        Ok(())
    }

    fn enter(&mut self, map: &mut Node, segment: &Segment, rest: &[Segment]) -> Result<()> {
        if segment.is_no_key {
            return Err(Code::InvalidFieldPath
                .error(format!("`{}` cannot be a step of a field spec's path", segment.key))
                .at(map.span())
                .help("name the keys alone, as in `spec/containers/image`: every item of a list is visited"));
        }
        let create = self.create.filter(|_| !segment.is_list);
        let create = create.and_then(|last| if rest.is_empty() { Some(last) } else { Create::map(last.span) });
        let index = match (map.position(&segment.key), create) {
            (Some(index), _) => index,
            (None, Some(create)) => {
                map.append(Entry::new(segment.key.clone(), Node::empty(create.kind).at(create.span)));
                map.entries().len() - 1
            }
            (None, None) => return Ok(()),
        };
        let child = &mut map.entries_mut()[index].value;
        if child.is_null() {
            match create {
                Some(Create { kind: Kind::Scalar, tag, .. }) => child.set_tag(tag),
                Some(create) => *child = Node::empty(create.kind).at(child.span()),
                // Merely looking turns `volumes: null` into `volumes: []` in kustomize.
                None if segment.is_list => *child = Node::seq([]).at(child.span()),
                None => {}
            }
        }
        self.step(index, child, rest)
    }
}

/// A table of field specs. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct FieldSpecs {
    specs: Arc<[FieldSpec]>,
    /// No spec would be dropped if the table were merged into an empty one.
    distinct: bool,
}

impl std::ops::Deref for FieldSpecs {
    type Target = [FieldSpec];

    fn deref(&self) -> &[FieldSpec] {
        &self.specs
    }
}

impl FromIterator<FieldSpec> for FieldSpecs {
    fn from_iter<T: IntoIterator<Item = FieldSpec>>(specs: T) -> Self {
        FieldSpecs { specs: specs.into_iter().collect(), distinct: false }
    }
}

impl Decode for FieldSpecs {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        Ok(Vec::decode_value(node, rules)?.into_iter().collect())
    }
}

impl FieldSpecs {
    /// For specs of which none repeats another.
    pub(super) fn distinct(specs: impl IntoIterator<Item = FieldSpec>) -> Self {
        FieldSpecs { specs: specs.into_iter().collect(), distinct: true }
    }

    /// One field of every kind, created where it is missing.
    pub fn everywhere(path: &str) -> Self {
        FieldSpecs::distinct([FieldSpec::new(Gvk::default(), path, true)])
    }

    pub fn is_same_table(&self, other: &FieldSpecs) -> bool {
        Arc::ptr_eq(&self.specs, &other.specs)
    }

    pub fn selecting<'a>(&'a self, api_version: &str, kind: &str) -> impl Iterator<Item = &'a FieldSpec> {
        self.iter().filter(move |spec| spec.gvk.selects(api_version, kind))
    }

    /// Appends the specs that are new. As in kustomize, a spec counts as a repeat of an earlier one
    /// for the same path that it is as wide as or wider than.
    pub fn merged(&self, incoming: &FieldSpecs) -> Result<FieldSpecs> {
        if incoming.is_empty() || self.is_same_table(incoming) {
            return Ok(self.clone());
        }
        if self.is_empty() && incoming.distinct {
            return Ok(incoming.clone());
        }
        let mut added: Vec<&FieldSpec> = Vec::new();
        for new in incoming.iter() {
            let (path, kind) = (new.path.as_str(), new.gvk.kind.as_str());
            let repeated = (self.iter().chain(added.iter().copied()))
                .filter(|old| old.path.len() == path.len())
                .filter(|old| fits(kind, &old.gvk.kind) && old.path == path)
                .find(|old| new.gvk.selects_api(&old.gvk.group, &old.gvk.version));
            match repeated {
                None => added.push(new),
                Some(old) if old.create == new.create => {}
                Some(old) => return Err(conflict(old, new)),
            }
        }
        if added.is_empty() {
            return Ok(self.clone());
        }
        let distinct = self.distinct || self.is_empty();
        if self.is_empty() && added.len() == incoming.len() {
            return Ok(FieldSpecs { specs: incoming.specs.clone(), distinct });
        }
        Ok(FieldSpecs { specs: self.iter().chain(added).cloned().collect(), distinct })
    }
}

fn conflict(old: &FieldSpec, new: &FieldSpec) -> Diagnostic {
    let says = |spec: &FieldSpec| format!("`create` is {} here", spec.create);
    let built_in = [old, new].into_iter().find(|spec| spec.span == Span::NONE);
    Code::ConflictingFields
        .error(format!("two field specs for `{}` disagree on `create`", new.path))
        .label(new.span, says(new))
        .label(old.span, says(old))
        .maybe_help(built_in.map(|spec| format!("the built-in one has `create: {}`", spec.create)))
}

#[test]
fn a_walk_is_skipped_exactly_if_it_would_do_nothing() {
    fn tree(random: &mut fastrand::Rng, depth: usize) -> Node {
        match random.usize(..if depth == 0 { 2 } else { 6 }) {
            0 => Node::null(),
            1 => Node::string("x"),
            2 => Node::seq((0..random.usize(..3)).map(|_| tree(random, depth - 1))),
            _ => Node::map(["a", "b"][..random.usize(..3)].iter().map(|key| Entry::new(*key, tree(random, depth - 1)))),
        }
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let path: Vec<_> = (0..random.usize(1..4)).filter_map(|_| random.choice(["a", "a", "b", "a[]", "*"])).collect();
        let segments: Vec<_> = path.iter().copied().map(Segment::new).collect();
        let before = tree(&mut random, 4);
        let (mut after, mut visits) = (before.clone(), 0);
        let mut count = |_: &mut Node, _: &Trail| {
            visits += 1;
            Ok(())
        };
        let outcome = Walk { create: None, trail: Trail::new(), visit: &mut count }.descend(&mut after, &segments);
        let did_something = outcome.is_err() || visits > 0 || !crate::yaml::same_data(&before, &after, |_, _| true);
        assert_eq!(meets_anything(&before, &segments), did_something, "{path:?} in {before:?}");
    }
}
