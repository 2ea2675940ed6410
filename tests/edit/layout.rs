//! What an edit does to the text.

use crate::support::testdata;
use crate::{FILE, krmfn, kustomize, project_with};

/// Runs each case on files that are saved in this way.
fn check_cases(save: impl Fn(String) -> String) {
    let cases = std::fs::read_to_string(testdata("edit/layout.txt")).unwrap();
    for case in cases.split("\n=== ").skip(1) {
        let (title, body) = case.split_once('\n').unwrap();
        let side = |mark: char| {
            body.lines().filter_map(|line| Some(line.strip_prefix([' ', mark])?.to_owned() + "\n")).collect()
        };
        let tree = project_with(save(side('-')));
        for command in body.lines().filter_map(|line| line.strip_prefix("$ ")) {
            krmfn(&tree, &command.replace("\\n", "\n")).success();
        }
        assert!(tree.read(FILE) == save(side('+')), "{title}:\n{}", tree.read(FILE));
    }
}

#[test]
fn only_the_lines_that_must_change_do() {
    check_cases(|text| text);
}

#[test]
fn crlf_and_a_byte_order_mark_survive() {
    check_cases(|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
}

#[test]
fn each_line_keeps_its_ending_and_the_last_may_have_none() {
    let tree = project_with("resources:\n- a\r\n- b\n- c");
    krmfn(&tree, "edit remove resource c").success();
    assert_eq!(tree.read(FILE), "resources:\n- a\r\n- b");
    krmfn(&tree, "edit set namespace x").success();
    assert_eq!(tree.read(FILE), "resources:\n- a\r\n- b\nnamespace: x");
}

#[test]
fn a_block_that_ends_the_file_keeps_its_value() {
    let tree = project_with("configMapGenerator:\n- name: a\n  literals:\n  - |\n    key=value");
    let before = kustomize(&tree, "build").success();
    krmfn(&tree, "edit add buildmetadata managedByLabel").success();
    krmfn(&tree, "edit remove buildmetadata managedByLabel").success();
    assert_eq!(kustomize(&tree, "build").success(), before);
}

#[test]
fn yaml_that_cannot_be_followed_is_written_anew_with_a_warning() {
    let start = "? namespace\n? namePrefix\n: a-\n";
    let tree = project_with(start);
    krmfn(&tree, "--strict edit set namespace x").failure();
    assert_eq!(tree.read(FILE), start);
    assert!(krmfn(&tree, "edit set namespace x").stderr.contains("layout-lost"));
    assert_eq!(tree.read(FILE), "namespace: x\nnamePrefix: a-\n");
}

#[test]
fn any_text_reads_back_as_it_was_given() {
    const PIECES: [&str; 32] = [
        "a", "1", ".", "0x", "e", " ", "\n", "\r", "\t", ":", "#", "-", "'", "\"", "\\", ",", "[", "}", "&", "*", "!",
        "|", "?", "~", "no", "<<", "=", "é", "\u{85}", "\u{2028}", "\u{1}", "😀",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for start in ["commonAnnotations:\n  a: b\n", "commonAnnotations: {a: b}\n", "commonAnnotations:\n  a: b"] {
        let word = |index: usize| {
            (format!("k{index}"), (0..random.usize(..5)).map(|_| *random.choice(&PIECES).unwrap()).collect())
        };
        let pairs: Vec<(String, String)> = (0..1500).map(word).collect();
        let arguments: Vec<String> = pairs.iter().map(|(key, value)| format!("{key}:\"{value}\"")).collect();
        let tree = project_with(start);
        let command = ["--strict", "edit", "add", "annotation"].into_iter().chain(arguments.iter().map(String::as_str));
        tree.krmfn(&command.collect::<Vec<_>>()).success();
        let read = yaml_rust2::YamlLoader::load_from_str(&tree.read(FILE)).unwrap();
        for (key, value) in &pairs {
            assert_eq!(read[0]["commonAnnotations"][key.as_str()].as_str(), Some(value.as_str()));
        }
    }
}
