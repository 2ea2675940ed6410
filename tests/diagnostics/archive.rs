//! Many small trees in one file: `=== NAME` starts a case, `$ ARGUMENTS` replaces its `build`, and
//! `-- PATH` starts a file. Text before the first `--` is the kustomization.

use std::path::Path;

use crate::support::{Run, Tree};

pub struct Case {
    pub name: String,
    pub tree: Tree,
    arguments: String,
}

impl Case {
    pub fn read_all(archive: &Path) -> Vec<Case> {
        let text = format!("\n{}", std::fs::read_to_string(archive).unwrap());
        text.split("\n=== ").skip(1).map(Case::read).collect()
    }

    fn read(text: &str) -> Case {
        let (name, rest) = text.split_once('\n').unwrap_or((text, ""));
        let command = rest.strip_prefix("$ ").map(|command| command.split_once('\n').unwrap_or((command, "")));
        let (arguments, rest) = command.unwrap_or(("build", rest));
        let files =
            if rest.starts_with("-- ") { format!("\n{rest}") } else { format!("\n-- kustomization.yaml\n{rest}") };
        let tree = Tree::new(&[]);
        for file in files.split("\n-- ").skip(1) {
            let (path, content) = file.split_once('\n').unwrap_or((file, ""));
            tree.write(path, format!("{}\n", content.trim_end_matches('\n')));
        }
        Case { name: name.to_owned(), tree, arguments: arguments.to_owned() }
    }

    pub fn run(&self) -> Run {
        self.tree.krmfn(&self.arguments.split(' ').collect::<Vec<_>>())
    }
}
