//! An Application's settings, from flags, parameters and argocd-lovely-plugin's variables.

mod arguments;
mod folders;
mod slips;
mod table;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use arguments::{Argument, Syntax};
use folders::ByFolder;
use serde::Deserialize;
pub use table::*;

use super::Environment;
use super::environment::PLUGIN_PREFIX;
use crate::diagnostic::{
    Code, Diagnostic, Policy, Reporter, Result, SourceFile, SourceMap, WARNING_NAMES, no_such_warning,
};
use crate::yaml::scalar::go_bool;

const PARAMETERS: &str = "ARGOCD_APP_PARAMETERS";

#[derive(Clone)]
pub enum Written {
    Text(String),
    List(Vec<String>),
}

#[derive(Clone)]
struct Given {
    written: Written,
    /// What messages call it: a flag, a parameter or a variable.
    origin: String,
    /// Whether lovely's rules for lists and booleans apply.
    is_lovely: bool,
}

#[derive(Clone, Default)]
pub(super) struct Settings(BTreeMap<&'static str, Given>);

#[derive(Deserialize)]
struct Parameter {
    #[serde(default)]
    name: String,
    string: Option<String>,
    array: Option<Vec<String>>,
    map: Option<BTreeMap<String, String>>,
}

/// As Argo CD spells a parameter's name after `PARAM_`.
pub fn variable_name(name: &str) -> String {
    name.to_ascii_uppercase().replace(|character: char| !character.is_ascii_alphanumeric(), "_")
}

struct Places<'a> {
    flags: &'a [(&'static str, Written)],
    parameters: Vec<Parameter>,
    environment: &'a Environment,
}

impl Places<'_> {
    fn find(&self, setting: &Setting) -> Result<Option<Given>> {
        if let Some((name, written)) = self.flags.iter().find(|(name, _)| *name == setting.name) {
            return Ok(Some(Given { written: written.clone(), origin: format!("--{name}"), is_lovely: false }));
        }
        let name = variable_name(setting.name);
        let native = self.parameter(&name, false)?;
        if native.is_some() || !setting.is_in_lovely {
            return Ok(native);
        }
        let name = setting.lovely_name();
        let variable = |prefix| self.variable(format!("{prefix}{name}"), true);
        Ok(self.parameter(&name, true)?.or_else(|| variable(PLUGIN_PREFIX)).or_else(|| variable("")))
    }

    fn parameter(&self, name: &str, is_lovely: bool) -> Result<Option<Given>> {
        let Some(parameter) = self.parameters.iter().rfind(|parameter| variable_name(&parameter.name) == name) else {
            return Ok(self.variable(format!("PARAM_{name}"), is_lovely));
        };
        let origin = parameter.name.clone();
        let written = match parameter {
            Parameter { string: Some(text), .. } => Written::Text(text.clone()),
            Parameter { array: Some(items), .. } => Written::List(items.clone()),
            Parameter { map: Some(_), .. } => {
                return Err(Code::InvalidSetting
                    .error(format!("the parameter `{origin}` cannot be a `map`"))
                    .help("write YAML as a `string`, and a list as an `array`"));
            }
            _ => Written::Text(String::new()),
        };
        Ok(Some(Given { written, origin, is_lovely }))
    }

    fn variable(&self, name: String, is_lovely: bool) -> Option<Given> {
        Some(Given { written: Written::Text(self.environment.get(&name)?.to_owned()), origin: name, is_lovely })
    }
}

impl Settings {
    /// Those of the whole application, and those that single folders have.
    pub fn read(
        flags: &[(&'static str, Written)],
        environment: &Environment,
        reporter: &Reporter,
    ) -> Result<(Settings, ByFolder)> {
        let json = environment.get(PARAMETERS).filter(|json| !json.is_empty()).unwrap_or("null");
        // The reader's own message may quote a value.
        let parameters: Option<Vec<Parameter>> = serde_json::from_str(json)
            .map_err(|_| Code::InvalidSetting.error(format!("{PARAMETERS} is not a JSON list of parameters")))?;
        let places = Places { flags, parameters: parameters.unwrap_or_default(), environment };
        places.warn_of_slips(reporter);
        let mut settings = Settings::default();
        for setting in ALL {
            places.find(setting)?.map(|given| settings.set(setting, given, reporter)).transpose()?;
        }
        let by_folder = ByFolder::read(&settings, reporter)?;
        Ok((settings, by_folder))
    }

    fn set(&mut self, setting: &Setting, given: Given, reporter: &Reporter) -> Result<()> {
        let origin = &given.origin;
        match (setting.form, &given.written) {
            (Form::Text | Form::Yaml | Form::Switch(_), Written::List(_)) => {
                return Err(Code::InvalidSetting.error(format!("`{origin}` must be a string, not a list")));
            }
            (Form::Switch(default), Written::Text(text)) if !text.is_empty() && go_bool(text).is_none() => {
                if !given.is_lovely {
                    return Err(Code::InvalidSetting.error(format!("`{origin}` must be `true` or `false`")));
                }
                let message = format!("`{origin}` is neither `true` nor `false`, and counts as `{default}`");
                reporter.warn(Diagnostic::warning("ignored-setting", message));
            }
            _ => {}
        }
        self.0.insert(setting.name, given);
        Ok(())
    }

    /// The name under which the user gave it.
    pub fn origin(&self, setting: &Setting) -> &str {
        self.0.get(setting.name).map_or(setting.name, |given| &given.origin)
    }

    /// Whether it has a value that is not the operator's, which is for every Application.
    pub fn is_given_by_application(&self, setting: &Setting) -> bool {
        let has_value = self.text(setting).is_some() || self.list(setting).is_ok_and(|items| !items.is_empty());
        has_value && self.origin(setting) != setting.lovely_name()
    }

    /// Says which setting an error is about.
    pub fn blame(&self, setting: &Setting, error: Diagnostic) -> Diagnostic {
        error.note(format!("this comes from `{}`", self.origin(setting)))
    }

    /// `None` if it is unset or empty.
    pub fn text(&self, setting: &Setting) -> Option<&str> {
        match &self.0.get(setting.name)?.written {
            Written::Text(text) if !text.trim().is_empty() => Some(text),
            _ => None,
        }
    }

    pub fn is_on(&self, setting: &Setting) -> bool {
        self.text(setting).and_then(go_bool).unwrap_or(setting.form == Form::Switch(true))
    }

    /// It may hold secrets, so messages never quote it.
    pub fn source(&self, setting: &Setting, sources: &SourceMap) -> Result<Option<Arc<SourceFile>>> {
        self.text(setting).map(|text| sources.add_private(self.origin(setting), text.replace("\r\n", "\n"))).transpose()
    }

    pub fn list(&self, setting: &Setting) -> Result<Vec<String>> {
        let Some(Given { written, origin, is_lovely }) = self.0.get(setting.name) else { return Ok(Vec::new()) };
        let items = match (written, setting.form, is_lovely) {
            (Written::List(items), Form::Arguments, _) => return Ok(items.clone()),
            (Written::List(items), ..) => Some(items.clone()),
            (Written::Text(text), Form::Entries, true) => arguments::split_as_lovely(text, |next| next == ','),
            (Written::Text(text), _, true) => arguments::split_as_lovely(text, char::is_whitespace),
            (Written::Text(text), Form::Entries, false) => Some(vec![text.clone()]),
            (Written::Text(text), _, false) => shlex::split(text),
        };
        let items =
            items.ok_or_else(|| Code::InvalidSetting.error(format!("`{origin}` has a quote that is never closed")))?;
        Ok(items.into_iter().filter(|item| !item.trim().is_empty()).collect())
    }

    pub fn policy(&self) -> Result<Policy> {
        let kinds = |setting: &Setting| {
            let items = self.list(setting)?;
            let names = items.iter().flat_map(|item| item.split(',')).map(str::trim).filter(|name| !name.is_empty());
            let known = |name: &str| {
                if WARNING_NAMES.contains(&name) {
                    return Ok(name.to_owned());
                }
                let (message, help) = no_such_warning(name);
                Err(self.blame(setting, Code::InvalidSetting.error(message).maybe_help(help)))
            };
            names.map(known).collect::<Result<Vec<_>>>()
        };
        Ok(Policy { is_strict: self.is_on(&STRICT), is_quiet: false, allowed: kinds(&ALLOW)?, denied: kinds(&DENY)? })
    }

    /// The program that a `-path` setting names, unless that is just the `usual` one.
    pub fn program(&self, setting: &Setting, usual: &str) -> Option<&str> {
        self.text(setting).filter(|program| *program != usual)
    }

    /// Whether they ask for something that depends on the operator's trust.
    pub fn names_programs(&self) -> bool {
        let has_items = |setting| !self.list(setting).is_ok_and(|items| items.is_empty());
        has_items(&PREPROCESSORS) || has_items(&PLUGINS) || self.is_on(&ENV_PROPAGATION)
    }
}
