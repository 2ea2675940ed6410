//! Random Kubernetes objects that refer to each other.

use crate::dice::Dice;

#[derive(Clone, PartialEq)]
pub struct Object {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub name: &'static str,
    /// Empty for none.
    pub namespace: &'static str,
}

const RBAC: &str = "rbac.authorization.k8s.io/v1";
const KINDS: [(&str, &str); 20] = [
    ("apps/v1", "Deployment"),
    ("apps/v1", "Deployment"),
    ("apps/v1", "StatefulSet"),
    ("batch/v1", "CronJob"),
    ("v1", "Pod"),
    ("v1", "Service"),
    ("v1", "ConfigMap"),
    ("v1", "Secret"),
    ("v1", "ServiceAccount"),
    ("v1", "ServiceAccount"),
    ("v1", "Namespace"),
    (RBAC, "Role"),
    (RBAC, "ClusterRole"),
    (RBAC, "RoleBinding"),
    (RBAC, "ClusterRoleBinding"),
    ("networking.k8s.io/v1", "Ingress"),
    ("autoscaling/v2", "HorizontalPodAutoscaler"),
    ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"),
    ("example.com/v1", "Widget"),
    ("example.com/v1", "Widget"),
];

pub fn indent(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{line}\n", "")).collect()
}

impl Object {
    pub fn random(dice: &Dice) -> Self {
        let (api_version, kind) = dice.pick(&KINDS);
        Object { api_version, kind, name: dice.name(), namespace: if dice.percent(30) { dice.namespace() } else { "" } }
    }

    pub fn header(&self) -> String {
        let namespace =
            if self.namespace.is_empty() { String::new() } else { format!("  namespace: {}\n", self.namespace) };
        format!("apiVersion: {}\nkind: {}\nmetadata:\n  name: {}\n{namespace}", self.api_version, self.kind, self.name)
    }

    pub fn text(&self, dice: &Dice) -> String {
        self.header() + &metadata(dice) + &self.body(dice)
    }

    fn body(&self, dice: &Dice) -> String {
        let name = || dice.name();
        let namespace = || dice.maybe(60, format!(", namespace: {}", dice.namespace()));
        match self.kind {
            "Deployment" | "StatefulSet" | "Widget" => format!(
                "spec:\n{}{}  serviceName: {}\n{}",
                dice.maybe(60, format!("  replicas: {}\n", dice.pick(&["1", "'2'", "null"]))),
                dice.maybe(50, format!("  selector:\n    matchLabels: {}\n", dice.pairs(Dice::text))),
                name(),
                indent(&template(dice), 2)
            ),
            "CronJob" => format!("spec:\n  jobTemplate:\n    spec:\n{}", indent(&template(dice), 6)),
            "Pod" => pod(dice),
            "Service" => format!(
                "spec:\n{}  ports:\n  - port: 80\n",
                dice.maybe(50, format!("  selector: {}\n", dice.pairs(Dice::text)))
            ),
            "ConfigMap" => format!(
                "data:\n  k: {}\n  app.json: '{{\"a\": {{\"b\": \"c\"}}, \"n\": 1}}'\n  app.yaml: |\n    # note\n    a:\n      b: c # why\n    l: [1, 2]\n",
                dice.scalar()
            ),
            "Secret" => "data:\n  k: dg==\n".to_owned(),
            "ServiceAccount" => dice.maybe(40, format!("imagePullSecrets:\n- name: {}\n", name())),
            "Role" | "ClusterRole" => format!("rules:\n- resourceNames: [{}, {}]\n", name(), name()),
            "RoleBinding" | "ClusterRoleBinding" => format!(
                "roleRef: {{{}kind: {}, name: {}}}\nsubjects:\n- {{kind: ServiceAccount, name: {}{}}}\n- {{kind: {}, name: default{}}}\n",
                dice.maybe(85, "apiGroup: rbac.authorization.k8s.io, "),
                dice.pick(&["Role", "ClusterRole"]),
                name(),
                name(),
                namespace(),
                dice.pick(&["ServiceAccount", "User"]),
                namespace()
            ),
            "Ingress" => format!(
                "spec:\n  tls:\n  - secretName: {}\n  defaultBackend:\n    service: {{name: {}}}\n",
                name(),
                name()
            ),
            "HorizontalPodAutoscaler" => format!("spec:\n  scaleTargetRef: {{kind: Deployment, name: {}}}\n", name()),
            "ValidatingWebhookConfiguration" => {
                format!("webhooks:\n- name: w\n  clientConfig:\n    service: {{name: {}{}}}\n", name(), namespace())
            }
            _ => String::new(),
        }
    }
}

/// Labels and annotations, indented to stand under `metadata`.
pub fn metadata(dice: &Dice) -> String {
    let field = |key: &str| {
        let value = if dice.percent(85) { dice.pairs(Dice::scalar) } else { dice.pick(&["", "null", "{}"]).to_owned() };
        dice.maybe(35, format!("  {key}: {value}\n"))
    };
    field("labels") + &field("annotations")
}

fn template(dice: &Dice) -> String {
    format!(
        "template:\n{}{}",
        indent(&dice.maybe(70, format!("metadata:\n{}", metadata(dice))), 2),
        indent(&pod(dice), 2)
    )
}

fn pod(dice: &Dice) -> String {
    let volumes = format!(
        "\n  - {{name: a, configMap: {{name: {}}}}}\n  - {{name: b, secret: {{secretName: {}}}}}",
        dice.name(),
        dice.name()
    );
    format!(
        "spec:\n  serviceAccountName: {}\n  containers:\n  - name: main\n    image: {}\n    args: [{}]\n    env:\n    - name: A\n      value: {}\n    envFrom:\n    - configMapRef: {{name: {}}}\n{}{}",
        dice.name(),
        dice.image(),
        dice.text(),
        dice.scalar(),
        dice.name(),
        dice.maybe(25, format!("  initContainers:{}\n", dice.pick(&["", " null", " [{name: init, image: nginx}]"]))),
        dice.maybe(50, format!("  volumes:{}\n", dice.pick(&[volumes.as_str(), volumes.as_str(), ""])))
    )
}
