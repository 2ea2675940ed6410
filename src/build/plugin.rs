//! Plugins and KRM functions as steps of a build.

use super::{Scope, Settings};
use crate::builtin::Transformer;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::{Context, Resource};

/// What a session's plugins share.
pub struct Plugins {}

impl Plugins {
    pub fn new(_: &Settings) -> Self {
        Plugins {}
    }

    /// If so, bases are built one after another.
    pub fn may_start_programs(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub enum Role {
    Transformer,
    Validator,
}

fn refuse(config: &Resource) -> Diagnostic {
    Diagnostic::error(format!("{} is a plugin, and plugins are not supported yet", config.id()))
}

pub(super) fn generate(_: &Scope, config: &Resource, _: &Context) -> Result<Vec<Resource>> {
    Err(refuse(config))
}

pub(super) fn transformer<'a>(_: &'a Scope, config: Resource, _: Role) -> Result<Box<dyn Transformer + 'a>> {
    Err(refuse(&config))
}
