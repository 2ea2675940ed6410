//! The indexes by which a set finds resources without looking at each. Each is built when it is needed.

mod pieces;

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Index, Resource, Slot, annotations};
use crate::kube::field::{FieldSpecs, Pattern};
use crate::yaml::Text;

/// Something that a wanted resource has or once had.
#[derive(Clone, Copy)]
pub enum IndexedValue<'a> {
    All,
    Kind(&'a str),
    AnyKind(&'a [&'a str]),
    Name(&'a str),
    NameInScope(&'a str, &'a str),
    /// A scope, or a namespace as written.
    Namespace(&'a str),
    Fitting(IdPart, &'a Pattern),
    /// In `labels` or `annotations`: a key with one of these values, or with any if there are none.
    Entry(&'static str, &'a str, &'a [Text]),
    /// One of the patterns occurs in one of these texts.
    Text(&'a dyn Texts, &'a [&'a Pattern]),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum IdPart {
    ApiVersion,
    Kind,
    Name,
    Namespace,
}

/// The texts that a step looks at, such as images.
pub trait Texts {
    /// Steps with the same fields find the same texts.
    fn fields(&self) -> &FieldSpecs;

    /// `None` for a resource that the step must visit whatever it looks for.
    fn of(&self, resource: &Resource) -> Option<Vec<Text>>;
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Aspect {
    Whole(IdPart),
    NameInScope,
    Pieces(IdPart),
    Entries(&'static str),
    Texts,
}

impl IdPart {
    fn texts(self, resource: &Resource) -> SmallVec<[&str; 4]> {
        let (id, identities) = (resource.id(), resource.identities());
        match self {
            IdPart::ApiVersion => SmallVec::from_slice(&[id.api_version.as_str()]),
            IdPart::Kind => identities.map(|had| had.kind).collect(),
            IdPart::Name => identities.map(|had| had.name).collect(),
            IdPart::Namespace => identities.map(|had| had.scope).chain([id.namespace.as_str()]).collect(),
        }
    }
}

impl IndexedValue<'_> {
    fn aspect(self) -> Option<Aspect> {
        Some(match self {
            IndexedValue::All => return None,
            IndexedValue::Kind(_) | IndexedValue::AnyKind(_) => Aspect::Whole(IdPart::Kind),
            IndexedValue::Name(_) => Aspect::Whole(IdPart::Name),
            IndexedValue::NameInScope(..) => Aspect::NameInScope,
            IndexedValue::Namespace(_) => Aspect::Whole(IdPart::Namespace),
            IndexedValue::Fitting(part, _) => Aspect::Pieces(part),
            IndexedValue::Entry(field, ..) => Aspect::Entries(field),
            IndexedValue::Text(..) => Aspect::Texts,
        })
    }

    fn file(self, index: &mut Index, resource: &Resource, slot: Slot) {
        match (self, self.aspect()) {
            (_, Some(Aspect::Whole(part))) => part.texts(resource).iter().for_each(|text| index.insert(text, slot)),
            (IndexedValue::NameInScope(..), _) => {
                resource.identities().for_each(|had| index.insert((had.name, had.scope), slot));
            }
            (IndexedValue::Fitting(part, _), _) => {
                part.texts(resource).iter().for_each(|text| pieces::file(index, text, slot));
            }
            (IndexedValue::Entry(field, ..), _) => {
                for entry in annotations::entries(&resource.node, field) {
                    index.insert(entry.key.text(), slot);
                    index.insert((entry.key.text(), entry.value.text()), slot);
                }
            }
            (IndexedValue::Text(texts, _), _) => match texts.of(resource) {
                Some(texts) => texts.iter().for_each(|text| pieces::file(index, text, slot)),
                None => index.insert(ALWAYS, slot),
            },
            _ => {}
        }
    }

    fn look_up(self, index: &Index) -> Option<Cow<'_, [Slot]>> {
        let lists: Vec<&[Slot]> = match self {
            IndexedValue::All => return None,
            IndexedValue::Kind(key) | IndexedValue::Name(key) | IndexedValue::Namespace(key) => {
                return Some(index.get(key).into());
            }
            IndexedValue::NameInScope(name, scope) => return Some(index.get((name, scope)).into()),
            IndexedValue::AnyKind(kinds) => kinds.iter().map(|kind| index.get(kind)).collect(),
            IndexedValue::Fitting(_, pattern) => pieces::candidates(index, pattern)?,
            IndexedValue::Entry(_, key, []) => vec![index.get(key)],
            IndexedValue::Entry(_, key, values) => {
                values.iter().map(|value| index.get((key, value.as_str()))).collect()
            }
            IndexedValue::Text(_, patterns) => {
                let mut lists = vec![index.get(ALWAYS)];
                for pattern in patterns {
                    lists.extend(pieces::candidates(index, pattern)?);
                }
                lists
            }
        };
        Some(if let [only] = lists[..] { only.into() } else { lists.concat().into() })
    }
}

/// The key of the resources for which [`Texts::of`] has no answer.
const ALWAYS: &str = "";

impl Aspect {
    /// About as many as cost what the index does. An ordinary build makes fewer.
    fn scans_before_indexing(self) -> u32 {
        match self {
            Aspect::Whole(_) | Aspect::NameInScope => 0,
            Aspect::Entries(_) => 2,
            Aspect::Texts => 8,
            Aspect::Pieces(_) => 32,
        }
    }

    fn is_of_identity(self) -> bool {
        !matches!(self, Aspect::Entries(_) | Aspect::Texts)
    }
}

#[derive(Clone, Debug)]
struct Filing {
    aspect: Aspect,
    scans: u32,
    index: Option<Index>,
    /// Added or changed since the index was last asked.
    unfiled: Vec<Slot>,
}

impl Filing {
    fn new(aspect: Aspect) -> Self {
        Filing { aspect, scans: 0, index: None, unfiled: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Indexes {
    filings: Vec<Filing>,
    /// Those of [`Aspect::Texts`].
    text_fields: Option<FieldSpecs>,
}

impl Indexes {
    /// The slots that may fit; `None` for all of them.
    pub fn candidates(&mut self, indexed: IndexedValue, slots: &[Option<Box<Resource>>]) -> Option<Cow<'_, [Slot]>> {
        let aspect = indexed.aspect()?;
        let position = self.filings.iter().position(|filing| filing.aspect == aspect).unwrap_or_else(|| {
            self.filings.push(Filing::new(aspect));
            self.filings.len() - 1
        });
        let filing = &mut self.filings[position];
        if let IndexedValue::Text(texts, _) = indexed
            && self.text_fields.replace(texts.fields().clone()).is_none_or(|old| !same_fields(&old, texts.fields()))
        {
            *filing = Filing::new(aspect);
        }
        if filing.scans < aspect.scans_before_indexing() {
            filing.scans += 1;
            return None;
        }
        let index = filing.index.get_or_insert_with(|| match aspect {
            Aspect::Whole(part) => {
                Index::of(slots, |slot| slot.as_deref().map(|it| part.texts(it)).unwrap_or_default())
            }
            Aspect::NameInScope => Index::of(slots, |slot| {
                slot.iter().flat_map(|resource| resource.identities()).map(|had| (had.name, had.scope))
            }),
            _ => {
                filing.unfiled.extend(0..slots.len() as Slot);
                Index::default()
            }
        });
        filing.unfiled.dedup();
        for slot in filing.unfiled.drain(..) {
            slots[slot as usize].iter().for_each(|resource| indexed.file(index, resource, slot));
        }
        indexed.look_up(index)
    }

    /// Notes a resource that has changed, or is new.
    pub fn update(&mut self, slot: Slot, has_new_identity: bool) {
        let is_outdated =
            |filing: &&mut Filing| filing.index.is_some() && (has_new_identity || !filing.aspect.is_of_identity());
        self.filings.iter_mut().filter(is_outdated).for_each(|filing| filing.unfiled.push(slot));
    }

    /// After a change to any number of resources.
    pub fn forget(&mut self, identities_too: bool) {
        for filing in self.filings.iter_mut().filter(|filing| identities_too || !filing.aspect.is_of_identity()) {
            // The scans count on until they have led to an index.
            if filing.index.is_some() {
                *filing = Filing::new(filing.aspect);
            }
        }
    }
}

fn same_fields(ours: &FieldSpecs, theirs: &FieldSpecs) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs.iter()).all(|(a, b)| a.gvk == b.gvk && a.path == b.path)
}
