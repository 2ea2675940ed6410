//! A kustomization's charts: where each is, and how it is rendered.

use std::path::{Path, PathBuf};

use super::config::{Entry, Globals};
use super::values::{Merge, Precedence};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, likely_meant};
use crate::helm::{Chart, Helm, Logins, Release, Values, rendered_source};
use crate::io::disk::{absolute, clean};
use crate::io::tree::{cannot_read, is_outside};
use crate::kube::resource::{Context, Resource, ResourceSet, objects};
use crate::kustomize::config::SpannedText;
use crate::kustomize::loader::{Folder, Loader};
use crate::yaml::Text;
use crate::yaml::decode::Spanned;

const DEFAULT_VALUES: &str = "values.yaml";

/// The charts of one kustomization, or of one generator's configuration.
pub struct Inflation<'a> {
    pub helm: &'a Helm,
    pub loader: Loader<'a>,
    pub context: &'a Context<'a>,
    pub globals: &'a Globals,
    pub entries: &'a [Spanned<Entry>],
    /// The namespace, Kubernetes version and API versions for an entry that has none, and the switches of the run.
    pub defaults: Release,
}

/// A chart, and where kustomize would have it.
struct PlacedChart {
    chart: Chart,
    place: PathBuf,
    is_pulled: bool,
}

impl Inflation<'_> {
    /// Each entry's objects.
    pub fn run(&self) -> Result<Vec<Vec<Resource>>> {
        let logins = logins(self.globals, self.loader.folder, self.context.reporter);
        let inflate =
            |entry: &Spanned<Entry>| self.inflate(entry, &logins).map_err(|error| error.reached_from(entry.span));
        Diagnostic::gather(self.helm.in_parallel(self.entries, inflate))
    }

    fn inflate(&self, entry: &Spanned<Entry>, logins: &Logins) -> Result<Vec<Resource>> {
        if entry.name.is_empty() {
            return Err(Code::MissingField
                .error("this chart has no `name`")
                .help("add the name that it has in its repository, or its folder in `chartHome`"));
        }
        if self.loader.folder.route().last().is_some_and(|top| !top.is_remote && top.tree.root().is_some()) {
            check_name_template(&entry.name_template)?;
        }
        let precedence = Precedence::parse(&entry.values_merge)?;
        let found = self.find(entry, logins)?;
        let merge = Merge {
            inline: &entry.values_inline,
            precedence,
            has_chart_defaults: entry.values_file.is_empty(),
            reporter: self.context.reporter,
        };
        let (merged, lost_nulls) = merge.with(|| self.main_values(entry, &found))?;
        let mut values = vec![merged];
        for path in &entry.additional_values_files {
            values.push(self.values(path, &found)?);
        }
        lost_nulls.warn(&found.chart, &values[1..], self.context.reporter);
        // What a published chart holds is not for its user to mend.
        let unheard = self.context.reporter.fork();
        let reporter = if found.is_pulled { &unheard } else { self.context.reporter };
        let manifests = self.helm.render(&found.chart, &self.release(entry, values, logins), reporter)?;

        let name = format!("the output of chart `{}`", found.chart.shown);
        let (context, mut rendered) = (self.context.at(entry.span), ResourceSet::default());
        for object in objects(&*rendered_source(&name, manifests, &context.reporter.sources)?)? {
            let mut resource = Resource::new(object, &context);
            resource.history.from_chart = true;
            rendered.push(resource);
        }
        rendered.check_unique()?;
        Ok(rendered.into_resources().map(|resource| *resource).collect())
    }

    fn release(&self, entry: &Entry, values: Vec<Values>, logins: &Logins) -> Release {
        let own_or = |own: &Text, default: &String| if own.is_empty() { default.clone() } else { own.to_string() };
        Release {
            name: entry.release_name.to_string(),
            name_template: entry.name_template.to_string(),
            namespace: own_or(&entry.namespace, &self.defaults.namespace),
            kube_version: own_or(&entry.kube_version, &self.defaults.kube_version),
            api_versions: match entry.api_versions[..] {
                [] => self.defaults.api_versions.clone(),
                _ => entry.api_versions.iter().map(Text::to_string).collect(),
            },
            values,
            include_crds: entry.include_crds,
            skip_tests: entry.skip_tests,
            skip_hooks: entry.skip_hooks,
            debug: entry.debug || self.defaults.debug,
            skips_cache: self.defaults.skips_cache,
            logins: logins.clone(),
            ..Release::default()
        }
    }

    fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        clean(&self.loader.folder.path.join(path))
    }

    fn find(&self, entry: &Entry, logins: &Logins) -> Result<PlacedChart> {
        let place = entry.place(self.globals);
        let shown = self.loader.folder.show(&place);
        match self.loader.find(&place) {
            Ok(found) if found.is_folder() => {
                let chart = Chart { folder: found.path, shown, tree: self.loader.folder.tree.clone() };
                return Ok(PlacedChart { chart, place, is_pulled: false });
            }
            Err(error) if is_outside(&error) && entry.repo.is_empty() => return Err(cannot_read(&shown, &error)),
            _ => {}
        }
        // In kustomize, an entry without a repository finds what another entry has pulled.
        let mut candidates = std::iter::once(entry).chain(self.entries.iter().map(|other| &other.value));
        let Some(source) = candidates.find(|other| !other.repo.is_empty() && other.place(self.globals) == place) else {
            return Err(self.no_chart(entry, &place, &shown));
        };
        let chart = self.helm.pull(source.reference(), logins)?;
        Ok(PlacedChart { chart, place, is_pulled: true })
    }

    fn no_chart(&self, entry: &Entry, place: &Path, shown: &str) -> Diagnostic {
        let folder = self.loader.folder;
        let is_chart = |name: &str| self.loader.find(place.with_file_name(name).join("Chart.yaml")).is_ok();
        let hint = likely_meant(&entry.name, folder.tree.names_in(&folder.path, place.join("..")), is_chart);
        Code::FileNotFound
            .error(format!("there is no chart at `{shown}`, and no `repo` to pull it from"))
            .help(hint.unwrap_or_else(|| "add `repo`, or point `helmGlobals.chartHome` at the charts' folder".into()))
    }

    fn main_values(&self, entry: &Entry, found: &PlacedChart) -> Result<Values> {
        if !entry.values_file.is_empty() {
            return self.values(&entry.values_file, found);
        }
        if found.chart.tree.find(&found.chart.folder, DEFAULT_VALUES).is_err_and(|error| !is_outside(&error)) {
            return Ok(Values { shown: DEFAULT_VALUES.to_owned(), content: Vec::new() });
        }
        let path = found.place.join(DEFAULT_VALUES).to_string_lossy().as_ref().into();
        self.values(&SpannedText::new(path, self.globals.chart_home.span.or(entry.name.span)), found)
    }

    /// A path into the folder where kustomize would have pulled the chart leads into the cached chart.
    fn values(&self, path: &SpannedText, found: &PlacedChart) -> Result<Values> {
        let absolute = self.absolute(path.as_str());
        let (shown, content) = match absolute.strip_prefix(self.absolute(&found.place)) {
            Ok(inner) if found.is_pulled => {
                let shown = format!("{}/{}", found.chart.shown, inner.display());
                let missing = |_| {
                    Code::FileNotFound.error(format!("chart `{}` has no file `{}`", found.chart.shown, inner.display()))
                };
                (shown, found.chart.read(inner).map_err(|error| missing(error).at(path.span))?)
            }
            _ => self.loader.bytes(path)?,
        };
        Ok(Values { shown, content })
    }
}

pub fn logins(globals: &Globals, folder: &Folder, reporter: &Reporter) -> Logins {
    let written = &globals.config_home;
    if !written.is_empty() && folder.tree.root().is_some() {
        let message = "`configHome` is ignored in a remote base and under Argo CD, because it can name programs";
        let warning = Diagnostic::warning("ignored-field", message).at(written.span);
        reporter.warn(warning.help("set HELM_CONFIG_HOME where krmfn runs"));
        return Logins::default();
    }
    // kustomize passes it on as written, so it is relative to the working directory.
    Logins { config_home: (!written.is_empty()).then(|| absolute(Path::new(written.as_str()))), ..Logins::default() }
}

/// Unlike a chart's templates, this one may read the environment, which under Argo CD is not the Application's.
fn check_name_template(template: &str) -> Result<()> {
    let actions = template.split_once("{{").map_or("", |(_, rest)| rest);
    let mut words = actions.split(|character: char| !character.is_ascii_alphabetic());
    words.find(|word| matches!(*word, "env" | "expandenv" | "getHostByName")).map_or(Ok(()), |function| {
        Err(Code::Unsupported
            .error(format!("`nameTemplate` cannot use `{function}` under Argo CD"))
            .help("set `releaseName`"))
    })
}

#[test]
fn a_name_template_that_reads_variables_is_recognised() {
    assert!(
        [r#"{{ env "WORD" }}"#, r#"{{"$WORD"|expandenv}}"#]
            .iter()
            .all(|template| check_name_template(template).is_err())
    );
    assert!(check_name_template(r#"env-{{ lower "ENVOY" }}"#).is_ok());
}
