//! The settings that a user makes with flags, and the operator of a sidecar with variables.

use std::path::PathBuf;

use super::{FunctionOptions, Limits};
use crate::diagnostic::{Code, Result};

#[derive(Clone, Copy)]
pub enum Setting {
    Override,
    PluginRoot,
    Timeout,
    Memory,
    MaxOutput,
}

impl Setting {
    fn flag_and_variable(self) -> (&'static str, &'static str) {
        match self {
            Setting::Override => ("--function-override", "KRMFN_FUNCTION_OVERRIDE"),
            Setting::PluginRoot => ("--plugin-root", "KRMFN_PLUGIN_ROOT"),
            Setting::Timeout => ("--function-timeout", "KRMFN_FUNCTION_TIMEOUT"),
            Setting::Memory => ("--function-memory", "KRMFN_FUNCTION_MEMORY"),
            Setting::MaxOutput => ("--function-max-output", "KRMFN_FUNCTION_MAX_OUTPUT"),
        }
    }

    /// Its variable's entries, between commas or blanks.
    fn read<'a, T>(
        self,
        variable: &impl Fn(&str) -> Option<&'a str>,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Vec<T>> {
        let (_, name) = self.flag_and_variable();
        let entries = variable(name).unwrap_or_default().split(|next: char| next == ',' || next.is_whitespace());
        let invalid = |why| Code::InvalidSetting.error(format!("{name} is not valid: {why}"));
        entries.filter(|entry| !entry.is_empty()).map(|entry| parse(entry).map_err(invalid)).collect()
    }
}

impl FunctionOptions {
    /// What the operator has set. An Application's variables all have a prefix, so it cannot set these.
    pub fn of_sidecar<'a>(variable: impl Fn(&str) -> Option<&'a str>) -> Result<Self> {
        // A relative path would lead into whichever repository is being rendered.
        let absolute = |path: PathBuf| if path.is_absolute() { Ok(path) } else { Err("a path must be absolute") };
        let stand_in = |entry: &str| parse::stand_in(entry).and_then(|(image, path)| Ok((image, absolute(path)?)));
        let default = Limits::default();
        Ok(FunctionOptions {
            is_sidecar: true,
            overrides: Setting::Override.read(&variable, stand_in)?,
            plugin_roots: Setting::PluginRoot.read(&variable, |path| absolute(path.into()))?,
            limits: Limits {
                timeout: Setting::Timeout.read(&variable, parse::time)?.pop(),
                memory: Setting::Memory.read(&variable, parse::size)?.pop().unwrap_or(default.memory),
                output: Setting::MaxOutput.read(&variable, parse::size)?.pop().unwrap_or(default.output),
            },
            ..FunctionOptions::default()
        })
    }

    /// For a hint.
    pub(super) fn name_of(&self, setting: Setting) -> &'static str {
        let (flag, variable) = setting.flag_and_variable();
        if self.is_sidecar { variable } else { flag }
    }
}

pub mod parse {
    use std::path::PathBuf;
    use std::time::Duration;

    use crate::io::process::units;

    pub fn stand_in(text: &str) -> Result<(String, PathBuf), &'static str> {
        let parts = text.split_once('=').filter(|(image, path)| !image.is_empty() && !path.is_empty());
        parts.map(|(image, path)| (image.to_owned(), path.into())).ok_or("expected IMAGE=PATH")
    }

    /// A bare number is seconds.
    pub fn time(text: &str) -> Result<Duration, &'static str> {
        let unit = if text.ends_with(|last: char| last.is_ascii_digit()) { "s" } else { "" };
        units::go_duration(&[text, unit].concat()).ok_or("expected a time such as 500ms, 30s or 2m")
    }

    pub fn size(text: &str) -> Result<usize, &'static str> {
        units::size(text).ok_or("expected a size with its unit, such as 64MiB or 1GiB")
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::parse;

    #[test]
    fn times() {
        for (text, millis) in [("0", 0), ("2", 2000), ("250ms", 250), ("1.5s", 1500), ("1m30s", 90_000)] {
            assert_eq!(parse::time(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "s", "-1s", "1d", "1..2s", "99999999999999999999999h"] {
            assert!(parse::time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes() {
        for (text, bytes) in [("10B", 10), ("64Mi", 64 << 20), ("64MiB", 64 << 20), ("0.5g", 512 << 20)] {
            assert_eq!(parse::size(text), Ok(bytes));
        }
        for text in ["", "64", "MiB", "1M2", "-1M"] {
            assert!(parse::size(text).is_err(), "{text}");
        }
    }
}
