//! The files that the user hands over, sorted by what they hold.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::application::Application;
use super::document::Fields;
use super::generate::{Api, Cluster, Endpoint, Fixtures};
use super::shape::{Expected, conform};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile, closest, did_you_mean};
use crate::gitops::source::opened;
use crate::io::named_file;
use crate::yaml::decode::{Decode, Rules};
use crate::yaml::{Node, Text, parse};

const GROUP: &str = "argoproj.io";
const KINDS: [&str; 2] = ["ApplicationSet", "Application"];

#[derive(Default)]
pub struct Options {
    pub files: Vec<PathBuf>,
    pub clusters: Option<PathBuf>,
    pub fixtures: Option<PathBuf>,
    /// The name of a plugin's ConfigMap, and its URL.
    pub plugins: Vec<(String, String)>,
    /// A host, and the environment variable with its token.
    pub tokens: Vec<(String, String)>,
    pub new_file_globbing: bool,
    pub offline: bool,
}

/// What the files hold, with all that generators may consult in the place of a cluster.
pub struct Input {
    pub(super) sets: Vec<Node>,
    pub(super) applications: Vec<Application>,
    /// `None` if there is no file of clusters.
    pub(super) clusters: Option<Vec<Cluster>>,
    /// By the name of their ConfigMap.
    pub(super) plugins: BTreeMap<Text, Endpoint>,
    pub(super) fixtures: Option<Fixtures>,
    pub(super) api: Api,
    pub(super) new_file_globbing: bool,
}

impl Input {
    pub fn read(options: &Options, reporter: &Reporter) -> Result<Self> {
        let read =
            |file: &Option<PathBuf>| file.as_ref().map(|file| named_file::read(file, &reporter.sources)).transpose();
        Input::with_texts(options, read(&options.clusters)?.as_deref(), read(&options.fixtures)?.as_deref(), reporter)
    }

    /// With these in the place of the two files that the options name.
    pub fn with_texts(
        options: &Options,
        cluster_text: Option<&SourceFile>,
        fixtures: Option<&SourceFile>,
        reporter: &Reporter,
    ) -> Result<Self> {
        let (files, new_file_globbing) = (&options.files, options.new_file_globbing);
        let fixtures = fixtures.map(|text| Fixtures::read(text, reporter)).transpose()?;
        let api = Api::new(&options.tokens, options.offline)?;
        let (sets, applications, clusters, plugins) = Default::default();
        let mut input = Input { sets, applications, clusters, plugins, fixtures, api, new_file_globbing };
        let mut namesake = None;
        for file in files {
            let objects = objects_in(&*named_file::read(file, &reporter.sources)?)?;
            input.add_plugins(&objects)?;
            for object in &objects {
                match argo_kind(object)? {
                    "ApplicationSet" => input.sets.push(object.clone()),
                    "Application" => input.applications.push(Application::read(object, reporter)?),
                    _ if KINDS.contains(&object.text_of("kind")) => namesake = Some(object.span_of("apiVersion")),
                    _ => {}
                }
            }
        }
        if !files.is_empty() && input.sets.is_empty() && input.applications.is_empty() {
            let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
            return Err(Code::EmptyInput
                .error(format!("there is no ApplicationSet or Application in {}", names.join(", ")))
                .label(namesake.unwrap_or_default(), format!("Argo CD's kinds are those of `{GROUP}`")));
        }
        if let Some(text) = cluster_text {
            let objects = objects_in(text)?;
            input.add_plugins(&objects)?;
            input.clusters = Some(clusters_among(&objects, reporter)?);
        }
        for (name, url) in &options.plugins {
            let seconds = input.plugins.get(name.as_str()).and_then(|endpoint| endpoint.seconds);
            input.plugins.insert(name.as_str().into(), Endpoint { url: url.clone(), token: None, seconds });
        }
        Ok(input)
    }

    /// A token comes only from a Secret in the same file, so that no other file can say where it goes.
    fn add_plugins(&mut self, objects: &[Node]) -> Result<()> {
        for config_map in of_kind(objects, "ConfigMap") {
            let data = config_map.field("data");
            if data.text_of("baseUrl").is_empty() {
                continue;
            }
            let reference = data.text_of("token").strip_prefix('$').unwrap_or("");
            let (secret, key) = reference.split_once(':').unwrap_or(("argocd-secret", reference));
            let secret = of_kind(objects, "Secret").find(|object| name_of(object) == secret);
            let token = secret.map(secret_data).transpose()?.and_then(|mut data| data.remove(key));
            let seconds = data.get("requestTimeout").map(|timeout| {
                let error = Code::InvalidValue.error("`requestTimeout` must be a number of seconds").at(timeout.span());
                timeout.text().parse::<u16>().map_err(|_| error)
            });
            let endpoint = Endpoint { url: data.text_of("baseUrl").to_owned(), token, seconds: seconds.transpose()? };
            self.plugins.insert(name_of(config_map).into(), endpoint);
        }
        Ok(())
    }
}

pub fn conformed(node: &Node, shape: &Expected, reporter: &Reporter) -> Result<Node> {
    let mut warnings = Vec::new();
    let conformed = conform(node, shape, &mut warnings);
    warnings.into_iter().for_each(|warning| reporter.warn(warning));
    conformed
}

/// Also those in what `-o json` prints, with or without `--render`, and in what `jq` makes of that.
fn objects_in(text: &SourceFile) -> Result<Vec<Node>> {
    let values = parse::documents_or_json_values(text)?;
    let items =
        values.iter().flat_map(|value| if value.is_seq() { value.items() } else { std::slice::from_ref(value) });
    let objects = items.flat_map(|item| match item.get("kind") {
        None if item.get("application").is_some() => item.list("manifests"),
        _ => std::slice::from_ref(item),
    });
    Ok(opened(objects.cloned().collect()))
}

/// Empty for another group's. An object without an `apiVersion` is taken for Argo CD's.
fn argo_kind(object: &Node) -> Result<&str> {
    let (kind, version) = (object.text_of("kind"), object.text_of("apiVersion"));
    let misspelt = |key: &str, help: String| {
        let error = Code::InvalidApplicationSet.error(format!("unknown {key} `{}`", object.text_of(key)));
        Err(error.at(object.span_of(key)).help(help))
    };
    match version.split('/').next().unwrap_or_default() {
        "" | GROUP if KINDS.contains(&kind) => Ok(kind),
        "" | GROUP => did_you_mean(kind, KINDS).map_or(Ok(""), |help| misspelt("kind", help)),
        group if KINDS.contains(&kind) && closest(group, [GROUP, "argoproj"]).is_some() => {
            misspelt("apiVersion", format!("did you mean `{GROUP}/v1alpha1`?"))
        }
        _ => Ok(""),
    }
}

/// Of Kubernetes' core group.
fn of_kind<'a>(objects: &'a [Node], kind: &'a str) -> impl Iterator<Item = &'a Node> {
    objects.iter().filter(move |object| object.text_of("kind") == kind && !object.text_of("apiVersion").contains('/'))
}

fn name_of(object: &Node) -> &str {
    object.get("metadata").map_or("", |metadata| metadata.text_of("name"))
}

fn texts(map: &Node) -> Result<BTreeMap<Text, Text>> {
    Decode::decode(map, Rules::LOOSE)
}

fn secret_data(secret: &Node) -> Result<BTreeMap<Text, Text>> {
    let (encoded, mut data) = (secret.field("data"), BTreeMap::new());
    for (key, value) in texts(&encoded)? {
        let bytes = BASE64_STANDARD.decode(value.replace("\n", "").as_bytes()).map_err(|_| {
            // A position would show the line, and with it the value.
            let error =
                Code::InvalidValue.error(format!("`data.{key}` of the Secret `{}` is not base64", name_of(secret)));
            error.at(secret.field("metadata").span_of("name")).help("plain text goes under `stringData`")
        })?;
        data.insert(key, Text::from(String::from_utf8_lossy(&bytes).as_ref()));
    }
    data.extend(texts(&secret.field("stringData"))?);
    Ok(data)
}

fn clusters_among(objects: &[Node], reporter: &Reporter) -> Result<Vec<Cluster>> {
    const LABEL: &str = "argocd.argoproj.io/secret-type";
    let mut clusters = BTreeMap::new();
    for secret in of_kind(objects, "Secret") {
        let (metadata, data) = (secret.field("metadata"), secret_data(secret)?);
        let (labels, annotations) = (texts(&metadata.field("labels"))?, texts(&metadata.field("annotations"))?);
        let value = |key: &str| data.get(key).cloned().unwrap_or_default();
        let span = metadata.span_of("name");
        if labels.get(LABEL).is_some_and(|kind| kind == "cluster") {
            let (name, server, project) = (value("name"), value("server"), value("project"));
            clusters.insert(name.clone(), Cluster { name, server, project, labels, annotations, span });
        } else if data.contains_key("server") {
            let message = format!("the Secret `{}` is not a cluster to Argo CD", name_of(secret));
            reporter.warn(
                Diagnostic::warning("unlabelled-cluster", message)
                    .at(span)
                    .help(format!("label it `{LABEL}: cluster`")),
            );
        }
    }
    Ok(clusters.into_values().collect())
}
