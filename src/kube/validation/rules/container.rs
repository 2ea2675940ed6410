//! Containers: ports, environment, mounts, probes and hooks.

use foldhash::HashMap;

use super::metadata::completed;
use super::{resources, security};
use crate::diagnostic::likely_meant;
use crate::kube::validation::field::{Field, distinct, distinct_by};
use crate::kube::validation::formats::{
    Verdict, data_key, demand, descending_path, dns_label, dns_subdomain, header_name, no_backsteps, port_name,
    qualified_name,
};

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const ONLY_BY_SERVER_SIDE_APPLY: &str = "server-side apply refuses this";

pub struct Surroundings<'a> {
    pub pod: Field<'a>,
    /// The name of each volume, and the volume unless it is a StatefulSet's claim.
    pub volumes: HashMap<&'a str, (Field<'a>, Option<Field<'a>>)>,
}

pub fn regular<'a>(container: Field<'a>, around: &Surroundings<'a>) {
    common(container, around);
    probes_and_hooks(container, around.pod);
    // 1.34 drops it, and later releases heed it.
    if let Some(policy) = container.get("restartPolicy").found().filter(|_| !container.since(34)) {
        policy.invalid("can be set only for the pod, or for one of its `initContainers`");
    }
}

pub fn init<'a>(container: Field<'a>, around: &Surroundings<'a>) {
    common(container, around);
    let policy = container.get("restartPolicy");
    if !container.since(34) {
        policy.one_of(&["Always"]);
    }
    if policy.text() == "Always" {
        return probes_and_hooks(container, around.pod);
    }
    for field in PROBES.into_iter().chain(["lifecycle"]).filter_map(|name| container.get(name).found()) {
        field.invalid("can be set in `initContainers` only with `restartPolicy: Always`").given(policy);
    }
}

fn common<'a>(container: Field<'a>, around: &Surroundings<'a>) {
    let name = container.need("name").is(dns_label);
    if !container.has("image") {
        let hint = format!("if a patch brings in {}, see that a container of the base has this name", name.quoted());
        container.get("image").missing("is required").hint(hint);
    }
    if container.since(35) {
        container.get("restartPolicy").one_of(&["Always", "OnFailure", "Never"]);
    }
    ports(container.get("ports"));
    environment(container);
    mounts(container, around);
    resources::of_container(container.get("resources"), around.pod);
    security::container(container.get("securityContext"), around.pod);
    for policy in container.get("resizePolicy").distinct_in("resourceName").items() {
        policy.need("resourceName").one_of(&["cpu", "memory"]);
        let (restart, pods) = (policy.need("restartPolicy"), around.pod.get("restartPolicy"));
        if restart.one_of(&["NotRequired", "RestartContainer"]).text() == "RestartContainer" && pods.text() == "Never" {
            restart.conflicts(pods, "must be `NotRequired` when the pod's `restartPolicy` is `Never`");
        }
    }
}

fn ports(ports: Field) {
    for port in ports.distinct_in("name").items() {
        port.get("name").is(port_name);
        port.need("containerPort").port();
        port.get("hostPort").port();
    }
    if ports.count() > 1 {
        let numbers = ports.items().filter(|port| port.has("containerPort"));
        let keyed =
            numbers.map(|port| ((port.text_of("containerPort"), port.text_of("protocol")), port.get("containerPort")));
        ports.softly(ONLY_BY_SERVER_SIDE_APPLY, || distinct_by(keyed));
    }
}

pub fn port_or_name(port: Field) {
    if port.port().int().is_none() {
        port.is(port_name);
    }
}

fn variable_name(name: &str, is_relaxed: bool) -> Verdict {
    if is_relaxed {
        let is_fit = name.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=');
        return demand(is_fit, "must be printable ASCII without `=`");
    }
    data_key(name).and(demand(!name.starts_with(|first: char| first.is_ascii_digit()), "must not start with a digit"))
}

fn environment(container: Field) {
    let (variables, is_relaxed) = (container.get("env"), container.since(32));
    variables.softly(ONLY_BY_SERVER_SIDE_APPLY, || _ = variables.distinct_in("name"));
    for variable in variables.items() {
        variable.need("name").is(|name| variable_name(name, is_relaxed));
        variable.at_most_one(&["value", "valueFrom"]);
        let sources = ["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"];
        match variable.get("valueFrom").exactly_one(&sources) {
            Some(("fieldRef", source)) => field_reference(source, false),
            Some(("resourceFieldRef", source)) => resources::reference(source),
            Some(("fileKeyRef", source)) => _ = source.need_all(&["volumeName", "path", "key"]),
            Some((_, source)) => {
                source.need("name").is(dns_subdomain);
                source.need("key").is(data_key);
            }
            None => {}
        }
    }
    for source in container.get("envFrom").items() {
        source.get("prefix").is(|prefix| variable_name(prefix, is_relaxed));
        if let Some((_, object)) = source.exactly_one(&["configMapRef", "secretRef"]) {
            object.need("name").is(|name| dns_subdomain(&completed(name)));
        }
    }
}

pub fn field_reference(reference: Field, is_for_volume: bool) {
    reference.get("apiVersion").one_of(&["v1"]);
    let path = reference.need("fieldPath");
    let key_in = |map| path.text().strip_prefix(map)?.strip_prefix("['")?.strip_suffix("']");
    let mut known = vec!["metadata.name", "metadata.namespace", "metadata.uid"];
    if let Some(key) =
        key_in("metadata.labels").map(str::to_owned).or(key_in("metadata.annotations").map(str::to_lowercase))
    {
        path.is(|_| qualified_name(&key).map_err(|wanted| format!("has a key that {wanted}").into()));
    } else if is_for_volume {
        known.extend(["metadata.labels", "metadata.annotations"]);
        path.one_of(&known);
    } else if path.text() != "spec.host" {
        known.extend([
            "metadata.labels['KEY']",
            "metadata.annotations['KEY']",
            "spec.nodeName",
            "spec.serviceAccountName",
        ]);
        known.extend(["status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"]);
        path.one_of(&known);
    }
}

fn mounts<'a>(container: Field<'a>, around: &Surroundings<'a>) {
    let (mounts, devices) = (container.get("volumeMounts"), container.get("volumeDevices"));
    for mount in mounts.items() {
        mounted(mount.need("name"), around);
        mount.need("mountPath");
        mount.at_most_one(&["subPath", "subPathExpr"]).map(|(_, path)| path.is(descending_path));
        let (propagation, privileged) = (mount.get("mountPropagation"), container.at("securityContext.privileged"));
        if propagation.text() == "Bidirectional" && !privileged.is_true() {
            propagation.invalid("can be `Bidirectional` only in a `privileged` container").given(privileged);
        }
        let recursive = mount.get("recursiveReadOnly").one_of(&["Disabled", "IfPossible", "Enabled"]);
        if matches!(recursive.text(), "IfPossible" | "Enabled") {
            mount.get("readOnly").needed_by(recursive);
            if propagation.text() != "None" {
                propagation.ruled_out_by(recursive);
            }
        }
    }
    let mounted_names = mounts.items().filter(|_| devices.is_present()).map(|mount| (mount.text_of("name"), mount));
    let by_name: HashMap<_, _> = mounted_names.collect();
    for device in devices.distinct_in("name").items() {
        let name = device.need("name");
        if mounted(name, around).is_some_and(|volume| !volume.has("persistentVolumeClaim") && !volume.has("ephemeral"))
        {
            name.invalid("must name a volume that is a claim");
        }
        if let Some(mount) = by_name.get(name.text()).copied() {
            name.conflicts(mount, "cannot be in `volumeMounts` too");
        }
        device.need("devicePath").is(no_backsteps);
    }
    let paths = mounts.items().map(|mount| mount.get("mountPath"));
    distinct(paths.chain(devices.items().map(|device| device.get("devicePath"))));
}

fn mounted<'a>(name: Field<'a>, around: &Surroundings<'a>) -> Option<Field<'a>> {
    let found = around.volumes.get(name.text());
    if found.is_none() && name.is_present() {
        // Each look at all the names costs time, which a flood of findings must not multiply.
        let names = || around.volumes.values().take(100).map(|(name, _)| *name);
        let remark = name.invalid(format!("the pod has no volume named {} in `volumes`", name.quoted()));
        let remark = remark.given(around.pod.get("volumes")).given_all(names());
        likely_meant(name.text(), names().map(Field::text), |_| true).map(|hint| remark.hint(hint));
    }
    found?.1
}

fn probes_and_hooks<'a>(container: Field<'a>, pod: Field<'a>) {
    for name in PROBES.into_iter().filter(|name| container.has(name)) {
        let probe = container.get(name);
        handler(probe, &["exec", "httpGet", "tcpSocket", "grpc"], pod);
        probe.none_negative(&["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "failureThreshold"]);
        let (successes, grace) = (probe.get("successThreshold"), probe.get("terminationGracePeriodSeconds"));
        if name == "readinessProbe" {
            successes.at_least(0);
            grace.found().map(|grace| grace.invalid("cannot be set for a `readinessProbe`"));
        } else {
            successes.one_of(&["1"]);
            grace.at_least(1);
        }
    }
    for hook in ["postStart", "preStop"] {
        handler(container.get("lifecycle").get(hook), &["exec", "httpGet", "tcpSocket", "sleep"], pod);
    }
}

fn handler<'a>(handler: Field<'a>, actions: &[&'a str], pod: Field<'a>) {
    match handler.exactly_one(actions) {
        Some(("exec", action)) => _ = action.need("command"),
        Some(("sleep", action)) => {
            let (seconds, grace) = (action.get("seconds"), pod.get("terminationGracePeriodSeconds"));
            if !action.since(33) {
                action.need("seconds");
            }
            if seconds.at_least(0).int().zip(grace.int()).is_some_and(|(seconds, grace)| seconds > grace) {
                seconds.conflicts(grace, format!("must be at most `terminationGracePeriodSeconds`, {}", grace.text()));
            }
        }
        Some((_, action)) => {
            port_or_name(action.need("port"));
            action.get("httpHeaders").items().for_each(|header| _ = header.need("name").is(header_name));
        }
        None => {}
    }
}
