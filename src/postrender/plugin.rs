//! The plugin without which Helm 4 runs no post-renderer.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::diagnostic::{Diagnostic, Result};
use crate::process::find_on_path;
use crate::source::write_atomically;

const NAME: &str = "krmfn";

/// Helm puts the user's arguments after `args`.
const MANIFEST: &str = concat!(
    "apiVersion: v1
type: postrenderer/v1
name: krmfn
version: ",
    env!("CARGO_PKG_VERSION"),
    "
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: ${HELM_PLUGIN_DIR}/krmfn
    args: [post-render, --relay, --]
"
);

/// Writes the plugin into Helm's folder of plugins, in place of an earlier one, and returns its own folder.
pub fn install(plugins: &Path) -> Result<PathBuf> {
    let folder = plugins.join(NAME);
    link_program(&folder)
        .map_err(|error| Diagnostic::error(format!("cannot install the plugin in `{}`: {error}", folder.display())))?;
    write_atomically(&[(folder.join("plugin.yaml"), &[MANIFEST][..])])?;
    Ok(folder)
}

/// A link and not a copy, so that the plugin is upgraded with krmfn.
fn link_program(folder: &Path) -> io::Result<()> {
    let real = fs::canonicalize(std::env::current_exe()?)?;
    fs::create_dir_all(folder)?;
    let folder = fs::canonicalize(folder)?;
    if real == folder.join(NAME) {
        return Ok(());
    }
    // A package manager keeps the name on PATH, and moves what it points at.
    let is_ours = |path: &PathBuf| fs::canonicalize(path).is_ok_and(|target| target == real);
    let is_elsewhere =
        |path: &PathBuf| path.parent().and_then(|parent| fs::canonicalize(parent).ok()) != Some(folder.clone());
    let program = find_on_path(NAME).filter(is_ours).filter(is_elsewhere).unwrap_or_else(|| real.clone());
    let link = tempfile::Builder::new().make_in(&folder, |draft| std::os::unix::fs::symlink(&program, draft))?;
    link.persist(folder.join(NAME)).map_err(|error| error.error)
}
