//! What an Application does where a hint names a flag of `krmfn build`.

use crate::diagnostic::Diagnostic;

const SETTINGS: [(&str, &str); 3] = [
    (
        "allow it with `--load-restrictor LoadRestrictionsNone`",
        "set `load-restrictor` to `LoadRestrictionsNone` in the setting `kustomize-params`",
    ),
    ("name it with --helm-command", "name it in the setting `helm-path`"),
    ("and pass `-e ", "and, with the setting `env-propagation` on, give `plugin.env` the entry `"),
];

pub fn with_settings(error: Diagnostic) -> Diagnostic {
    SETTINGS.iter().fold(error, |error, (flag, setting)| error.reworded(flag, setting))
}
