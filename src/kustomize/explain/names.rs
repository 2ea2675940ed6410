//! Finds the resource that a user means, by any name that kubectl would take for its kind.

use crate::diagnostic::{Code, Diagnostic, Result, likely_meant};
use crate::kube::resource::{Id, Resource};
use crate::kustomize::build::Built;
use crate::yaml::Node;

/// Those that the API server lists for its own kinds.
#[rustfmt::skip]
const SHORT_NAMES: [(&str, &str); 29] = [
    ("cj", "CronJob"), ("cm", "ConfigMap"), ("crd", "CustomResourceDefinition"), ("crds", "CustomResourceDefinition"),
    ("cs", "ComponentStatus"), ("csr", "CertificateSigningRequest"), ("deploy", "Deployment"), ("ds", "DaemonSet"),
    ("ep", "Endpoints"), ("ev", "Event"), ("hpa", "HorizontalPodAutoscaler"), ("ing", "Ingress"), ("ip", "IPAddress"),
    ("limits", "LimitRange"), ("netpol", "NetworkPolicy"), ("no", "Node"), ("ns", "Namespace"), ("pc", "PriorityClass"),
    ("pdb", "PodDisruptionBudget"), ("po", "Pod"), ("pv", "PersistentVolume"), ("pvc", "PersistentVolumeClaim"),
    ("quota", "ResourceQuota"), ("rc", "ReplicationController"), ("rs", "ReplicaSet"), ("sa", "ServiceAccount"),
    ("sc", "StorageClass"), ("sts", "StatefulSet"), ("svc", "Service"),
];
const LISTED: usize = 5;

/// `KIND`, `KIND.GROUP` or `KIND.VERSION.GROUP`, in any case, where `KIND` may be a plural or a short name.
struct WantedKind<'a> {
    word: String,
    qualifier: String,
    /// The kinds that the build's own definitions give this name.
    defined: Vec<&'a str>,
}

impl<'a> WantedKind<'a> {
    fn new(written: &str, built: &'a Built) -> Self {
        let written = written.to_lowercase();
        let (word, qualifier) = written.split_once('.').unwrap_or((&written, ""));
        let has_word = |names: &&Node| {
            let short = names.get("shortNames").map_or(&[][..], Node::items).iter().map(Node::text);
            short.chain([names.text_of("plural"), names.text_of("singular")]).any(|name| name == word)
        };
        let definitions = built.resources.iter().filter(|resource| resource.id().kind == "CustomResourceDefinition");
        let names = definitions.filter_map(|definition| definition.node.get_path(&["spec", "names"]));
        let defined = names.filter(has_word).map(|names| names.text_of("kind")).collect();
        WantedKind { word: word.to_owned(), qualifier: qualifier.to_owned(), defined }
    }

    fn fits(&self, resource: &Resource) -> bool {
        resource.identities().any(|had| self.is_name_of(had.kind)) && self.fits_group(resource.id())
    }

    fn is_name_of(&self, kind: &str) -> bool {
        let is_stem = |stem: Option<&str>| stem.is_some_and(|stem| stem.eq_ignore_ascii_case(kind));
        ["", "s", "es"].iter().any(|ending| is_stem(self.word.strip_suffix(ending)))
            || is_stem(self.word.strip_suffix("ies").map(|stem| format!("{stem}y")).as_deref())
            || SHORT_NAMES.contains(&(&self.word, kind))
            || self.defined.contains(&kind)
    }

    /// As in kubectl, the start of a group is enough.
    fn fits_group(&self, id: &Id) -> bool {
        let (version, group) = self.qualifier.split_once('.').unwrap_or((&self.qualifier, ""));
        id.group().starts_with(&self.qualifier) || (version == id.version() && id.group().starts_with(group))
    }
}

/// The resource that `KIND/NAME` means: by its final name, or else an earlier one, or else among the removed.
pub fn find<'a>(built: &'a Built, wanted: &str, namespace: Option<&str>) -> Result<&'a Resource> {
    let Some((written, name)) = wanted.split_once('/') else {
        return Err(Code::InvalidArgument
            .error(format!("`{wanted}` is not of the form KIND/NAME"))
            .help("for example, `Deployment/web`"));
    };
    let kind = WantedKind::new(written, built);
    let all = || built.resources.iter().chain(&built.removed).map(Box::as_ref);
    let is_kind = |resource: &&Resource| kind.fits(resource);
    let in_namespace = |resource: &&Resource| namespace.is_none_or(|namespace| resource.id().scope() == namespace);
    let had_name = |resource: &&Resource| {
        let is_named = |revision: Node| revision.get("metadata").is_some_and(|own| own.text_of("name") == name);
        resource.journal.revisions().any(|(_, revision)| is_named(revision))
    };
    let namesakes: Vec<&Resource> = all().filter(is_kind).filter(in_namespace).filter(had_name).collect();
    // As in kubectl, the core group comes before one that has a kind of the same name.
    let rank =
        |resource: &&Resource| (resource.node.is_null(), resource.id().name != name, !resource.id().group().is_empty());
    let best = namesakes.iter().map(rank).min();
    match namesakes.into_iter().filter(|resource| Some(rank(resource)) == best).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let names = all().filter(is_kind).filter(in_namespace).flat_map(Resource::identities).map(|had| had.name);
            let elsewhere = all().filter(is_kind).find(had_name).map(|other| format!("there is {}", other.id()));
            let others = || {
                let others: Vec<String> = all().filter(had_name).take(LISTED).map(spelling).collect();
                (!others.is_empty()).then(|| format!("it has {}", others.join(", ")))
            };
            let hint = elsewhere.or_else(|| likely_meant(name, names, |_| true)).or_else(others);
            Err(Code::ResourceNotFound.error(format!("the build has no {written} named `{name}`")).maybe_help(hint))
        }
        ref several => Err(ambiguous(wanted, several)),
    }
}

/// As `explain` takes it.
fn spelling(resource: &Resource) -> String {
    let id = resource.id();
    format!("`{}{}{}/{}`", id.kind, if id.group().is_empty() { "" } else { "." }, id.group(), id.name)
}

fn ambiguous(wanted: &str, several: &[&Resource]) -> Diagnostic {
    let differ_in_group = several.iter().any(|resource| resource.id().group() != several[0].id().group());
    let shown = |resource: &&Resource| if differ_in_group { spelling(resource) } else { resource.id().to_string() };
    let listed: Vec<String> = several.iter().take(LISTED).map(shown).collect();
    let choice = if differ_in_group { "the kind with its group" } else { "the final name" };
    Code::AmbiguousResource
        .error(format!("{} resources are or were `{wanted}`", several.len()))
        .note(format!("among them {}", listed.join(", ")))
        .help(format!("give {choice}, and `--namespace` if that is not enough"))
}
