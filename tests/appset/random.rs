//! Seeded merges, matrices and template patches. Where Argo CD refuses one, krmfn must fail or say so; elsewhere it must
//! give the same Applications.

use serde_json::{Map, Value, json};

use crate::dice::Dice;
use crate::support::{Run, Tree, testdata};

/// Where Argo CD has crashed or refused, or would run a matrix otherwise.
const REFUSALS: [&str; 2] = ["argocd-refuses", "matrix-nesting"];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("KRMFN_DIFFERENTIAL_CASES").map_or(300, |count| count.parse().unwrap())
}

fn some_of(dice: &Dice, chance: usize, entries: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let chosen = entries.into_iter().filter(|_| dice.percent(chance));
    Value::Object(chosen.map(|(key, value)| (key.to_owned(), value)).collect())
}

fn data(dice: &Dice, depth: usize) -> Value {
    match dice.below(if depth == 0 { 3 } else { 8 }) {
        0 | 1 => dice.pick(&[json!("x"), json!("w"), json!(""), json!(1), json!(0), json!(false), Value::Null]),
        2 => dice.pick(&[json!([]), json!(["x"]), json!([{"a": null}, 1])]),
        _ => some_of(dice, 60, [("a", data(dice, depth - 1)), ("b", data(dice, depth - 1))]),
    }
}

struct Generators<'a> {
    dice: &'a Dice,
    is_go: bool,
    /// How many sets may override others. Of several that write to a shared map, Argo CD lets a random one win.
    overrides: usize,
}

impl Generators<'_> {
    /// Its sets differ in `key`.
    fn single(&self, key: &str, count: usize) -> Value {
        let (dice, first) = (self.dice, self.dice.below(2));
        if count > 1 && dice.percent(20) {
            let values = some_of(dice, 60, [("a", json!("of-cluster"))]);
            return json!({"clusters": {"selector": {"matchLabels": {"env": "prod"}}, "values": values}});
        }
        let element = |name: &&str| {
            let text = || json!(dice.pick(&["x", "x", "x", "w"]));
            let mut element = match self.is_go {
                true => some_of(dice, 55, [("m", data(dice, 2)), ("values", data(dice, 1))]),
                false => some_of(dice, 40, [("m", text()), ("values", json!({"a": text()}))]),
            };
            // Such a list is a matrix's first child or an override, which is where the two meet.
            if self.is_go && count == 1 && dice.percent(80) {
                element["shared"] = json!({"a": data(dice, 1), "b": {"a": data(dice, 0)}});
            }
            if self.is_go && dice.percent(10) {
                element["metadata"] = json!({"labels": data(dice, 1)});
            }
            element[key] = json!(name);
            element
        };
        let elements: Vec<_> = ["staging", "prod-us", "Prod_EU"][first..][..count].iter().map(element).collect();
        json!({"list": {"elements": elements}})
    }

    fn matrix(&mut self, key: &str, may_nest: bool) -> Value {
        let own = if may_nest && self.dice.percent(40) { self.combined(key, false) } else { self.single(key, 2) };
        let mut children = [self.single(if may_nest { "outer" } else { "inner" }, 1), own];
        if self.dice.percent(30) {
            children.reverse();
        }
        json!({"matrix": {"generators": children}})
    }

    fn merge(&mut self, key: &str, may_nest: bool) -> Value {
        let base = if may_nest && self.dice.percent(70) { self.combined(key, false) } else { self.single(key, 2) };
        let mut children = vec![base];
        for _ in 0..self.dice.pick(&[1, 1, 2]) {
            let count = self.dice.pick(&[1, 1, 1, 2]);
            self.overrides = self.overrides.max(count);
            children.push(self.single(key, count));
        }
        json!({"merge": {"mergeKeys": [key], "generators": children}})
    }

    fn combined(&mut self, key: &str, may_nest: bool) -> Value {
        let is_matrix = self.dice.percent(if may_nest { 35 } else { 75 });
        let mut generator = if is_matrix { self.matrix(key, may_nest) } else { self.merge(key, may_nest) };
        if self.dice.percent(10) {
            let key = self.dice.pick(&["m", "m.a", "values.a"]);
            generator["selector"] = json!({"matchExpressions": [{"key": key, "operator": "NotIn", "values": ["x"]}]});
        }
        generator
    }
}

/// An Application's `metadata` and `spec`. In a patch, any part may be null or hold a directive.
fn fields(dice: &Dice, is_patch: bool) -> Value {
    let part = |chance, entries: Vec<(&'static str, Value)>| {
        let mut part = some_of(dice, chance, entries);
        match dice.below(if is_patch { 40 } else { 1 }) {
            1 | 2 => part = Value::Null,
            3 | 4 => part["$patch"] = json!(dice.pick(&["replace", "replace", "delete", "merge"])),
            5 => part["$retainKeys"] = json!(["name", "source", "helm", "a"]),
            _ => {}
        }
        part
    };
    let text = || json!(dice.pick(&["x", "w", "{{.name}}"]));
    let texts = || dice.pick(&[json!([]), json!(["a.io/a"]), json!(["a.io/c", "a.io/a"]), json!(["a.io/a", "a.io/b"])]);
    let values = part(70, vec![("a", data(dice, 2)), ("b", data(dice, 1))]);
    let helm = part(75, vec![("valuesObject", values), ("valueFiles", texts())]);
    let source = part(80, vec![("repoURL", text()), ("path", text()), ("helm", helm)]);
    let automated = part(50, vec![("prune", json!(dice.percent(50))), ("selfHeal", json!(true))]);
    let policy = part(50, vec![("automated", automated), ("syncOptions", texts())]);
    let destination = part(70, vec![("name", text()), ("namespace", text())]);
    let spec =
        part(75, vec![("project", text()), ("source", source), ("syncPolicy", policy), ("destination", destination)]);
    let mut metadata =
        part(50, vec![("labels", part(70, vec![("a", text()), ("b", text())])), ("finalizers", texts())]);
    if is_patch && metadata.get("finalizers").is_none() && dice.percent(15) {
        metadata["$deleteFromPrimitiveList/finalizers"] = texts();
    }
    json!({"metadata": metadata, "spec": spec})
}

/// As JSON, as YAML in flow style, or as a YAML block that may have a key twice.
fn patch(dice: &Dice) -> String {
    let Value::Object(top) = fields(dice, true) else { unreachable!() };
    let block = |top: &Map<_, _>| top.iter().map(|(key, value)| format!("{key}: {value}\n")).collect::<String>();
    match dice.below(12) {
        0 => format!(" {{spec: {}}}", top["spec"]),
        1 => block(&top) + &format!("spec: {}", fields(dice, true)["spec"]),
        2..6 => Value::Object(top).to_string(),
        _ => block(&top),
    }
}

/// An ApplicationSet, and whether Argo CD's answer to it may vary.
fn case(seed: u64) -> (Value, bool) {
    let dice = &Dice::new(seed);
    let mut generators = Generators { dice, is_go: dice.percent(85), overrides: 0 };
    let mut spec = json!({"goTemplate": generators.is_go});
    if seed.is_multiple_of(2) {
        let all = if generators.is_go { "{{toJson .}}" } else { "{{m}} {{values.a}} {{inner}} {{outer}}" };
        let name = if generators.is_go { "{{.name}}" } else { "{{name}}" };
        spec["generators"] = json!([generators.combined("name", true)]);
        spec["template"] =
            json!({"metadata": {"name": name, "annotations": {"all": all}}, "spec": {"project": "default"}});
    } else {
        spec["generators"] = json!([{"list": {"elements": [{"name": "web"}]}}]);
        spec["template"] = fields(dice, false);
        spec["template"]["metadata"]["name"] = json!("web");
        spec["template"]["spec"]["project"] = json!("default");
        spec["templatePatch"] = json!(patch(dice));
    }
    let set = json!({"kind": "ApplicationSet", "metadata": {"name": "random", "namespace": "argocd"}, "spec": spec});
    (set, generators.overrides > 1)
}

pub fn write_requests(tree: &Tree) {
    for seed in seeds() {
        tree.write(&format!("random/{seed}.request"), json!({"applicationSet": case(seed).0}).to_string());
    }
}

/// Sorted by name, and without what only one of the two prints.
fn comparable(applications: &Value) -> Vec<Value> {
    let essence = |application: &Value| {
        let metadata = ["name", "labels", "annotations", "finalizers"].map(|key| &application["metadata"][key]);
        json!({"metadata": metadata, "spec": application["spec"]})
    };
    let mut all: Vec<_> = applications.as_array().into_iter().flatten().map(essence).collect();
    all.sort_by_key(|application| application["metadata"][0].to_string());
    all
}

pub fn assert_agreement(tree: &Tree) {
    let clusters = testdata("appset/clusters.yaml");
    let (mut faults, mut refused, mut leaks) = (Vec::new(), 0, 0);
    for seed in seeds() {
        let (set, may_vary) = case(seed);
        let theirs: Value = serde_json::from_str(&tree.read(&format!("random/{seed}.answer"))).unwrap();
        tree.write("random.json", set.to_string());
        let Run { code, stdout, stderr } =
            tree.krmfn(&["appset", "random.json", "-o", "json", "--clusters", clusters.to_str().unwrap()]);
        let (refuses, leaked) = (theirs.get("error").is_some(), stderr.contains("leaked-parameter"));
        let agrees = if code == 1 || REFUSALS.iter().any(|name| stderr.contains(name)) {
            refuses
        } else {
            let ours = comparable(&serde_json::from_str(&stdout).expect(&stderr));
            !refuses && (ours == comparable(&theirs["applications"]) || (leaked && may_vary))
        };
        refused += usize::from(refuses);
        leaks += usize::from(leaked && !may_vary && !refuses);
        if !agrees {
            let ours = serde_json::from_str::<Value>(&stdout).unwrap_or_default();
            faults.push(format!("seed {seed}: {set}\nArgo CD: {theirs}\nkrmfn: {ours}\n{stderr}"));
        }
    }
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults[..faults.len().min(10)].join("\n"));
    println!("Argo CD refused {refused} of {} random cases, and leaked in {leaks}", seeds().count());
    assert!(leaks > 0 && (1..seeds().count() / 2).contains(&refused));
}
