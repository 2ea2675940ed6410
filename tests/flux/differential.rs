//! Random Kustomizations, beside `flux build kustomization`. KRMFN_TEST_SEED chooses other ones.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::support::{Tree, run, tool};
use crate::{hydrate, kustomization};

const CASES: usize = 40;
const NAMES: [&str; 6] = ["A", "B", "long_name", "N", "EMPTY", "UNSET"];
const TEXTS: [&str; 12] = [
    "a",
    "Ab.c/d.e",
    "x-y-x",
    "é1",
    "a b",
    "aXbXc",
    "v1.2.3",
    "/",
    "ab/ab/ab",
    "ß",
    "q$",
    "some words that make a line long",
];
/// These change the type of a value that is nothing else.
const TYPED: [&str; 10] = ["4", "-2", "true", "no", "1.50", "null", "0x10", "010", "'7'", "[1, b]"];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn argument(rng: &mut Rng, choices: &[&str], depth: usize) -> String {
    if depth < 2 && rng.u8(..6) == 0 { expansion(rng, depth + 1) } else { pick(rng, choices).to_owned() }
}

fn expansion(rng: &mut Rng, depth: usize) -> String {
    let name = pick(rng, &NAMES[..if depth == 0 { 6 } else { 2 }]);
    let (numbers, olds) = (["0", "2", "3", "40", "x"], ["a", "b", "X", ".", "\\/", "\\\\", "$$", "ab"]);
    let patterns = ["*.", ".*", "*/", "/*", "a*", "?", "*", "[a-c]", "[^a]", "*X", "X*", "ab", "\\a", "[", "[!a]"];
    let rest = match rng.u8(..9) {
        0 | 1 => String::new(),
        2 => return format!("${{#{name}}}"),
        3 => pick(rng, &[",", ",,", "^", "^^", "^,"]).to_owned(),
        4 => {
            let words: String = (0..rng.u8(..3)).map(|_| argument(rng, &TEXTS, depth)).collect();
            pick(rng, &["=", ":=", ":-", ":?", ":+"]).to_owned() + &words
        }
        5 if rng.bool() => format!(":{}", pick(rng, &numbers)),
        5 => format!(":{}:{}", pick(rng, &numbers), pick(rng, &numbers)),
        6 => format!("{}{}", pick(rng, &["#", "##", "%", "%%"]), argument(rng, &patterns, depth)),
        _ => {
            let (operator, old) = (pick(rng, &["/", "//", "/#", "/%"]), argument(rng, &olds, depth));
            format!("{operator}{old}/{}", argument(rng, &["", "z", "\\/", "y/y"], depth))
        }
    };
    format!("${{{name}{rest}}}")
}

fn value(rng: &mut Rng) -> String {
    let part = |rng: &mut Rng| match rng.u8(..8) {
        0 => pick(rng, &["$$", "$A", "$${A}", "$$${A}", "$ ", "}"]).to_owned(),
        1 | 2 => pick(rng, &TEXTS).to_owned(),
        _ => expansion(rng, 0),
    };
    match rng.u8(..8) {
        0 => "${N}".to_owned(),
        1 => format!("first\nw{}\n", part(rng)),
        _ => (0..rng.u8(1..5)).fold("w".to_owned(), |text, _| text + &part(rng)),
    }
}

/// Most of these are refused.
fn damaged(rng: &mut Rng) -> String {
    let mut characters: Vec<char> = expansion(rng, 0).chars().collect();
    let at = rng.usize(1..characters.len());
    match rng.bool() {
        true => drop(characters.remove(at)),
        false => characters.insert(at, pick(rng, &[":", "-", "/", "#", "}", "$", " ", "!"]).parse().unwrap()),
    }
    characters.into_iter().collect()
}

/// Writes its folder, and gives the rest of its `spec`.
fn case(rng: &mut Rng, tree: &Tree, folder: &str) -> String {
    let mut values: Json = (0..12).map(|number| (format!("k{number}"), value(rng))).collect();
    if rng.u8(..4) == 0 {
        values["last"] = damaged(rng).into();
    }
    let labels =
        if rng.u8(..10) == 0 { json!({"kustomize.toolkit.fluxcd.io/substitute": "disabled"}) } else { json!({"n": 1}) };
    let note = json!({"apiVersion": "example.com/v1", "kind": "Note", "metadata": {"name": "note", "labels": labels}, "spec": values});
    tree.write(&format!("{folder}/note.yaml"), format!("---\n{note}\n"));
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: 'web:1'}]}}";
    tree.write(&format!("{folder}/inner/pod.yml"), pod);
    let own =
        "resources: [note.yaml, inner/pod.yml]\nnamespace: own\nnamePrefix: own-\nimages: [{name: web, newTag: '2'}]";
    match rng.u8(..3) {
        0 => drop(tree.write(&format!("{folder}/kustomization.yaml"), own)),
        1 => {
            drop(tree.write(&format!("{folder}/inner/kustomization.yaml"), "resources: [pod.yml]\nnameSuffix: -inner"))
        }
        _ => {}
    }
    let variables = json!({
        "A": pick(rng, &TEXTS), "B": pick(rng, &TEXTS), "long_name": format!("{}\nz", pick(rng, &TEXTS)),
        "N": pick(rng, &TYPED), "EMPTY": "",
    });
    let mut fields =
        vec![format!("postBuild: {{substitute: {}}}", if rng.u8(..12) == 0 { json!({}) } else { variables })];
    let edits = [
        "targetNamespace: live",
        "namePrefix: p-",
        "nameSuffix: -s",
        "images: [{name: web, newName: mirror/web}]",
        "commonMetadata: {labels: {team: '${A}'}, annotations: {since: '1'}}",
        "components: [../../component, ../../absent]\n  ignoreMissingComponents: true",
        "patches: [{target: {kind: Pod}, patch: '[{op: add, path: /spec/hostname, value: \"h${#A}\"}]'}]",
    ];
    fields.extend(edits.into_iter().filter(|_| rng.u8(..3) == 0).map(str::to_owned));
    fields.join("\n  ")
}

#[test]
fn kustomizations_render_as_with_flux() {
    let seed = std::env::var("KRMFN_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let tree = Tree::new(&[("component/kustomization.yaml", "kind: Component\ncommonAnnotations: {from: component}")]);
    let (mut rng, names) = (Rng::with_seed(seed), (0..CASES).map(|number| format!("case-{number}")));
    let object = |name: String| {
        kustomization(&name, &format!("./cases/{name}"), &case(&mut rng, &tree, &format!("cases/{name}")))
    };
    tree.write("root.yaml", names.clone().map(object).collect::<String>());
    let (ours, mut refused) = (hydrate(&tree, &["root.yaml"]), 0);
    for name in names {
        let (path, mut flux) = (format!("cases/{name}"), tree.command(tool("flux")));
        flux.args(["build", "kustomization", &name, "--dry-run", "--kustomization-file", "root.yaml", "--path", &path]);
        let (theirs, unit) = (run(&mut flux), ours.unit(&name));
        let context =
            format!("seed {seed}, {name}: {}\n{}\n{unit}", tree.read(&format!("{path}/note.yaml")), theirs.stderr);
        assert_eq!(unit["status"], if theirs.code == 0 { "rendered" } else { "failed" }, "{context}");
        if theirs.code != 0 {
            refused += 1;
            continue;
        }
        let read = |document| <Json as serde::Deserialize>::deserialize(document).unwrap();
        let mut expected: Vec<Json> = serde_yaml::Deserializer::from_str(&theirs.stdout).map(read).collect();
        expected.retain(|object| !object.is_null());
        let mut actual = ours.manifests(&name).to_vec();
        [&mut expected, &mut actual].into_iter().for_each(|all| all.sort_by_key(|object| object["kind"].to_string()));
        assert_eq!(actual, expected, "{context}");
    }
    assert!((1..CASES / 2).contains(&refused), "flux refused {refused} of {CASES}");
}
