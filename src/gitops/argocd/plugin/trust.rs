//! What the operator lets an Application start.

use std::path::{Path, PathBuf};

use super::Environment;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::function::ExecPolicy;
use crate::io::process::find_on_path;

/// An Application's variables all have a prefix, so it cannot set this one.
const VARIABLE: &str = "KRMFN_ALLOW_EXEC";
const REFUSAL: &str = "KRMFN_ALLOW_EXEC does not allow it";
/// Variables that redirect helm, helmfile, kustomize or their connections.
const TOOL_PREFIXES: [&str; 4] = ["HELM", "KUSTOMIZE_", "KUBECONFIG", "SSL_"];

pub struct Trust {
    pub policy: ExecPolicy,
}

impl Trust {
    pub fn read(environment: &Environment) -> Self {
        let list = environment.get(VARIABLE).unwrap_or_default();
        let entries = list.split(|next: char| next == ',' || next.is_whitespace()).filter(|entry| !entry.is_empty());
        let programs: Vec<String> = entries.map(str::to_owned).collect();
        if programs.iter().any(|entry| entry == "all") {
            Trust { policy: ExecPolicy::All }
        } else {
            Trust::only(programs)
        }
    }

    pub fn nothing() -> Self {
        Trust::only(Vec::new())
    }

    fn only(programs: Vec<String>) -> Self {
        Trust { policy: ExecPolicy::Only { programs, refusal: REFUSAL.to_owned() } }
    }

    /// For a copy of the repository. A listed path that is relative starts at the root.
    pub fn moved(self, root: &Path, copy: &Path) -> Self {
        let ExecPolicy::Only { programs, .. } = &self.policy else { return self };
        let in_copy = |entry: &String| {
            let path = Path::new(entry);
            let moved = copy.join(path.strip_prefix(root).unwrap_or(path));
            if entry.contains('/') { moved.to_string_lossy().into_owned() } else { entry.clone() }
        };
        Trust::only(programs.iter().map(in_copy).collect())
    }

    pub fn allows_nothing(&self) -> bool {
        self.policy.allows_nothing()
    }

    pub fn allows_all(&self) -> bool {
        matches!(self.policy, ExecPolicy::All)
    }

    pub fn allows_name(&self, name: &str) -> bool {
        match &self.policy {
            ExecPolicy::All => true,
            ExecPolicy::Only { programs, .. } => programs.iter().any(|entry| entry == name),
        }
    }

    /// For what could start any program, or reach any file.
    pub fn require_all(&self, what: &str) -> Result<()> {
        if self.allows_all() {
            return Ok(());
        }
        Err(Code::NotAllowed.error(format!("{what} may not be used: {REFUSAL}")).note("only `all` allows it"))
    }

    pub fn require_name(&self, name: &str) -> Result<()> {
        if self.allows_name(name) { Ok(()) } else { Err(refuse(&format!("`{name}`"))) }
    }

    /// The file to start for a name on PATH, or for a path from `folder`.
    pub fn program(&self, name: &str, folder: &Path) -> Result<PathBuf> {
        let file = if name.contains('/') { Some(folder.join(name)) } else { find_on_path(name) };
        let Some(file) = file else {
            self.require_name(name)?;
            return Err(Code::FunctionNotFound.error(format!("`{name}` is not a program on PATH")));
        };
        self.policy.check(&file).map(|()| file)
    }

    /// Whether an Application may set this variable for the programs that it starts.
    pub fn admits_variable(&self, name: &str, environment: &Environment) -> bool {
        let could_steer = || {
            self.policy.check_variable(name).is_err()
                || environment.get(name).is_some()
                || TOOL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || name.to_ascii_uppercase().ends_with("_PROXY")
        };
        !name.starts_with("KRMFN_") && (self.allows_all() || self.allows_nothing() || !could_steer())
    }

    /// The Application's `plugin.env` without its prefix, as far as it may be passed on.
    pub fn propagated(&self, environment: &Environment, reporter: &Reporter) -> Vec<(String, String)> {
        // Settings are krmfn's own business.
        let variables = environment.plugin_variables().filter(|(name, _)| !name.starts_with("LOVELY_"));
        let (passed, withheld): (Vec<_>, Vec<_>) =
            variables.partition(|(name, _)| self.admits_variable(name, environment));
        for (name, _) in withheld {
            let message = format!("`{name}` is not propagated: it could get around {VARIABLE}");
            reporter.warn(Diagnostic::warning("variable-withheld", message));
        }
        passed
    }
}

pub fn refuse(what: &str) -> Diagnostic {
    Code::NotAllowed.error(format!("{what} may not run: {REFUSAL}"))
}

pub fn is_refusal(error: &Diagnostic) -> bool {
    error.with_others().any(|one| one.is(Code::NotAllowed))
}

pub fn explain(error: Diagnostic) -> Diagnostic {
    let hint = || {
        format!("the operator sets {VARIABLE} in the sidecar, to a list of programs or to `all`; WASM needs neither")
    };
    let is_refused = error.is(Code::NotAllowed);
    error.maybe_help(is_refused.then(hint))
}
