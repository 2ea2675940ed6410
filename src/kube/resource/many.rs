//! Work on each of a number of resources, on all cores if they are many.

use rayon::prelude::*;

use crate::sync::on_all_cores;

/// From this many, threads are worth their start.
const PARALLEL_FROM: usize = 256;
const SMALLEST_SHARE: usize = 64;

pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < PARALLEL_FROM {
        return items.iter().map(work).collect();
    }
    on_all_cores(|| items.par_iter().with_min_len(SMALLEST_SHARE).map(work).collect())
}

pub fn map_owned<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    if items.len() < PARALLEL_FROM {
        return items.into_iter().map(work).collect();
    }
    on_all_cores(|| items.into_par_iter().with_min_len(SMALLEST_SHARE).map(work).collect())
}

/// Whether `work` says true of any. It is done for all, unless it fails; then the first error wins.
pub(super) fn any_changed<T: Send, E: Send>(
    items: &mut [T],
    work: impl Fn(&mut T) -> Result<bool, E> + Sync + Send,
) -> Result<bool, E> {
    if items.len() < PARALLEL_FROM {
        return items.iter_mut().try_fold(false, |any, item| Ok(any | work(item)?));
    }
    on_all_cores(|| {
        items.par_iter_mut().with_min_len(SMALLEST_SHARE).map(work).reduce(|| Ok(false), |a, b| Ok(a? | b?))
    })
}
