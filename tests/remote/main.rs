//! Remote bases and files, against real servers on loopback.

#[path = "../support/mod.rs"]
mod support;

mod caching;
mod certificates;
mod confinement;
mod credentials;
mod damage;
mod errors;
mod failures;
mod forms;
mod http;
mod manual;
mod revisions;
mod sidecar;
mod site;
mod ssh;
mod transport;
