//! The edits that may have changed a unit.

use super::Inquiry;
use crate::diagnostic::Span;
use crate::gitops::units::{Kind, Unit};
use crate::review::diff::edits::{Edit, EditedFile};
use crate::review::diff::fields::are_same;
use crate::yaml::Node;

/// Beyond this many suspects, searching them for each difference would cost the square.
const MAX_SEARCHED_SUSPECTS: usize = 500;

impl<'a> Inquiry<'a> {
    pub(super) fn searched_suspects(&self) -> &[Edit<'a>] {
        &self.suspects()[..self.suspects().len().min(MAX_SEARCHED_SUSPECTS)]
    }

    /// The edits to what the unit reads, and to what it is told by those that deploy it.
    pub(super) fn suspects(&self) -> &[Edit<'a>] {
        self.suspects.get_or_init(|| {
            let edits = self.finder.edits;
            let sides = || self.pair.base.iter().chain(&self.pair.head).map(|unit| &**unit);
            let read_by =
                |unit: &Unit| unit.reads.files().into_iter().filter_map(|it| edits.file_at(it)).collect::<Vec<_>>();
            let mut files: Vec<&EditedFile> =
                sides().flat_map(read_by).chain(edits.links_followed_by(self.pair)).collect();
            let mut suspects = Vec::new();
            match self.edits_of_object() {
                Some(edits) => suspects = edits,
                None => {
                    let route = sides().flat_map(|unit| std::iter::successors(Some(unit), |it| it.parent.as_deref()));
                    for unit in route {
                        files.extend(read_by(unit));
                        let spans = unit.object.iter().map(Node::span).chain(unit.parameters.iter().copied());
                        files.extend(spans.filter_map(|span| edits.locate(span)).map(|(file, _)| file));
                    }
                }
            }
            files.extend(
                self.changed_consulted().into_iter().filter_map(|span| edits.locate(span)).map(|(file, _)| file),
            );
            if files.is_empty() && suspects.is_empty() && self.pair.unit().kind != Kind::Kustomization {
                files.extend(edits.all_files());
            }
            files.sort_unstable_by_key(|file| &file.name);
            files.dedup_by_key(|file| &file.name);
            suspects.extend(files.into_iter().flat_map(EditedFile::edits));
            suspects.sort_unstable_by_key(|edit| edit.position());
            suspects.dedup_by_key(|edit| edit.position());
            suspects
        })
    }

    /// Where Flux's variables, values and sources are written, in those objects that differ.
    fn changed_consulted(&self) -> Vec<Span> {
        let [old, new] =
            [&self.pair.base, &self.pair.head].map(|unit| unit.as_ref().map_or(&[][..], |it| &it.consulted));
        let mut spans = Vec::new();
        for (own, others) in [(old, new), (new, old)] {
            let mut waiting: Vec<&Node> =
                own.iter().filter(|it| !others.iter().any(|other| are_same(it, other))).collect();
            while let Some(node) = waiting.pop() {
                spans.push(node.span());
                waiting.extend(node.entries().iter().map(|entry| &entry.value).chain(node.items()));
            }
        }
        spans
    }

    /// Those that changed the deploying object, if each can be told from where it is written.
    pub(super) fn edits_of_object(&self) -> Option<Vec<Edit<'a>>> {
        match (self.pair.unit().kind, &self.pair.base, &self.pair.head) {
            (Kind::Kustomization, ..) => Some(Vec::new()),
            (_, Some(base), Some(head)) => {
                let (old, new) = (base.object.as_ref()?, head.object.as_ref()?);
                let fields = if are_same(old, new) { Vec::new() } else { self.finder.comparer.fields(old, new) };
                let of_spec = fields.iter().filter(|field| field.path.starts_with(&["spec"]));
                of_spec.map(|field| self.by_position(field).map(|(edit, _)| edit)).collect()
            }
            _ => None,
        }
    }
}
