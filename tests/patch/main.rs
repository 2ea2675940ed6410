//! Strategic merge patches, JSON patches and `openapi:`, through `krmfn build`.

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod differential;
mod errors;
mod large;
mod random;
mod streaks;
