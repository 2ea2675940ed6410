//! Random edits under both programs. `KRMFN_TEST_SEEDS=FIRST..END` runs other seeds.

use fastrand::Rng;

use crate::support::{Tree, testdata};
use crate::{FILE, krmfn, kustomize, project_with};

const STARTS: [&str; 5] = [
    "project/kustomization.yaml",
    "starts/deprecated.yaml",
    "starts/flow.yaml",
    "starts/json.yaml",
    "starts/anchors.yaml",
];

const EDITS: &[&str] = &[
    "add resource RESOURCE",
    "add resource RESOURCE RESOURCE",
    "add resource --no-verify=true service.yaml",
    "add base base",
    "add component components/*",
    "add generator generator.yaml missing.yaml",
    "add transformer TRANSFORMER",
    "add patch PATCH",
    "add configmap GENERATOR SOURCE",
    "add configmap GENERATOR SOURCE SOURCE --behavior=create",
    "add secret GENERATOR SOURCE --type=example/type",
    "add secret GENERATOR SOURCE",
    "add label KEY:VALUE",
    "add label -f KEY:VALUE KEY:VALUE",
    "add label --without-selector --force=false KEY:VALUE KEY",
    "add label --without-selector --include-templates --force KEY:VALUE",
    "add annotation KEY:VALUE KEY:VALUE",
    "add annotation KEY:VALUE --force",
    "add annotation -f=true KEY:VALUE",
    "add buildmetadata METADATA",
    "set image IMAGE",
    "set image IMAGE IMAGE",
    "set image IMAGE IMAGE IMAGE",
    "set replicas REPLICAS",
    "set replicas REPLICAS REPLICAS",
    "set namespace WORD",
    "set nameprefix -- WORD",
    "set namesuffix -- WORD",
    "set label KEY:VALUE",
    "set annotation KEY:VALUE",
    "set configmap GENERATOR --from-literal mode=VALUE",
    "set secret GENERATOR --new-namespace other",
    "set buildmetadata METADATA",
    "remove resource RESOURCE",
    "remove transformer TRANSFORMER",
    "remove patch PATCH",
    "remove configmap GENERATOR",
    "remove secret login,settings",
    "remove label -i=false KEY",
    "remove label -i KEY,KEY",
    "remove annotation --ignore-non-existence KEY,KEY",
    "remove buildmetadata METADATA",
    "fix",
];

/// A word's choices may use the words after it.
const CHOICES: &[(&str, &[&str])] = &[
    ("RESOURCE", &["service.yaml", "base", "config/*.yaml", "config/t[a-z]?.yaml", "./c*/one.yaml", "missing.yaml"]),
    ("TRANSFORMER", &["transformer.yaml", "transformers/*"]),
    (
        "PATCH",
        &[
            "--path patch.yaml",
            "--path=patch.yaml --kind Deployment --name '.*db'",
            "--group apps --version v1 --patch '- op: add\n  path: /spec/paused\n  value: false\n'",
            "--label-selector app=shop --patch '[{\"op\": \"add\", \"path\": \"/x\", \"value\": 1}]'",
        ],
    ),
    ("GENERATOR", &["settings", "login", "settings --namespace default", "login --namespace=other"]),
    (
        "SOURCE",
        &[
            "--from-literal=KEY=VALUE",
            "--from-literal mode=VALUE --disableNameSuffixHash",
            "--from-literal KEY=VALUE --disableNameSuffixHash=true",
            "--from-file app.conf,KEY=login.env",
            "--from-file=config/*",
            "--from-env-file login.env",
        ],
    ),
    (
        "IMAGE",
        &[
            "NAME:TAG",
            "NAME=NAME",
            "NAME=NAME:TAG",
            "NAME=*:TAG",
            "NAME@sha256:12ab",
            "NAME=NAME:TAG@*",
            "NAME=mirror.example/copy:TAG@sha256:34",
        ],
    ),
    ("NAME", &["nginx", "redis", "web", "registry.example:5000/tools/agent", "r.dis", "unused"]),
    ("TAG", &["1.10", "latest", "*", "1e3", "no", "007"]),
    ("REPLICAS", &["web=0", "web=3", "db=5", "base-db=+7", "web=many"]),
    ("METADATA", &["originAnnotations", "transformerAnnotations,managedByLabel", "managedByLabel"]),
    ("WORD", &["shop", "''", "123", "true", "x-"]),
    ("KEY", &["app", "tier", "team", "owner", "example.com/a.b"]),
    (
        "VALUE",
        &[
            "v",
            "1.10",
            "yes",
            "~",
            "''",
            "'a: b'",
            "'\"quoted\"'",
            "\"it's #1\"",
            "a,b",
            "'{x}'",
            "'two\nlines'",
            "' é\t'",
            "2001-01-01",
        ],
    ),
];

fn random_edit(random: &mut Rng) -> String {
    let mut line = format!("edit {}", random.choice(EDITS).unwrap());
    for (word, choices) in CHOICES {
        while line.contains(word) {
            line = line.replacen(word, random.choice(*choices).unwrap(), 1);
        }
    }
    line
}

/// kustomize's `edit fix` may change the build. Ours keeps it, and may refuse only where kustomize's does not keep it.
fn fix_both(ours: &Tree, theirs: &Tree, story: &str) {
    let built = |tree: &Tree| Some(kustomize(tree, "build")).filter(|run| run.code == 0).map(|run| run.stdout);
    let (text, before) = (ours.read(FILE), built(theirs));
    let run = krmfn(ours, "edit fix");
    let context = format!("{story}{}\n{text}\n=>\n{}", run.stderr, ours.read(FILE));
    assert!(!run.stderr.contains("layout-lost"), "{context}");
    assert!(before.is_none() || built(ours) == before, "{context}");
    if run.code != 0 {
        assert_eq!(ours.read(FILE), text, "{context}");
        assert!(before.is_none() || kustomize(theirs, "edit fix").code != 0 || built(theirs) != before, "{context}");
    }
    theirs.write(FILE, ours.read(FILE));
}

/// Whether kustomize could build the result.
fn compare(seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    let mut start = std::fs::read_to_string(testdata("edit").join(STARTS[seed as usize % STARTS.len()])).unwrap();
    if random.u8(..4) == 0 {
        start.pop();
    }
    let uses_crlf = random.u8(..4) == 0;
    if uses_crlf {
        start = start.replace('\n', "\r\n");
    }
    let (ours, theirs) = (project_with(&start), project_with(&start));
    let mut story = format!("seed {seed}\n");
    for _ in 0..random.usize(2..12) {
        let (line, before) = (random_edit(&mut random), ours.read(FILE));
        story += &format!("{line}\n");
        if line == "edit fix" {
            fix_both(&ours, &theirs, &story);
            continue;
        }
        let (our_run, their_run) = (krmfn(&ours, &line), kustomize(&theirs, &line));
        let context = format!("{story}{}{}\n{before}\n=>\n{}", our_run.stderr, their_run.stderr, ours.read(FILE));
        assert_eq!(our_run.code, their_run.code, "{context}");
        assert!(our_run.code == 0 || ours.read(FILE) == before, "{context}");
        assert!(!our_run.stderr.contains("layout-lost"), "{context}");
        assert_eq!(our_run.stdout, their_run.stdout, "{context}");
    }

    let text = ours.read(FILE);
    story += &format!("{text}\nkustomize wrote:\n{}", theirs.read(FILE));
    assert_eq!(text.matches("# stays").count(), start.matches("# stays").count(), "{story}");
    assert_eq!(text.matches("\r\n").count(), if uses_crlf { text.matches('\n').count() } else { 0 }, "{story}");
    let expected = kustomize(&theirs, "build");
    for built in [kustomize(&ours, "build"), krmfn(&ours, "build")] {
        assert_eq!(
            (built.code, &built.stdout),
            (expected.code, &expected.stdout),
            "{story}{}{}",
            built.stderr,
            expected.stderr
        );
    }
    expected.code == 0
}

#[test]
fn random_edits_build_as_after_kustomizes() {
    let range = std::env::var("KRMFN_TEST_SEEDS").unwrap_or("0..80".to_owned());
    let (first, end) = range.split_once("..").unwrap();
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let built = seeds.clone().filter(|seed| compare(*seed)).count();
    assert!(built * 3 >= seeds.count() * 2, "only {built} sequences ended in a kustomization that builds");
}
