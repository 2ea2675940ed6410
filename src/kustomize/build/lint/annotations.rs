//! Well-known annotations and labels that name another object, and that a renaming or a move has left behind.

use super::Field;
use super::references::{References, can_follow};
use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::resource::Resource;

/// How a value names its objects. Each form may be a list with commas.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `NAME` or `NAMESPACE/NAME`.
    Path,
    /// `NAMESPACE-NAME@kubernetescrd`.
    Traefik,
    /// `GROUP/KIND/NAME` or `GROUP/namespaces/NAMESPACE/KIND/NAME`.
    Kpt,
    /// The values of a JSON object.
    Json,
}

/// The longest namespace, and so the furthest that Traefik's `-` can stand.
const MAX_NAMESPACE: usize = 63;

/// The kind of what a key names, and how. Kpt's form holds its own kinds.
fn meaning<'a>(field: &Field<'a>, holder: &'a Resource) -> Option<(&'a str, Form)> {
    let kind = match field.key.split_once('/')? {
        ("cert-manager.io", "inject-ca-from") => "Certificate",
        ("cert-manager.io", "inject-ca-from-secret") => "Secret",
        ("cert-manager.io", "issuer") => {
            field.map.get("cert-manager.io/issuer-kind").map_or("Issuer", |kind| kind.text())
        }
        ("cert-manager.io", "cluster-issuer") => "ClusterIssuer",
        ("nginx.ingress.kubernetes.io" | "ingress.kubernetes.io", name) => match name {
            "auth-secret" | "auth-tls-secret" | "proxy-ssl-secret" => "Secret",
            "auth-proxy-set-headers" | "custom-headers" | "fastcgi-params-configmap" => "ConfigMap",
            "default-backend" => "Service",
            _ => return None,
        },
        ("nginx.org", "basic-auth-secret") | ("nginx.com", "jwt-key") => "Secret",
        ("haproxy.org", "auth-secret" | "server-ca" | "server-crt") => "Secret",
        ("traefik.ingress.kubernetes.io", "router.middlewares") => return Some(("Middleware", Form::Traefik)),
        ("traefik.ingress.kubernetes.io", "router.tls.options") => return Some(("TLSOption", Form::Traefik)),
        ("traefik.ingress.kubernetes.io", "service.serverstransport") => {
            return Some(("ServersTransport", Form::Traefik));
        }
        ("konghq.com", "plugins") => "KongPlugin",
        ("konghq.com", "client-cert") => "Secret",
        ("networking.gke.io", "managed-certificates") => "ManagedCertificate",
        ("networking.gke.io", "v1beta1.FrontendConfig") => "FrontendConfig",
        ("cloud.google.com" | "beta.cloud.google.com", "backend-config") => return Some(("BackendConfig", Form::Json)),
        ("secret.reloader.stakater.com", "reload") => "Secret",
        ("configmap.reloader.stakater.com", "reload") => "ConfigMap",
        ("reflector.v1.k8s.emberstack.com", "reflects") | ("replicator.v1.mittwald.de", "replicate-from") => {
            holder.id().kind.as_str()
        }
        ("k8s.v1.cni.cncf.io", "networks") => "NetworkAttachmentDefinition",
        ("serviceoperator.azure.com", "credential-from") => "Secret",
        ("kubernetes.io", "service-account.name") => "ServiceAccount",
        ("kubernetes.io", "service-name") => "Service",
        ("config.kubernetes.io", "depends-on") => return Some(("", Form::Kpt)),
        _ => return None,
    };
    Some((kind, Form::Path))
}

/// A kind, a name, and the namespace if one is written.
type Mention<'a> = (&'a str, &'a str, Option<&'a str>);

/// What one item of a list may mean. Only Traefik's form has several readings.
fn readings<'a>(item: &'a str, kind: &'a str, form: Form) -> Vec<Mention<'a>> {
    match form {
        Form::Path => {
            // Multus puts an interface after the name.
            let path = item.split('@').next().unwrap_or(item);
            vec![path.split_once('/').map_or((kind, path, None), |(namespace, name)| (kind, name, Some(namespace)))]
        }
        Form::Traefik => {
            let joined = item.strip_suffix("@kubernetescrd").unwrap_or_default();
            let dashes = joined.match_indices('-').map(|(at, _)| at).take_while(|at| *at <= MAX_NAMESPACE);
            dashes.map(|at| (kind, &joined[at + 1..], Some(&joined[..at]))).collect()
        }
        Form::Kpt => match item.split('/').collect::<Vec<_>>()[..] {
            [_, "namespaces", namespace, kind, name] => vec![(kind, name, Some(namespace))],
            [_, kind, name] => vec![(kind, name, None)],
            _ => Vec::new(),
        },
        Form::Json => item.rsplit('"').nth(1).map(|name| (kind, name, None)).into_iter().collect(),
    }
}

#[inline]
pub fn check(field: &Field, holder: &Resource, references: &References, reporter: &Reporter) {
    if !matches!(field.parent, "annotations" | "labels") {
        return;
    }
    let Some((kind, form)) = meaning(field, holder) else { return };
    for item in field.value.text().split(',') {
        let readings = readings(item.trim(), kind, form);
        if readings
            .iter()
            .any(|(kind, name, namespace)| namespace.is_some_and(|scope| references.exists(kind, name, scope)))
        {
            continue;
        }
        let left_behind = |(kind, name, namespace): Mention| {
            let target = references.left_behind(kind, name, namespace, holder)?;
            Some(warning(field, holder, (kind, name, namespace), target))
        };
        readings.into_iter().find_map(left_behind).into_iter().for_each(|warning| reporter.warn(warning));
    }
}

fn warning(field: &Field, holder: &Resource, (kind, name, namespace): Mention, target: &Resource) -> Diagnostic {
    let place = namespace.map(|namespace| format!(" in namespace `{namespace}`")).unwrap_or_default();
    let message = format!(
        "`{}` of {} refers to {kind} `{name}`{place}, which has become {}",
        field.key,
        holder.id(),
        target.id()
    );
    let hint = match (field.value.text() == name && can_follow(holder, target), target.history.needs_hash) {
        (true, _) => "list it under `nameReference` in a file of `configurations`, with `\\/` for the `/` of its key",
        (false, true) => {
            "only a name that stands alone can follow a hash: else give the generator `disableNameSuffixHash`"
        }
        (false, false) => {
            "set it with a patch or a replacement, in the kustomization that does the last renaming or move"
        }
    };
    let warning = Diagnostic::warning("dangling-reference", message).label(field.value.span(), "this was not updated");
    warning.label(target.span, "the renamed resource").help(hint)
}
