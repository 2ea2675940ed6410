//! A function's input, which it turns into its output.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::{Finding, Resource, Result, Severity, Value};

/// What a function works on.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ResourceList {
    /// The resources, to change, add to or remove from. A generator starts with none.
    pub items: Vec<Resource>,
    /// What to tell the user. One of [`Severity::Error`] fails the build.
    pub results: Vec<Finding>,
    /// The `metadata` of the function's config: its `name`, `namespace`, `labels` and `annotations`.
    pub metadata: Value,
    /// The function's own command-line arguments.
    pub args: Vec<String>,
    /// The function's variables.
    pub env: BTreeMap<String, String>,
}

impl ResourceList {
    /// Calls `function`, and says whether it succeeded. Its error becomes a result.
    pub(crate) fn pass_through<C: DeserializeOwned>(
        &mut self,
        function: impl FnOnce(C, &mut ResourceList) -> Result<()>,
        config: Value,
    ) -> bool {
        let config = Resource::from(config);
        // kustomize hands a generator its own config as the only item.
        if matches!(self.items.as_slice(), [only] if only.is_local_config() && only.reference() == config.reference()) {
            self.items.clear();
        }
        let mut fields = if let Value::Object(fields) = config.into() { fields } else { serde_json::Map::new() };
        self.metadata = fields.remove("metadata").unwrap_or_default();
        fields.retain(|name, _| name != "apiVersion" && name != "kind");
        let typed = serde_json::from_value(fields.into()).map_err(|error| format!("invalid config: {error}").into());
        if let Err(error) = typed.and_then(|config| function(config, self)) {
            self.results.push(Finding::new(Severity::Error, error.to_string()));
        }
        self.results.iter().all(|finding| finding.severity != Severity::Error)
    }
}

#[test]
fn the_configs_metadata_is_kept_apart_from_its_fields() {
    let mut list = ResourceList::default();
    let config = super::json!({"apiVersion": "v1", "kind": "A", "metadata": {"name": "a"}, "team": "b"});
    let check = |fields: Value, list: &mut ResourceList| {
        assert_eq!((fields, list.metadata["name"].as_str()), (super::json!({"team": "b"}), Some("a")));
        Ok(())
    };
    assert!(list.pass_through(check, config));
}
