//! A Service whose addresses are written out in the build, and which labels have given a selector.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Reporter, Span};
use crate::kube::resource::Resource;
use crate::yaml::Entry;

type ScopeAndName<'a> = (&'a str, &'a str);

pub struct Services<'a> {
    resources: &'a [Box<Resource>],
    /// Those whose selector is not their own, with the label that made it.
    with_given_selector: OnceLock<HashMap<ScopeAndName<'a>, (&'a Resource, Span)>>,
}

impl<'a> Services<'a> {
    pub fn new(resources: &'a [Box<Resource>]) -> Self {
        Services { resources, with_given_selector: OnceLock::new() }
    }

    pub fn check(&self, endpoints: &'a Resource, reporter: &Reporter) {
        let id = endpoints.id();
        let (name, addresses) = match id.kind.as_str() {
            "Endpoints" => (id.name.as_str(), "subsets"),
            "EndpointSlice" => {
                let label = endpoints.node.get_path(&["metadata", "labels", "kubernetes.io/service-name"]);
                (label.map_or("", |name| name.text()), "endpoints")
            }
            _ => return,
        };
        if endpoints.node.get(addresses).is_none_or(|list| list.is_vacant()) {
            return;
        }
        let services = self.with_given_selector.get_or_init(|| {
            let filed = |service: &'a Resource| {
                Some(((service.id().scope(), service.id().name.as_str()), (service, given_selector(service)?)))
            };
            self.resources.iter().filter_map(|resource| filed(resource)).collect()
        });
        let Some((service, label)) = services.get(&(id.scope(), name)) else { return };
        let message = format!(
            "labels give {} a selector, so its traffic goes to the pods that have them, though it has its own {}",
            service.id(),
            id.kind
        );
        let warning =
            Diagnostic::warning("wide-target", message).at(*label).label(service.span, "this has no selector");
        // Turning `includeSelectors` off would change the selectors of workloads, which cannot change.
        let hint = "remove `/spec/selector` with a JSON patch in an overlay, or list the Service where these labels do not reach";
        reporter.warn(warning.label(endpoints.span, "its addresses").help(hint));
    }
}

/// The place of the label that made a Service's selector, if nobody wrote any of it out.
fn given_selector(service: &Resource) -> Option<Span> {
    let is_service = service.id().kind == "Service" && service.id().api_version == "v1";
    let spec = service.node.get("spec").filter(|spec| is_service && spec.text_of("type") != "ExternalName")?;
    let selector = spec.get("selector")?.entries();
    // A transformer's key has no place, and a function's has the same one as its value.
    let is_given = |Entry { key, value }: &Entry| {
        key.span() == Span::NONE || (key.span() == value.span() && key.span() != spec.span())
    };
    selector.first().filter(|_| selector.iter().all(is_given)).map(|label| label.value.span())
}
