//! `krmfn appset`.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::{Console, build_flags, generator_flags};
use crate::diagnostic::{Code, Result};
use crate::function::stream;
use crate::gitops::argocd::appset::{self, Application, Input};
use crate::gitops::source::{Excerpt, Printed, Repos};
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
    #[command(flatten)]
    generators: generator_flags::Flags,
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
    console.work_on(&session.tree, &args.files[0]);
    let checkouts = args.generators.checkouts()?;
    let repos = Repos::new(&checkouts, &session)?;
    let options = args.generators.options(args.files, session.settings.offline)?;
    let input = Input::read(&options, &console.reporter)?;
    if args.params {
        return console.print([input.tables(&repos, &console.reporter)?]);
    }
    let applications = input.applications(&repos, &console.reporter)?;
    checkouts.iter().filter_map(|(url, _)| repos.unused(url)).for_each(|warning| console.reporter.warn(warning));
    if !args.render {
        let objects = applications.iter().map(Application::to_json).collect::<Result<Vec<_>>>()?;
        if is_json {
            return console.print([format!("{:#}\n", Json::Array(objects))]);
        }
        return console.print([objects.iter().map(appset::to_yaml).collect::<Result<Vec<_>>>()?.join("---\n")]);
    }
    let printed = Printed::default();
    let texts = appset::render(&applications, &repos, &session, |application, manifests| {
        let objects = manifests.iter().map(|resource| &resource.node);
        Ok(printed.keep(if is_json { as_json_item(application, manifests)? } else { stream(objects)? }))
    })?;
    if let Some(folder) = folder {
        return console.flush_warnings().and_then(|()| write_folders(folder, &applications, &texts));
    }
    let heading = |index: usize| match (is_json, index) {
        (true, 0) => "[".to_owned(),
        (true, _) => ",".to_owned(),
        (false, _) => format!("---\n# Application: {}\n", applications[index].name().escape_debug()),
    };
    let end = is_json.then(|| if texts.is_empty() { "[]\n" } else { "\n]\n" }.to_owned().into());
    let headed =
        texts.into_iter().enumerate().flat_map(|(index, text)| std::iter::once(heading(index).into()).chain(text));
    console.print(headed.chain(end))
}

/// Indented as an item of an array. It is text at once, so that all manifests are never in memory as JSON values.
fn as_json_item(application: &Application, manifests: &Resources) -> Result<String> {
    let manifests = manifests.iter().map(|resource| json::to_value(&resource.node)).collect::<Result<Vec<_>>>()?;
    let mut item = json!({"application": application.name()});
    item["manifests"] = manifests.into();
    let array = format!("{:#}", Json::Array(vec![item]));
    Ok(array.trim_start_matches('[').trim_end_matches("\n]").to_owned())
}

fn write_folders(top: &Path, applications: &[Application], streams: &[Vec<Excerpt>]) -> Result<()> {
    let mut files: Vec<(PathBuf, &[Excerpt])> = Vec::new();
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
        files.push((file, stream));
    }
    for folder in std::iter::once(top).chain(files.iter().filter_map(|(file, _)| file.parent())) {
        create_folder(folder)?;
    }
    write_atomically(&files)
}
