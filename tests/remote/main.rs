//! Remote bases and files, against real servers on loopback.

#[path = "../support/mod.rs"]
mod support;

mod caching;
mod confinement;
mod credentials;
mod errors;
mod failures;
mod forms;
mod http;
mod manual;
mod site;
mod ssh;
mod transport;
