//! Warnings that only the finished set of resources can show.

mod annotations;
mod copies;
mod dropped;
mod empty;
mod endpoints;
mod leniency;
mod options;
mod references;
mod scope;
mod subjects;
mod values;

pub use dropped::Dropped;
pub use empty::check_empty_file;
use endpoints::Services;
use references::References;
use scope::Scopes;
use subjects::Subjects;

use crate::diagnostic::Reporter;
use crate::kube::resource::{Resource, many};
use crate::yaml::Node;
use crate::yaml::parse::SCHEMA_KEY;

/// A value in a resource. The items of a list count as values of the list's key.
struct Field<'a> {
    value: &'a Node,
    key: &'a str,
    key_node: &'a Node,
    /// The map that has the key, and the key under which that map stands.
    map: &'a Node,
    parent: &'a str,
}

pub fn check(resources: &[Box<Resource>], dropped: &Dropped, reporter: &Reporter) {
    let (scopes, references) = (Scopes::new(resources), References::new(resources));
    let (services, subjects) = (Services::new(resources), Subjects::new(resources));
    many::map(resources, |resource| {
        scopes.check(resource, reporter);
        services.check(resource, reporter);
        subjects.check(resource, reporter);
        leniency::check_history(resource, reporter);
        visit_fields(&resource.node, "", &mut |field| {
            leniency::check_key(field.key_node, resource, reporter);
            if field.value.is_scalar() {
                values::check(field, resource, reporter);
                options::check(field, resource, resources, reporter);
                dropped.check(field, resource, reporter);
                if !copies::check(field, resource, &references, reporter) {
                    annotations::check(field, resource, &references, reporter);
                    references.check(field, resource, reporter);
                }
            }
        });
    });
}

fn visit_fields(map: &Node, parent: &str, visit: &mut impl FnMut(&Field)) {
    for entry in map.entries() {
        let key = entry.key.text();
        let values = if entry.value.is_seq() { entry.value.items() } else { std::slice::from_ref(&entry.value) };
        for value in values {
            visit(&Field { value, key, key_node: &entry.key, map, parent });
            // A CRD's schema is most of a large build, and holds neither references nor settings.
            if value.is_map() && key != SCHEMA_KEY {
                visit_fields(value, key, visit);
            }
        }
    }
}
