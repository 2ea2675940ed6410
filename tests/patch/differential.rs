//! Random patches against the real kustomize. `KRMFN_DIFFERENTIAL_CASES` sets how many of each sort.

use std::ops::Range;

use crate::random::{Generator, KINDS, METADATA, Yaml};
use crate::support::{Run, Tree, testdata};

/// Cases that krmfn builds share one run of kustomize, which is slow to start.
const BATCH: u64 = 50;

/// A case's resource, and its patches.
type Case = (String, Vec<String>);

#[test]
fn merge_patches_match_kustomize() {
    compare("", merge_case);
}

#[test]
fn merge_patches_under_a_custom_schema_match_kustomize() {
    compare("openapi: {path: schema.yaml}\n", merge_case);
}

#[test]
fn json_patches_match_kustomize() {
    compare("", |generator, seed| {
        let (api_version, kind, form) = generator.pick(KINDS);
        let spec = generator.tree(form, false);
        let patch = (0..generator.rng.usize(1..3)).map(|_| generator.operation(&spec)).collect();
        (object(generator, api_version, kind, seed, &Yaml::Map(Vec::new()), &spec), vec![patch])
    });
}

fn merge_case(generator: &mut Generator, seed: u64) -> Case {
    let (api_version, kind, form) = generator.pick(KINDS);
    // A list with three keys can come out with one entry in several places. kustomize holds those as
    // one node, which shows under a second patch; krmfn does not.
    let patches = if kind == "Mesh" { 1 } else { generator.rng.usize(1..3) };
    let mut document = |is_patch| {
        let (mut metadata, spec) = (generator.tree(METADATA, is_patch), generator.tree(form, is_patch));
        if let Yaml::Map(entries) = &mut metadata {
            entries.retain(|(key, _)| *key != "$patch");
        }
        object(generator, api_version, kind, seed, &metadata, &spec)
    };
    (document(false), (0..patches).map(|_| document(true)).collect())
}

fn object(generator: &mut Generator, api_version: &str, kind: &str, seed: u64, metadata: &Yaml, spec: &Yaml) -> String {
    let mut text = format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: case-{seed}");
    if let Yaml::Map(entries) = metadata {
        text.extend(entries.iter().map(|(key, value)| format!("\n  {key}:{}", generator.write(value, 4))));
    }
    format!("{text}\nspec:{}\n", generator.write(spec, 2))
}

fn compare(preamble: &str, make: impl Fn(&mut Generator, u64) -> Case) {
    let count = std::env::var("KRMFN_DIFFERENTIAL_CASES").map_or(2 * BATCH, |count| count.parse().unwrap());
    let (mut built, mut differences) = (0, Vec::new());
    for start in (0..count).step_by(BATCH as usize) {
        let batch = Batch::new(preamble, start..count.min(start + BATCH), &make);
        let (good, mut doubtful): (Vec<_>, Vec<_>) =
            batch.seeds.clone().partition(|seed| batch.ours(&[*seed]).code == 0);
        built += good.len() as u64;
        if !agree(&batch.ours(&good), &batch.theirs(&good)) {
            doubtful.extend(good);
        }
        differences.extend(doubtful.into_iter().filter_map(|seed| batch.difference(seed)));
    }
    let total = differences.len();
    differences.sort_by_key(String::len);
    assert!(total == 0, "{total} cases differ; the shortest:\n{}", differences[..total.min(4)].join("\n"));
    assert!(built > count / 2, "only {built} of {count} cases build");
}

/// Where kustomize crashes, either a result or a refusal will do.
fn agree(ours: &Run, theirs: &Run) -> bool {
    if theirs.stderr.contains("panic: ") {
        ours.code <= 1
    } else {
        (ours.code, &ours.stdout) == (theirs.code, &theirs.stdout)
    }
}

/// Cases in folders of their own, any of which one build can include.
struct Batch<'a> {
    tree: Tree,
    preamble: &'a str,
    seeds: Range<u64>,
    cases: Vec<Case>,
}

impl<'a> Batch<'a> {
    fn new(preamble: &'a str, seeds: Range<u64>, make: impl Fn(&mut Generator, u64) -> Case) -> Self {
        let tree = Tree::new(&[]);
        tree.write("schema.yaml", std::fs::read(testdata("patch/widget-schema.yaml")).unwrap());
        let generator =
            |seed| Generator { rng: fastrand::Rng::with_seed(seed), oddness: [0, 0, 4, 12][seed as usize % 4] };
        let cases: Vec<_> = seeds.clone().map(|seed| make(&mut generator(seed), seed)).collect();
        for (seed, (resource, patches)) in seeds.clone().zip(&cases) {
            let mut kustomization = "resources: [resource.yaml]\npatches:\n".to_owned();
            for (number, patch) in patches.iter().enumerate() {
                tree.write(&format!("{seed}/{number}.yaml"), patch);
                kustomization += &format!("- {{path: {number}.yaml, target: {{name: case-{seed}}}}}\n");
            }
            tree.write(&format!("{seed}/resource.yaml"), resource);
            tree.write(&format!("{seed}/kustomization.yaml"), kustomization);
        }
        Batch { tree, preamble, seeds, cases }
    }

    fn including(&self, seeds: &[u64]) -> &Tree {
        let folders: Vec<_> = seeds.iter().map(u64::to_string).collect();
        self.tree.write("kustomization.yaml", format!("{}resources: {folders:?}\n", self.preamble));
        &self.tree
    }

    fn ours(&self, seeds: &[u64]) -> Run {
        self.including(seeds).krmfn(&["build", "."])
    }

    fn theirs(&self, seeds: &[u64]) -> Run {
        self.including(seeds).kustomize(&["build", "."])
    }

    fn difference(&self, seed: u64) -> Option<String> {
        let (ours, theirs) = (self.ours(&[seed]), self.theirs(&[seed]));
        let (resource, patches) = &self.cases[(seed - self.seeds.start) as usize];
        let shown = |run: &Run| if run.code == 0 { run.stdout.clone() } else { run.stderr.clone() };
        let patches = patches.join("---\n");
        (!agree(&ours, &theirs))
            .then(|| format!("{resource}# patches\n{patches}# krmfn\n{}# kustomize\n{}", shown(&ours), shown(&theirs)))
    }
}
