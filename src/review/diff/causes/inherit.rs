//! Causes that pass from a deploying object to its unit.

use foldhash::HashMap;

use crate::review::diff::change::{Cause, Status, UnitChange, distinct};
use crate::yaml::Text;

/// A unit comes or goes for the lines that did it to the object that deploys it, or changed the set that makes it.
pub fn inherit(units: &mut [UnitChange]) {
    if !units.iter().any(|it| it.unit.parent.is_some() && matches!(it.status, Status::Added | Status::Removed)) {
        return;
    }
    let mut of_objects: HashMap<(String, Text, Text), Vec<Cause>> = HashMap::default();
    // Parents come first.
    for UnitChange { unit, status, resources, causes, .. } in units {
        if let (Some(parent), Some(object), Status::Added | Status::Removed) = (&unit.parent, &unit.object, *status) {
            let own = of_objects.get(&(parent.id.clone(), object.text_of("kind").into(), unit.name.clone()));

            let of_set = || of_objects.get(&(parent.id.clone(), "ApplicationSet".into(), unit.maker.clone()?));
            // One line is more exact than all that changed the set.
            let of_set = || of_set().filter(|_| causes.len() != 1);
            if let Some(inherited) = own.or_else(of_set).filter(|inherited| !inherited.is_empty()) {
                causes.clone_from(inherited);
                resources.iter_mut().for_each(|change| change.causes.clone_from(inherited));
            }
        }
        for change in resources
            .iter()
            .filter(|it| ["argoproj.io", "fluxcd.io"].iter().any(|end| it.resource.id().group().ends_with(end)))
        {
            let (id, of_fields) = (change.resource.id(), change.fields.iter().flat_map(|field| &field.causes));
            let all = distinct(change.causes.iter().chain(of_fields).cloned());
            of_objects.insert((unit.id.clone(), id.kind.clone(), id.name.clone()), all);
        }
    }
}
