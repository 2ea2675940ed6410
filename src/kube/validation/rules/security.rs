//! Security contexts, and what an operating system or the host's namespaces rule out.

use super::pod::containers;
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{Verdict, at_most, demand, descending_path, dns_subdomain, trimmed};

const FOR_LINUX_ONLY: &[&str] = &[
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "supplementalGroups",
    "supplementalGroupsPolicy",
    "sysctls",
];

pub fn pod(spec: Field) {
    let context = spec.get("securityContext");
    common(context, spec);
    id(context.get("fsGroup"));
    context.get("supplementalGroups").items().for_each(id);
    context.get("seLinuxChangePolicy").one_of(&["Recursive", "MountOption"]);
    for setting in context.get("sysctls").distinct_in("name").items() {
        sysctl(setting.need("name").is(sysctl_name), spec);
    }
    if spec.get("hostPID").is_true() && spec.get("shareProcessNamespace").is_true() {
        spec.get("shareProcessNamespace").ruled_out_by(spec.get("hostPID"));
    }
    if spec.text_of("hostUsers") == "false" {
        for shared in ["hostNetwork", "hostPID", "hostIPC"] {
            spec.get(shared).ruled_out_by(spec.get("hostUsers"));
        }
        for container in containers(spec).filter(|_| spec.since(34)) {
            container.get("volumeDevices").ruled_out_by(spec.get("hostUsers"));
        }
    }
    let system = spec.get("os").need("name").one_of(&["linux", "windows"]);
    if system.text() == "windows" {
        for name in ["hostPID", "hostIPC", "hostUsers", "shareProcessNamespace", "resources"] {
            spec.get(name).ruled_out_by(system);
        }
    }
    host_processes(spec);
}

pub fn container<'a>(context: Field<'a>, pod: Field<'a>) {
    if !context.is_present() {
        return;
    }
    common(context, pod);
    let escalation = context.get("allowPrivilegeEscalation");
    if escalation.text() == "false" {
        if context.get("privileged").is_true() {
            escalation.conflicts(context.get("privileged"), "cannot be false when `privileged` is true");
        }
        if let Some(admin) = context.at("capabilities.add").items().find(|added| added.text() == "CAP_SYS_ADMIN") {
            escalation.conflicts(admin, "cannot be false when `capabilities` adds CAP_SYS_ADMIN");
        }
    }
    if context.text_of("procMount") == "Unmasked" && pod.text_of("hostUsers") != "false" {
        context
            .get("procMount")
            .invalid("can be `Unmasked` only when `hostUsers` is false")
            .given(pod.get("hostUsers"));
    }
}

fn common<'a>(context: Field<'a>, pod: Field<'a>) {
    id(context.get("runAsUser"));
    id(context.get("runAsGroup"));
    profile(context.get("seccompProfile")).is(descending_path);
    profile(context.get("appArmorProfile")).is(|name| trimmed(name).and(demand(!name.is_empty(), "is no profile")));
    let windows = context.get("windowsOptions");
    windows.get("gmsaCredentialSpecName").is(dns_subdomain);
    windows.get("runAsUserName").is(|name| {
        let user = name.split_once('\\').map_or(name, |(_, user)| user);
        let is_fit = !user.trim_matches(['.', ' ']).is_empty() && !user.contains(|c| "\"/\\:;|=,+*?<>@[]".contains(c));
        demand(is_fit, "must be the name of a Windows user, with a domain and `\\` before it or not")
    });
    let system = pod.at("os.name");
    match system.text() {
        "linux" => windows.ruled_out_by(system),
        "windows" => FOR_LINUX_ONLY.iter().for_each(|name| context.get(name).ruled_out_by(system)),
        _ => {}
    }
}

fn id(id: Field) {
    id.within(0..=i32::MAX.into());
}

/// Gives the name of the profile on the node.
fn profile(profile: Field<'_>) -> Field<'_> {
    let (sort, local) = (profile.need("type"), profile.get("localhostProfile"));
    if sort.text() == "Localhost" {
        local.needed_by(sort);
    } else {
        local.ruled_out_by(sort);
    }
    local
}

fn sysctl_name(name: &str) -> Verdict {
    let is_fit = name.split(['.', '/']).all(|part| dns_subdomain(&part.replace('_', "-")).is_ok());
    demand(is_fit, "must be a name such as net.core.somaxconn").and(at_most(253, name))
}

fn sysctl<'a>(name: Field<'a>, spec: Field<'a>) {
    let dotted = name.text().replace('/', ".");
    let is_of_ipc =
        ["kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue."].iter().any(|start| dotted.starts_with(start));
    let shared = spec.get(if is_of_ipc { "hostIPC" } else { "hostNetwork" });
    if (is_of_ipc || dotted.starts_with("net.")) && shared.is_true() {
        name.ruled_out_by(shared);
    }
}

/// On Windows, either all containers are processes of the host or none is.
fn host_processes<'a>(spec: Field<'a>) {
    let flag = |owner: Field<'a>| owner.at("securityContext.windowsOptions.hostProcess");
    let of_pod = flag(spec);
    let flags: Vec<_> = containers(spec).map(|container| flag(container).found().unwrap_or(of_pod)).collect();
    let Some(set) = flags.iter().chain([&of_pod]).find(|flag| flag.is_true()) else { return };
    if flags.iter().any(|flag| !flag.is_true() && !flag.is_unread()) || of_pod.text() == "false" {
        set.invalid("must be the same for the pod and all of its containers");
    }
    spec.get("hostNetwork").needed_by(*set);
}

/// Profiles were once chosen by annotations.
pub fn annotation<'a>(key: Field<'a>, value: Field<'a>, spec: Field<'a>) {
    let is_local = value.text().starts_with("localhost/");
    let named = |name: &str| containers(spec).find(|container| container.text_of("name") == name);
    if let Some(name) = key.text().strip_prefix("container.apparmor.security.beta.kubernetes.io/") {
        if named(name).is_none() {
            let names = containers(spec).map(|container| container.get("name"));
            key.invalid("the pod has no container of this name").given_all(names);
        }
        if !is_local && !value.text().is_empty() {
            value.one_of(&["runtime/default", "unconfined", "localhost/NAME"]);
        }
        if let Some(container) = named(name) {
            let [own, of_pod] = [container, spec].map(|owner| owner.at("securityContext.appArmorProfile"));
            // A Pod's annotation is copied to the container's own field, which then overrides the pod's.
            let is_copied = spec.path() == "spec" && !own.is_present();
            same_profile(value, if own.is_present() || is_copied { own } else { of_pod });
        }
        return;
    }
    let owner = match key.text().strip_prefix("container.seccomp.security.alpha.kubernetes.io/") {
        Some(name) => named(name),
        None if key.text() == "seccomp.security.alpha.kubernetes.io/pod" => Some(spec),
        None => return,
    };
    if !is_local {
        value.one_of(&["runtime/default", "docker/default", "unconfined", "localhost/NAME"]);
    }
    owner.into_iter().for_each(|owner| same_profile(value, owner.at("securityContext.seccompProfile")));
}

fn same_profile<'a>(annotation: Field<'a>, profile: Field<'a>) {
    let is_same = match profile.text_of("type") {
        "Unconfined" => annotation.text() == "unconfined",
        "RuntimeDefault" => matches!(annotation.text(), "runtime/default" | "docker/default"),
        "Localhost" => annotation.text().strip_prefix("localhost/") == Some(profile.text_of("localhostProfile")),
        _ => true,
    };
    if !is_same {
        let remark =
            annotation.conflicts(profile.get("type"), format!("must name the same profile as `{}`", profile.name()));
        remark.given(profile.get("localhostProfile"));
    }
}
