use serde_json::json;

use super::*;
use crate::diagnostic::SourceMap;
use crate::yaml::{Entry, Node, Style, emit, parse};

fn parsed(text: &str) -> Node {
    parse::verbatim(&SourceMap::default().add("test", text.to_owned()).unwrap()).unwrap().unwrap()
}

fn sorted(keys: &[String], order: Order) -> crate::diagnostic::Result<String> {
    let map = Node::map(keys.iter().map(|key| Entry::new(key.as_str(), Node::null())));
    Ok(Members::of(&map, Reader::PRINTED, order)?.iter().map(|entry| entry.key.text()).collect::<Vec<_>>().join(" "))
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(str::to_owned).collect()
}

#[test]
fn json_is_written_as_go_writes_it() {
    let node = parsed("b: [1.0, 1e21, 1e-7, 0x10, ~, yes]\na10: \"<&>\\b\\x01\\L é\"\na2: 2001-01-01\n");
    let mut out = Vec::new();
    write(&node, &mut out).unwrap();
    let expected =
        r#"{"a10":"\u003c\u0026\u003e\b\u0001\u2028 é","a2":"2001-01-01T00:00:00Z","b":[1,1e+21,1e-7,16,null,"yes"]}"#;
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}

#[test]
fn keys_are_sorted_whatever_order_they_come_in() {
    let mut rng = fastrand::Rng::with_seed(1);
    let many = (0..300).map(|number| format!("k{number}")).collect::<Vec<_>>().join(" ");
    for (order, expected) in [
        (Order::Bytes, "10 9 B _x a a10 a2"),
        (Order::NaturalV2, "_x 9 10 B a a-b a.b a_b a1 a01 a2 a10 aB ab"),
        (Order::NaturalV2, "ⓐ z é"),
        (Order::NaturalV2, "v1-x v1x"),
        (Order::NaturalV3, "v1x v1-x"),
        (Order::NaturalV2, &many),
    ] {
        let mut keys = words(expected);
        rng.shuffle(&mut keys);
        assert_eq!(sorted(&keys, order).unwrap(), expected);
    }
}

#[test]
fn keys_with_no_consistent_order_still_come_out_one_way() {
    let mut keys: Vec<_> = (0..200).flat_map(|number| [format!("a{number}"), format!("a{number}b")]).collect();
    let first = sorted(&keys, Order::NaturalV2).unwrap();
    fastrand::Rng::with_seed(1).shuffle(&mut keys);
    assert_eq!(sorted(&keys, Order::NaturalV2).unwrap(), first);
    assert_eq!(words(&first).into_iter().collect::<std::collections::BTreeSet<_>>(), keys.into_iter().collect());
    assert!(sorted(&words("a2 a10 a1b a2"), Order::NaturalV2).is_err());
}

#[test]
fn keys_that_are_not_strings_become_what_kubectl_reads() {
    let node = parsed("0x10: {0x10: a, True: b, 1.50: c, 2001-01-01: d}");
    assert_eq!(to_value(&node).unwrap(), json!({"0x10": {"16": "a", "true": "b", "1.5": "c", "2001-01-01": "d"}}));
}

#[test]
fn the_two_dialects_differ_in_booleans_dates_repeats_and_merges() {
    let node = parsed("on: [yes, 2001-01-01]\nm: {a: 1, <<: [{a: 2, b: 2}, {b: 3}]}");
    assert_eq!(to_value(&node).unwrap(), json!({"on": ["yes", "2001-01-01T00:00:00Z"], "m": {"a": 1, "b": 2}}));
    assert_eq!(to_value_yaml11(&node).unwrap(), json!({"true": [true, "2001-01-01"], "m": {"a": 2, "b": 2}}));
    assert_eq!(to_value_yaml11(&parsed("{a: 1, a: 2}")).unwrap(), json!({"a": 2}));
}

#[test]
fn rereading_resets_styles_and_shares_what_it_leaves_alone() {
    let node = parsed("same:\n  a:\n  - b\n  - 1\nother: ['x', yes, 9007199254740993, {}] # note\n");
    let again = reread(&node).unwrap();
    assert_eq!(
        emit::styled(&again),
        "other:\n- x\n- \"yes\"\n- 9.007199254740992e+15\n- {}\nsame:\n  a:\n  - b\n  - 1\n"
    );
    assert!(again.get("same").unwrap().shares_storage_with(node.get("same").unwrap()));
    assert!(reread(&again).unwrap().shares_storage_with(&again));
    let items = |node: &Node| node.get("other").unwrap().items().iter().map(Node::span).collect::<Vec<_>>();
    assert_eq!(items(&again), items(&node));
    assert_eq!(again.get("other").unwrap().items()[3].style(), Style::Flow);
}

#[test]
fn list_items_come_back_as_parsed_json() {
    let again = reread_as_json(&parsed("b:\n- x\n- 1.0\na:\n")).unwrap();
    assert_eq!(emit::styled(&again), "{\"a\": null, \"b\": [\"x\", 1]}\n");
}
