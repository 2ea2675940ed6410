use std::fmt::Write;

use super::describe;
use crate::diagnostic::SourceMap;
use crate::yaml::parse;

/// The word `hunter2` stands for a secret, which no message may repeat.
const REFUSED: &[&str] = &[
    "a:\n\tb: hunter2\n",
    "a: |\n\thunter2\n",
    "-\ta: hunter2\n",
    "a: b\nc:\u{a0}hunter2\n",
    "a:\n  b: c\n\u{a0}\u{a0}- hunter2\n",
    "a: “hunter2: b”\n",
    "a: \"hunter2”\n",
    "```yaml\na: hunter2\n```\n",
    "a: b\n<<<<<<< HEAD\nc: hunter2\n=======\nc: d\n>>>>>>> topic\n",
    "<<<<<<< HEAD\nc: hunter2\n",
    "{{- if .Values.hunter2 }}\na: b\n{{- end }}\n",
    "a:\n  {{ include \"hunter2\" . }}\n  b: c\n",
    "a: {{ .Values.hunter2 }}-b\n",
    "<!DOCTYPE html>\n<style>a { color: hunter2 }</style>\n",
    "a: b\nc:hunter2\n",
    "a:hunter2\nb: c\n",
    "a:\n- b\n-hunter2\n",
    "a: b\n----\nc: hunter2\n",
    "a: b\nhunter2\n",
    "hunter2\na: b\n",
    "a: b: hunter2\n",
    "a: - hunter2\n",
    "a: @hunter2\n",
    "a: %hunter2\n",
    "a: *.hunter2\n",
    "a: >=hunter2\n",
    "a: !hunter2^\n",
    "a: [b]hunter2\n",
    "a: 'it's hunter2'\n",
    "a: \"b\\hunter2\"\n",
    "a: \"\\ud83d hunter2\"\n",
    "a: \"hunter2\nb: \"c\"\n",
    "a: [hunter2\n",
    "a: [b,, hunter2]\n",
    "a: [hunter2}\n",
    "a: [http://b/?hunter2]\n",
    "{\"a\": 1\n \"b\": \"hunter2\"}",
    "a: b\n  c: hunter2\n",
    "a:\n    b: c\n  d: hunter2\n",
    "a: |\n    {{ text }}\n  --hunter2\n",
    "a: b\n- hunter2\n",
    "- a\nb: hunter2\n",
    "a: *hunter2\n",
    "a: &x hunter2\n---\nb: *x\n",
    "a: &loop\n  b: [*loop, hunter2]\n",
    "a: &x &y hunter2\n",
    "a: &x hunter2\nb: !t *x\n",
    "<<: hunter2\n",
    "<<: {a: b}\n<<: {c: hunter2}\n",
    "%YAML 2.0\n---\na: hunter2\n",
    "a: b\nc: hunter2\u{1b}\n",
];

/// These are YAML, but not what their author meant.
const MISREAD: &[&str] = &[
    "version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 7\n",
    "<html>\n<body>hunter2</body>\n",
    "apiVersion:v1\nkind:hunter2\n",
    "kind: A\nmetadata:\n\u{a0}\u{a0}name: hunter2\n",
    "{\n“kind”: “hunter2”\n}\n",
    "kind: A\nmetadata:\n  name: {{ .Release.hunter2 }}\n",
    "kind: A\ndata:\n  a: |\n    ```\n    {{ text }}\n  b: some\n    “words”\n  c:\n  - >\n    ```\n---\n{{ x }}: y\n",
];

fn report(cases: &[&str], check: impl Fn(&str, &SourceMap) -> String) -> String {
    let mut report = String::new();
    for text in cases {
        let said = check(text, &SourceMap::default());
        assert!(!said.contains("hunter2"), "{said}");
        writeln!(report, "{text:?}\n{said}\n").unwrap();
    }
    report
}

#[track_caller]
fn assert_snapshot(name: &str, text: String) {
    insta::with_settings!({
        snapshot_path => concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/parse"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(name, text) });
}

#[test]
fn syntax_errors_name_the_cause() {
    let check = |text: &str, sources: &SourceMap| {
        describe(&parse::resources(&sources.add("file", text.to_owned()).unwrap()).expect_err(text), sources)
    };
    assert_snapshot("syntax-errors", report(REFUSED, check));
}

#[test]
fn near_misses_are_found_in_text_that_parses() {
    let check = |text: &str, sources: &SourceMap| {
        let source = sources.add("file", text.to_owned()).unwrap();
        let root = parse::document(&source).unwrap().unwrap();
        parse::near_miss(&source, root.span()).map_or("nothing".to_owned(), |found| describe(&found, sources))
    };
    assert_snapshot("near-misses", report(MISREAD, check));
}

#[test]
fn a_bad_encoding_is_reported_with_its_line() {
    let cases: [(&[u8], _, _); 3] = [
        (b"a: b\r\n# caf\xe9\n", "UTF-8", "2:6"),
        (b"\xff\xfea\0\n\0\0\xd8b\0", "UTF-16", "2:1"),
        (b"\xfe\xff\0a\0", "UTF-16", "1:2"),
    ];
    for (bytes, encoding, place) in cases {
        let sources = SourceMap::default();
        let said = describe(&parse::text("file", bytes.to_vec(), &sources).unwrap_err(), &sources);
        assert!(said.starts_with(&format!("the file is not valid {encoding}\n  {place}")), "{said}");
    }
}
