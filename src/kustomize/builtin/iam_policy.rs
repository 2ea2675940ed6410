//! `IAMPolicyGenerator`: a ServiceAccount bound to a Google Cloud one.

use crate::diagnostic::{Code, Result};
use crate::kube::resource::{Context, Resource, check_object};
use crate::kustomize::config::SpannedText;
use crate::yaml::decode::decodable;
use crate::yaml::{Entry, Node, Text};

decodable! {
    pub struct Account {
        "name" => name: Text,
        "namespace" => namespace: Text,
        "projectId" => project: Text,
    }
}

decodable! {
    pub struct IamPolicy {
        "cloud" => cloud: SpannedText,
        "kubernetesService" => kubernetes: Account,
        "serviceAccount" => google: Account,
    }
}

impl IamPolicy {
    pub fn generate(&self, context: &Context) -> Result<Resource> {
        let span = context.cause.span;
        if self.cloud.value != "gke" {
            return Err(Code::InvalidValue.error("`cloud` must be `gke`").at(self.cloud.span.or(span)));
        }
        let text = |key: &str, value: &str| Entry::new(key, Node::untyped(value).at(span));
        let account = format!("{}@{}.iam.gserviceaccount.com", self.google.name, self.google.project);
        let mut metadata = Node::map([
            Entry::new("annotations", Node::map([text("iam.gke.io/gcp-service-account", &account)])),
            text("name", &self.kubernetes.name),
        ]);
        if !self.kubernetes.namespace.is_empty() {
            metadata.append(text("namespace", &self.kubernetes.namespace));
        }
        let entries =
            [text("apiVersion", "v1"), text("kind", "ServiceAccount"), Entry::new("metadata", metadata.at(span))];
        let object = Node::map(entries).at(span);
        check_object(&object)?;
        Ok(Resource::new(object, context))
    }
}
