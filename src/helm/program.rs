//! One call of helm.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use ring::digest::{SHA256, digest};

use super::Helm;
use super::message::Wording;
use crate::diagnostic::{Code, Result};
use crate::io::process::{Output, Program, find_on_path};

const TIME_LIMIT: Duration = Duration::from_secs(600);
const INSTALL_HINT: &str = "install Helm 3 or 4, or name it with --helm-command";
/// The file in a call's scratch folder that lists its repositories.
pub(super) const REPOSITORY_LIST: &str = "repositories.yaml";
pub(super) const CONFIG_HOME: &str = "config";

/// `--name=value` is one word, so that no value can be taken for a flag.
pub(super) fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut word = OsString::from(format!("--{name}="));
    word.push(value);
    word
}

/// Refuses a word that helm would take for a flag if it stood by itself.
pub(super) fn check_operand(what: &str, word: &str) -> Result<()> {
    if word.starts_with('-') {
        return Err(Code::InvalidValue.error(format!("a {what} cannot start with `-`")));
    }
    Ok(())
}

/// Helm itself, and no script or version manager's shim, whose work could depend on anything.
pub(super) struct Binary {
    major_version: u8,
    pub digest: Vec<u8>,
}

/// The major version and the digest, or nothing for another program. Go writes the main package's path into a binary.
fn examine(content: &[u8]) -> Vec<u8> {
    let is_version = |major: &u8| {
        memchr::memmem::find(content, format!("path\thelm.sh/helm/v{major}/cmd/helm\n").as_bytes()).is_some()
    };
    let major = [3, 4].into_iter().find(is_version).filter(|_| !content.starts_with(b"#!"));
    major.map_or(Vec::new(), |major| [&[major], digest(&SHA256, content).as_ref()].concat())
}

impl Helm {
    pub(super) fn binary(&self) -> Option<&Binary> {
        let identify = || {
            let path = Path::new(&self.program);
            let path = if path.is_absolute() { path.to_owned() } else { find_on_path(path.to_str()?)? };
            let facts = self.cache.facts_of_program(&path, examine)?;
            facts.split_first().map(|(major, digest)| Binary { major_version: *major, digest: digest.to_vec() })
        };
        self.binary.get_or_init(identify).as_ref()
    }

    /// helm with all that it writes kept in `scratch`, and without the user's repositories.
    pub(super) fn command(&self, scratch: &Path) -> Program<'static> {
        let places = [
            ("HELM_CONFIG_HOME", CONFIG_HOME),
            ("HELM_CACHE_HOME", "cache"),
            ("HELM_CONTENT_CACHE", "cache/content"),
            ("HELM_REPOSITORY_CACHE", "."),
            ("HELM_REPOSITORY_CONFIG", REPOSITORY_LIST),
            ("TMPDIR", "."),
        ];
        Program::new(&self.program)
            .envs(self.variables.iter().cloned())
            .envs(places.map(|(name, path)| (name, scratch.join(path))))
    }

    /// The same, and without the user's plugins: only a download can need them.
    pub(super) fn bare_command(&self, scratch: &Path) -> Program<'static> {
        self.command(scratch).env("HELM_PLUGINS", scratch.join("plugins"))
    }

    /// A failing status is left to the caller.
    pub(super) fn run(&self, program: Program) -> Result<Output> {
        // Starting helm is most of the cost of a small chart, so the version is asked alongside the first call.
        let output = std::thread::scope(|scope| {
            if self.major_version.get().is_none() {
                let _ = std::thread::Builder::new().spawn_scoped(scope, || self.major_version());
            }
            self.finish(program)
        });
        self.major_version().and(output)
    }

    fn finish(&self, program: Program) -> Result<Output> {
        program.timeout(Some(TIME_LIMIT)).run().map_err(|error| {
            let name = self.program.display();
            if error.is_not_found() {
                Code::HelmUnavailable.error(format!("charts need Helm, and `{name}` was not found")).help(INSTALL_HINT)
            } else {
                Code::HelmFailed.error(format!("`{name}` {error}"))
            }
        })
    }

    /// 3 or 4; any other version is an error.
    pub fn major_version(&self) -> Result<u32> {
        let ask = || {
            if let Some(binary) = self.binary() {
                return Ok(binary.major_version.into());
            }
            let name = self.program.display();
            let output = self.finish(Program::new(&self.program).args(["version", "--short"]))?;
            let said = String::from_utf8_lossy(&output.stdout);
            match first_version(&said) {
                Some((major @ (3 | 4), _)) => Ok(major),
                Some((_, version)) => Err(Code::HelmUnavailable
                    .error(format!("charts need Helm 3 or 4, and `{name}` is version {version}"))
                    .help(INSTALL_HINT)),
                None => Err(Code::HelmUnavailable
                    .error(format!("`{name} version --short` did not print a version"))
                    .note(if output.stderr.is_empty() {
                        output.status.to_string()
                    } else {
                        output.stderr.trim().into()
                    })
                    .help(INSTALL_HINT)),
            }
        };
        self.major_version.get_or_init(ask).clone()
    }

    /// Where helm looks for plugins, in the form of PATH.
    pub fn plugin_folders(&self) -> Result<OsString> {
        let output = self.run(Program::new(&self.program).args(["env", "HELM_PLUGINS"]))?;
        if !output.status.success() {
            return Err(Wording::default().failure("say where its plugins are", &output));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
    }
}

/// The major number and the text of the first run of digits and dots.
fn first_version(text: &str) -> Option<(u32, &str)> {
    let mut runs = text.split(|character: char| !character.is_ascii_digit() && character != '.');
    runs.find_map(|run| Some((run.split_once('.')?.0.parse().ok()?, run)))
}
