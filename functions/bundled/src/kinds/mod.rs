//! krmfn compiles this folder too, with the SDK's model as `sdk`.

mod for_each;
mod require;
mod sed_script;
mod sed_transformer;
mod substitute;
mod variables;

pub use for_each::for_each;
pub use require::require;
pub use sed_transformer::sed_transformer;
pub use substitute::substitute;

use super::sdk;
