//! The functions that come with krmfn. Each program in `bin` hands one to the SDK.

mod kinds;

pub use kinds::{for_each, require, sed_transformer, substitute};
use krmfn_sdk as sdk;
