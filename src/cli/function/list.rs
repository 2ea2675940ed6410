//! `krmfn fn list`.

use super::flags::RootFlags;
use crate::cli::Console;
use crate::diagnostic::{Result, one_line, padded, printable};
use crate::function::{Folders, Form};
use crate::io::disk::exists;
use crate::io::process::is_executable;

/// Show the installed functions, and the folders that were searched
#[derive(clap::Args)]
#[group(id = "list")]
#[command(after_help = "Example:\n  krmfn fn list --plugin-root plugins")]
pub struct Args {
    #[command(flatten)]
    roots: RootFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let folders = Folders::new(&args.roots.settings());
    let mut rows = vec![["KIND", "APIVERSION", "RUNS AS", "FILE"].map(str::to_owned)];
    rows.extend(folders.installed().into_iter().map(|plugin| {
        let form = match plugin.form {
            Form::Wasm => "wasm",
            Form::Executable if is_executable(&plugin.path) => "executable",
            Form::Executable => "nothing (needs chmod +x)",
            Form::Go => "nothing (a Go plugin)",
        };
        [plugin.kind, plugin.api_version, form.to_owned(), one_line(&plugin.path.to_string_lossy())]
    }));
    let mut text = if rows.len() == 1 { "No functions are installed.\n".to_owned() } else { table(&rows) };
    text.push_str("\nLooked in:\n");
    for folder in &folders.0 {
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
