//! `krmfn cache`.

use super::Console;
use crate::diagnostic::{Code, Result};
use crate::io::cache::Cache;
use crate::io::process::print_to_stderr;

/// Show or empty the cache of remote bases, charts and functions
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the cache folder
    #[command(after_help = "Example:\n  krmfn cache dir")]
    Dir,
    /// Remove everything that krmfn has cached
    #[command(after_help = "Example:\n  krmfn cache clean")]
    Clean,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let cache = Cache::from_env();
    let Some(folder) = cache.folder() else {
        return Err(Code::CacheFailed
            .error("there is no cache folder")
            .help("set KRMFN_CACHE_DIR, XDG_CACHE_HOME or HOME"));
    };
    match args.action {
        Action::Dir => console.print([folder.as_os_str().as_encoded_bytes(), b"\n"]),
        Action::Clean => {
            let count = cache.clean()?;
            print_to_stderr(&format!("Removed {count} cached {}\n", if count == 1 { "entry" } else { "entries" }));
            Ok(())
        }
    }
}
