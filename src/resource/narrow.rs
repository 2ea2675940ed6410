//! The indexes by which a set finds resources without looking at each. Each is built when first asked.

use super::{Index, Resource, Slot, annotations};

/// Something that a wanted resource has or once had.
#[derive(Clone, Copy, Hash)]
pub enum Narrow<'a> {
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
    fn file(self, resource: &Resource, slot: Slot, index: &mut Index) {
        let mut add = |key: Narrow| _ = index.insert(key, slot);
        let identities = resource.identities();
        match self {
            Aspect::Kind => identities.for_each(|had| add(Narrow::Kind(had.kind))),
            Aspect::Name => identities.for_each(|had| add(Narrow::Name(had.name))),
            Aspect::NameInScope => identities.for_each(|had| add(Narrow::NameInScope(had.name, had.scope))),
            Aspect::Namespace => {
                add(Narrow::Namespace(&resource.id().namespace));
                identities.for_each(|had| add(Narrow::Namespace(had.scope)));
            }
            Aspect::Label => {
                let labels = annotations::entries(&resource.node, "labels").iter();
                labels.for_each(|label| add(Narrow::Label(label.key.text(), label.value.text())));
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Indexes(Vec<(Aspect, Index)>);

impl Indexes {
    /// The slots that may fit; `None` for all of them.
    pub fn candidates(&mut self, narrow: Narrow, slots: &[Option<Box<Resource>>]) -> Option<&[Slot]> {
        let aspect = match narrow {
            Narrow::All => return None,
            Narrow::Kind(_) => Aspect::Kind,
            Narrow::Name(_) => Aspect::Name,
            Narrow::NameInScope(..) => Aspect::NameInScope,
            Narrow::Namespace(_) => Aspect::Namespace,
            Narrow::Label(..) => Aspect::Label,
        };
        let position = self.0.iter().position(|(built, _)| *built == aspect).unwrap_or_else(|| {
            let mut index = Index::default();
            for (resource, slot) in slots.iter().zip(0..) {
                resource.iter().for_each(|resource| aspect.file(resource, slot, &mut index));
            }
            self.0.push((aspect, index));
            self.0.len() - 1
        });
        Some(self.0[position].1.get(narrow))
    }

    /// Files a new or renamed resource, or else only the labels of one that has changed.
    pub fn update(&mut self, resource: &Resource, slot: Slot, has_new_identity: bool) {
        for (aspect, index) in self.0.iter_mut().filter(|(aspect, _)| has_new_identity || *aspect == Aspect::Label) {
            aspect.file(resource, slot, index);
        }
    }

    /// After a change to any number of resources.
    pub fn forget(&mut self, identities_too: bool) {
        self.0.retain(|(aspect, _)| !identities_too && *aspect != Aspect::Label);
    }
}
