//! `krmfn fn run`.

use std::path::{Path, PathBuf};

use super::flags::RunFlags;
use crate::cli::Console;
use crate::diagnostic::{Code, Result, SourceMap};
use crate::function::{FunctionOptions, Host, Site, is_resource_list, resource_list, stream};
use crate::io::disk::read_file;
use crate::io::process::read_stdin;
use crate::io::process::working_directory;
use crate::kube::resource::open_lists;
use crate::yaml::decode::Spanned;
use crate::yaml::{Node, Text, parse};

/// Run one function over the resources, or the ResourceList, on standard input
#[derive(clap::Args)]
#[group(id = "run")]
#[command(after_help = "Example:\n  krmfn fn run team-label.wasm --config team.yaml < account.yaml")]
pub struct Args {
    /// A WASM module, an executable, an installed Kind or GROUP/VERSION/Kind, or oci://IMAGE
    function: String,
    /// The function's config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take images from the cache alone
    #[arg(long)]
    offline: bool,
    /// Arguments for the function
    #[arg(last = true)]
    args: Vec<String>,
    #[command(flatten)]
    flags: RunFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let sources = &console.reporter.sources;
    let given = args.config.as_deref().map(|path| read_config(path, sources)).transpose()?;
    let documents = read_input(sources)?;
    let list = documents.first().filter(|first| documents.len() == 1 && is_resource_list(first)).cloned();
    let part = |key| list.as_ref()?.get(key).filter(|node| !node.is_null());
    let objects = open_lists(match part("items") {
        Some(items) if items.is_seq() => items.items().to_vec(),
        Some(items) => {
            return Err(Code::WrongType.error("the `items` of a ResourceList must be a list").at(items.span()));
        }
        None if list.is_some() => Vec::new(),
        None => documents,
    })?;

    // To name an executable here is to allow it.
    let host = Host::new(FunctionOptions { enable_plugins: true, ..args.flags.settings() }, args.offline);
    let folder = working_directory()?;
    let read = |path: &Spanned<Text>| read_file(Path::new(path.as_str())).map_err(|error| error.or_at(path.span));
    let site = Site { folder: &folder, read: &read, reporter: &console.reporter };
    let output = host
        .load_named(&args.function, &args.args, given.as_ref().or(part("functionConfig")), site)?
        .apply(&objects)?;

    let output = if list.is_some() { vec![resource_list(output)] } else { output };
    console.print([stream(&output)?])
}

fn read_config(path: &Path, sources: &SourceMap) -> Result<Node> {
    let name = path.to_string_lossy();
    match parse::resources(&*parse::text(&name, read_file(path)?, sources)?)?.as_slice() {
        [config] if config.is_map() => Ok(config.clone()),
        _ => Err(Code::WrongType.error(format!("`{name}` must hold one config, which is a map"))),
    }
}

/// A terminal gives nothing, so that a generator needs no `< /dev/null`.
fn read_input(sources: &SourceMap) -> Result<Vec<Node>> {
    parse::documents(&*parse::text("standard input", read_stdin()?.unwrap_or_default(), sources)?)
}
