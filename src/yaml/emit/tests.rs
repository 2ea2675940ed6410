#[path = "../../../tests/emit/random.rs"]
mod random;

use fastrand::Rng;
use serde_json::Value as Json;
use yaml_rust2::{Yaml, YamlLoader};

use super::{manifest, styled};
use crate::diagnostic::{SourceMap, Span};
use crate::yaml::{Entry, Node, Style, Tag, json, parse};

fn parsed(text: &str) -> Node {
    parse::verbatim(&SourceMap::default().add("test", text.to_owned()).unwrap()).unwrap().unwrap()
}

fn printed(node: &Node) -> String {
    let mut out = Vec::new();
    manifest(node, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn read_independently(text: &str) -> Json {
    fn convert(yaml: &Yaml) -> Json {
        match yaml {
            Yaml::Null => Json::Null,
            Yaml::Boolean(value) => (*value).into(),
            Yaml::Integer(value) => (*value).into(),
            Yaml::Real(_) => yaml.as_f64().into(),
            Yaml::String(text) => text.as_str().into(),
            Yaml::Array(items) => items.iter().map(convert).collect(),
            Yaml::Hash(entries) => entries.iter().map(|(key, value)| (key.as_str().unwrap(), convert(value))).collect(),
            Yaml::Alias(_) | Yaml::BadValue => panic!("{yaml:?}"),
        }
    }
    convert(&YamlLoader::load_from_str(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))[0])
}

#[test]
fn a_manifest_reads_back_as_the_same_data() {
    for seed in 0..500 {
        let data = random::map(&mut Rng::with_seed(seed), 4);
        let text = printed(&json::from_value(&data, Span::NONE));
        assert_eq!(json::to_value(&parsed(&text)).unwrap(), data, "{text}");
        assert_eq!(json::to_value_yaml11(&parsed(&text)).unwrap(), data, "{text}");
        assert_eq!(read_independently(&text), data, "{text}");
        assert_eq!(printed(&parsed(&text)), text);
    }
}

/// Gives strings and collections any style but `>`, whose line breaks go-yaml changes.
fn restyle(node: &mut Node, rng: &mut Rng) {
    if node.tag() == Tag::Str {
        // After a final newline go-yaml leaves the closing `'` unindented, which YAML 1.2 forbids.
        let single = if node.text().ends_with('\n') { Style::Plain } else { Style::SingleQuoted };
        node.set_style(rng.choice([Style::Plain, single, Style::DoubleQuoted, Style::Literal]).unwrap());
    } else if rng.u8(..5) == 0 {
        node.set_style(Style::Flow);
    }
    node.items_mut().iter_mut().for_each(|item| restyle(item, rng));
    for entry in node.entries_mut() {
        restyle(&mut entry.key, rng);
        restyle(&mut entry.value, rng);
    }
}

#[test]
fn styled_text_reads_back_as_the_same_data() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let data = random::map(&mut rng, 4);
        let mut node = json::from_value(&data, Span::NONE);
        restyle(&mut node, &mut rng);
        let text = styled(&node);
        assert_eq!(json::to_value(&parsed(&text)).unwrap(), data, "{text}");
        assert_eq!(read_independently(&text), data, "{text}");
        assert_eq!(styled(&parsed(&text)), text);
    }
}

#[test]
fn a_scalar_is_printed_as_what_its_styled_text_means() {
    let tags = [Tag::Untyped, Tag::Str, Tag::Int, Tag::Float, Tag::Bool, Tag::Null, Tag::Timestamp, Tag::Binary];
    let styles = [Style::Plain, Style::SingleQuoted, Style::DoubleQuoted, Style::Literal, Style::Folded, Style::Flow];
    let texts =
        ["", "1", "1.50", "True", "yes", "~", "aGk=", "2001-01-01", "2001-01-01 10:00:00", "a\n b\nc\n", " a\nb\nc"];
    for (tag, style) in tags.into_iter().flat_map(|tag| styles.map(|style| (tag, style))) {
        for (text, outer) in texts.into_iter().flat_map(|text| [(text, Style::Plain), (text, Style::Flow)]) {
            let list = Node::seq([Node::scalar(text, tag, style, Span::NONE)]);
            let node = Node::map([Entry::new("k", list)]).styled(outer);
            let written = styled(&node);
            // Not through `to_value`, which would write a `>` block once more.
            let read_back = json::reread_as_json(&parsed(&written)).and_then(|read| json::to_value(&read));
            assert_eq!(json::to_value(&node).ok(), read_back.ok(), "{tag:?} {style:?} {written}");
        }
    }
}

#[test]
fn text_that_go_yaml_would_lose_stays_text() {
    let node = Node::map([Entry::new("<<", Node::string("\tindented\nline"))]);
    assert_eq!(styled(&node), "\"<<\": |2-\n  \tindented\n  line\n");
    assert_eq!(printed(&node), "<<: \"\\tindented\\nline\"\n");
}

#[test]
fn an_alias_whose_anchor_is_gone_is_written_in_full() {
    let mut node = parsed("a: &shared [1]\nb: *shared\n");
    assert_eq!(styled(&node), "a: &shared [1]\nb: *shared\n");
    node.remove("a");
    assert_eq!(styled(&node), "b: [1]\n");
}

#[test]
fn an_error_leaves_the_output_as_it_was_and_names_no_value() {
    for source in ["a: 1\nb: !!int hunter2", "a: 1\nb: \"hunter2\\x7f\"", "a: 1\nb: {c: hunter2, c: hunter2}"] {
        let mut out = b"earlier\n".to_vec();
        let error = manifest(&parsed(source), &mut out).unwrap_err();
        assert_eq!(out, b"earlier\n");
        assert!(!error.labels.is_empty() && !format!("{error:?}").contains("hunter2"), "{error:?}");
    }
}
