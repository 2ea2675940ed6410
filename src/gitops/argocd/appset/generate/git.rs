//! The `git` generator.

use std::collections::{BTreeSet, HashMap};

use super::near_miss::{Miss, is_hidden};
use super::single::sets_of;
use super::{Set, World};
use crate::diagnostic::{Code, Reporter, Result, Span};
use crate::gitops::argocd::appset::document::{self, Fields};
use crate::gitops::argocd::appset::paths;
use crate::gitops::argocd::appset::template::{Dict, Value, normalize};
use crate::gitops::source::Listing;
use crate::kube::glob::Glob;
use crate::yaml::Node;

pub fn generate(world: &World, body: &Node, is_go: bool, missed: &mut HashMap<Span, bool>) -> Result<Vec<Set>> {
    if patterns(body).is_empty() {
        return Err(Code::InvalidApplicationSet.error("a `git` generator needs `files` or `directories`"));
    }
    let repo = world.repos.open(body.text_of("repoURL"), body.text_of("revision"));
    let repo = repo.map_err(|error| error.or_at(body.span_of("repoURL")))?;
    let (listing, prefix) = (repo.listing()?, body.text_of("pathParamPrefix"));
    let glob = match body.get("directories") {
        Some(_) => Glob::Path,
        None if world.input.new_file_globbing => Glob::DoubleStar,
        None => Glob::Pathspec,
    };
    let selected = select(body, glob, listing, missed, world.reporter)?;
    if glob == Glob::Path {
        let set =
            |folder| with_path(Set::new(Dict::default(), body.span_of("directories")), prefix, folder, None, is_go);
        return Ok(selected.into_iter().map(set).collect());
    }
    let mut sets = Vec::new();
    for file in selected {
        let content = repo.top.text(file, &world.reporter.sources).and_then(|source| document::first(&source));
        let found = content.and_then(|node| if node.is_seq() { sets_of(node.items()) } else { sets_of(&[node]) });
        for set in found.map_err(|error| error.label(body.span_of("files"), "read for this generator"))? {
            sets.push(with_path(set.for_mode(is_go), prefix, &paths::dir(file), Some(paths::base(file)), is_go));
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
fn select<'a>(
    body: &Node,
    glob: Glob,
    listing: &'a Listing,
    missed: &mut HashMap<Span, bool>,
    reporter: &Reporter,
) -> Result<BTreeSet<&'a str>> {
    let paths = if glob == Glob::Path { &listing.folders } else { &listing.files };
    let (mut included, mut excluded) = (BTreeSet::<&str>::new(), BTreeSet::new());
    let (exclusions, inclusions): (Vec<_>, Vec<_>) = patterns(body).iter().partition(|item| item.flag("exclude"));
    for item in inclusions.into_iter().chain(exclusions) {
        let (written, span, excludes) = (item.text_of("path"), item.span_of("path"), item.flag("exclude"));
        let pattern = match (glob, paths::clean(written)) {
            (Glob::Path, _) => written.to_owned(),
            (_, cleaned) if cleaned == "." => String::new(),
            (_, cleaned) => cleaned,
        };
        let mut found = glob.select(&pattern, paths).map_err(|error| error.at(span))?;
        found.retain(|path| glob != Glob::Path || !is_hidden(path));
        // Once for each pattern, however often a matrix renders it, since every path is looked at.
        if found.is_empty() && !missed.contains_key(&span) {
            let taken: Vec<String> = included.iter().filter(|_| excludes).map(ToString::to_string).collect();
            let (paths, files) = if excludes { (&taken, None) } else { (paths, Some(&listing.files[..])) };
            let warning = Miss { glob, written, paths, files }.explain(span);
            missed.insert(span, warning.is_some() && !excludes);
            warning.into_iter().for_each(|warning| reporter.warn(warning));
        }
        if excludes { &mut excluded } else { &mut included }.extend(found);
    }
    Ok(&included - &excluded)
}

fn with_path(set: Set, prefix: &str, folder: &str, file: Option<&str>, is_go: bool) -> Set {
    let (params, parts) = (&set.params, Dict::default());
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
    set
}
