//! `krmfn diff`, and what runs it in CI.

#[path = "../support/mod.rs"]
mod support;

mod applications;
mod causes;
mod charts;
mod ci;
mod fields;
mod manual;
mod reports;
mod secrets;
mod shop;
mod units;
