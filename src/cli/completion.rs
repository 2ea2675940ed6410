//! `krmfn completion`.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Console};
use crate::diagnostic::{Code, Result};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn completion bash")]
pub struct Args {
    /// The shell that will read the script
    shell: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Bash,
    Zsh,
    Fish,
    Powershell,
    #[value(hide = true)]
    Man,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let shell = match args.shell {
        Format::Bash => Shell::Bash,
        Format::Zsh => Shell::Zsh,
        Format::Fish => Shell::Fish,
        Format::Powershell => Shell::PowerShell,
        Format::Man => return console.print([man_page()?]),
    };
    let called = PathBuf::from(crate::io::process::own_arguments().into_iter().next().unwrap_or_default());
    let name = if called.ends_with("kustomize") { "kustomize" } else { "krmfn" };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut <Cli>::command().name(name).bin_name(name), name, &mut script);
    console.print([script])
}

/// One page for all commands, where clap_mangen would point to a page for each.
fn man_page() -> Result<Vec<u8>> {
    let mut command = <Cli>::command().disable_help_subcommand(true);
    command.build();
    let top = clap_mangen::Man::new(command.clone()).source(concat!("krmfn ", env!("CARGO_PKG_VERSION")));
    let mut page = Vec::new();
    let written = top
        .render_title(&mut page)
        .and_then(|()| top.render_name_section(&mut page))
        .and_then(|()| top.render_synopsis_section(&mut page))
        .and_then(|()| top.render_options_section(&mut page))
        .and_then(|()| describe_subcommands(&command, &mut page));
    written.map(|()| page).map_err(|error| Code::CannotWrite.error(format!("cannot write the manual page: {error}")))
}

fn describe_subcommands(parent: &clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    use clap_mangen::roff::{Roff, roman};
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let mut section = Roff::new();
        section.control("SH", [command.get_bin_name().unwrap_or_default()]).control("nf", []);
        for line in command.clone().render_help().to_string().lines() {
            section.text([roman(line)]);
        }
        section.control("fi", []).to_writer(page)?;
        describe_subcommands(command, page)?;
    }
    Ok(())
}
