//! What is left in a build without the `git` feature: the working tree.

use super::{File, Files, Git, files_on_disk};
use crate::diagnostic::{Code, Result};
use crate::io::tree::Tree;

fn unsupported<T>() -> Result<T> {
    Err(Code::Unsupported
        .error("this krmfn was built without the `git` feature, so it cannot read commits")
        .help("install it with its default features"))
}

impl Git {
    pub fn commit(&self, _: &str) -> Result<String> {
        unsupported()
    }

    pub fn merge_base(&self, _: &str, _: &str) -> Result<String> {
        unsupported()
    }

    pub fn tree_at(&self, _: &str) -> Result<Tree> {
        unsupported()
    }

    pub fn files_at(&self, _: &str) -> Result<Files> {
        unsupported()
    }

    pub fn lacks(&self, _: &File) -> bool {
        false
    }

    pub fn remotes(&self) -> Vec<String> {
        Vec::new()
    }

    pub fn working_files(&self) -> Result<Files> {
        Ok(files_on_disk(&self.root, &self.root, Some(&self.root.join(".git/info/exclude"))).into_iter().collect())
    }
}
