//! Reading the files that the command line names.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Result, SourceFile, SourceMap};
use crate::io::disk::{MAX_FILE_BYTES, read_file};
use crate::yaml::parse;

/// It may be `-` or a pipe, which keeps Secrets off the disk.
pub fn read(path: &Path, sources: &SourceMap) -> Result<Arc<SourceFile>> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.to_string_lossy() };
    if !is_stdin && !path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo()) {
        return parse::text(&name, read_file(path)?, sources);
    }
    let mut bytes = Vec::new();
    let mut read = |stream: &mut dyn Read| stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    match if is_stdin { read(&mut std::io::stdin()) } else { File::open(path).and_then(|mut pipe| read(&mut pipe)) } {
        Ok(length) if length as u64 <= MAX_FILE_BYTES => parse::text(&name, bytes, sources),
        Ok(_) => Err(Code::LimitExceeded
            .error(format!("{name} is over {} MiB, the limit on a file's size", MAX_FILE_BYTES >> 20))),
        Err(error) => Err(Code::CannotRead.error(format!("cannot read {name}: {error}"))),
    }
}
