//! `krmfn render`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches};

use super::Console;
use crate::diagnostic::{Result, one_line, printable};
use crate::gitops::argocd::plugin::settings::{ALL, ALLOW, DENY, Form, STRICT, Setting, Written};
use crate::gitops::argocd::plugin::{self, Environment, Request};

/// Render an Argo CD application of charts, helmfiles, kustomizations and plain YAML
#[derive(clap::Args)]
#[command(after_help = "Each setting is also a parameter of the Argo CD plugin, and most are LOVELY_* variables.\n\
    Programs other than helm run only if KRMFN_ALLOW_EXEC lists them, or is `all`.\n\n\
    Example:\n  ARGOCD_APP_NAME=shop krmfn render apps/shop --images web:1.4")]
pub struct Args {
    /// The application's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// List the sub-applications and render nothing
    #[arg(long)]
    discover: bool,
    /// Use only what is already in the cache
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    settings: SettingFlags,
}

struct SettingFlags(Vec<(&'static str, Written)>);

/// Every command has `--strict`, `--deny` and `--allow` already.
fn flagged() -> impl Iterator<Item = &'static Setting> {
    ALL.iter().filter(|setting| ![STRICT.name, DENY.name, ALLOW.name].contains(&setting.name))
}

fn flag(setting: &Setting) -> Arg {
    let flag = Arg::new(setting.name).long(setting.name).help(setting.about).help_heading("Settings");
    match setting.form {
        Form::Text => flag.value_name("TEXT"),
        Form::Yaml => flag.value_name("YAML").allow_hyphen_values(true),
        Form::Switch(_) => flag.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true"),
        Form::Entries | Form::Words => flag.value_name("ITEM").action(ArgAction::Append),
        Form::Arguments => flag.value_name("ARGUMENTS").allow_hyphen_values(true).action(ArgAction::Append),
    }
}

impl clap::Args for SettingFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(flagged().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &Setting| {
            let values: Vec<String> = matches.get_many(setting.name)?.cloned().collect();
            let is_list = matches!(setting.form, Form::Entries | Form::Words);
            Some((setting.name, if is_list { Written::List(values) } else { Written::Text(values.join(" ")) }))
        };
        Ok(SettingFlags(flagged().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let environment = &Environment::from_process();
    let app = &plugin::application_at(&args.folder, environment)?;
    console.work_on(&app.tree, &app.path);
    let request =
        Request { workspace: &console.workspace, app, environment, flags: &args.settings.0, offline: args.offline };
    if args.discover {
        let parts = plugin::discover(&request, &console.reporter)?;
        return console.print(parts.iter().map(|part| printable(&one_line(part.trim_end()), "") + "\n"));
    }
    let rendered = plugin::render(&request, &console.reporter)?;
    console.add_policy(rendered.policy);
    console.print([plugin::join(&rendered.pieces)?])
}
