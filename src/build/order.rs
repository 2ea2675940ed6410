//! The order in which resources are printed.

use foldhash::HashMap;

use crate::config::SortOptions;
use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::field::{FieldTables, Gvk, split_api_version};
use crate::resource::Resources;
use crate::yaml::Text;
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
            return Err(Diagnostic::error("`legacySortOptions` needs `order: legacy`").at(legacy.span));
        }
        _ => {
            return Err(Diagnostic::error("`order` must be `legacy` or `fifo`").at(options.order.span.or(options.span)));
        }
    }
    Ok(())
}

fn sort_by_kind<T: AsRef<str>>(resources: &mut Resources, first: &[T], last: &[T]) {
    let mut types: HashMap<(Text, Text), u32> = HashMap::default();
    let mut type_of: Vec<u32> = Vec::with_capacity(resources.len());
    for id in resources.iter().map(|resource| resource.id()) {
        let next = types.len() as u32;
        type_of.push(*types.entry((id.api_version.clone(), id.kind.clone())).or_insert(next));
    }
    let mut ordered: Vec<_> = types.iter().collect();
    ordered.sort_by_cached_key(|((api_version, kind), _)| {
        let position = |kinds: &[T]| kinds.iter().rposition(|listed| listed.as_ref() == kind.as_str());
        let rank = position(last).map(|index| first.len() + 1 + index).or(position(first)).unwrap_or(first.len());
        let (group, version) = split_api_version(api_version);
        let is_core_namespace = group.is_empty() && kind == "Namespace" && rank != first.len();
        (rank, !is_core_namespace, Gvk::sort_key(group, version, kind))
    });
    let mut place_of = vec![0; ordered.len()];
    ordered.iter().enumerate().for_each(|(place, (_, number))| place_of[**number as usize] = place);

    // One buffer holds every `namespace|name`, which is what kustomize compares within a kind.
    let mut names = String::new();
    let mut ranges = Vec::with_capacity(resources.len());
    for id in resources.iter().map(|resource| resource.id()) {
        let start = names.len();
        names.extend([if id.namespace.is_empty() { "~X" } else { &id.namespace }, "|", &id.name]);
        ranges.push(start..names.len());
    }
    let keys = type_of.into_iter().zip(ranges).map(|(number, range)| (place_of[number as usize], &names[range]));
    let mut keyed: Vec<_> = keys.zip(resources.drain(..)).collect();
    keyed.sort_by_key(|(key, _)| *key);
    resources.extend(keyed.into_iter().map(|(_, resource)| resource));
}
