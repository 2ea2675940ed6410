//! Where Argo CD does read a field that was written somewhere else.

use std::collections::{HashSet, VecDeque};

use super::shape::Expected;
use super::types::{APPLICATION, APPLICATION_SET};

/// A name in more places than this, such as `namespace`, says nothing of what was meant.
const MAX_PLACES: usize = 3;

/// `owner` is the struct that lacks the field.
pub fn where_it_belongs(name: &str, owner: &Expected) -> Option<String> {
    let has_it = |shape: &Expected| shape.fields().any(|(_, _, known)| known == name);
    let places: Vec<_> = structs().into_iter().filter(|(_, shape)| has_it(shape)).map(|(place, _)| place).collect();
    let below: Vec<_> = owner.fields().filter(|(_, shape, _)| has_it(shape)).collect();
    match below[..] {
        [(_, _, only)] => Some(format!("Argo CD reads it one level down, under `{only}`")),
        _ => (1..=MAX_PLACES).contains(&places.len()).then(|| format!("Argo CD reads it {}", places.join(", or "))),
    }
}

/// Each struct once, with the shortest way to it.
fn structs() -> Vec<(String, &'static Expected)> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for (kind, root) in [("an Application", &APPLICATION), ("an ApplicationSet", &APPLICATION_SET)] {
        let mut waiting = VecDeque::from([(String::new(), root)]);
        while let Some((path, shape)) = waiting.pop_front() {
            if let Expected::List(item) = shape {
                waiting.push_back((path + "[]", item));
            } else if seen.insert(std::ptr::from_ref(shape)) {
                waiting.extend(shape.fields().map(|(_, inner, name)| (format!("{path}.{name}"), inner)));
                let within = path.strip_prefix('.').map(|path| format!("in {kind}'s own `{path}`"));
                found.push((within.unwrap_or_else(|| format!("at the top of {kind}")), shape));
            }
        }
    }
    found
}
