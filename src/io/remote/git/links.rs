//! Keeping a checkout's symlinks inside it, whichever program follows them later.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use crate::io::disk::MAX_LINKS_FOLLOWED;
use crate::io::remote::BROKEN_LINK;

/// Breaks those of `links`, which are relative to `root`, that lead out of it.
pub fn confine(root: &Path, links: &[PathBuf]) -> io::Result<()> {
    let leaving: Vec<_> = links.iter().filter(|link| !stays_inside(root, link)).collect();
    leaving.into_iter().map(|link| root.join(link)).try_for_each(|link| {
        fs::remove_file(&link)?;
        symlink(BROKEN_LINK, &link)
    })
}

/// The system's own resolution will not do: the checkout is about to move, and what is missing now may exist later.
fn stays_inside(root: &Path, link: &Path) -> bool {
    follow(root, &mut PathBuf::new(), link, &mut 0).is_some()
}

/// Moves `place` along `path`; `None` if that leaves `root`, even for a moment.
fn follow(root: &Path, place: &mut PathBuf, path: &Path, followed: &mut usize) -> Option<()> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => place.pop().then_some(())?,
            Component::RootDir | Component::Prefix(_) => return None,
            Component::Normal(name) => match fs::read_link(root.join(&*place).join(name)) {
                Ok(target) => {
                    *followed += 1;
                    (*followed <= MAX_LINKS_FOLLOWED).then_some(())?;
                    follow(root, place, &target, followed)?;
                }
                // A path that is too long for us to look at is not too long for the system to follow.
                Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return None,
                Err(_) => place.push(name),
            },
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_that_leave_are_broken() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("a")).unwrap();
        let cases = [
            ("a/top", "..", true),
            ("a/missing", "../b/c", true),
            ("a/above", "../..", false),
            ("absolute", "/", false),
            ("through-a-link", "a/top/..", false),
            ("out-and-back", "../files/a", false),
            ("loop", "loop", false),
        ];
        cases.iter().for_each(|(link, target, _)| symlink(target, root.path().join(link)).unwrap());
        confine(root.path(), &cases.map(|(link, ..)| link.into())).unwrap();
        for (link, target, is_kept) in cases {
            let expected = if is_kept { target } else { BROKEN_LINK };
            assert_eq!(fs::read_link(root.path().join(link)).unwrap(), Path::new(expected), "{link}");
        }
    }
}
