//! Repositories on this machine, read in place.

use std::path::Path;

use gix::objs::Exists;

use super::revision::{Revision, commit_with_prefix};
use super::{Failure, snapshot};
use crate::io::cache::Cache;
use crate::io::remote::Checkout;

pub fn checkout(path: &Path, revision: Revision, cache: &Cache) -> Result<Checkout, Failure> {
    let open = |path: &Path| gix::open_opts(path, gix::open::Options::isolated()).ok();
    let repository = open(path).or_else(|| open(&path.with_added_extension("git"))).ok_or_else(|| {
        Failure::new("there is no git repository there").url_help("`//` marks where the repository's path ends")
    })?;
    let named = |name: &String| {
        let mut found = repository.try_find_reference(name.as_str()).ok()??;
        // gix tries other spellings too, in an order of its own.
        (found.name().as_bstr() == name).then_some(())?;
        Some(found.peel_to_id().ok()?.detach())
    };
    let in_range = || named(&revision.highest_tag(revision.range().map(|_| names(&repository))?, |name| name)?);
    let id = match revision.hash() {
        Some(id) if repository.objects.exists(&id) => id,
        Some(id) => return Err(Failure::no_commit(id)),
        None => match (in_range().or_else(|| revision.full_names().iter().find_map(named)), revision.abbreviation()) {
            (Some(id), _) => id,
            (None, Some(prefix)) => commit_with_prefix(&repository.objects, prefix)?,
            (None, None) => return Err(revision.not_among(names(&repository))),
        },
    };
    let place = repository.git_dir().canonicalize().unwrap_or_else(|_| path.to_owned());
    snapshot::create(cache, &place.to_string_lossy(), &repository.objects, id)
}

fn names(repository: &gix::Repository) -> Vec<String> {
    let Ok(references) = repository.references() else { return Vec::new() };
    references.all().into_iter().flatten().flatten().map(|found| found.name().as_bstr().to_string()).collect()
}
