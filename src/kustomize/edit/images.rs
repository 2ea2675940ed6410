//! `images`.

use std::str::FromStr;

use super::Draft;
use super::named::Names;
use super::tree::{Fields, fold_list};
use crate::kube::field::Pattern;
use crate::kustomize::builtin::split_image;
use crate::yaml::Node;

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
}

/// Whether one image could be changed by both entries.
fn may_meet(a: Names, b: Names) -> bool {
    let follows = |first: Names, [name, _]: Names| first.iter().any(|image| may_match(name, image));
    follows(a, b) || follows(b, a)
}

/// A name is a regular expression, in which only `.` is common.
fn may_match(name: &str, image: &str) -> bool {
    let is_pattern = Pattern::plain(name).is_none();
    let (shorter, longer) = if name.len() <= image.len() { (name, image) } else { (image, name) };
    let ends_together = matches!(longer.as_bytes().get(shorter.len()), None | Some(b':' | b'@' | b'.'));
    is_pattern || (ends_together && name.bytes().zip(image.bytes()).all(|(a, b)| a == b || a == b'.' || b == b'.'))
}
