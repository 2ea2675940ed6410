//! Parameters and variables that look like settings, and do nothing.

use super::{ALL, PLUGIN_PREFIX, Places, Setting, variable_name};
use crate::diagnostic::{Diagnostic, Reporter, closest};

const LOVELY: &str = "LOVELY_";

impl Places<'_> {
    pub(super) fn warn_of_slips(&self, reporter: &Reporter) {
        let warn = |what: &str, name: &str, help: Option<String>| {
            let warning = Diagnostic::warning("unknown-parameter", format!("the {what} `{name}` has no effect"));
            reporter.warn(warning.maybe_help(help));
        };
        for name in self.parameters.iter().map(|parameter| &parameter.name) {
            let spelt = variable_name(name);
            let bare = spelt.strip_prefix(LOVELY).unwrap_or(&spelt);
            // A name that is like none of ours may be meant for a script.
            if let Some(setting) = nearest(bare).filter(|setting| !setting.is_named(&spelt)) {
                warn("parameter", name, Some(format!("did you mean `{}`?", setting.name)));
            }
        }
        for name in self.environment.0.keys() {
            let written = name.strip_prefix(PLUGIN_PREFIX).unwrap_or(name);
            let spelt = variable_name(written.trim_start_matches(PLUGIN_PREFIX));
            let Some(setting) = spelt.strip_prefix(LOVELY).map(nearest) else { continue };
            let help = match setting {
                Some(setting) if written.starts_with(LOVELY) && setting.is_named(written) => continue,
                // The sidecar's environment is not the Application's to mend, and may hold anything.
                None if written == name => continue,
                None => None,
                Some(setting) if !setting.is_in_lovely => Some(format!("use the parameter `{}`", setting.name)),
                Some(setting) if written.starts_with(PLUGIN_PREFIX) => {
                    Some(format!("Argo CD adds `{PLUGIN_PREFIX}` itself; write `{}`", setting.lovely_name()))
                }
                Some(setting) => Some(format!("did you mean `{}`?", setting.lovely_name())),
            };
            warn("variable", written, help);
        }
    }
}

impl Setting {
    pub(super) fn lovely_name(&self) -> String {
        format!("{LOVELY}{}", variable_name(self.name))
    }

    fn is_named(&self, spelt: &str) -> bool {
        spelt == variable_name(self.name) || (self.is_in_lovely && spelt == self.lovely_name())
    }
}

fn nearest(spelt: &str) -> Option<&'static Setting> {
    let name = closest(&spelt.replace('_', "-"), ALL.iter().map(|setting| setting.name))?;
    ALL.iter().find(|setting| setting.name == name)
}
