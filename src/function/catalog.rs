//! The images of the kpt catalog that krmfn stands in for, by the tags whose behaviour it knows.

use super::native::Native;
use crate::diagnostic::{Code, Result};
use crate::kube::resource::Context;
use crate::yaml::Node;

pub const REGISTRIES: [&str; 2] = ["gcr.io/kpt-fn", "ghcr.io/kptdev/krm-functions-catalog"];

/// A function that is built on kustomize's filters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    ApplyReplacements,
    EnsureNameSubstring,
    SearchReplace,
    SetAnnotations,
    SetImage,
    /// Up to 0.1, which is `commonLabels`.
    SetCommonLabels,
    SetLabels,
    SetNamespace,
    /// After 0.4.1, with `namespaceMatcher`.
    SetMatchingNamespace,
}

/// Runs a filter with a config over objects. The filters belong to a later layer, which hands this to the host.
pub type Filters = fn(Filter, &Node, Vec<Node>, &Context) -> Result<Vec<Node>>;

pub struct Image {
    pub name: &'static str,
    pub tags: &'static [&'static str],
    code: Native,
}

const fn filter(name: &'static str, tags: &'static [&'static str], filter: Filter) -> Image {
    Image { name, tags, code: Native::Filter(filter) }
}

/// `latest` and `unstable` are listed only where the catalog's branch does what the last release does.
pub const IMAGES: [Image; 11] = [
    filter("apply-replacements", &["v0.1", "v0.1.1", "v0.1.2", "latest", "unstable"], Filter::ApplyReplacements),
    filter("ensure-name-substring", &["v0.2", "v0.2.0", "latest", "unstable"], Filter::EnsureNameSubstring),
    Image {
        name: "render-helm-chart",
        tags: &["v0.2", "v0.2.0", "v0.2.1", "v0.2.2", "v0.3", "v0.3.0", "latest", "unstable"],
        code: Native::Charts,
    },
    filter("search-replace", &["v0.2", "v0.2.0", "latest", "unstable"], Filter::SearchReplace),
    filter("set-annotations", &["v0.1", "v0.1.4", "latest", "unstable"], Filter::SetAnnotations),
    filter("set-image", &["v0.1", "v0.1.1"], Filter::SetImage),
    filter("set-labels", &["v0.1", "v0.1.5"], Filter::SetCommonLabels),
    filter("set-labels", &["v0.2", "v0.2.0", "v0.2.1", "latest", "unstable"], Filter::SetLabels),
    filter("set-namespace", &["v0.4", "v0.4.1"], Filter::SetNamespace),
    filter("set-namespace", &["unstable"], Filter::SetMatchingNamespace),
    Image {
        name: "starlark",
        tags: &["v0.4", "v0.4.3", "v0.5", "v0.5.0", "v0.5.1", "latest", "unstable"],
        code: Native::Starlark,
    },
];

/// `None` for an image that is none of these.
pub(super) fn find(image: &str) -> Option<Result<Native>> {
    let inside = REGISTRIES.iter().find_map(|registry| image.strip_prefix(registry)?.strip_prefix('/'))?;
    let (named, digest) = inside.split_once('@').unwrap_or((inside, ""));
    let (name, tag) = named.split_once(':').unwrap_or((named, if digest.is_empty() { "latest" } else { "" }));
    let releases = || IMAGES.iter().filter(|known| known.name == name);
    releases().next()?;
    Some(releases().find(|known| known.tags.contains(&tag)).map(|known| known.code).ok_or_else(|| {
        let tags: Vec<&str> = releases().flat_map(|known| known.tags).copied().collect();
        let version = if tag.is_empty() { "that digest".to_owned() } else { format!("the tag `{tag}`") };
        Code::Unsupported
            .error(format!("krmfn runs `{name}` without a container, but does not know what it does at {version}"))
            .help(format!("use one of these tags: {}", tags.join(", ")))
    }))
}
