//! `krmfn appset`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::{Console, build_flags};
use crate::diagnostic::{Code, Result};
use crate::function::stream;
use crate::gitops::argocd::appset::{self, Application, Input, Options};
use crate::gitops::source::Repos;
use crate::io::disk::{create_folder, write_atomically};
use crate::kube::resource::Resources;
use crate::yaml::json;

/// Expand an Argo CD ApplicationSet into its Applications, or down to their manifests, with no cluster
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn appset apps.yaml --repo https://example.com/deploy.git=. --render")]
pub struct Args {
    /// Files with ApplicationSets or Applications, and the ConfigMaps of their plugins; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// `yaml`, `json`, or with --render a folder, which gets a folder for each Application
    #[arg(short, long, value_name = "FORMAT|DIR", default_value = "yaml")]
    output: String,
    /// Print each Application's manifests
    #[arg(long)]
    render: bool,
    /// Print each generator's parameter sets as a table
    #[arg(long, conflicts_with_all = ["render", "output"])]
    params: bool,
    /// Use a local checkout in the place of a repository, at every revision
    #[arg(long, value_name = "URL=DIR")]
    repo: Vec<String>,
    /// A file of cluster Secrets, for the `clusters` generator
    #[arg(long, value_name = "FILE")]
    clusters: Option<PathBuf>,
    /// A file of answers for generators
    #[arg(long, value_name = "FILE")]
    fixtures: Option<PathBuf>,
    /// The address of the plugin generator whose `configMapRef` has this name
    #[arg(long, value_name = "NAME=URL")]
    plugin: Vec<String>,
    /// Send the token in this environment variable to this host
    #[arg(long, value_name = "HOST=VARIABLE")]
    token_env: Vec<String>,
    /// Match a git generator's `files` as globs with `**`, as Argo CD does with this flag
    #[arg(long)]
    enable_new_git_file_globbing: bool,
    #[command(flatten, next_help_heading = "Options for --render, as for `krmfn build`")]
    flags: build_flags::Flags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let is_json = args.output == "json";
    let folder = (!is_json && args.output != "yaml").then(|| Path::new(&args.output));
    if args.output.is_empty() || (folder.is_some() && !args.render) {
        let error = Code::InvalidArgument.error(format!("`-o` must be `yaml` or `json`, not `{}`", args.output));
        return Err(error.help("with --render, it can also name a folder"));
    }
    let session = console.session(args.flags.settings(&console.reporter)?);
    let repos = Repos::new(&pairs(&args.repo, "--repo URL=DIR", after_url)?, &session)?;
    let options = Options {
        files: args.files,
        clusters: args.clusters,
        fixtures: args.fixtures,
        plugins: pairs(&args.plugin, "--plugin NAME=URL", after_word)?,
        tokens: pairs(&args.token_env, "--token-env HOST=VARIABLE", after_word)?,
        new_file_globbing: args.enable_new_git_file_globbing,
        offline: session.settings.offline,
    };
    let input = Input::read(&options, &console.reporter)?;
    if args.params {
        return console.print([input.tables(&repos, &console.reporter)?]);
    }
    let applications = input.applications(&repos, &console.reporter)?;
    if !args.render {
        let objects = applications.iter().map(Application::to_json).collect::<Result<Vec<_>>>()?;
        if is_json {
            return print_json(objects, console);
        }
        return console.print([objects.iter().map(appset::to_yaml).collect::<Result<Vec<_>>>()?.join("---\n")]);
    }
    if is_json {
        return print_json(appset::render(&applications, &repos, &session, as_json)?, console);
    }
    let streams = ManuallyDrop::new(appset::render(&applications, &repos, &session, |_, manifests| {
        stream(manifests.iter().map(|resource| &resource.node)).map(String::into_bytes)
    })?);
    match folder {
        Some(folder) => console.flush_warnings().and_then(|()| write_folders(folder, &applications, &streams)),
        None => console.print(applications.iter().zip(streams.iter()).flat_map(|(application, stream)| {
            [format!("---\n# Application: {}\n", application.name().escape_debug()).into_bytes(), stream.clone()]
        })),
    }
}

/// The message does not repeat the argument, which may hold a password.
pub fn pairs(
    arguments: &[String],
    usage: &str,
    split: fn(&str) -> Option<(&str, &str)>,
) -> Result<Vec<(String, String)>> {
    let pair = |argument: &String| match split(argument) {
        Some((key, value)) if !key.is_empty() && !value.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err(Code::InvalidArgument.error(format!("write this option as `{usage}`"))),
    };
    arguments.iter().map(pair).collect()
}

pub fn after_word(argument: &str) -> Option<(&str, &str)> {
    argument.split_once('=')
}

/// A URL's login may hold `=`.
pub fn after_url(argument: &str) -> Option<(&str, &str)> {
    let login_end = |scheme: usize| Some(scheme + 3 + argument[scheme + 3..].split('/').next()?.rfind('@')?);
    let from = argument.find("://").and_then(login_end).unwrap_or(0);
    let sign = from + argument[from..].find('=')?;
    Some((&argument[..sign], &argument[sign + 1..]))
}

fn print_json(objects: Vec<Json>, console: &Console) -> Result<()> {
    console.print([format!("{:#}\n", Json::Array(objects))])
}

fn as_json(application: &Application, manifests: &Resources) -> Result<Json> {
    let manifests = manifests.iter().map(|resource| json::to_value(&resource.node)).collect::<Result<Vec<_>>>()?;
    Ok(json!({"application": application.name(), "manifests": manifests}))
}

fn write_folders(top: &Path, applications: &[Application], streams: &[Vec<u8>]) -> Result<()> {
    let mut files: Vec<(PathBuf, &[Vec<u8>])> = Vec::new();
    for (application, stream) in applications.iter().zip(streams) {
        let name = application.name();
        let file = top.join(name).join("manifests.yaml");
        // They are sorted by name, so the same name in another namespace comes next.
        let is_taken = files.last().is_some_and(|(last, _)| *last == file);
        if is_taken || matches!(name, "" | "." | "..") || name.contains(['/', '\0']) {
            let error = Code::CannotWrite
                .error(format!("the Application `{name}` cannot have a folder of that name to itself"));
            let reason = if is_taken { "one in another namespace has the same name" } else { "it is not a plain name" };
            return Err(error
                .label(application.name_span(), reason)
                .help("without `-o DIR`, the manifests are printed"));
        }
        files.push((file, std::slice::from_ref(stream)));
    }
    for folder in std::iter::once(top).chain(files.iter().filter_map(|(file, _)| file.parent())) {
        create_folder(folder)?;
    }
    write_atomically(&files)
}
