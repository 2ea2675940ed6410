//! `krmfn fn run`.

use std::path::{Path, PathBuf};

use super::flags::RunFlags;
use crate::cli::Console;
use crate::diagnostic::{Code, Result, SourceMap};
use crate::function::{FunctionOptions, Host, Site, is_resource_list, stream};
use crate::io::disk::{clean, is_file, read_file, real_path};
use crate::io::named_file;
use crate::io::process::{read_stdin, working_directory};
use crate::io::tree::Tree;
use crate::kube::resource::open_lists;
use crate::kustomize::catalog;
use crate::yaml::decode::Spanned;
use crate::yaml::{Node, Text, parse};

/// Run one function over the resources, or the ResourceList, on standard input
#[derive(clap::Args)]
#[group(id = "run")]
#[command(after_help = "Example:\n  krmfn fn run --config team.yaml < account.yaml")]
pub struct Args {
    /// A WASM module, an executable, a Kind or GROUP/VERSION/Kind, a catalog image, or oci://IMAGE
    #[arg(required_unless_present = "config")]
    function: Option<String>,
    /// The function's config; alone, it runs the function that it names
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

    // To name an executable here, or its config, is to allow it.
    let settings = FunctionOptions { enable_plugins: true, enable_exec: true, ..args.flags.settings() };
    let host = Host::new(settings, args.offline, catalog::apply);
    // A pipe lies in no folder.
    let beside_config =
        clean(args.config.as_deref().filter(|path| is_file(path)).and_then(Path::parent).unwrap_or(Path::new("")));
    let declares = |config: &Node, name: &str| {
        let declared = Host::declared_file(config, sources).and_then(|file| real_path(beside_config.join(&*file)));
        declared.is_some() && declared == real_path(name)
    };
    // Then the config's folder stands for that of a kustomization.
    let declaring = given.as_ref().filter(|config| args.function.as_ref().is_none_or(|name| declares(config, name)));
    let shown = if declaring.is_some() { beside_config.as_path() } else { Path::new("") };
    let (tree, folder) = (Tree::disk(), real_path(shown).map_or_else(working_directory, Ok)?);
    let read = |path: &Spanned<Text>| read_file(&shown.join(path.as_str())).map_err(|error| error.or_at(path.span));
    let site = Site { folder: &folder, shown, tree: &tree, read: &read, reporter: &console.reporter };
    let function = match declaring {
        Some(config) => host.load(config, config.text_of("kind"), site)?.with_args(&args.args),
        None => {
            let name = args.function.as_deref().unwrap_or_default();
            host.load_named(name, &args.args, given.as_ref().or(part("functionConfig")), site)?
        }
    };
    let output = if list.is_some() { vec![function.answer(&objects)?] } else { function.apply(&objects)? };
    console.print([stream(&output)?])
}

fn read_config(path: &Path, sources: &SourceMap) -> Result<Node> {
    let name = path.to_string_lossy();
    match parse::resources(&*named_file::read(path, sources)?)?.as_slice() {
        [config] if config.is_map() => Ok(config.clone()),
        _ => Err(Code::WrongType.error(format!("`{name}` must hold one config, which is a map"))),
    }
}

/// A terminal gives nothing, so that a generator needs no `< /dev/null`.
fn read_input(sources: &SourceMap) -> Result<Vec<Node>> {
    parse::documents(&*parse::text("standard input", read_stdin()?.unwrap_or_default(), sources)?)
}
