//! `images`, and the order of a list whose entries have names.

use std::collections::BTreeMap;
use std::str::FromStr;

use foldhash::HashSet;

use super::Draft;
use super::tree::{Fields, fold_list, text_map};
use crate::builtin::split_image;
use crate::yaml::Node;

/// Comparing every pair of a longer list would take too long, so it is sorted.
const MAX_UNSORTED: usize = 1000;

/// An entry's `name` and `newName`.
pub(super) type Names<'a> = [&'a str; 2];

/// An argument of `edit set image`. A part that is `*` keeps the value that it has.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageSpec {
    pub name: String,
    pub new_name: String,
    pub new_tag: String,
    pub digest: String,
}

/// `[NAME=]IMAGE[:TAG][@DIGEST]`, with at least one of the optional parts.
impl FromStr for ImageSpec {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let (old_name, image) = written.split_once('=').unwrap_or(("", written));
        let (name, tag, digest) = split_image(image);
        if name == written {
            return Err("it changes nothing; write NAME:TAG, NAME@DIGEST or NAME=NEW_NAME[:TAG][@DIGEST]");
        }
        let (name, new_name) = if old_name.is_empty() { (name, "") } else { (old_name, name) };
        Ok(ImageSpec { name: name.into(), new_name: new_name.into(), new_tag: tag.into(), digest: digest.into() })
    }
}

impl Draft<'_> {
    pub fn set_images(&mut self, specs: &[ImageSpec]) {
        fold_list(&mut self.root, "imageTags", "images");
        let update = |image: &mut Node, spec: &ImageSpec| {
            let parts =
                [("newName", &*spec.new_name), ("newTag", &spec.new_tag), ("digest", &spec.digest), ("tagSuffix", "")];
            parts.iter().filter(|(_, value)| *value != "*").for_each(|(name, value)| image.set_field_text(name, value));
        };
        self.set_named("images", specs.iter().map(|spec| (spec.name.as_str(), spec)), update, may_meet);
    }

    /// Updates or adds an entry for each name, and keeps only the first of the entries that share one.
    ///
    /// kustomize also sorts the list, which can change the build. Here it is sorted only if it already was,
    /// or if `order_matters` for two entries that are out of order.
    pub(super) fn set_named<'s, Spec: 's>(
        &mut self,
        field: &str,
        specs: impl Iterator<Item = (&'s str, &'s Spec)>,
        update: impl Fn(&mut Node, &Spec),
        order_matters: fn(Names, Names) -> bool,
    ) {
        let mut specs: BTreeMap<_, _> = specs.collect();
        let mut seen = HashSet::default();
        let written = self.root.field_items(field);
        let mut items: Vec<Node> = written.iter().filter(|item| seen.insert(name_of(item))).cloned().collect();
        let was_sorted = items.is_sorted_by_key(name_of);
        for item in &mut items {
            if let Some(spec) = specs.remove(name_of(item)) {
                update(item, spec);
            }
        }
        for (name, spec) in specs {
            let mut item = text_map([("name", name)]);
            update(&mut item, spec);
            items.push(item);
        }
        let names: Vec<Names> = items.iter().map(|item| [name_of(item), item.field_text("newName")]).collect();
        let must_move = |(index, later): (usize, &Names)| {
            names[..index].iter().any(|earlier| earlier[0] > later[0] && order_matters(*earlier, *later))
        };
        if was_sorted || items.len() > MAX_UNSORTED || names.iter().enumerate().any(must_move) {
            items.sort_by(|a, b| name_of(a).cmp(name_of(b)));
        }
        self.root.set_items(field, items);
    }
}

pub(super) fn name_of(item: &Node) -> &str {
    item.field_text("name")
}

/// Whether one image could be changed by both entries.
fn may_meet(a: Names, b: Names) -> bool {
    let follows = |first: Names, [name, _]: Names| first.iter().any(|image| may_match(name, image));
    follows(a, b) || follows(b, a)
}

/// A name is a regular expression, in which only `.` is common.
fn may_match(name: &str, image: &str) -> bool {
    let is_pattern = name.contains(['*', '+', '?', '(', '[', '{', '|', '^', '$', '\\']);
    let (shorter, longer) = if name.len() <= image.len() { (name, image) } else { (image, name) };
    let ends_together = matches!(longer.as_bytes().get(shorter.len()), None | Some(b':' | b'@' | b'.'));
    is_pattern || (ends_together && name.bytes().zip(image.bytes()).all(|(a, b)| a == b || a == b'.' || b == b'.'))
}
