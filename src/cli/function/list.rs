//! `krmfn fn list`.

use super::flags::RootFlags;
use crate::cli::Console;
use crate::diagnostic::{Result, one_line, padded, printable};
use crate::function::catalog::{IMAGES, REGISTRIES};
use crate::function::{Folders, Form, KINDS, Native};
use crate::io::disk::exists;
use crate::io::process::is_executable;

/// Show the functions in the binary and those that are installed, and the folders that were searched
#[derive(clap::Args)]
#[group(id = "list")]
#[command(after_help = "Example:\n  krmfn fn list --plugin-root plugins")]
pub struct Args {
    #[command(flatten)]
    roots: RootFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let folders = Folders::new(&args.roots.settings());
    let mut rows = vec![["KIND", "APIVERSION", "RUNS AS", "FROM"].map(str::to_owned)];
    rows.extend(folders.installed().into_iter().map(|plugin| {
        let form = match plugin.form {
            Form::Wasm => "wasm",
            Form::Executable if is_executable(&plugin.path) => "executable",
            Form::Executable => "nothing (needs chmod +x)",
            Form::Go => "nothing (a Go plugin)",
        };
        [plugin.kind, plugin.api_version, form.to_owned(), one_line(&plugin.path.to_string_lossy())]
    }));
    rows.extend(KINDS.map(|(api_version, kind, native)| {
        let from = match native {
            Native::Secrets(_) => "krmfn, with --enable-alpha-plugins, unless it is installed",
            _ => "krmfn",
        };
        [kind, api_version, "built in", from].map(str::to_owned)
    }));
    let mut text = table(&rows);
    text.push_str(&format!("\nBuilt in, for the images in {}:\n", REGISTRIES.join(" and ")));
    let width = IMAGES.iter().map(|image| image.name.len()).max().unwrap_or(0);
    for releases in IMAGES.chunk_by(|a, b| a.name == b.name) {
        let tags: Vec<&str> = releases.iter().flat_map(|image| image.tags).copied().collect();
        text.push_str(&format!("  {}  {}\n", padded(releases[0].name, width), tags.join(", ")));
    }
    text.push_str("\nLooked in:\n");
    for folder in &folders.all {
        let state = match exists(&folder.path) {
            true if folder.is_shadowed => "; not searched, since an earlier folder exists",
            true => "",
            false => "; does not exist",
        };
        text.push_str(&format!("  {} (from {}{state})\n", folder.path.display(), folder.source));
    }
    console.print([printable(&text, "")])
}

fn table(rows: &[[String; 4]]) -> String {
    let [first, second, third] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter()
        .map(|[kind, version, form, file]| {
            format!("{}  {}  {}  {file}\n", padded(kind, first), padded(version, second), padded(form, third))
        })
        .collect()
}
