//! An ordered set of resources, with indexes that are built when first needed.

use std::sync::Arc;

use ecow::EcoVec;

use super::hints::{Deletion, HINT_LIMIT, defined_twice};
use super::index::Index;
use super::indexed_value::{IndexedValue, Indexes};
use super::{Context, Id, Resource, many};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::kube::patch::Streak;
use crate::kube::schema::Schema;
use crate::yaml::Node;

const MAX_RESOURCES: usize = 250_000;

pub fn check_count(resources: usize) -> Result<()> {
    if resources <= MAX_RESOURCES {
        return Ok(());
    }
    Err(Code::LimitExceeded.error(format!("the build has more than {MAX_RESOURCES} resources, which is the limit")))
}
/// Up to this many, a scan is cheaper than an index.
const SCAN_LIMIT: usize = 24;

/// A resource's place in a set. It stays valid when others are removed.
pub type Slot = u32;

/// Boxed, since resources are large and move at every level of bases.
pub type Resources = Vec<Box<Resource>>;

#[derive(Clone, Debug, Default)]
pub struct ResourceSet {
    slots: Vec<Option<Box<Resource>>>,
    indexes: Indexes,
    /// By present identity, for the slots that have been checked.
    checked: Index,
    /// Added or renamed since [`ResourceSet::check_unique`].
    unchecked: Vec<Slot>,
    /// Added or changed since [`ResourceSet::take_touched`].
    touched: Vec<Slot>,
    pub(super) hints_given: usize,
    /// How many steps have looked through the set for a hint about an image.
    pub image_searches: usize,
    /// For hints, and so no more than [`HINT_LIMIT`].
    pub(super) deletions: EcoVec<Arc<Deletion>>,
    /// Kept only with a journal, which ends in null.
    pub removed: Resources,
}

impl ResourceSet {
    pub fn iter(&self) -> impl Iterator<Item = &Resource> {
        self.slots.iter().flatten().map(Box::as_ref)
    }

    /// The slot that the next resource will get.
    pub fn end(&self) -> Slot {
        self.slots.len() as Slot
    }

    pub fn into_resources(self) -> impl Iterator<Item = Box<Resource>> {
        self.slots.into_iter().flatten()
    }

    pub fn get(&self, slot: Slot) -> Option<&Resource> {
        self.slots[slot as usize].as_deref()
    }

    /// For bookkeeping that changes neither a tree nor an identity.
    pub fn histories_mut(&mut self) -> impl Iterator<Item = &mut super::History> {
        self.slots.iter_mut().flatten().map(|resource| &mut resource.history)
    }

    /// The resources that may have been added or changed since the last call.
    pub fn take_touched(&mut self) -> Vec<Slot> {
        std::mem::take(&mut self.touched)
    }

    /// Adds a resource without looking for a namesake; see [`ResourceSet::check_unique`].
    pub fn push(&mut self, resource: impl Into<Box<Resource>>) {
        self.slots.push(Some(resource.into()));
        self.note_new_identity((self.slots.len() - 1) as Slot);
    }

    pub fn append(&mut self, mut other: ResourceSet) {
        let room = HINT_LIMIT - self.deletions.len();
        self.deletions.extend(other.deletions.iter().take(room).cloned());
        if self.slots.is_empty() && !other.slots.is_empty() {
            *self = ResourceSet { deletions: std::mem::take(&mut self.deletions), ..other };
        } else {
            self.removed.append(&mut other.removed);
            other.into_resources().for_each(|resource| self.push(resource));
        }
    }

    pub fn replace(&mut self, slot: Slot, resource: Resource) {
        self.slots[slot as usize] = Some(Box::new(resource));
        self.note_new_identity(slot);
    }

    pub fn remove(&mut self, slot: Slot, context: &Context) {
        if let Some(resource) = self.get(slot).filter(|_| self.deletions.len() < HINT_LIMIT) {
            self.deletions.push(Arc::new(Deletion { resource: resource.clone(), by: context.cause.span }));
        }
        if let Some(mut resource) = self.slots[slot as usize].take().filter(|_| context.journal) {
            resource.node = Node::null().at(resource.node.span());
            resource.record(context);
            self.removed.push(resource);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Resource) -> bool) {
        for slot in &mut self.slots {
            slot.take_if(|resource| !keep(resource));
        }
    }

    fn note_new_identity(&mut self, slot: Slot) {
        self.unchecked.push(slot);
        self.touched.push(slot);
        self.indexes.update(slot, true);
    }

    /// Changes one resource, unless it has been removed.
    pub fn change(
        &mut self,
        slot: Slot,
        context: &Context,
        write: impl FnOnce(&mut Resource) -> Result<()>,
    ) -> Result<()> {
        let Some(resource) = &mut self.slots[slot as usize] else { return Ok(()) };
        let is_renamed = resource.change(context, write)?;
        self.touched.push(slot);
        self.indexes.update(slot, false);
        if is_renamed {
            self.note_new_identity(slot);
        }
        Ok(())
    }

    /// Changes the resources that are `wanted`, on all cores if there are many. The first error wins.
    pub fn change_each(
        &mut self,
        context: &Context,
        wanted: impl Fn(&Resource) -> bool + Sync,
        write: impl Fn(&mut Resource) -> Result<()> + Sync,
    ) -> Result<()> {
        let renamed = many::any_changed(&mut self.slots, |slot| {
            let resource = slot.as_deref_mut().filter(|resource| wanted(resource));
            resource.map_or(Ok(false), |resource| resource.change(context, &write))
        });
        self.indexes.forget(false);
        self.touched.clear();
        self.touched.extend(0..self.slots.len() as Slot);
        if renamed? {
            self.forget_indexes();
        }
        Ok(())
    }

    /// For when `openapi:` has made more kinds known.
    pub fn rescope(&mut self, schema: &Schema) {
        for resource in self.slots.iter_mut().flatten() {
            resource.id.cluster_scoped = schema.is_cluster_scoped(&resource.id.api_version, &resource.id.kind);
            resource.streak = Streak::default();
        }
        self.forget_indexes();
    }

    fn forget_indexes(&mut self) {
        self.indexes.forget(true);
        self.checked = Index::default();
        self.unchecked = (0..self.slots.len() as Slot).collect();
    }

    /// The resources that pass `test`, in order. All of them must fit `indexed`.
    pub fn find(
        &mut self,
        indexed: IndexedValue,
        test: impl Fn(&Resource) -> Result<bool> + Sync,
    ) -> Result<Vec<Slot>> {
        self.find_by_rarest(&[indexed], test)
    }

    /// As [`ResourceSet::find`], for resources that fit all of `indexed_values`.
    pub fn find_by_rarest(
        &mut self,
        indexed_values: &[IndexedValue],
        test: impl Fn(&Resource) -> Result<bool> + Sync,
    ) -> Result<Vec<Slot>> {
        let mut candidates: Option<Vec<Slot>> = None;
        for indexed in indexed_values {
            let count = candidates.as_ref().map_or(self.slots.len(), Vec::len);
            if count > SCAN_LIMIT
                && let Some(fewer) = self.indexes.candidates(*indexed, &self.slots).filter(|slots| slots.len() < count)
            {
                candidates = Some(fewer.into_owned());
            }
        }
        let mut candidates = candidates.unwrap_or_else(|| (0..self.end()).collect());
        candidates.sort_unstable();
        candidates.dedup();
        let verdicts = many::map(&candidates, |slot| self.get(*slot).map_or(Ok(false), &test));
        let passed = |(slot, verdict): (Slot, Result<bool>)| verdict.map(|passes| passes.then_some(slot)).transpose();
        candidates.into_iter().zip(verdicts).filter_map(passed).collect()
    }

    /// The resources that have, or once had, this identity.
    pub fn find_ever(&mut self, id: &Id) -> Result<Vec<Slot>> {
        self.find(IndexedValue::NameInScope(&id.name, id.scope()), |resource| {
            Ok(resource.id.api_version == id.api_version && resource.identities().any(|had| had == id.identity()))
        })
    }

    /// Refuses two resources with one identity. Between checks there may be such pairs.
    pub fn check_unique(&mut self) -> Result<()> {
        self.check_unique_with(|(_, old), (_, new)| defined_twice(old, new))
    }

    /// `conflict` gets the earlier and the later resource, with their slots.
    pub fn check_unique_with(
        &mut self,
        conflict: impl FnOnce((Slot, &Resource), (Slot, &Resource)) -> Diagnostic,
    ) -> Result<()> {
        check_count(self.slots.len())?;
        let unchecked = std::mem::take(&mut self.unchecked);
        let key_of = |slot: &Slot| Some((*slot, self.checked.key(self.get(*slot)?.id.identity())));
        let keys = many::map(&unchecked, key_of);
        self.checked.reserve(keys.len());
        for (slot, key) in keys.into_iter().flatten() {
            let Some(new) = self.slots[slot as usize].as_deref() else { continue };
            let namesakes = self.checked.insert_key(key, slot).iter().filter(|other| **other != slot);
            let mut namesakes = namesakes.filter_map(|other| Some((*other, self.slots[*other as usize].as_deref()?)));
            if let Some((earlier, old)) = namesakes
                .find(|(_, old)| old.id.is_same_object(&new.id) && old.history.copy_number == new.history.copy_number)
            {
                return Err(conflict((earlier, old), (slot, new)));
            }
        }
        Ok(())
    }
}
