//! The layout that docs/architecture.md describes.

use std::path::Path;

use regex::Regex;

use crate::support::repository;

/// Each may import only those before it.
const LAYERS: [&str; 12] =
    ["sync", "diagnostic", "yaml", "kube", "io", "helm", "function", "kustomize", "gitops", "review", "api", "cli"];

/// The path from src/ and the code, without tests and comments, of each file in a folder.
fn code_in(folder: &Path) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        } else if path.is_dir() {
            files.extend(code_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[test]").next().unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
            let name = path.strip_prefix(repository().join("src")).unwrap().display().to_string();
            files.push((name, lines.collect::<Vec<_>>().join("\n")));
        }
    }
    files
}

fn layered_code() -> Vec<(usize, String, String)> {
    let files = code_in(&repository().join("src")).into_iter().filter(|(path, _)| path.contains('/'));
    let rank = |path: &str| LAYERS.iter().position(|layer| path.starts_with(&format!("{layer}/"))).expect(path);
    let files: Vec<_> = files.map(|(path, code)| (rank(&path), path, code)).collect();
    assert!(files.len() > 100);
    files
}

#[test]
fn imports_go_one_way() {
    let import = Regex::new(r"\bcrate::([a-z_]+|\{)").unwrap();
    for (rank, path, code) in layered_code() {
        for found in import.captures_iter(&code) {
            assert!(LAYERS[..=rank].contains(&&found[1]), "{path} uses {}", &found[0]);
        }
    }
}

#[test]
fn only_io_touches_the_outside() {
    let outside = Regex::new(concat!(
        r"\b(fs|rustix|tempfile|gix|ureq)::|std::(fs|net::(Tcp|Udp)|process::Command|path::absolute)|",
        r"\benv::(var|args|current|temp|set)|io::std(in|out|err)\b|\be?print(ln)?!|",
        r"\.(exists|is_file|is_dir|is_symlink|canonicalize|read_dir|read_link|metadata|symlink_metadata)\(\)",
    ))
    .unwrap();
    let elsewhere = layered_code().into_iter().filter(|(rank, ..)| LAYERS[*rank] != "io");
    let uses: Vec<_> =
        elsewhere.filter_map(|(_, path, code)| Some((path, outside.find(&code)?.as_str().to_owned()))).collect();
    assert!(uses.is_empty(), "{uses:#?}");
}
