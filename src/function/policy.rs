//! Which executables may start, where those who write the input are not trusted with a shell.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::disk::real_path;
use crate::io::process::find_on_path;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum ExecPolicy {
    #[default]
    All,
    /// Only the listed programs, which may be none. An entry is one of:
    /// - a path, which allows that file;
    /// - a name such as `sops`, which allows that program on PATH or as a plugin, but none in the repository;
    /// - a capitalised name such as `SedTransformer`, which also allows any file of that name, as plugins have.
    Only {
        programs: Vec<String>,
        /// Ends the sentence "`PROGRAM` may not run: …".
        refusal: String,
    },
}

/// Through these, a function's declaration could make an allowed program load other code.
const LOADER_PREFIXES: [&str; 11] =
    ["LD_", "DYLD_", "BASH", "PYTHON", "PERL", "RUBY", "NODE_", "JAVA_", "GIT_", "XDG_", "GCONV_"];
const LOADER_NAMES: [&str; 7] = ["PATH", "HOME", "ENV", "SHELL", "SHELLOPTS", "PS4", "ZDOTDIR"];

impl ExecPolicy {
    /// `program` is the file that would start, not a name to look up.
    pub fn check(&self, program: &Path) -> Result<()> {
        let ExecPolicy::Only { programs, refusal } = self else { return Ok(()) };
        if programs.iter().any(|entry| allows(entry, program)) {
            return Ok(());
        }
        Err(refuse(&program.file_name().unwrap_or_default().to_string_lossy(), refusal))
    }

    /// For a plugin that whoever runs krmfn has installed, or one in the binary. Any entry of its name allows it.
    pub fn lists(&self, name: &str) -> bool {
        matches!(self, ExecPolicy::Only { programs, .. } if programs.iter().any(|entry| entry == name))
    }

    pub fn check_name(&self, name: &str) -> Result<()> {
        match self {
            ExecPolicy::Only { refusal, .. } if !self.lists(name) => Err(refuse(name, refusal)),
            _ => Ok(()),
        }
    }

    pub fn allows_nothing(&self) -> bool {
        matches!(self, ExecPolicy::Only { programs, .. } if programs.is_empty())
    }

    /// Refuses a variable that would get round the list.
    pub fn check_variable(&self, name: &str) -> Result<()> {
        let ExecPolicy::Only { refusal, .. } = self else { return Ok(()) };
        if LOADER_NAMES.contains(&name) || LOADER_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            return Err(Code::NotAllowed.error(format!("setting `{name}` could start other programs: {refusal}")));
        }
        Ok(())
    }
}

fn refuse(name: &str, refusal: &str) -> Diagnostic {
    Code::NotAllowed.error(format!("`{name}` may not run: {refusal}"))
}

fn allows(entry: &str, program: &Path) -> bool {
    // The name counts too: one file behind many links, as busybox is, is many programs.
    if program.file_name() != Path::new(entry).file_name() {
        return false;
    }
    let is_program = |allowed: &Path| real_path(allowed).is_some_and(|real| Some(real) == real_path(program));
    if entry.contains('/') {
        return is_program(Path::new(entry));
    }
    entry.starts_with(|first: char| first.is_ascii_uppercase())
        || find_on_path(entry).is_some_and(|found| is_program(&found))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(entry: &str) -> ExecPolicy {
        ExecPolicy::Only { programs: vec![entry.to_owned()], refusal: "it is not listed".to_owned() }
    }

    #[test]
    fn a_name_does_not_allow_a_namesake_off_the_path() {
        let folder = tempfile::tempdir().unwrap();
        let namesake = folder.path().join("sh");
        std::fs::write(&namesake, "").unwrap();
        assert!(only("sh").check(&find_on_path("sh").unwrap()).is_ok());
        assert_eq!(only("sh").check(&namesake).unwrap_err().message, "`sh` may not run: it is not listed");
        assert!(only(namesake.to_str().unwrap()).check(&namesake).is_ok());
    }

    #[test]
    fn a_kind_allows_its_plugin_alone() {
        assert!(only("Sed").check(Path::new("/plugins/v1/sed/Sed")).is_ok());
        assert!(only("Sed").check(Path::new("/plugins/v1/awk/Awk")).is_err());
    }

    #[test]
    fn a_list_keeps_loader_variables_out() {
        assert!(only("sh").check_variable("LD_PRELOAD").is_err());
        assert!(only("sh").check_variable("REGION").is_ok());
        assert!(ExecPolicy::All.check_variable("PATH").is_ok());
    }
}
