//! A Kubernetes object.

use std::ops::{Deref, DerefMut};

use super::{Result, Value, json, yaml};

/// A Kubernetes object. It dereferences to a [`Value`], so `resource["spec"]["replicas"]` reads and writes a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource(Value);

impl Resource {
    /// The objects in a YAML text.
    pub fn from_yaml(text: &str) -> Result<Vec<Resource>> {
        Ok(yaml::parse(text)?.into_iter().map(Resource).collect())
    }

    /// The object as one YAML document.
    pub fn to_yaml(&self) -> String {
        yaml::print(&self.0)
    }

    /// Empty if there is none, as are the next three.
    pub fn api_version(&self) -> &str {
        self["apiVersion"].as_str().unwrap_or_default()
    }

    /// `kind`.
    pub fn kind(&self) -> &str {
        self["kind"].as_str().unwrap_or_default()
    }

    /// `metadata.name`.
    pub fn name(&self) -> &str {
        self["metadata"]["name"].as_str().unwrap_or_default()
    }

    /// `metadata.namespace`.
    pub fn namespace(&self) -> &str {
        self["metadata"]["namespace"].as_str().unwrap_or_default()
    }

    /// Whether it only serves the build, and will not be printed.
    pub fn is_local_config(&self) -> bool {
        self["metadata"]["annotations"].get("config.kubernetes.io/local-config").is_some_and(|value| value != "false")
    }

    pub(crate) fn reference(&self) -> Value {
        let mut reference = json!({"apiVersion": self.api_version(), "kind": self.kind(), "name": self.name()});
        if !self.namespace().is_empty() {
            reference["namespace"] = self.namespace().into();
        }
        reference
    }
}

impl From<Value> for Resource {
    fn from(value: Value) -> Self {
        Resource(value)
    }
}

impl From<Resource> for Value {
    fn from(resource: Resource) -> Self {
        resource.0
    }
}

impl Deref for Resource {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl DerefMut for Resource {
    fn deref_mut(&mut self) -> &mut Value {
        &mut self.0
    }
}
