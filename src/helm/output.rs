//! Reading what helm has rendered.

use std::sync::Arc;

use crate::diagnostic::{Code, Result, SourceFile, SourceMap};
use crate::kube::resource::{Context, Resource, objects};
use crate::yaml::{Node, parse};

/// Values and rendered manifests hold passwords under any name, so messages never quote their lines.
pub fn private_source(name: &str, bytes: Vec<u8>, sources: &SourceMap) -> Result<Arc<SourceFile>> {
    let decoded = parse::text(name, bytes, &SourceMap::default())
        .map_err(|_| Code::InvalidEncoding.error(format!("{name} is not valid UTF-8 or UTF-16")))?;
    sources.add_private(name, decoded.text.clone())
}

/// The objects in rendered manifests. `name` is what messages call the text.
pub fn read_manifests(name: &str, manifests: Vec<u8>, context: &Context) -> Result<Vec<Resource>> {
    let source = private_source(name, manifests, &context.reporter.sources)?;
    let adopt = |objects: Vec<Node>| objects.into_iter().map(|object| Resource::new(object, context)).collect();
    objects(&source).map(adopt).map_err(|error| {
        let offset = error.labels.first().and_then(|(span, _)| source.offset(*span));
        let before = offset.and_then(|offset| source.text.get(..offset)).unwrap_or_default();
        match before.lines().rev().find_map(|line| line.strip_prefix("# Source: ")) {
            Some(template) => error.note(format!("helm rendered this from {template}")),
            None => error,
        }
    })
}
