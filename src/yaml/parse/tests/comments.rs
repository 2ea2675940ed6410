//! The expected places are those that go-yaml v3 gives.

use super::{outline_with, source};
use crate::yaml::{Node, parse};

fn comments(node: &Node) -> String {
    let Some(decor) = node.decor() else { return String::new() };
    let all = [("head", &decor.head_comment), ("line", &decor.line_comment), ("foot", &decor.foot_comment)];
    all.iter().filter(|(_, text)| !text.is_empty()).map(|(place, text)| format!("({place} {text})")).collect()
}

#[test]
fn comments_go_to_the_same_nodes_as_in_go_yaml() {
    let cases = [
        ("# 1\na: b # 2\n", "{a(head # 1): b(line # 2)}"),
        ("# 1\n\n# 2\na: b\n\n# 3\n", "{a(head # 2): b}(head # 1)(foot # 3)"),
        ("---\n# 1\n\na: b\n", "{a(head # 1\n): b}"),
        ("a: b\n# 1\n\n# 2\nc: d\n", "{a(foot # 1): b, c(head # 2): d}"),
        ("a: # 1\n  # 2\n  b: c\n  # 3\n# 4\nd: e\n", "{a(line # 1): {b(head # 2)(foot # 3): c}, d(head # 4): e}"),
        ("a:\n  b: c\n# 1\n\nd: e\n", "{a(foot # 1): {b: c}, d: e}"),
        ("a:\n  b: c\n# 1", "{a: {b(foot # 1): c}}"),
        (
            "a:\n# 1\n- b # 2\n# 3\n- c: d\n- # 4\n  e: f\n",
            "{a: [b(head # 1)(line # 2), {c: d}(head # 3), {e(head # 4): f}]}",
        ),
        ("a: | # 1\n  # text\n# 2\nb: c\n", "{a: # text\\n(line # 1), b(head # 2): c}"),
        ("a: [\n  # 1\n  b, # 2\n  c\n  # 3\n] # 4\n", "{a: [b(head # 1)(line # 2), c(foot # 3)](line # 4)}"),
        ("a: &x b # 1\nc: *x # 2\n", "{a: b(line # 1), c: b(line # 2)}"),
    ];
    for (text, expected) in cases {
        assert_eq!(outline_with(&parse::verbatim(&source(text)).unwrap().unwrap(), &comments), expected, "{text}");
    }
}

#[test]
fn a_copy_in_a_resource_has_the_comments_of_its_anchor() {
    let documents = parse::documents(&source("a: &x b # 1\nc: *x # 2\nd: e\n")).unwrap();
    assert_eq!(outline_with(&documents[0], &comments), "{a: b(line # 1), c: b(line # 1), d: e}");
}
