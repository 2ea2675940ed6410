//! A kustomization's charts: where each is, and how it is rendered.

use std::fs;
use std::path::{Path, PathBuf};

use super::config::{Entry, Globals};
use super::values::{Merge, Precedence};
use super::{Chart, Helm, Logins, Reference, Release, Values, read_manifests};
use crate::config::Word;
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::resource::{Context, Resource, ResourceSet};
use crate::source::{Loader, clean, read_file};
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
    /// The namespace, Kubernetes version and API versions for an entry that has none, and whether to debug.
    pub defaults: Release,
}

/// A chart, and where kustomize would have it: relative to the kustomization, unless `chartHome` is absolute.
struct Found {
    chart: Chart,
    place: PathBuf,
    is_pulled: bool,
}

impl Inflation<'_> {
    /// Each entry's objects.
    pub fn run(&self) -> Result<Vec<Vec<Resource>>> {
        let logins = self.logins();
        let inflate =
            |entry: &Spanned<Entry>| self.inflate(entry, &logins).map_err(|error| error.reached_from(entry.span));
        Diagnostic::gather(self.helm.in_parallel(self.entries, inflate))
    }

    fn boundary(&self) -> Option<&Path> {
        self.loader.folder.clone.as_deref().or(self.loader.access.boundary.as_deref())
    }

    fn logins(&self) -> Logins {
        let written = &self.globals.config_home;
        if !written.is_empty() && self.boundary().is_some() {
            let message = "`configHome` is ignored in a remote base and under Argo CD, because it can name programs";
            let warning = Diagnostic::warning("ignored-field", message).at(written.span);
            self.context.reporter.warn(warning.help("set HELM_CONFIG_HOME where krmfn runs"));
            return Logins::default();
        }
        // kustomize passes it on as written, so it is relative to the working directory.
        Logins { config_home: std::path::absolute(written.as_str()).ok(), ..Logins::default() }
    }

    fn inflate(&self, entry: &Spanned<Entry>, logins: &Logins) -> Result<Vec<Resource>> {
        if entry.name.is_empty() {
            return Err(Diagnostic::error("this chart has no `name`")
                .help("add the name that it has in its repository, or its folder in `chartHome`"));
        }
        if self.loader.access.boundary.is_some() {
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
        let mut values = vec![merge.with(|| self.main_values(entry, &found))?];
        for path in &entry.additional_values_files {
            values.push(self.values(path, &found)?);
        }
        let manifests = self.helm.template(&found.chart, &self.release(entry, values, logins))?;

        let name = format!("the output of chart `{}`", found.chart.shown);
        let mut objects = ResourceSet::default();
        for mut resource in read_manifests(&name, manifests, &self.context.at(entry.span))? {
            resource.history.from_chart = true;
            objects.push(resource);
        }
        objects.check_unique()?;
        Ok(objects.into_resources().map(|resource| *resource).collect())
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
            logins: logins.clone(),
            ..Release::default()
        }
    }

    fn place_of(&self, entry: &Entry) -> PathBuf {
        let home = if self.globals.chart_home.is_empty() { "charts" } else { self.globals.chart_home.as_str() };
        let has_own_folder = !entry.version.is_empty() && !entry.repo.is_empty();
        let folder = if has_own_folder { format!("{}-{}", entry.name, entry.version) } else { String::new() };
        // Joined as in Go, where a name that starts with `/` stays below the home.
        clean(Path::new(&format!("{home}/{folder}/{}", entry.name)))
    }

    fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        clean(&self.loader.folder.path.join(path))
    }

    fn find(&self, entry: &Entry, logins: &Logins) -> Result<Found> {
        let place = self.place_of(entry);
        let shown = self.loader.folder.show(&place);
        let folder = fs::canonicalize(self.absolute(&place)).ok().filter(|folder| folder.is_dir());
        if let Some(folder) = folder {
            self.loader.check_confined(&folder, &shown)?;
            let chart = Chart { folder, shown, boundary: self.boundary().map(Path::to_owned) };
            return Ok(Found { chart, place, is_pulled: false });
        }
        // In kustomize, an entry without a repository finds what another entry has pulled.
        let mut candidates = std::iter::once(entry).chain(self.entries.iter().map(|other| &other.value));
        let Some(source) = candidates.find(|other| !other.repo.is_empty() && self.place_of(other) == place) else {
            return Err(self.no_chart(entry, &place, &shown));
        };
        let reference =
            Reference { repository: &source.repo, name: &source.name, version: &source.version, devel: source.devel };
        let chart = self.helm.pull(reference, logins)?;
        Ok(Found { chart, place, is_pulled: true })
    }

    fn no_chart(&self, entry: &Entry, place: &Path, shown: &str) -> Diagnostic {
        let home = self.absolute(place).parent().and_then(|home| fs::canonicalize(home).ok());
        let home = home.filter(|home| self.loader.check_confined(home, "").is_ok());
        let listing = home.and_then(|home| fs::read_dir(home).ok()).into_iter().flatten().flatten();
        let hint = did_you_mean(&entry.name, listing.filter_map(|found| found.file_name().into_string().ok()));
        Diagnostic::error(format!("there is no chart at `{shown}`, and no `repo` to pull it from"))
            .help(hint.unwrap_or_else(|| "add `repo`, or point `helmGlobals.chartHome` at the charts' folder".into()))
    }

    fn main_values(&self, entry: &Entry, found: &Found) -> Result<Values> {
        if !entry.values_file.is_empty() {
            return self.values(&entry.values_file, found);
        }
        if !found.chart.folder.join(DEFAULT_VALUES).exists() {
            return Ok(Values { shown: DEFAULT_VALUES.to_owned(), content: Vec::new() });
        }
        let path = found.place.join(DEFAULT_VALUES).to_string_lossy().as_ref().into();
        self.values(&Word::new(path, self.globals.chart_home.span.or(entry.name.span)), found)
    }

    /// A path into the folder where kustomize would have pulled the chart leads into the cached chart.
    fn values(&self, path: &Word, found: &Found) -> Result<Values> {
        let absolute = self.absolute(path.as_str());
        let (shown, content) = match absolute.strip_prefix(self.absolute(&found.place)) {
            Ok(inner) if found.is_pulled => {
                let shown = format!("{}/{}", found.chart.shown, inner.display());
                let missing =
                    |_| Diagnostic::error(format!("chart `{}` has no file `{}`", found.chart.shown, inner.display()));
                (shown, read_file(&found.chart.folder.join(inner)).map_err(|error| missing(error).at(path.span))?)
            }
            _ => self.loader.bytes(path)?,
        };
        Ok(Values { shown, content })
    }
}

/// Unlike a chart's templates, this one may read the environment, which under Argo CD is not the Application's.
pub(super) fn check_name_template(template: &str) -> Result<()> {
    let actions = template.split_once("{{").map_or("", |(_, rest)| rest);
    let mut words = actions.split(|character: char| !character.is_ascii_alphabetic());
    words.find(|word| matches!(*word, "env" | "expandenv" | "getHostByName")).map_or(Ok(()), |function| {
        Err(Diagnostic::error(format!("`nameTemplate` cannot use `{function}` under Argo CD"))
            .help("set `releaseName`"))
    })
}
