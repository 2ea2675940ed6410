//! The plugin without which Helm 4 runs no post-renderer.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Result};
use crate::io::disk::write_atomically;
use crate::io::process::link_own_program;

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
    link_own_program(&folder, NAME).map_err(|error| {
        Code::CannotWrite.error(format!("cannot install the plugin in `{}`: {error}", folder.display()))
    })?;
    write_atomically(&[(folder.join("plugin.yaml"), &[MANIFEST][..])])?;
    Ok(folder)
}
