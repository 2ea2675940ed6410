//! What to do about a server that turns the caller away, or that is not trusted. Under Argo CD the remedies differ.

use crate::io::process::{find_on_path, variable};

const PROVIDE: &str = "a plugin gets the login of the Application's repository only with `provideGitCreds: true` in \
    plugin.yaml; see \"Private bases\" in docs/argocd.md";

fn is_under_argo_cd() -> bool {
    variable("ARGOCD_APP_NAME").is_some()
}

fn login_not_handed_over() -> Option<&'static str> {
    is_under_argo_cd().then(|| match variable("GIT_ASKPASS").as_deref() {
        Some("argocd") if find_on_path("argocd").is_none() => {
            "`provideGitCreds` hands the login over through `argocd`: put /var/run/argocd on the sidecar's PATH"
        }
        Some("argocd") => {
            "`provideGitCreds` hands the login over through a socket: name one on a volume that the sidecar and the \
             repo server share, in ARGOCD_ASK_PASS_SOCK of both"
        }
        _ => PROVIDE,
    })
}

pub fn login(has_one: bool) -> &'static str {
    let usual = "krmfn finds credentials as git does: in a credential helper, GIT_ASKPASS or ~/.netrc";
    login_not_handed_over().filter(|_| !has_one).unwrap_or(usual)
}

pub fn ssh_key(has_own_command: bool) -> &'static str {
    if is_under_argo_cd() && !has_own_command {
        return PROVIDE;
    }
    "krmfn runs `ssh` as git does: check your keys and GIT_SSH_COMMAND"
}

pub fn authority() -> &'static str {
    if is_under_argo_cd() {
        return "to trust a private authority, add it to argocd-tls-certs-cm, mount the volume `tls-certs` in the \
            sidecar, and name that folder in GIT_SSL_CAPATH";
    }
    "to trust a private authority, name its certificate in GIT_SSL_CAINFO or git's `http.sslCAInfo`"
}
