//! `krmfn edit fix`.

mod comparison;
mod doubts;
mod vars;

use std::path::{Path, PathBuf};

use comparison::{Comparison, Outcome};

use super::edited::EditedFolder;
use crate::cli::{Console, build_flags};
use crate::diagnostic::{Code, Diagnostic, Result, one_line};
use crate::gitops::units::overlays_of;
use crate::io::disk::is_file;

/// Replace deprecated fields, unless that would change the build
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn edit fix --enable-helm")]
pub struct Args {
    /// Also turn `vars` into `replacements`; this rewrites the files in and below this folder that use them
    #[arg(long)]
    vars: bool,
    /// Compare the build of this folder, in the place of the overlays that are found; may be repeated
    #[arg(long, value_name = "DIR")]
    verify: Vec<PathBuf>,
    /// Fix the fields even if that changes the build
    #[arg(long, conflicts_with = "verify")]
    no_verify: bool,
    #[command(flatten)]
    flags: build_flags::Flags,
}

const UNCHANGED: &str = "no file was changed";
const OVERRIDE: &str = "to fix the fields all the same, pass `--no-verify`";

pub fn run(args: Args, console: &Console) -> Result<()> {
    console.workspace.repeat_charts();
    let settings = args.flags.settings(&console.reporter)?;
    let mut edit = EditedFolder::new(console)?.begin()?;
    let old = edit.draft.read()?;
    let mut fixed = edit.draft.fix(|patch| is_file(patch))?;
    let has_vars = !old.vars.is_empty();
    let others = if args.vars && has_vars { vars::convert(&mut edit.draft, &console.reporter)? } else { Vec::new() };
    let converts_vars = edit.draft.read()?.vars.len() < old.vars.len();
    fixed.extend(converts_vars.then_some(("vars", "replacements")));
    let mut unsaved = edit.finish()?;

    let mut report = match (&fixed[..], &unsaved.files[..]) {
        ([], []) => "Nothing to fix.\n".to_owned(),
        ([], _) => "Added what was missing of `apiVersion` and `kind`.\n".to_owned(),
        _ => fixed.iter().fold("Fixed fields:\n".to_owned(), |lines, (old, new)| format!("{lines}  {old} -> {new}\n")),
    };
    if !others.is_empty() {
        report += "Rewritten files:\n";
        report.extend(others.iter().map(|(path, _)| format!("  {}\n", one_line(&path.to_string_lossy()))));
    }
    unsaved.files.extend(others);

    if !fixed.is_empty() && !args.no_verify {
        let doubts = || doubts::about(&old, converts_vars);
        let comparison = Comparison { console, settings, unsaved: &unsaved, doubts: &doubts };
        // A Component does nothing by itself.
        let own = (!old.is_component()).then(|| comparison.of(Path::new("."))).transpose()?;
        for folder in &args.verify {
            if let Outcome::Unknown(error) = comparison.of(folder)? {
                return Err(error.note(format!("`--verify` needs this build, so {UNCHANGED}")));
            }
        }
        let found = args.verify.is_empty().then(|| overlays_of(Path::new("."), &console.workspace, &console.reporter));
        let found = found.unwrap_or_default();
        let compared = compare_overlays(&found, &comparison)?;
        report += match own {
            Some(Outcome::Unknown(error)) if args.verify.is_empty() && compared == 0 => {
                refuse_if_doubtful(doubts(), "that cannot be compared", None).map_err(|refusal| error.and(refusal))?;
                "The build was not compared, since it cannot be made. It may need flags, which `edit fix` takes too.\n"
            }
            None if args.verify.is_empty() && compared == 0 => {
                let hint = "name a kustomization that uses it, with `--verify DIR`";
                refuse_if_doubtful(doubts(), "a Component has no build of its own", Some(hint))?;
                "A Component has no build of its own to compare. `--verify DIR` compares one that uses it.\n"
            }
            _ => "The build is the same.\n",
        };
        if !found.is_empty() {
            report += &format!("Overlays that were compared and are the same: {compared} of {}.\n", found.len());
        }
    }
    if !args.vars && has_vars {
        report += "`vars` is left: `edit fix --vars` converts it.\n";
    }
    unsaved.save()?;
    console.print([report])
}

/// Gives the number of those that can be built.
fn compare_overlays(folders: &[PathBuf], comparison: &Comparison) -> Result<usize> {
    let mut compared = 0;
    for folder in folders {
        match comparison.of(folder)? {
            Outcome::Same => compared += 1,
            Outcome::Unknown(error) => {
                let reason = format!("that of `{}` cannot be compared", folder.display());
                let hint = "to compare only some overlays, name them with `--verify DIR`";
                refuse_if_doubtful((comparison.doubts)(), &reason, Some(hint)).map_err(|refusal| error.and(refusal))?;
            }
        }
    }
    Ok(compared)
}

fn refuse_if_doubtful(doubts: Vec<&str>, reason: &str, hint: Option<&str>) -> Result<()> {
    if doubts.is_empty() {
        return Ok(());
    }
    let error = Code::CannotEdit.error(format!("`edit fix` may change the build, and {reason}, so {UNCHANGED}"));
    Err(doubts.into_iter().fold(error, Diagnostic::note).maybe_help(hint.map(str::to_owned)).help(OVERRIDE))
}
