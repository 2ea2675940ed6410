//! Random kustomizations over random objects. They mostly name what exists, so that most trees build.

use crate::dice::Dice;
use crate::objects::{Object, indent, metadata};

pub fn random_tree(seed: u64) -> Vec<(String, String)> {
    let mut tree = Builder { dice: &Dice::new(seed), files: Vec::new(), bases: Vec::new(), folders: 0, vars: 0 };
    tree.folder("top", 0, None);
    tree.files
}

struct Builder<'a> {
    dice: &'a Dice,
    files: Vec<(String, String)>,
    /// Finished folders and what they hold, for sharing.
    bases: Vec<(String, Vec<Object>)>,
    folders: usize,
    vars: usize,
}

fn list(key: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: String = items.into_iter().map(|item| format!("-{}", &indent(&item, 2)[1..])).collect();
    if items.is_empty() { items } else { format!("{key}:\n{items}") }
}

impl Builder<'_> {
    /// A component is given the objects of its parent. Returns the objects by their first identities.
    fn folder(&mut self, name: &str, depth: usize, component_of: Option<&[Object]>) -> Vec<Object> {
        let dice = self.dice;
        let mut text = if component_of.is_some() { "kind: Component\n" } else { "" }.to_owned();
        let mut known = component_of.unwrap_or_default().to_vec();
        let mut entries = Vec::new();
        let is_overlay = depth < 3 && component_of.is_none() && dice.percent(if depth == 0 { 75 } else { 45 });
        for _ in 0..if is_overlay { 1 + dice.below(3) } else { 0 } {
            let (base, objects) = match self.bases.len() {
                finished if finished > 0 && entries.is_empty() && dice.percent(60) => dice.pick(&self.bases),
                _ => self.new_folder(depth, None),
            };
            entries.push(format!("../{base}"));
            known.extend(objects);
        }
        let mut documents = Vec::new();
        for _ in 0..if is_overlay || component_of.is_some() { dice.below(3) } else { 2 + dice.below(7) } {
            let object = Object::random(dice);
            if !known.iter().any(|other| (other.kind, other.name) == (object.kind, object.name)) {
                documents.push(object.text(dice));
                known.push(object);
            }
        }
        self.files.push((format!("{name}/objects.yaml"), documents.join("---\n")));
        entries.push("objects.yaml".to_owned());
        text += &list("resources", entries);
        text += &generators(dice, &mut known);
        if depth < 2 && dice.percent(20) {
            let (component, objects) = self.new_folder(depth, Some(&known));
            text += &list("components", [format!("../{component}")]);
            known = objects;
        }
        text += &renaming(dice, depth, self.folders);
        if !known.is_empty() {
            text += &transformers(dice, &known);
            text += &self.extras(name, &known);
        }
        if depth == 0 {
            let options = dice.pick(&[
                "originAnnotations",
                "originAnnotations, transformerAnnotations",
                "managedByLabel",
                "transformerAnnotations",
            ]);
            text += &dice.maybe(20, format!("buildMetadata: [{options}]\n"));
            text += &dice.maybe(20, "sortOptions: {order: fifo}\n");
        }
        self.files.push((format!("{name}/kustomization.yaml"), text));
        known
    }

    fn new_folder(&mut self, depth: usize, component_of: Option<&[Object]>) -> (String, Vec<Object>) {
        self.folders += 1;
        let name = format!("f{}", self.folders);
        let objects = self.folder(&name, depth + 1, component_of);
        if component_of.is_none() {
            self.bases.push((name.clone(), objects.clone()));
        }
        (name, objects)
    }

    /// Vars, field specs of the user's, and built-in plugins.
    fn extras(&mut self, folder: &str, known: &[Object]) -> String {
        let dice = self.dice;
        let mut text = String::new();
        if self.vars < 2 && dice.percent(15) {
            self.vars += 1;
            let Object { api_version, kind, name, .. } = dice.pick(known);
            let field =
                dice.maybe(if kind == "Service" { 50 } else { 0 }, "\n  fieldref: {fieldPath: 'spec.ports[0].port'}");
            text += &format!(
                "vars:\n- name: V{}\n  objref: {{apiVersion: {api_version}, kind: {kind}, name: {name}}}{field}\n",
                self.vars
            );
        }
        if dice.percent(15) {
            let table = dice.pick(&[
                "nameReference:\n- kind: Service\n  fieldSpecs: [{kind: Widget, path: spec/serviceName}]",
                "nameReference:\n- {kind: ConfigMap, version: v1, fieldSpecs: [{path: spec/template/spec/volumes/configMap/name}]}",
                "commonLabels: [{kind: Widget, path: spec/selector/matchLabels, create: true}]",
                "commonLabels: [{kind: Widget, path: metadata/labels, create: true}]",
                "templateLabels: [{group: example.com, path: spec/template/metadata/labels, create: true}]",
                "namespace: [{kind: Widget, path: spec/home, create: true}]",
                "namePrefix: [{path: spec/serviceName}]",
                "images: [{kind: Widget, path: spec/template/spec/containers/image}]",
                "varReference: [{kind: ConfigMap, path: data}]",
                "replicas: [{kind: Widget, path: spec/replicas}]",
            ]);
            self.files.push((format!("{folder}/fields.yaml"), table.to_owned()));
            text += "configurations: [fields.yaml]\n";
        }
        let plugin = dice.pick(&[
            "kind: NamespaceTransformer\nmetadata: {name: n, namespace: ops}\nunsetOnly: true\nsetRoleBindingSubjects: allServiceAccounts",
            "kind: PrefixSuffixTransformer\nmetadata: {name: p}\nprefix: 1\nsuffix: -z\nfieldSpecs: [{kind: Service, path: metadata/name}]",
            "kind: LabelTransformer\nmetadata: {name: l}\nlabels: {app: yes, n: 1.50}\nfieldSpecs: [{path: metadata/labels, create: true}]",
            "kind: ValueAddTransformer\nmetadata: {name: v}\ntargets: [{selector: {kind: Widget}, fieldPath: spec/path, filePathPosition: 2}]",
            "kind: HashTransformer\nmetadata: {name: h}",
        ]);
        text + &dice.maybe(12, format!("transformers:\n- |\n  apiVersion: builtin\n{}", indent(plugin, 2)))
    }
}

fn generators(dice: &Dice, known: &mut Vec<Object>) -> String {
    let mut text = dice.maybe(
        12,
        format!(
            "generatorOptions: {{labels: {}, disableNameSuffixHash: {}}}\n",
            dice.pairs(Dice::text),
            dice.percent(30)
        ),
    );
    for (field, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
        if !dice.percent(35) {
            continue;
        }
        let name = dice.name();
        let old = known.iter().find(|object| (object.kind, object.name) == (kind, name)).cloned();
        let behavior = old.as_ref().map_or("create", |_| dice.pick(&["merge", "merge", "replace"]));
        let namespace = if dice.percent(20) { dice.namespace() } else { "" };
        let object = old.unwrap_or(Object { api_version: "v1", kind, name, namespace });
        let literal = dice.pick(&["k=v", "k=1", "j='a'", "j=<&>", "k=", "j=yes"]);
        let options = dice.maybe(
            25,
            format!("  options: {{annotations: {}, immutable: {}}}\n", dice.pairs(Dice::text), dice.percent(50)),
        );
        text += &format!(
            "{field}:\n- name: {name}\n  namespace: '{}'\n  behavior: {behavior}\n  literals: [\"{literal}\"]\n{options}",
            object.namespace
        );
        known.push(object);
    }
    text
}

/// Bases mostly rename, so that their siblings' objects do not collide.
fn renaming(dice: &Dice, depth: usize, unique: usize) -> String {
    let includes = dice.pick(&["", ", includeSelectors: true", ", includeTemplates: true"]);
    dice.maybe(
        if depth == 0 { 35 } else { 60 },
        format!("namePrefix: {}-\n", dice.pick(&["a".to_owned(), format!("p{unique}"), format!("p{unique}")])),
    ) + &dice.maybe(25, format!("nameSuffix: -{}\n", dice.pick(&["x", "y"])))
        + &dice.maybe(30, format!("namespace: {}\n", dice.namespace()))
        + &dice.maybe(25, format!("commonLabels: {}\n", dice.pairs(Dice::text)))
        + &dice.maybe(25, format!("labels: [{{pairs: {}{includes}}}]\n", dice.pairs(Dice::text)))
        + &dice.maybe(20, format!("commonAnnotations: {}\n", dice.pairs(Dice::text)))
}

fn transformers(dice: &Dice, known: &[Object]) -> String {
    let some =
        |chance, make: &dyn Fn() -> String| (0..2).filter(|_| dice.percent(chance)).map(|_| make()).collect::<Vec<_>>();
    let block = |text: &str| format!("|-\n{}", indent(text, 2));
    let image = || {
        let change = dice.pick(&[
            "newTag: '3'",
            "newName: other",
            "newName: 'nginx:9'",
            "digest: 'sha256:f'",
            "tagSuffix: -s",
            "newTag: t, digest: 'sha256:f'",
        ]);
        format!(
            "{{name: '{}', {change}}}",
            dice.pick(&["nginx", "r.io:5000/app", "ngin.", "nginx.*", "other", "nginx:1.0"])
        )
    };
    let patch = || match dice.below(3) {
        0 => format!("patch: {}", block(&merge_patch(dice, &dice.pick(known)))),
        1 => {
            let target = dice.pick(known);
            let options = dice.maybe(20, "options: {allowNameChange: true}\n");
            let patch = merge_patch(dice, &Object { name: dice.name(), ..target.clone() });
            format!("target: {}\n{options}patch: {}", selector(dice, &target), block(&patch))
        }
        _ => format!("target: {}\npatch: {}", selector(dice, &dice.pick(known)), block(&json_patch(dice))),
    };
    let legacy_json = || {
        let Object { kind, name, .. } = dice.pick(known);
        format!("target: {{kind: {kind}, name: {name}}}\npatch: {}", block(&json_patch(dice)))
    };
    let workloads = known.iter().filter(|object| matches!(object.kind, "Deployment" | "StatefulSet"));
    list("images", some(15, &image))
        + &list("patches", some(22, &patch))
        + &list("patchesStrategicMerge", some(6, &|| block(&merge_patch(dice, &dice.pick(known)))))
        + &list("patchesJson6902", some(5, &legacy_json))
        + &list(
            "replicas",
            workloads.filter(|_| dice.percent(15)).map(|object| format!("{{name: {}, count: 3}}", object.name)),
        )
        + &list("replacements", some(14, &|| replacement(dice, known)))
}

fn selector(dice: &Dice, object: &Object) -> String {
    let Object { kind, name, .. } = object;
    match dice.below(8) {
        0 => format!("{{kind: {kind}}}"),
        1 => format!("{{kind: {kind}, name: '.*{name}.*'}}"),
        2 => format!("{{kind: {kind}, namespace: {}}}", dice.namespace()),
        3 => format!(
            "{{kind: {kind}, {}: '{}'}}",
            dice.pick(&["labelSelector", "annotationSelector"]),
            dice.pick(&["app", "tier!=blue", "!zone", "app in (web,1)"])
        ),
        _ => format!("{{kind: {kind}, name: {name}}}"),
    }
}

fn merge_patch(dice: &Dice, object: &Object) -> String {
    let body = match object.kind {
        "Deployment" | "StatefulSet" | "Widget" => dice.pick(&[
            format!("spec:\n  template:\n    metadata:\n      labels: {}\n", dice.pairs(Dice::scalar)),
            format!("spec:\n  replicas: {}\n", dice.pick(&["5", "null"])),
            format!("spec:\n  template:\n    spec:\n      containers:\n      - name: main\n        env: [{{name: B, value: {}}}]\n", dice.scalar()),
        ]),
        "ConfigMap" => format!("data:\n  k: {}\n", dice.scalar()),
        _ => String::new(),
    };
    object.header() + &metadata(dice) + &if dice.percent(5) { "$patch: delete\n".to_owned() } else { body }
}

fn json_patch(dice: &Dice) -> String {
    let (path, value) = match dice.below(6) {
        0 => ("/metadata/name", dice.pick(&["renamed", "db"]).to_owned()),
        1 => ("/metadata/namespace", dice.namespace().to_owned()),
        2 => (dice.pick(&["/metadata/labels", "/metadata/annotations"]), dice.pairs(Dice::text)),
        3 => ("/metadata/annotations/note", dice.scalar().to_owned()),
        _ => ("/extra", dice.scalar().to_owned()),
    };
    format!("- op: add\n  path: {path}\n  value: {value}\n")
}

fn replacement(dice: &Dice, known: &[Object]) -> String {
    let (source, target) = (dice.pick(known), dice.pick(known));
    let source_path = match source.kind {
        "Service" => dice.pick(&["spec.ports.0.port", "spec.ports.[port=80]", "metadata.name"]),
        "Deployment" => dice.pick(&["spec.template.spec.containers.[name=main].image", "metadata.name"]),
        _ => dice.pick(&["metadata.name", "kind"]),
    };
    let source = match dice.percent(20) {
        true => format!("sourceValue: {}", dice.text()),
        false => format!(
            "source: {{kind: {}, name: {}, fieldPath: '{source_path}'{}}}",
            source.kind,
            source.name,
            dice.maybe(15, ", options: {delimiter: '-'}")
        ),
    };
    let own_paths: &[&str] = match target.kind {
        "Deployment" | "StatefulSet" | "Widget" => &[
            "spec.template.spec.containers.*.env.[name=A].value",
            "spec.template.spec.containers.[name=ma].env.[name=NEW].value",
            "spec.template.spec.containers.0.image",
            "spec.template.spec.containers.0.args.1",
            "spec.template.metadata.labels.app",
        ],
        "ConfigMap" => &["data.k", r"data.app\.json.a.b", r"data.app\.yaml.a.b", "data.[app.yaml].l.0"],
        _ => &["extra.deep"],
    };
    let path = dice.pick(
        &[own_paths, own_paths, &["metadata.labels.app", "metadata.annotations.[example.com/owner]", "metadata.name"]]
            .concat(),
    );
    let options = dice.pick(&[
        "create: true",
        "create: true",
        "create: true, delimiter: ':', index: 1",
        "create: true, delimiter: /, index: -1",
        "",
    ]);
    let reject = dice.maybe(15, format!("  reject: [{{name: {}}}]\n", dice.name()));
    format!(
        "{source}\ntargets:\n- select: {}\n{reject}  fieldPaths: ['{path}']\n  options: {{{options}}}\n",
        selector(dice, &target)
    )
}
