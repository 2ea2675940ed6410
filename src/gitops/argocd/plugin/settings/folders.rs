//! Settings that single sub-applications have.

use std::collections::BTreeMap;

use super::{ALL, FOLDERS, Form, Given, PLUGINS, PLUGINS_YAML, PREPROCESSORS, PREPROCESSORS_YAML};
use super::{Setting, Settings, Written};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, did_you_mean};
use crate::io::disk::clean_text;
use crate::yaml::{Entry, Node, emit, parse};

#[derive(Default)]
pub(in crate::gitops::argocd::plugin) struct ByFolder {
    settings: BTreeMap<String, Settings>,
    /// Each name, and what to say if it is no sub-application.
    mentions: Vec<(String, Diagnostic)>,
}

impl ByFolder {
    pub(super) fn read(settings: &Settings, reporter: &Reporter) -> Result<Self> {
        let mut by_folder = ByFolder::default();
        for (map, setting) in [(&PREPROCESSORS_YAML, &PREPROCESSORS), (&PLUGINS_YAML, &PLUGINS)] {
            let origin = settings.origin(map);
            for Entry { key, value } in read_map(settings, map, reporter)?.entries() {
                // The operator's own map is for every Application, whatever folders it has.
                if !origin.starts_with("LOVELY_") {
                    let warning = Diagnostic::warning("unknown-folder", not_a_part(key)).at(key.span());
                    by_folder.mentions.push((folder_name(key), warning));
                }
                by_folder.set(key, setting, value, origin.to_owned(), reporter)?;
            }
        }
        for Entry { key: folder, value: own } in read_map(settings, &FOLDERS, reporter)?.entries() {
            by_folder
                .mentions
                .push((folder_name(folder), Code::InvalidSetting.error(not_a_part(folder)).at(folder.span())));
            for Entry { key, value } in expect_map(own, "a folder's settings")?.entries() {
                let origin = format!("{} of {}", key.text(), folder.text());
                by_folder.set(folder, local_setting(key)?, value, origin, reporter)?;
            }
        }
        Ok(by_folder)
    }

    fn set(
        &mut self,
        folder: &Node,
        setting: &Setting,
        value: &Node,
        origin: String,
        reporter: &Reporter,
    ) -> Result<()> {
        let text = |node: &Node| if node.is_scalar() { node.non_null_text().to_owned() } else { emit::styled(node) };
        let written = match setting.form {
            Form::Yaml => Written::Text(text(value)),
            _ if value.is_seq() => Written::List(value.items().iter().map(text).collect()),
            _ if value.is_map() => {
                return Err(Code::InvalidSetting.error(format!("`{origin}` cannot be a map")).at(value.span()));
            }
            _ => Written::Text(text(value)),
        };
        let own = self.settings.entry(folder_name(folder)).or_default();
        own.set(setting, Given { written, origin, is_lovely: false }, reporter).map_err(|error| error.at(value.span()))
    }

    pub fn settings(&self) -> impl Iterator<Item = &Settings> {
        self.settings.values()
    }

    /// A folder's settings: its own, and the `common` ones for the rest.
    pub fn over(&self, common: &Settings, folder: &str) -> Settings {
        let mut settings = common.clone();
        settings.0.extend(self.settings.get(folder).cloned().unwrap_or_default().0);
        settings
    }

    /// Reports the names that are not among the sub-applications.
    pub fn check(&self, parts: &[String], reporter: &Reporter) -> Result<()> {
        for (name, fault) in self.mentions.iter().filter(|(name, _)| !parts.contains(name)) {
            let hint = did_you_mean(name, parts).unwrap_or_else(|| "`krmfn render --discover` lists them".to_owned());
            let fault = fault.clone().help(hint);
            if !fault.is_warning() {
                return Err(fault);
            }
            reporter.warn(fault);
        }
        Ok(())
    }
}

fn not_a_part(folder: &Node) -> String {
    format!("`{}` is not a sub-application", folder.text())
}

fn folder_name(key: &Node) -> String {
    clean_text(key.text())
}

fn read_map(settings: &Settings, setting: &Setting, reporter: &Reporter) -> Result<Node> {
    let source = settings.source(setting, &reporter.sources)?;
    let document = source.map(|source| parse::document(&source)).transpose()?.flatten().unwrap_or_else(Node::null);
    expect_map(&document, &format!("`{}`", settings.origin(setting))).cloned()
}

fn expect_map<'a>(node: &'a Node, what: &str) -> Result<&'a Node> {
    if node.is_map() || node.is_null() {
        return Ok(node);
    }
    Err(Code::InvalidSetting.error(format!("{what} must be a map, not {}", node.kind().describe())).at(node.span()))
}

fn local_setting(key: &Node) -> Result<&'static Setting> {
    let name = key.text();
    match ALL.iter().find(|setting| setting.name == name) {
        Some(setting) if setting.is_local => Ok(setting),
        Some(_) => Err(Code::InvalidSetting.error(format!("`{name}` is for the whole application")).at(key.span())),
        None => Err(Code::InvalidSetting
            .error(format!("there is no setting `{name}`"))
            .at(key.span())
            .maybe_help(did_you_mean(name, ALL.iter().map(|setting| setting.name)))),
    }
}
