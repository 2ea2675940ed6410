//! Charts and post-rendering, with the real Helm 3 and Helm 4.

#[path = "../support/mod.rs"]
mod support;

mod cluster;
mod dependencies;
mod errors;
mod index;
mod inflate;
mod manual;
mod nulls;
mod post_render;
mod pull;
mod renders;
mod servers;
mod workshop;
