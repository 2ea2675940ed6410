//! What an Application's `spec` says of its sources and its destination, for all that render or follow it.

use super::Application;
use crate::yaml::Node;

/// The cluster that Argo CD runs in.
pub const OWN_CLUSTER: &str = "in-cluster";
pub const OWN_SERVER: &str = "https://kubernetes.default.svc";

impl Application {
    pub fn sources(&self) -> &[Node] {
        let at = |keys: &[&str]| self.node.get_path(keys);
        let only = at(&["spec", "source"]).or(at(&["spec", "sourceHydrator", "drySource"]));
        match at(&["spec", "sources"]).map_or(&[][..], Node::items) {
            [] => only.map_or(&[], std::slice::from_ref),
            several => several,
        }
    }

    /// Without those that are there only for others to refer to.
    pub fn rendered_sources(&self) -> impl Iterator<Item = &Node> {
        self.sources().iter().filter(|source| {
            ["path", "chart"].iter().any(|key| source.get(key).is_some()) || source.get("ref").is_none()
        })
    }

    /// For a file written as `$NAME/PATH`, the source with that `ref`, and the path.
    pub fn referred_to<'a>(&self, file: &'a str) -> Option<(&Node, &'a str)> {
        let (first, path) = file.split_once('/').unwrap_or((file, ""));
        let name = first.strip_prefix('$')?;
        Some((self.sources().iter().find(|source| source.text_of("ref") == name)?, path))
    }

    /// The cluster's name, or else its server; and the namespace.
    pub fn destination(&self) -> (&str, &str) {
        let field = |key| self.node.get_path(&["spec", "destination", key]).map_or("", Node::text);
        let cluster = match (field("name"), field("server").trim_end_matches('/')) {
            ("", OWN_SERVER) => OWN_CLUSTER,
            ("", server) => server,
            (name, _) => name,
        };
        (cluster, field("namespace"))
    }
}

/// A plugin that has a version is named `NAME-VERSION`.
pub fn is_our_plugin(plugin: &Node) -> bool {
    matches!(plugin.text_of("name"), "" | "krmfn") || plugin.text_of("name").starts_with("krmfn-")
}
