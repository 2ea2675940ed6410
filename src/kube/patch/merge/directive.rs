//! `$patch: delete`, `replace` and `merge`.

use std::borrow::Cow;

use crate::diagnostic::{Code, Result, did_you_mean};
use crate::yaml::Node;

pub const KEY: &str = "$patch";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Delete,
    Replace,
    Merge,
}

pub fn of_map(map: &Node) -> Result<Option<Directive>> {
    let Some(value) = map.get(KEY) else { return Ok(None) };
    match value.text() {
        "delete" => Ok(Some(Directive::Delete)),
        "replace" => Ok(Some(Directive::Replace)),
        "merge" => Ok(Some(Directive::Merge)),
        other => Err(Code::InvalidPatch.error(format!("unknown directive `{KEY}: {other}`")).at(value.span()).help(
            did_you_mean(other, ["delete", "replace", "merge"])
                .unwrap_or_else(|| format!("`{KEY}` is one of `delete`, `replace` and `merge`")),
        )),
    }
}

/// A map's directive, and the map without it.
pub fn split_map(map: &Node) -> Result<(Directive, Cow<'_, Node>)> {
    let Some(directive) = of_map(map)? else { return Ok((Directive::Merge, Cow::Borrowed(map))) };
    let mut rest = map.clone();
    rest.remove(KEY);
    Ok((directive, Cow::Owned(rest)))
}

/// A list's directive, and the list without it. Only the first entry that has a `$patch` can speak
/// for the list, and only if it has nothing else.
pub fn split_list(list: &Node) -> Result<(Directive, Cow<'_, Node>)> {
    let marker = list.items().iter().find(|item| item.get(KEY).is_some()).filter(|item| item.entries().len() == 1);
    let Some(marker) = marker else { return Ok((Directive::Merge, Cow::Borrowed(list))) };
    let directive = of_map(marker)?.unwrap_or(Directive::Merge);
    let mut rest = list.clone();
    if let Some(items) = rest.item_list() {
        items.retain(|item| !is_blank(item) && item.text_of(KEY) != marker.text_of(KEY));
    }
    Ok((directive, Cow::Owned(rest)))
}

/// Removes the directives of a map and of the maps in it, as a merge has done once it obeyed them.
pub fn spend(map: &mut Node) {
    if matches!(of_map(map), Ok(Some(_))) {
        map.remove(KEY);
    }
    map.entries_mut().iter_mut().for_each(|entry| spend(&mut entry.value));
}

/// Null or `{}`: any edit of a merged list drops such entries.
pub fn is_blank(item: &Node) -> bool {
    item.is_vacant() && !item.is_seq()
}
