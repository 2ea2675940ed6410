//! Reading what helm has rendered.

use std::sync::Arc;

use crate::diagnostic::{Code, Result, SourceFile, SourceMap};
use crate::yaml::parse;

/// By this annotation Helm 4 files each object under its template again, once a post-renderer is done.
pub const TEMPLATE_ANNOTATION: &str = "postrenderer.helm.sh/postrender-filename";

/// Values and rendered manifests hold passwords under any name, so messages never quote their lines.
pub fn private_source(name: &str, bytes: Vec<u8>, sources: &SourceMap) -> Result<Arc<SourceFile>> {
    let decoded = parse::text(name, bytes, &SourceMap::default())
        .map_err(|_| Code::InvalidEncoding.error(format!("{name} is not valid UTF-8 or UTF-16")))?;
    sources.add_private(name, decoded.text.clone())
}

/// A private source in which each document knows its template, so that any message about it can name that.
pub fn rendered_source(name: &str, manifests: Vec<u8>, sources: &SourceMap) -> Result<Arc<SourceFile>> {
    let source = private_source(name, manifests, sources)?;
    source.templates.get_or_init(|| templates_in(&source.text));
    Ok(source)
}

/// Where each document starts, and its template if it names one.
fn templates_in(text: &str) -> Vec<(usize, Option<String>)> {
    let is_separator = |at: &usize| text[at + "\n---".len()..].chars().next().is_none_or(char::is_whitespace);
    let separators = memchr::memmem::find_iter(text.as_bytes(), "\n---").filter(is_separator).map(|at| at + 1);
    let starts: Vec<usize> = std::iter::once(0).chain(separators).collect();
    let mut template = None;
    let document = |(start, end): (&usize, &usize)| {
        // Only the first document of a file in `crds/` has a comment.
        let continued =
            template.filter(|earlier: &&str| earlier.contains("/crds/") && !earlier.contains("/templates/"));
        template = template_of(&text[*start..*end]).or(continued);
        (*start, template.map(str::to_owned))
    };
    starts.iter().zip(starts[1..].iter().chain([&text.len()])).map(document).collect()
}

/// A template may print such a comment too, so Helm 4's annotation comes first, and then the first comment.
fn template_of(document: &str) -> Option<&str> {
    let annotated = || {
        let at = memchr::memmem::find(document.as_bytes(), TEMPLATE_ANNOTATION.as_bytes())?;
        document[at + TEMPLATE_ANNOTATION.len()..].strip_prefix(": '")?.lines().next()?.split('\'').next()
    };
    let mut head = document.lines().take_while(|line| line.trim().is_empty() || line.starts_with(['#', '-']));
    annotated().or_else(|| head.find_map(|line| line.strip_prefix("# Source: "))).map(str::trim)
}
