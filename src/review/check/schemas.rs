//! Definitions from outside the units that are checked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use memchr::memmem;

use crate::diagnostic::{Code, Result, SourceMap};
use crate::gitops::units::{Project, Side};
use crate::io::tree::git::Git;
use crate::io::tree::{Found, Tree, cannot_read};
use crate::kube::validation::custom::Definition;
use crate::yaml::{Node, parse};

/// Those in the files and folders of the flag, and of the settings.
pub fn named(project: &Project, side: &Side, paths: &[PathBuf]) -> Result<Vec<Node>> {
    let (disk, sources) = (Tree::disk(), &project.reporter.sources);
    let mut definitions = Vec::new();
    for path in paths {
        definitions.extend(read_named(&disk, disk.open(path), &path.to_string_lossy(), sources)?);
    }
    for path in &project.settings.schemas {
        let found = side.tree.find(&project.root, path.as_str());
        definitions.extend(read_named(&side.tree, found, path, sources).map_err(|error| error.or_at(path.span))?);
    }
    Ok(definitions)
}

fn read_named(tree: &Tree, found: std::io::Result<Found>, shown: &str, sources: &SourceMap) -> Result<Vec<Node>> {
    let mut waiting =
        vec![(found.map_err(|error| cannot_read(shown, &error))?, shown.trim_end_matches('/').to_owned())];
    let (mut seen, mut definitions) = (HashSet::default(), Vec::new());
    while let Some((found, shown)) = waiting.pop() {
        if !seen.insert(found.path.clone()) {
            continue;
        } else if !found.is_folder() {
            definitions.extend(definitions_in(tree.read(&found, &shown)?, &shown, sources)?);
            continue;
        }
        for (name, _) in tree.list(&found).map_err(|error| cannot_read(&shown, &error))? {
            let inner =
                tree.find(&found.path, &name).ok().filter(|inner| inner.is_folder() || is_manifest(name.as_ref()));
            waiting.extend(inner.map(|inner| (inner, format!("{shown}/{}", name.display()))));
        }
    }
    if definitions.is_empty() {
        let error = Code::CrdNotFound
            .error(format!("`{shown}` holds no CustomResourceDefinition of `apiextensions.k8s.io/v1`"));
        return Err(error.help("`kubectl get crds -o yaml` prints those of a cluster"));
    }
    Ok(definitions)
}

fn is_manifest(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

fn definitions_in(bytes: Vec<u8>, shown: &str, sources: &SourceMap) -> Result<Vec<Node>> {
    let source = parse::text(shown, bytes, sources)?;
    if !source.text.contains("CustomResourceDefinition") {
        return Ok(Vec::new());
    }
    let documents = parse::resources(&source)?;
    let objects =
        documents.iter().flat_map(|document| document.get("items").map_or(std::slice::from_ref(document), Node::items));
    Ok(objects.filter(|object| Definition::of(object).is_some()).cloned().collect())
}

/// Renders only the units that read a file which defines a `lacking` group and kind. What fails there is not reported.
pub fn from_other_units(whole: &Project, lacking: &BTreeSet<(String, String)>) -> Vec<Node> {
    let files = Git::around(&whole.root).and_then(|git| git.working_files().ok());
    let Some(files) = files else { return Vec::new() };
    let side = whole.working_tree();
    let is_wanted = |object: &Node| {
        Definition::of(object).is_some_and(|it| lacking.contains(&(it.group().to_owned(), it.kind().to_owned())))
    };
    let defines_one = |path: &str| {
        let bytes = side.tree.read_at(&whole.root, path, path).unwrap_or_default();
        let mentions = |word: &str| memmem::find(&bytes, word.as_bytes()).is_some();
        mentions("CustomResourceDefinition")
            && lacking.iter().any(|(group, kind)| mentions(group) && mentions(kind))
            && definitions_in(bytes, path, &SourceMap::default()).is_ok_and(|found| found.iter().any(is_wanted))
    };
    let paths: Vec<&str> =
        files.all().iter().map(|file| file.path.as_str()).filter(|path| is_manifest(path.as_ref())).collect();
    let defining = super::map_all(&paths, true, |path| defines_one(path).then(|| whole.root.join(path)));
    let mut units: Vec<std::sync::Arc<crate::gitops::units::Unit>> = Vec::new();
    for file in defining.into_iter().flatten() {
        if !units.iter().any(|unit| unit.reads.files().iter().any(|read| *read == file)) {
            units.extend(whole.users(&side, &file).unwrap_or_default());
        }
    }
    let objects = units.iter().flat_map(|unit| unit.resources()).map(|resource| &resource.node);
    objects.filter(|object| is_wanted(object)).cloned().collect()
}
