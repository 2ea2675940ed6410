//! The indexes by which a set finds resources without looking at each. Each is built when first asked.

use smallvec::SmallVec;

use super::{Index, Resource, Slot, annotations};

/// Something that a wanted resource has or once had.
#[derive(Clone, Copy, Hash)]
pub enum IndexedValue<'a> {
    All,
    Kind(&'a str),
    Name(&'a str),
    NameInScope(&'a str, &'a str),
    /// A scope, or a namespace as written.
    Namespace(&'a str),
    Label(&'a str, &'a str),
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Aspect {
    Kind,
    Name,
    NameInScope,
    Namespace,
    Label,
}

impl Aspect {
    fn keys(self, resource: &Resource) -> SmallVec<[IndexedValue<'_>; 4]> {
        let identities = resource.identities();
        match self {
            Aspect::Kind => identities.map(|had| IndexedValue::Kind(had.kind)).collect(),
            Aspect::Name => identities.map(|had| IndexedValue::Name(had.name)).collect(),
            Aspect::NameInScope => identities.map(|had| IndexedValue::NameInScope(had.name, had.scope)).collect(),
            Aspect::Namespace => identities
                .map(|had| had.scope)
                .chain([resource.id().namespace.as_str()])
                .map(IndexedValue::Namespace)
                .collect(),
            Aspect::Label => {
                let labels = annotations::entries(&resource.node, "labels").iter();
                labels.map(|label| IndexedValue::Label(label.key.text(), label.value.text())).collect()
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Indexes(Vec<(Aspect, Index)>);

impl Indexes {
    /// The slots that may fit; `None` for all of them.
    pub fn candidates(&mut self, indexed: IndexedValue, slots: &[Option<Box<Resource>>]) -> Option<&[Slot]> {
        let aspect = match indexed {
            IndexedValue::All => return None,
            IndexedValue::Kind(_) => Aspect::Kind,
            IndexedValue::Name(_) => Aspect::Name,
            IndexedValue::NameInScope(..) => Aspect::NameInScope,
            IndexedValue::Namespace(_) => Aspect::Namespace,
            IndexedValue::Label(..) => Aspect::Label,
        };
        let position = self.0.iter().position(|(built, _)| *built == aspect).unwrap_or_else(|| {
            let index =
                Index::of(slots, |slot| slot.as_deref().map(|resource| aspect.keys(resource)).unwrap_or_default());
            self.0.push((aspect, index));
            self.0.len() - 1
        });
        Some(self.0[position].1.get(indexed))
    }

    /// Files a new or renamed resource, or else only the labels of one that has changed.
    pub fn update(&mut self, resource: &Resource, slot: Slot, has_new_identity: bool) {
        for (aspect, index) in self.0.iter_mut().filter(|(aspect, _)| has_new_identity || *aspect == Aspect::Label) {
            aspect.keys(resource).into_iter().for_each(|key| index.insert(key, slot));
        }
    }

    /// After a change to any number of resources.
    pub fn forget(&mut self, identities_too: bool) {
        self.0.retain(|(aspect, _)| !identities_too && *aspect != Aspect::Label);
    }
}
