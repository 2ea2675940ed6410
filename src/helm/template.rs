//! `helm template`.

use std::ffi::OsString;
use std::path::Path;

use super::dependencies::Subject;
use super::masks::Masks;
use super::message::{Wording, without_secrets};
use super::program::{check_operand, flag};
use super::renders::Render;
use super::{Chart, Helm, Logins};
use crate::diagnostic::{Code, Reporter, Result};
use crate::io::cache;

/// A values file. The caller reads it, and so decides what may be read.
#[derive(Clone)]
pub struct Values {
    /// What messages call it.
    pub shown: String,
    pub content: Vec<u8>,
}

/// One value, by its path in the syntax of `--set`. Commas in the value are text, except within `{a,b}`.
#[derive(Clone)]
pub enum Parameter {
    /// `--set`
    Typed { path: String, value: String },
    /// `--set-string`
    Text { path: String, value: String },
    /// `--set-file`
    File { path: String, content: Vec<u8> },
}

/// How to render a chart. Empty text means "not set".
#[derive(Clone, Default)]
pub struct Release {
    pub name: String,
    pub name_template: String,
    pub namespace: String,
    pub kube_version: String,
    pub api_versions: Vec<String>,
    /// Takes the place of the chart's own `values.yaml`, so that a default can be removed.
    pub default_values: Option<Vec<u8>>,
    /// Later ones win.
    pub values: Vec<Values>,
    pub parameters: Vec<Parameter>,
    pub include_crds: bool,
    pub skip_tests: bool,
    pub skip_hooks: bool,
    pub debug: bool,
    /// Passed as they are, with paths relative to the chart's folder: the caller must trust them. They override
    /// `kube_version`, and give way to `namespace` and `values`.
    pub extra_arguments: Vec<String>,
    /// Whether subcharts of other versions are replaced, as by `helm dependency build`, even if none is missing.
    pub rebuilds_dependencies: bool,
    /// Whether helm is run even if it has rendered the same before, and its result is not stored.
    pub skips_cache: bool,
    /// For missing dependencies.
    pub logins: Logins,
}

impl Helm {
    /// The chart's manifests, as helm prints them. Missing dependencies are fetched, and the chart is left as it is.
    pub fn render(&self, chart: &Chart, release: &Release, reporter: &Reporter) -> Result<Vec<u8>> {
        check_operand("release name", &release.name)?;
        let scratch = self.cache.scratch()?;
        let scratch = scratch.path();
        let mut wording = Wording::default();
        let mut arguments = release.options();
        arguments.extend(release.value_arguments(scratch, &mut wording)?);
        arguments.push(if release.name.is_empty() { "--generate-name".into() } else { release.name.as_str().into() });

        let default_values = release.default_values.as_deref();
        let (logins, rebuilds) = (&release.logins, release.rebuilds_dependencies);
        let subject = Subject { helm: self, chart, logins, default_values, rebuilds, reporter, parent: None };
        let output = subject.run(scratch, &mut wording, |folder| {
            let run = |folder: &Path| {
                let command = match release.extra_arguments[..] {
                    [] => self.bare_command(scratch),
                    _ => {
                        self.command(scratch).current_dir(if chart.tree.is_on_disk() { &chart.folder } else { folder })
                    }
                };
                self.run(command.arg("template").args(&arguments).arg(folder))
            };
            Render::of(self, folder, release).map_or_else(|| run(folder), |render| render.or_run(run))
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        wording.masks = Masks::of(release);
        let failure = wording.failure(&format!("render chart `{}`", chart.shown), &output);
        let rendered = String::from_utf8_lossy(&output.stdout);
        if release.debug && !rendered.trim().is_empty() {
            return Err(failure.note(format!("helm rendered:\n{}", without_secrets(&rendered, &wording.masks))));
        }
        Err(failure)
    }
}

impl Release {
    pub(super) fn options(&self) -> Vec<OsString> {
        let given = |name: &str, value: &str| (!value.is_empty()).then(|| flag(name, value));
        let switches = [
            ("--include-crds", self.include_crds),
            ("--skip-tests", self.skip_tests),
            ("--no-hooks", self.skip_hooks),
            ("--debug", self.debug),
        ];
        let mut options: Vec<OsString> = switches.iter().filter(|(_, on)| *on).map(|(name, _)| name.into()).collect();
        options.extend(given("name-template", &self.name_template));
        options.extend(given("kube-version", &self.kube_version));
        options.extend(self.api_versions.iter().map(|version| flag("api-versions", version)));
        // It would write to the source tree, and missing dependencies are fetched without it.
        let extra = self.extra_arguments.iter().filter(|word| !word.starts_with("--dependency-update"));
        options.extend(extra.map(OsString::from));
        options.extend(given("namespace", &self.namespace));
        options
    }

    fn value_arguments(&self, scratch: &Path, wording: &mut Wording) -> Result<Vec<OsString>> {
        let store = |name: String, content: &[u8]| {
            let path = scratch.join(name);
            cache::write(&path, content).map(|()| path)
        };
        let mut arguments = Vec::new();
        for (index, values) in self.values.iter().enumerate() {
            let path = store(format!("values-{index}.yaml"), &values.content)?;
            wording.rename(&path, &values.shown);
            arguments.push(flag("values", csv_field(&path.to_string_lossy())));
        }
        for (index, parameter) in self.parameters.iter().enumerate() {
            let (name, path, value) = match parameter {
                Parameter::Typed { path, value } => ("set", path, escape_commas(value)),
                Parameter::Text { path, value } => ("set-string", path, escape_commas(value)),
                Parameter::File { path, content } => {
                    // helm would read `a=/any/file,b` as two files.
                    check_value_path(path)?;
                    ("set-file", path, escape_commas(&store(format!("file-{index}"), content)?.to_string_lossy()))
                }
            };
            arguments.push(flag(name, format!("{path}={value}")));
        }
        Ok(arguments)
    }
}

fn check_value_path(path: &str) -> Result<()> {
    if path.contains('=') {
        return Err(Code::InvalidValue.error(format!("a file parameter's name cannot hold `=`: `{path}`")));
    }
    Ok(())
}

/// helm reads `--values` as a line of CSV.
fn csv_field(text: &str) -> String {
    if text.contains([',', '"', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}

fn escape_commas(value: &str) -> String {
    if value.starts_with('{') && value.ends_with('}') {
        return value.to_owned();
    }
    value.replace("\\,", ",").replace(',', "\\,")
}
