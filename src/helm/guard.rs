//! A copy of a chart that renders as the chart does, or fails if `tpl` gets a template that is not known to be steady.
//!
//! No reading of a chart can tell what `tpl` will get: `printf`, `replace` and `b64dec` can spell any function's name.
//! So helm itself checks each text, just before it runs it.

use std::borrow::Cow;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::actions::{Token, tokens};
use super::files::File;
use super::purity::{UNORDERED, UNSTEADY, UNSTEADY_PREFIXES, is_template};
use crate::io::cache;
use crate::io::disk::create_folder;

/// From the start of an action, past any strings, to where a function's name can stand. In Go's syntax.
const UP_TO_A_CALL: &str =
    r#"\{\{(?:(?:"(?:[^"\\]|\\.)*"|\x60[^\x60]*\x60|'(?:[^'\\]|\\.)*'|[^}"\x60'])*[^\w.$}"\x60'])?"#;
/// A Go string that is a syntax error wherever it is put: in text, an action, a comment or any kind of string.
const SPOILER: &str = r#""*/ `\n{{ {{ ""#;

/// A file's path in its folder or archive, and its content.
type Member<'a> = (&'a str, Cow<'a, [u8]>);

/// Writes the copy of `files` into `folder`. `None` if that cannot be done faithfully.
pub(super) fn write_copy(files: &[File], folder: &Path) -> Option<()> {
    members(files, 1)?.into_iter().try_for_each(|(name, content)| {
        let path = folder.join(name);
        create_folder(path.parent()?).and_then(|()| cache::write(&path, content)).ok()
    })
}

/// What a folder or an archive holds, by the paths from `start` on. Archives are packed again, since `.helmignore` would
/// reach into a folder.
fn members(files: &[File], start: usize) -> Option<Vec<Member<'_>>> {
    let is_in_one_archive = |a: &File, b: &File| archive_of(a, start).is_some_and(|a| archive_of(b, start) == Some(a));
    let mut members = Vec::new();
    for group in files.chunk_by(is_in_one_archive) {
        let file = &group[0];
        members.push(match archive_of(file, start) {
            Some(archive) => (&archive[start..], pack(group, archive.len() + 1)?.into()),
            None if is_template(file) => (&file.path[start..], guarded(&file.content).into()),
            None => (&file.path[start..], file.content.as_slice().into()),
        });
    }
    Some(members)
}

/// The path of the outermost archive around a file that ends after `start`.
fn archive_of(file: &File, start: usize) -> Option<&str> {
    let mut archives = file.path[start..].match_indices(".tgz/").map(|(at, _)| &file.path[..start + at + ".tgz".len()]);
    archives.find(|archive| archive.rsplit('/').nth(1) == Some("charts"))
}

fn pack(files: &[File], start: usize) -> Option<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, content) in members(files, start)?.into_iter().filter(|(name, _)| !name.ends_with('/')) {
        // helm would read such a path otherwise than it is written here.
        name.split('/').all(|part| !matches!(part, "" | "." | "..")).then_some(())?;
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, name, &*content).ok()?;
    }
    archive.into_inner().ok()?.finish().ok()
}

/// With the first argument of each `tpl` passed through `regexReplaceAll`, which changes it only if it calls an unsteady
/// function, or `tpl` again.
fn guarded(template: &[u8]) -> Vec<u8> {
    let (unsteady, unordered, prefixes) = (UNSTEADY.join("|"), UNORDERED.join("|"), UNSTEADY_PREFIXES.join("|"));
    let before = format!(r"(regexReplaceAll `{UP_TO_A_CALL}(?:(?:tpl|{unsteady}|{unordered})\b|{prefixes})` ");
    let mut text = Vec::with_capacity(template.len());
    // The depths of parentheses at which an argument has begun.
    let (mut depth, mut arguments, mut follows_tpl) = (0usize, Vec::new(), false);
    for (token, bytes) in tokens(template) {
        let may_end_one = !follows_tpl && matches!(token, Token::Space | Token::Pipe | Token::Close | Token::End);
        if may_end_one && arguments.pop_if(|at| *at == depth).is_some() {
            text.extend(format!(" {SPOILER})").bytes());
        }
        if follows_tpl && token != Token::Space {
            text.extend(before.bytes());
            arguments.push(depth);
            follows_tpl = false;
        }
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            Token::Function("tpl") => follows_tpl = true,
            _ => {}
        }
        text.extend(bytes);
    }
    text
}
