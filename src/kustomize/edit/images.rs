//! `images`.

use std::str::FromStr;

use foldhash::HashMap;

use super::Draft;
use super::named::{Names, name_of};
use super::tree::{Fields, fold_list};
use crate::diagnostic::Diagnostic;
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
        self.warn_of_lost_parts(specs);
        let update = |image: &mut Node, spec: &ImageSpec| {
            let parts =
                [("newName", &*spec.new_name), ("newTag", &spec.new_tag), ("digest", &spec.digest), ("tagSuffix", "")];
            parts.iter().filter(|(_, value)| *value != "*").for_each(|(name, value)| image.set_field_text(name, value));
        };
        self.set_named("images", specs.iter().map(|spec| (spec.name.as_str(), spec)), update, may_meet);
    }

    fn warn_of_lost_parts(&self, specs: &[ImageSpec]) {
        let specs: HashMap<&str, &ImageSpec> = specs.iter().map(|spec| (spec.name.as_str(), spec)).collect();
        let mut firsts: HashMap<&str, &Node> = HashMap::default();
        for entry in self.root.field_items("images") {
            let name = name_of(entry);
            let first = *firsts.entry(name).or_insert(entry);
            if std::ptr::eq(first, entry) {
                specs
                    .get(name)
                    .and_then(|spec| spec.loss_in(entry))
                    .into_iter()
                    .for_each(|loss| self.reporter.warn(loss));
                continue;
            }
            let spec = specs.get(name);
            let is_lost = |part: &&str| {
                let given = spec
                    .is_some_and(|spec| if *part == "newName" { is_given(&spec.new_name) } else { spec.has_version() });
                !given && !["", first.field_text(part)].contains(&entry.field_text(part))
            };
            if let Some(part) = ["newName", "newTag", "digest", "tagSuffix"].into_iter().find(is_lost) {
                let message = format!(
                    "setting an image removes this second entry for `{name}` with its `{part}`, as in kustomize"
                );
                let warning = Diagnostic::warning("options-dropped", message).at(entry.span());
                self.reporter.warn(warning.label(first.span(), "only this one stays").help("join the two entries"));
            }
        }
    }
}

fn is_given(part: &str) -> bool {
    !matches!(part, "" | "*")
}

impl ImageSpec {
    fn has_version(&self) -> bool {
        is_given(&self.new_tag) || is_given(&self.digest)
    }

    /// The fields that this takes from `entry`, and puts nothing in the place of. Another tag or digest stands for all of
    /// the old version.
    pub fn parts_lost_from(&self, entry: &Node) -> Vec<&'static str> {
        let changes = |part, new: &str| is_given(new) && new != entry.field_text(part);
        let keeps_version = !changes("newTag", &self.new_tag) && !changes("digest", &self.digest);
        let is_lost = |part, new: &str| new.is_empty() && !entry.field_text(part).is_empty();
        let name = is_lost("newName", &self.new_name) && entry.field_text("newName") != self.name;
        let tag = !is_given(&self.digest) && is_lost("newTag", &self.new_tag);
        let digest = keeps_version && is_lost("digest", &self.digest);
        let suffix = !self.has_version() && is_lost("tagSuffix", "");
        let parts = [("newName", name), ("newTag", tag), ("digest", digest), ("tagSuffix", suffix)];
        parts.into_iter().filter(|(_, is_lost)| *is_lost).map(|(part, _)| part).collect()
    }

    fn loss_in(&self, entry: &Node) -> Option<Diagnostic> {
        let lost = self.parts_lost_from(entry);
        let place = entry.field(lost.first()?)?.span();
        let shown: Vec<String> = lost.iter().map(|part| format!("the {part} `{}`", entry.field_text(part))).collect();
        let message = format!("setting the image `{}` removes {}, as in kustomize", self.name, shown.join(" and "));
        let piece = |marker: &str, part, new: &str| match (lost.contains(&part), new) {
            (true, _) => format!("{marker}*"),
            (false, "") => String::new(),
            (false, new) => format!("{marker}{new}"),
        };
        let pieces = [
            piece("=", "newName", &self.new_name),
            piece(":", "newTag", &self.new_tag),
            piece("@", "digest", &self.digest),
        ];
        // Nothing keeps a `tagSuffix`.
        let hint = (!lost.contains(&"tagSuffix"))
            .then(|| format!("a `*` keeps a part: write `{}{}`", self.name, pieces.concat()));
        Some(Diagnostic::warning("options-dropped", message).at(place).maybe_help(hint))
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
