//! The files that a source leaves out.

use std::path::Path;

use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::gitops::source::Place;

const IGNORE_FILE: &str = ".sourceignore";

/// Those of Flux's default list that can be, or hold, YAML.
#[rustfmt::skip]
const LEFT_OUT_BY_DEFAULT: [&str; 12] = [
    ".circleci", ".drone.yml", ".flux.yaml", ".github", ".gitlab-ci.yml", ".goreleaser.yml", ".sops.yaml", ".travis.yml",
    "appveyor.yml", "cloudbuild.yaml", "codeship-services.yml", "codeship-steps.yml",
];

/// Unlike for git, the last pattern that matches a path or a folder above it decides, so each is kept apart.
pub struct Ignore<'a> {
    top: &'a Place,
    of_source: Vec<Gitignore>,
    by_folder: HashMap<String, Vec<Gitignore>>,
}

fn patterns(text: &str) -> Vec<Gitignore> {
    let compile = |line| GitignoreBuilder::new("").add_line(None, line).ok()?.build().ok();
    text.trim_start_matches('\u{feff}').lines().filter_map(compile).filter(|pattern| !pattern.is_empty()).collect()
}

impl<'a> Ignore<'a> {
    /// `of_source` is the source's `spec.ignore`.
    pub fn new(top: &'a Place, of_source: &str) -> Self {
        Ignore { top, of_source: patterns(of_source), by_folder: HashMap::default() }
    }

    /// `path` is clean, and starts at the root.
    pub fn covers(&mut self, path: &str, is_folder: bool) -> bool {
        let verdict = |patterns: &[Gitignore], path: &str| {
            let mut matches =
                patterns.iter().rev().map(|one| one.matched_path_or_any_parents(Path::new(path), is_folder));
            matches.find(|found| !found.is_none()).map(|found| found.is_ignore())
        };
        let of_folder = |length: usize| {
            let (folder, rest) = path.split_at(length);
            let read = || self.top.read(&format!("{folder}{IGNORE_FILE}")).unwrap_or_default();
            let known = self.by_folder.entry(folder.to_owned());
            verdict(known.or_insert_with(|| patterns(&String::from_utf8_lossy(&read()))), rest)
        };
        verdict(&self.of_source, path)
            .or_else(|| path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]).find_map(of_folder))
            .unwrap_or_else(|| path.split('/').any(|name| LEFT_OUT_BY_DEFAULT.contains(&name)))
    }
}
