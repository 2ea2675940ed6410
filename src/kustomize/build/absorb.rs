//! Adds a generated resource to a set, by its `behavior`.

use crate::diagnostic::{Code, Reporter, Result};
use crate::kube::field::string_map;
use crate::kube::resource::{
    Behavior, Context, Resource, ResourceSet, Sought, annotations, metadata_span, set_namespace,
};
use crate::kustomize::config::{Winner, warn_of_repeated_keys};
use crate::yaml::{Entry, Node, Text};

pub fn absorb(resources: &mut ResourceSet, mut new: Resource, context: &Context) -> Result<()> {
    let id = new.id().clone();
    let slots = resources.find_ever(&id)?;
    let slots: Vec<_> = slots
        .into_iter()
        .filter(|slot| resources.get(*slot).is_some_and(|old| old.history.copy_number == new.history.copy_number))
        .collect();
    let behavior = new.history.behavior.filter(|behavior| matches!(behavior, Behavior::Merge | Behavior::Replace));
    let error = |message: String| Code::InvalidGenerator.error(message).at(new.span);
    match (&slots[..], slots.first().and_then(|slot| resources.get(*slot)), behavior) {
        ([], _, None) => resources.push(new),
        ([], _, Some(behavior)) => {
            let error = error(format!("there is no {id} to {}", behavior.name()));
            let error = resources.explain_absence(Sought::exactly(&id), error);
            let is_explained = !error.helps.is_empty() || !error.notes.is_empty();
            return Err(if is_explained { error } else { error.help("to make a new one, remove `behavior`") });
        }
        ([_], Some(old), None) => {
            return Err(error(format!("{id} is generated here, and exists already"))
                .label(old.span, "defined here")
                .help("add `behavior: merge` or `behavior: replace`, or choose another name"));
        }
        ([slot], Some(old), Some(behavior)) => {
            new.succeed(old);
            new.journal = old.journal.clone();
            new.change(context, |new| {
                inherit(new, old, behavior, context.reporter);
                Ok(())
            })?;
            resources.replace(*slot, new);
        }
        _ => {
            let error = error(format!("several resources have or had the identity of {id}"));
            return Err(resources.label_all(&slots, error).help("use the present name of the one that is meant"));
        }
    }
    Ok(())
}

fn inherit(new: &mut Resource, old: &Resource, behavior: Behavior, reporter: &Reporter) {
    for field in ["labels", "annotations"] {
        let own = annotations::entries(&new.node, field).to_vec();
        annotations::rebuild(&mut new.node, field, annotations::entries(&old.node, field).iter().chain(&own));
    }
    new.set_name(old.id().name.clone(), metadata_span(&old.node, "name"));
    set_namespace(&mut new.node, old.id().namespace.clone(), metadata_span(&old.node, "namespace"));

    let own = std::mem::replace(&mut new.history, old.history.clone());
    new.history.needs_hash &= own.needs_hash;
    new.history.doubts.extend(own.doubts);
    if !own.origin.is_empty() && (behavior == Behavior::Replace || old.history.origin.is_empty()) {
        new.history.origin = own.origin;
    }
    if behavior == Behavior::Merge {
        for field in ["data", "binaryData"] {
            let own = new.node.remove(field).unwrap_or_default();
            let inherited = old.node.get(field).cloned().unwrap_or_default();
            [&inherited, &own].into_iter().for_each(|map| warn_of_repeated_keys(map, Winner::First, reporter));
            let text_of = |value: &Node| if value.is_null() { Text::new() } else { value.to_text() };
            let merged = string_map(inherited.entries().iter().rev().chain(own.entries().iter().rev()), text_of);
            if !merged.is_vacant() {
                new.node.append(Entry::new(field, merged.at(new.span)));
            }
        }
    }
}
