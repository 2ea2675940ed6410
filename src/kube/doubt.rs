//! Steps that do harm unless a later one mends it. They are judged when the build is finished.

use crate::diagnostic::Span;
use crate::yaml::Text;

#[derive(Clone, Debug)]
pub enum Doubt {
    /// `namespace` moved a binding's subject that lay in another namespace than the binding.
    MovedSubject { account: Text, from: Text, written: Span, moved_by: Span },
    /// `local-config` came along with annotations that were copied from something else.
    InheritedLocalConfig { copied_by: Span },
}
