//! The volumes of a pod, and the sources that they share with persistent ones.

use super::container::field_reference;
use super::metadata::labels_and_annotations;
use super::{resources, storage};
use crate::kube::validation::field::{Field, distinct};
use crate::kube::validation::formats::{
    Verdict, absolute_path, at_most, demand, descending_path, dns_label, dns_subdomain, no_backsteps,
};

/// Of pods and of persistent volumes. The decoder knows which has which.
#[rustfmt::skip]
pub const VOLUME_SOURCES: &[&str] = &[
    "emptyDir", "hostPath", "gitRepo", "gcePersistentDisk", "awsElasticBlockStore", "secret", "nfs", "iscsi",
    "glusterfs", "flocker", "persistentVolumeClaim", "rbd", "cinder", "cephfs", "quobyte", "downwardAPI", "fc",
    "flexVolume", "configMap", "azureFile", "vsphereVolume", "photonPersistentDisk", "portworxVolume", "azureDisk",
    "storageos", "projected", "scaleIO", "local", "csi", "ephemeral", "image",
];

pub fn volume(volume: Field, is_in_pod: bool) {
    // Earlier releases drop such a volume, and its mounts.
    if volume.has("image") && !volume.since(35) {
        return;
    }
    volume.need("name").is(dns_label);
    let Some((sort, source)) = volume.at_most_one(VOLUME_SOURCES) else { return };
    mode(source.get("defaultMode"));
    match sort {
        "emptyDir" => _ = source.get("sizeLimit").not_negative(),
        "secret" => keys(source.need_all(&["secretName"])),
        "configMap" => keys(source.need_all(&["name"])),
        "downwardAPI" => downward(source),
        "projected" => projected(source),
        "persistentVolumeClaim" => _ = source.need("claimName"),
        "gitRepo" => _ = source.need_all(&["repository"]).get("directory").is(descending_path),
        "image" if is_in_pod => _ = source.need("reference"),
        "ephemeral" => {
            let template = source.need("volumeClaimTemplate");
            labels_and_annotations(template.get("metadata"));
            for (name, _) in template.get("metadata").entries() {
                if !matches!(name.text(), "labels" | "annotations") {
                    name.invalid("cannot be set here; only `labels` and `annotations` can");
                }
            }
            storage::claim(template.need("spec"));
        }
        _ => shared_source(sort, source),
    }
}

pub fn shared_source(sort: &str, source: Field) {
    source.need_all(match sort {
        "awsElasticBlockStore" | "cinder" | "portworxVolume" => &["volumeID"],
        "azureDisk" => &["diskName", "diskURI"],
        "azureFile" => &["secretName", "shareName"],
        "cephfs" => &["monitors"],
        "flexVolume" => &["driver"],
        "gcePersistentDisk" => &["pdName"],
        "glusterfs" => &["endpoints", "path"],
        "iscsi" => &["targetPortal"],
        "nfs" => &["server"],
        "photonPersistentDisk" => &["pdID"],
        "quobyte" => &["registry", "volume"],
        "rbd" => &["monitors", "image"],
        "scaleIO" => &["gateway", "system", "volumeName"],
        "storageos" => &["volumeName"],
        "vsphereVolume" => &["volumePath"],
        _ => &[],
    });
    source.get("partition").within(0..=255);
    source.get("lun").within(0..=255);
    match sort {
        "hostPath" | "local" => _ = source.need("path").is(no_backsteps),
        "nfs" => _ = source.need("path").is(absolute_path),
        "flocker" => _ = source.exactly_one(&["datasetName", "datasetUUID"]),
        "fc" => {
            _ = source.exactly_one(&["targetWWNs", "wwids"]).filter(|one| one.0 != "wwids").map(|_| source.need("lun"))
        }
        "iscsi" => {
            let is_known = |name: &str| ["iqn", "eui", "naa"].iter().any(|start| name.starts_with(start));
            source.need("iqn").is(|name| demand(is_known(name), "must start with iqn, eui or naa"));
            if source.has("chapAuthDiscovery") || source.has("chapAuthSession") {
                source.need("secretRef");
            }
        }
        "csi" => {
            source.need("driver").is(driver_name);
            source.get("nodePublishSecretRef").need("name").is(dns_subdomain);
        }
        _ => {}
    }
}

fn driver_name(name: &str) -> Verdict {
    dns_subdomain(&name.to_lowercase()).and(at_most(63, name))
}

fn mode(mode: Field) {
    if mode.int().is_some_and(|bits| !(0..=0o777).contains(&bits)) {
        mode.invalid("must be from 0 to 0777 in octal, which is 511").hint("write an octal number with a 0 before it");
    }
}

fn file(file: Field) {
    file.need("path").is(|path| descending_path(path).and(demand(!path.starts_with(".."), "must not start with `..`")));
    mode(file.get("mode"));
}

fn keys(source: Field) {
    source.get("items").items().for_each(|item| file(item.need_all(&["key"])));
}

fn downward(source: Field) {
    for item in source.get("items").items() {
        file(item);
        match item.exactly_one(&["fieldRef", "resourceFieldRef"]) {
            Some(("fieldRef", reference)) => field_reference(reference, true),
            Some((_, reference)) => resources::reference(reference.need_all(&["containerName"])),
            None => {}
        }
    }
}

fn projected(volume: Field) {
    let mut paths = Vec::new();
    for entry in volume.get("sources").items() {
        let sorts =
            ["secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate"];
        let Some((sort, source)) = entry.at_most_one(&sorts) else { continue };
        match sort {
            "secret" | "configMap" => keys(source.need_all(&["name"])),
            "downwardAPI" => downward(source),
            "serviceAccountToken" => {
                file(source);
                source.get("expirationSeconds").within(600..=1 << 32);
            }
            _ => {}
        }
        paths.extend(source.get("items").items().map(|item| item.get("path")));
    }
    distinct(paths.into_iter());
}
