//! The field specs in force: the built-in ones, extended by `configurations` and `crds`.

use std::sync::{Arc, LazyLock};

use super::defaults;
use super::spec::{FieldSpecs, Gvk};
use crate::diagnostic::Result;
use crate::yaml::decode::decodable;

decodable! {
    /// The fields that hold the names of objects of one kind.
    pub struct NameReference {
        "fieldSpecs" => referrers: FieldSpecs,
        .. target: Gvk,
    }
}

decodable! {
    pub struct FieldTables {
        "namePrefix" => name_prefix: FieldSpecs,
        "nameSuffix" => name_suffix: FieldSpecs,
        "namespace" => namespace: FieldSpecs,
        "commonLabels" => common_labels: FieldSpecs,
        "labels" => labels: FieldSpecs,
        "templateLabels" => template_labels: FieldSpecs,
        "commonAnnotations" => common_annotations: FieldSpecs,
        "varReference" => var_reference: FieldSpecs,
        "images" => images: FieldSpecs,
        "replicas" => replicas: FieldSpecs,
        "nameReference" => name_references: Vec<NameReference>,
    }
}

static BUILT_IN: LazyLock<Arc<FieldTables>> = LazyLock::new(|| Arc::new(defaults::tables()));

impl FieldTables {
    /// The kinds that kustomize puts first and last, in tables and in its output.
    pub const FIRST_KINDS: [&str; 22] = [
        "Namespace",
        "ResourceQuota",
        "StorageClass",
        "CustomResourceDefinition",
        "ServiceAccount",
        "PodSecurityPolicy",
        "Role",
        "ClusterRole",
        "RoleBinding",
        "ClusterRoleBinding",
        "ConfigMap",
        "Secret",
        "Endpoints",
        "Service",
        "LimitRange",
        "PriorityClass",
        "PersistentVolume",
        "PersistentVolumeClaim",
        "Deployment",
        "StatefulSet",
        "CronJob",
        "PodDisruptionBudget",
    ];
    pub const LAST_KINDS: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

    pub fn built_in() -> Arc<FieldTables> {
        BUILT_IN.clone()
    }

    pub fn is_built_in(tables: &Arc<FieldTables>) -> bool {
        Arc::ptr_eq(tables, &BUILT_IN)
    }

    fn tables_mut(&mut self) -> [&mut FieldSpecs; 10] {
        [
            &mut self.name_prefix,
            &mut self.name_suffix,
            &mut self.namespace,
            &mut self.common_labels,
            &mut self.labels,
            &mut self.template_labels,
            &mut self.common_annotations,
            &mut self.var_reference,
            &mut self.images,
            &mut self.replicas,
        ]
    }

    /// The order decides which of two overlapping specs survives a merge.
    pub fn sorted(mut self) -> Self {
        self.tables_mut().into_iter().for_each(sort_specs);
        self.name_references.sort_by_cached_key(|reference| order_of(&reference.target));
        self
    }

    /// Both must be sorted, and the result is.
    pub fn merged(&self, incoming: &FieldTables) -> Result<FieldTables> {
        let (mut merged, mut incoming) = (self.clone(), incoming.clone());
        for (ours, theirs) in merged.tables_mut().into_iter().zip(incoming.tables_mut()) {
            let grown = ours.merged(theirs)?;
            let is_sorted = ours.is_empty() || grown.len() == ours.len();
            *ours = grown;
            if !is_sorted {
                sort_specs(ours);
            }
        }
        incoming.name_references.into_iter().try_for_each(|reference| merged.add_name_reference(reference))?;
        if merged.name_references.len() > self.name_references.len() && !self.name_references.is_empty() {
            merged.name_references.sort_by_cached_key(|reference| order_of(&reference.target));
        }
        Ok(merged)
    }

    pub fn add_name_reference(&mut self, new: NameReference) -> Result<()> {
        match self.name_references.iter_mut().find(|old| old.target == new.target) {
            Some(old) => old.referrers = old.referrers.merged(&new.referrers)?,
            None => self.name_references.push(new),
        }
        Ok(())
    }
}

fn sort_specs(table: &mut FieldSpecs) {
    let mut specs = table.to_vec();
    specs.sort_by_cached_key(|spec| order_of(&spec.gvk));
    *table = specs.into_iter().collect();
}

fn order_of(gvk: &Gvk) -> (usize, String) {
    let position = |kinds: &[&str]| kinds.iter().position(|kind| *kind == gvk.kind.as_str());
    let middle = FieldTables::FIRST_KINDS.len();
    let last = || position(&FieldTables::LAST_KINDS).map(|index| middle + 1 + index);
    let rank = position(&FieldTables::FIRST_KINDS).or_else(last).unwrap_or(middle);
    (rank, Gvk::sort_key(&gvk.group, &gvk.version, &gvk.kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The built-in tables are written in order and without repeats, so that start-up need not see to it.
    #[test]
    fn built_in_tables_are_sorted_and_distinct() {
        let mut tables = defaults::tables();
        assert!(tables.name_references.is_sorted_by_key(|reference| order_of(&reference.target)));
        for table in tables.tables_mut() {
            assert!(table.is_sorted_by_key(|spec| order_of(&spec.gvk)), "{table:?}");
            let copy: FieldSpecs = table.iter().cloned().collect();
            assert_eq!(FieldSpecs::default().merged(&copy).unwrap().len(), table.len());
        }
    }
}
