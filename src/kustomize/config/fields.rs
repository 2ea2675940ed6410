//! The entries of a kustomization's fields. The `apiVersion: builtin` configurations share them.

use std::collections::BTreeMap;

use crate::kube::field::{FieldSpecs, Gvk};
use crate::kube::resource::WrittenSelector;
use crate::yaml::Text;
use crate::yaml::decode::{Spanned, decodable};

pub type SpannedText = Spanned<Text>;
pub type Pairs = BTreeMap<Text, SpannedText>;

decodable! {
    pub struct Metadata {
        "name" => name: SpannedText,
        "namespace" => namespace: SpannedText,
        "labels" => labels: Pairs,
        "annotations" => annotations: Pairs,
    }
}

decodable! {
    pub struct Labels {
        "pairs" => pairs: Pairs,
        "includeSelectors" => include_selectors: bool,
        "includeTemplates" => include_templates: bool,
        "fields" => fields: FieldSpecs,
    }
}

decodable! {
    pub struct PatchOptions {
        "allowNameChange" => allow_name_change: bool,
        "allowKindChange" => allow_kind_change: bool,
    }
}

decodable! {
    pub struct Patch {
        "path" => path: SpannedText,
        "patch" => patch: SpannedText,
        "target" => target: Option<Spanned<WrittenSelector>>,
        "options" => options: PatchOptions,
    }
}

decodable! {
    pub struct Image {
        "name" => name: SpannedText,
        "newName" => new_name: Text,
        "tagSuffix" => tag_suffix: Text,
        "newTag" => new_tag: Text,
        "digest" => digest: Text,
    }
}

decodable! {
    pub struct Replica {
        "name" => name: SpannedText,
        "count" => count: Spanned<i64>,
    }
}

decodable! {
    pub struct FieldOptions {
        "delimiter" => delimiter: SpannedText,
        "index" => index: Spanned<i64>,
        "encoding" => encoding: SpannedText,
        "create" => create: bool,
    }
}

decodable! {
    pub struct ReplacementSource {
        "name" => name: Text,
        "namespace" => namespace: Text,
        "fieldPath" => field_path: SpannedText,
        "options" => options: FieldOptions,
        .. gvk: Gvk,
    }
}

decodable! {
    pub struct ReplacementTarget {
        "select" => select: Option<Spanned<WrittenSelector>>,
        "reject" => reject: Vec<Spanned<WrittenSelector>>,
        "fieldPaths" => field_paths: Vec<SpannedText>,
        "options" => options: FieldOptions,
    }
}

decodable! {
    pub struct Replacement {
        "source" => source: Option<Spanned<ReplacementSource>>,
        "sourceValue" => source_value: Option<SpannedText>,
        "targets" => targets: Option<Vec<Spanned<ReplacementTarget>>>,
    }
}

decodable! {
    pub struct ReplacementEntry {
        "path" => path: SpannedText,
        .. inline: Replacement,
    }
}

decodable! {
    pub struct VarObject {
        "apiVersion" => api_version: Text,
        "name" => name: Text,
        "namespace" => namespace: Text,
        .. gvk: Gvk,
    }
}

decodable! {
    pub struct VarField {
        "fieldPath" => field_path: SpannedText,
    }
}

decodable! {
    pub struct Var {
        "name" => name: SpannedText,
        "objref" => object: Spanned<VarObject>,
        "fieldref" => field: VarField,
    }
}

decodable! {
    pub struct GeneratorOptions {
        "labels" => labels: Pairs,
        "annotations" => annotations: Pairs,
        "disableNameSuffixHash" => disable_hash: bool,
        "immutable" => immutable: bool,
    }
}

decodable! {
    pub struct DataGenerator {
        "name" => name: SpannedText,
        "namespace" => namespace: SpannedText,
        "behavior" => behavior: SpannedText,
        "literals" => literals: Vec<SpannedText>,
        "files" => files: Vec<SpannedText>,
        "envs" => envs: Vec<SpannedText>,
        "env" => env: SpannedText,
        "options" => options: GeneratorOptions,
    }
}

decodable! {
    pub struct SecretGenerator {
        "type" => secret_type: SpannedText,
        .. data: DataGenerator,
    }
}

decodable! {
    pub struct LegacyOrder {
        "orderFirst" => first: Vec<Text>,
        "orderLast" => last: Vec<Text>,
    }
}

decodable! {
    pub struct SortOptions {
        "order" => order: SpannedText,
        "legacySortOptions" => legacy: Option<Spanned<LegacyOrder>>,
    }
}
