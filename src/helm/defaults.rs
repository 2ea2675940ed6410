//! The values that a chart and its subcharts have unless they are given others.

use super::subcharts::FOLDER;
use super::{Chart, files};
use crate::diagnostic::SourceMap;
use crate::yaml::{Node, Text, parse};

const VALUES: &str = "values.yaml";
const METADATA: &str = "Chart.yaml";

pub struct Defaults {
    own: Node,
    /// Each under its name or its alias.
    subcharts: Vec<(Text, Node)>,
}

/// A file that is missing or faulty counts as empty: helm will say what is wrong.
fn document(bytes: Option<Vec<u8>>) -> Node {
    let read = |bytes| parse::document(&*parse::text("", bytes, &SourceMap::default()).ok()?).ok()?;
    bytes.and_then(read).unwrap_or_default()
}

impl Defaults {
    pub fn of(chart: &Chart) -> Self {
        let metadata = document(chart.read(METADATA).ok());
        let dependencies = metadata.get("dependencies").map_or(&[][..], Node::items);
        let mut subcharts = Vec::new();
        for entry in chart.tree.names_in(&chart.folder, FOLDER) {
            let packed = entry.ends_with(".tgz").then(|| chart.read(format!("{FOLDER}/{entry}")).ok()).flatten();
            let read = |file| match &packed {
                Some(packed) => document(files::file_in(packed, file)),
                None => document(chart.read(format!("{FOLDER}/{entry}/{file}")).ok()),
            };
            let (own_metadata, values) = (read(METADATA), read(VALUES));
            let name = own_metadata.text_of("name");
            let uses = dependencies.iter().filter(|dependency| dependency.text_of("name") == name);
            let mut keys: Vec<&str> = uses.map(|dependency| dependency.get("alias").map_or(name, Node::text)).collect();
            if keys.is_empty() {
                keys.push(name);
            }
            subcharts.extend(keys.into_iter().map(|key| (key.into(), values.clone())));
        }
        Defaults { own: document(chart.read(VALUES).ok()), subcharts }
    }

    pub fn get(&self, path: &[&str]) -> Option<&Node> {
        self.own.get_path(path).or_else(|| {
            let (first, rest) = path.split_first().filter(|(_, rest)| !rest.is_empty())?;
            self.subcharts.iter().filter(|(key, _)| key == first).find_map(|(_, values)| values.get_path(rest))
        })
    }
}
