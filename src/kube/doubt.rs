//! Steps that do harm unless a later one mends it. They are judged when the build is finished.

use crate::diagnostic::Span;
use crate::yaml::Text;

/// Of one resource. They are looked through for each of its fields, and for each write to it.
pub const MAX_DOUBTS: usize = 64;

#[derive(Clone, Debug)]
pub enum Doubt {
    /// A replacement copied the name or the namespace of an object, which may yet change.
    /// `place` is the span that the field now has.
    CopiedName { object: NamedObject, field: Text, copied_by: Span, place: Span },
    /// `namespace` moved a binding's subject that lay in another namespace than the binding.
    MovedSubject { account: Text, from: Text, written: Span, moved_by: Span },
    /// `local-config` came along with something else: a patch's changes, or annotations that were copied.
    InheritedLocalConfig { copied_by: Span },
}

#[derive(Clone, Debug)]
pub struct NamedObject {
    pub kind: Text,
    pub name: Text,
    pub scope: Text,
    /// Whether it is named by its namespace, and not by its name.
    pub by_namespace: bool,
}
