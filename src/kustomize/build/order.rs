//! The order in which resources are printed.

use std::ops::Range;

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::kube::field::{FieldTables, Gvk, split_api_version};
use crate::kube::resource::Resources;
use crate::kustomize::config::SortOptions;
use crate::yaml::decode::Spanned;

/// `reorder` is the flag, which the kustomization overrules.
pub fn sort(
    resources: &mut Resources,
    options: Option<&Spanned<SortOptions>>,
    reorder: Option<bool>,
    reporter: &Reporter,
) -> Result<()> {
    let Some(options) = options else {
        if reorder != Some(false) {
            sort_by_kind(resources, &FieldTables::FIRST_KINDS, &FieldTables::LAST_KINDS);
        }
        return Ok(());
    };
    if reorder.is_some() {
        reporter.warn(Diagnostic::warning("ignored-field", "`sortOptions` overrules `--reorder`").at(options.span));
    }
    match (options.order.as_str(), &options.legacy) {
        ("fifo", None) => {}
        ("legacy", None) => sort_by_kind(resources, &FieldTables::FIRST_KINDS, &FieldTables::LAST_KINDS),
        ("legacy", Some(legacy)) => sort_by_kind(resources, &legacy.first, &legacy.last),
        ("fifo", Some(legacy)) => {
            return Err(Code::InvalidKustomization.error("`legacySortOptions` needs `order: legacy`").at(legacy.span));
        }
        _ => {
            return Err(Code::InvalidKustomization
                .error("`order` must be `legacy` or `fifo`")
                .at(options.order.span.or(options.span)));
        }
    }
    Ok(())
}

fn sort_by_kind<T: AsRef<str>>(resources: &mut Resources, first: &[T], last: &[T]) {
    // One buffer for each type holds every `namespace|name`, which is what kustomize compares within it.
    let mut types: HashMap<(&str, &str), (String, Vec<Name>)> = HashMap::default();
    for (position, id) in resources.iter().map(|resource| resource.id()).enumerate() {
        let (text, names) = types.entry((&id.api_version, &id.kind)).or_default();
        let start = text.len();
        text.extend([if id.namespace.is_empty() { "~X" } else { &id.namespace }, "|", &id.name]);
        names.push(Name { range: start..text.len(), position });
    }
    let mut ordered: Vec<_> = types.into_iter().collect();
    ordered.sort_by_cached_key(|((api_version, kind), _)| {
        let position = |kinds: &[T]| kinds.iter().rposition(|listed| listed.as_ref() == *kind);
        let rank = position(last).map(|index| first.len() + 1 + index).or(position(first)).unwrap_or(first.len());
        let (group, version) = split_api_version(api_version);
        (rank, Gvk::sort_key(group, version, kind), *api_version)
    });
    // The core Namespace goes before other groups' kinds of that name.
    for namesakes in ordered.chunk_by_mut(|((_, a), _), ((_, b), _)| *a == "Namespace" && a == b) {
        namesakes.sort_by_key(|((api_version, _), _)| api_version.contains('/'));
    }
    let mut positions = Vec::with_capacity(resources.len());
    for (_, (text, mut names)) in ordered {
        names.sort_by_key(|name| &text[name.range.clone()]);
        positions.extend(names.iter().map(|name| name.position));
    }
    let mut unplaced: Vec<_> = resources.drain(..).map(Some).collect();
    resources.extend(positions.into_iter().filter_map(|position| unplaced[position].take()));
}

struct Name {
    range: Range<usize>,
    position: usize,
}
