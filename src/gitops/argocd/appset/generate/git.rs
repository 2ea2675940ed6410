//! The `git` generator.

use std::collections::BTreeSet;

use super::single::{for_mode, sets_of};
use super::{Set, World};
use crate::diagnostic::{Code, Result, Span};
use crate::gitops::argocd::appset::document::{self, Fields};
use crate::gitops::argocd::appset::paths;
use crate::gitops::argocd::appset::template::{Dict, Value, normalize};
use crate::kube::glob::Glob;
use crate::yaml::Node;

pub fn generate(world: &World, body: &Node, is_go: bool) -> Result<Vec<Set>> {
    if patterns(body).is_empty() {
        return Err(Code::InvalidApplicationSet.error("a `git` generator needs `files` or `directories`"));
    }
    let repo = world.repos.open(body.text_of("repoURL"), body.text_of("revision"));
    let repo = repo.map_err(|error| error.or_at(body.span_of("repoURL")))?;
    let (listing, prefix) = (repo.listing()?, body.text_of("pathParamPrefix"));
    let mut sets = Vec::new();
    if body.get("directories").is_some() {
        let is_hidden = |folder: &str| folder.split('/').any(|name| name.starts_with('.'));
        for folder in select(body, Glob::Path, &listing.folders)?.into_iter().filter(|folder| !is_hidden(folder)) {
            sets.push(Set::new(with_path(Dict::default(), prefix, folder, None, is_go), body.span_of("directories")));
        }
        return Ok(sets);
    }
    let glob = if world.input.new_file_globbing { Glob::DoubleStar } else { Glob::Pathspec };
    for file in select(body, glob, &listing.files)? {
        let content = repo.top.text(file, &world.reporter.sources).and_then(|source| document::first(&source));
        let found = content.and_then(|node| if node.is_seq() { sets_of(node.items()) } else { sets_of(&[node]) });
        for set in found.map_err(|error| error.label(body.span_of("files"), "read for this generator"))? {
            let params =
                with_path(for_mode(set.params, is_go), prefix, &paths::dir(file), Some(paths::base(file)), is_go);
            sets.push(Set { params, ..set });
        }
    }
    Ok(sets)
}

fn patterns(body: &Node) -> &[Node] {
    body.get("directories").map_or(body.list("files"), Node::items)
}

/// What a generator that found nothing was looking for.
pub fn wanted_paths(body: &Node) -> Option<(Span, String)> {
    let wanted: Vec<_> = patterns(body).iter().filter(|item| !item.flag("exclude")).collect();
    let paths: Vec<_> = wanted.iter().map(|item| format!("`{}`", item.text_of("path"))).collect();
    Some((wanted.first()?.span_of("path"), paths.join(" or ")))
}

/// An exclusion wins wherever it stands.
fn select<'a>(body: &Node, glob: Glob, paths: &'a [String]) -> Result<BTreeSet<&'a str>> {
    let (mut included, mut excluded) = (BTreeSet::new(), BTreeSet::new());
    for item in patterns(body) {
        let pattern = match (glob, paths::clean(item.text_of("path"))) {
            (Glob::Path, _) => item.text_of("path").to_owned(),
            (_, cleaned) if cleaned == "." => String::new(),
            (_, cleaned) => cleaned,
        };
        let found = glob.select(&pattern, paths).map_err(|error| error.at(item.span_of("path")))?;
        if item.flag("exclude") { &mut excluded } else { &mut included }.extend(found);
    }
    Ok(&included - &excluded)
}

fn with_path(params: Dict, prefix: &str, folder: &str, file: Option<&str>, is_go: bool) -> Dict {
    let parts = Dict::default();
    for (key, name) in std::iter::once(("basename", paths::base(folder))).chain(file.map(|file| ("filename", file))) {
        parts.insert(key, name);
        parts.insert(format!("{key}Normalized"), normalize(name));
    }
    if is_go {
        parts.insert("path", folder);
        parts.insert("segments", Value::list(folder.split('/')));
        match prefix {
            "" => params.insert("path", parts),
            _ => params.insert(prefix, Dict::from_iter([("path", parts)])),
        }
    } else {
        let path = if prefix.is_empty() { "path".to_owned() } else { format!("{prefix}.path") };
        parts.entries().iter().for_each(|(key, value)| params.insert(format!("{path}.{key}"), value.clone()));
        folder.split('/').enumerate().for_each(|(at, segment)| params.insert(format!("{path}[{at}]"), segment));
        params.insert(path, folder);
    }
    params
}
