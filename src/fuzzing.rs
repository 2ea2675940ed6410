//! What the targets under fuzz/ run. Each takes any bytes, and panics only on finding a fault.
//! The inputs under testdata/fuzz, seeds and past findings alike, run as tests.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Reporter, SourceMap, Span, render};
use crate::io::remote::RepoSpec;
use crate::kube::field::{Create, FieldPath, FieldSpec, Gvk, Matcher, Pattern};
use crate::kube::resource::LabelSelector;
use crate::yaml::{Kind, Node, emit, json, parse};

/// Showing an error reads the text again, so that is fuzzed too.
fn shown<T>(outcome: Result<T, Diagnostic>, sources: &SourceMap) -> Option<T> {
    outcome.map_err(|error| render(&error, sources)).ok()
}

pub fn yaml(input: &[u8]) {
    let sources = SourceMap::default();
    let Some(source) = shown(parse::text("input", input.to_vec(), &sources), &sources) else { return };
    shown(parse::document(&source), &sources);
    if let Some(Some(document)) = shown(parse::verbatim(&source), &sources) {
        emit::styled(&document);
    }
    for document in shown(parse::documents(&source), &sources).unwrap_or_default() {
        shown(json::reread(&document), &sources);
        let mut printed = Vec::new();
        if shown(emit::manifest(&document, &mut printed), &sources).is_some() {
            let text = String::from_utf8(printed).expect("the output is UTF-8");
            let again = sources.add("output", text).and_then(|output| parse::verbatim(&output));
            again.unwrap_or_else(|error| panic!("the output does not parse: {}", render(&error, &sources)));
        }
    }
}

pub fn field_path(input: &[u8]) {
    const OBJECT: &str = "{a: {b: [{name: x, c: 1}, {name: y}], n: null, t: '{\"k\": [1]}'}, l: [x, [y]], a.b: z}";
    let sources = SourceMap::default();
    let object = sources.add("object", OBJECT.to_owned()).and_then(|source| parse::document(&source));
    let object: Node = object.ok().flatten().expect("the object parses");
    let text = String::from_utf8_lossy(input);
    for path in [FieldPath::dotted(&text), FieldPath::with_subscripts(&text), FieldPath::slashed(&text)] {
        shown(path.find(&object), &sources);
        render(&path.explain_miss(&object, Code::MissingField.error("missing")), &sources);
        shown(path.find_or_create(&mut object.clone(), Span::NONE), &sources);
        for create in [None, Some(Kind::Scalar), Some(Kind::Map)] {
            shown(
                Matcher::new(&Default::default(), create, Span::NONE, &mut |_| Ok(()))
                    .walk(&mut object.clone(), &path.parts),
                &sources,
            );
        }
    }
    let spec = FieldSpec::new(Gvk::default(), &text[..text.floor_char_boundary(500)], true);
    shown(spec.walk(&mut object.clone(), Create::map(Span::NONE), |_, _| Ok(())), &sources);
}

pub fn selector(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(selector) = LabelSelector::parse(&text) {
        selector.matches(|key| (key.len() % 2 == 0).then_some("1"));
    }
    // The shortcut for plain patterns must agree with the engine.
    let (pattern, subject) = text.split_once('\n').unwrap_or((&text, "web"));
    let engine = |expression: &str| Pattern::regex(expression, pattern);
    if let (Ok(ours), Ok(whole), Ok(part)) =
        (Pattern::anchored(pattern), engine(&format!("^(?:{pattern})$")), engine(pattern))
    {
        assert_eq!(ours.matches(subject), whole.matches(subject));
        assert!(Pattern::plain(pattern).is_none_or(|plain| plain.occurs_in(subject) == part.occurs_in(subject)));
    }
}

pub fn env_file(input: &[u8]) {
    let reporter = Reporter::default();
    let items = shown(
        crate::kustomize::builtin::read_env_file("input", input, true, &BTreeMap::new(), &reporter),
        &reporter.sources,
    );
    assert!(items.iter().flatten().all(|item| !item.key.is_empty() && !item.value.contains(&b'\n')));
    reporter.take_warnings().iter().for_each(|warning| drop(render(warning, &reporter.sources)));
}

pub fn url(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    crate::io::net::redact(&text);
    RepoSpec::leaves_its_repository(&text);
    if let Some(spec) = RepoSpec::parse(&text) {
        spec.origin_path();
        assert!(!crate::io::disk::clean(spec.path.as_ref()).starts_with(".."), "the path leaves the repository");
    }
}

#[test]
fn seeds_and_findings_pass() {
    type Target = fn(&[u8]);
    let targets: [(&str, Target); 5] =
        [("yaml", yaml), ("field_path", field_path), ("selector", selector), ("env_file", env_file), ("url", url)];
    for (name, target) in targets {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/fuzz").join(name);
        let inputs = std::fs::read_dir(folder).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
        assert_ne!(inputs.inspect(|input| target(input)).count(), 0, "{name} has no inputs");
    }
}
