use super::{describe, outline, outline_with, source};
use crate::diagnostic::{SourceFile, SourceMap};
use crate::yaml::parse::{self, PARALLEL_BYTES};
use crate::yaml::{Node, Style, Tag};

fn outlines(nodes: Vec<Node>) -> Vec<String> {
    nodes.iter().map(outline).collect()
}

fn documents(text: &str) -> Vec<String> {
    outlines(parse::documents(&source(text)).unwrap())
}

fn root(source: &SourceFile) -> Node {
    parse::document(source).unwrap().unwrap()
}

#[test]
fn nodes_know_their_place_style_and_type() {
    let text = "é: 1\r\nb: &x 'true'\r\nc: |\r\n  ~\r\nd:\r\n- [~, !!str 2.5, !mine x]\r\ne:\r\n";
    let source = source(text);
    let root = root(&source);
    let list = &root.get("d").unwrap().items()[0];
    let expected = [
        (&root, "é:", Style::Plain, Tag::Untyped),
        (root.get("é").unwrap(), "1", Style::Plain, Tag::Int),
        (root.get("b").unwrap(), "'true'", Style::SingleQuoted, Tag::Str),
        (root.get("c").unwrap(), "|", Style::Literal, Tag::Str),
        (root.get("d").unwrap(), "- [", Style::Plain, Tag::Untyped),
        (list, "[~", Style::Flow, Tag::Untyped),
        (&list.items()[0], "~,", Style::Plain, Tag::Null),
        (&list.items()[1], "2.5", Style::Plain, Tag::Str),
        (&list.items()[2], "x]", Style::Plain, Tag::Custom),
        (root.get("e").unwrap(), "\r\n", Style::Plain, Tag::Null),
    ];
    for (node, start, style, tag) in expected {
        assert!(text[source.offset(node.span()).unwrap()..].starts_with(start), "{start}");
        assert_eq!((node.style(), node.tag(), node.has_explicit_tag()), (style, tag, matches!(start, "2.5" | "x]")));
    }
    assert_eq!(list.items()[2].decor().unwrap().tag, "!mine");
}

#[test]
fn valid_yaml_that_kustomize_refuses_is_read() {
    let cases: [(&str, &[&str]); 10] = [
        ("%YAML 1.2\n---\na: b\n...\n%YAML 1.1\n---\nc: d\n", &["{a: b}", "{c: d}"]),
        ("%TAG !y! tag:yaml.org,2002:\n---\n- !y!null x\n", &["[x]"]),
        ("a: b\n--- {c: d}\n--- !!map\ne: f\n", &["{a: b}", "{c: d}", "{e: f}"]),
        ("a: b\n---c: d\n", &["{a: b, ---c: d}"]),
        ("...\na: b\n---\n...\n", &["{a: b}"]),
        ("-\ta\n- \t[b]\n", &["[a, [b]]"]),
        ("a: b\n\t\nc: 'd'\n\t# note\ne: f\n", &["{a: b, c: d, e: f}"]),
        (r#"["\/", "\ud83d\ude00"]"#, &["[/, 😀]"]),
        ("\t{\"a\"\n\t:\n\t1\n\t}", &["{a: 1}"]),
        ("a: [b\n\t]\n", &["{a: [b]}"]),
    ];
    for (text, expected) in cases {
        assert_eq!(documents(text), expected, "{text:?}");
    }
}

#[test]
fn only_a_lone_list_is_opened() {
    let resources = |text| outlines(parse::resources(&source(text)).unwrap());
    assert_eq!(resources("---\nkind: List\nitems: [a, b]\n"), ["a", "b"]);
    assert_eq!(resources("kind: ResourceList\nfunctionConfig: {}\n"), [""; 0]);
    assert_eq!(resources("kind: List\nitems: [a]\n---\n"), ["{kind: List, items: [a]}"]);
    assert_eq!(resources("kind: PodList\nitems: [a]\n"), ["{kind: PodList, items: [a]}"]);
    assert_eq!(documents("kind: List\nitems: [a]\n"), ["{kind: List, items: [a]}"]);
}

#[test]
fn empty_documents_are_skipped() {
    assert_eq!(documents("# note\n---\nnull\n---\n---\n\n---\n{}\n---"), ["{}"]);
    assert!(parse::document(&source("# note\n")).unwrap().is_none());
    assert!(root(&source("---\n---\na: b\n")).is_null());
}

#[test]
fn each_reader_has_its_own_rule_for_merges() {
    let source = source("- &a {k: a, l: a}\n- &b {l: b, m: b}\n- {k: own, <<: [*a, *b], m: own, m: again}\n");
    let last = |root: &Node| outline(&root.items()[2]);
    assert_eq!(last(&parse::documents(&source).unwrap()[0]), "{k: own, m: own, m: again, l: a}");
    assert_eq!(last(&root(&source)), "{k: a, l: a, m: own, m: again}");

    let verbatim = parse::verbatim(&source).unwrap().unwrap();
    let names = |node: &Node| node.decor().map_or(String::new(), |decor| format!("&{}*{}", decor.anchor, decor.alias));
    assert_eq!(outline_with(&verbatim.items()[0], &names), "{k: a, l: a}&a*");
    assert_eq!(
        outline_with(&verbatim.items()[2], &names),
        "{k: own, <<: [{k: a, l: a}&*a, {l: b, m: b}&*b], m: own, m: again}"
    );
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let text = "a: é😀\nb: |\n  c\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let files = [
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        windows.into_bytes(),
    ];
    for bytes in files {
        assert_eq!(parse::text("file", bytes, &SourceMap::default()).unwrap().text, text);
    }
}

#[test]
fn text_that_kustomize_ignores_raises_a_warning() {
    let unread_line = |text: &str| {
        let sources = SourceMap::default();
        let source = sources.add("file", text.to_owned()).unwrap();
        assert_eq!(outlines(parse::documents(&source).unwrap()), ["{a: b}"]);
        source.warning.get().map(|warning| sources.locate(warning.labels[0].0).unwrap().line)
    };
    assert_eq!(unread_line("a: b\n...\n# note\nc: d\n"), Some(4));
    assert_eq!(unread_line("{a: b}\n{c: d}\n"), Some(2));
    assert_eq!(unread_line(" a: b\nc: d\n"), Some(2));
    assert_eq!(unread_line("a: b\n... # note\n%YAML 1.1\n---"), None);
}

#[test]
fn a_large_file_keeps_its_order_and_reports_its_first_error() {
    let count = PARALLEL_BYTES / 8;
    let mut pieces: Vec<_> = (0..count).map(|index| format!("n: {index}\n")).collect();
    let expected: Vec<_> = (0..count).map(|index| format!("{{n: {index}}}")).collect();
    assert_eq!(documents(&pieces.join("---\n")), expected);

    pieces[count / 2 - 1..].fill("n: 'open\n".to_owned());
    let sources = SourceMap::default();
    let error = parse::documents(&sources.add("file", pieces.join("---\n")).unwrap()).unwrap_err();
    assert!(describe(&error, &sources).contains(&format!(" {}:4", count - 1)));
}
