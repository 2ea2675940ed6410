//! A root that another unit deploys is none.

use foldhash::{HashMap, HashSet};

use super::{Entry, Role, Survey};
use crate::gitops::units::{Kind, Target, paths};
use crate::kustomize::config::FILE_NAMES;

impl Survey<'_> {
    /// For each root, the roots that it or its units deploy, each with the entry that does.
    fn claims(&self) -> HashMap<usize, Vec<(usize, usize)>> {
        let mut roots: HashMap<&str, Vec<usize>> = HashMap::default();
        for (index, entry) in self.living().filter(|(_, entry)| entry.parent.is_none() && entry.role == Role::Found) {
            roots.entry(&entry.target.origin).or_default().push(index);
        }
        let mut claims: HashMap<usize, Vec<_>> = HashMap::default();
        for (index, entry) in self.living().filter(|(_, entry)| entry.target.kind != Kind::Kustomization) {
            let real = |folder: String| self.outlines.real_folder(&folder).unwrap_or(folder);
            let mut deployed: Vec<_> = entry.target.plan.footprint().folders.into_iter().map(real).collect();
            for file in entry.unit.iter().flat_map(|unit| unit.reads.files()) {
                let file = paths::from_root(&self.outlines.project.root, file).unwrap_or_default();
                let (folder, name) = paths::split(&file);
                deployed.extend(FILE_NAMES.contains(&name).then(|| folder.to_owned()));
                deployed.push(file);
            }
            let claimed = deployed.iter().filter_map(|path| roots.get(path.as_str())).flatten();
            claims.entry(entry.root).or_default().extend(claimed.map(|root| (*root, index)));
        }
        claims
    }

    /// Of roots that deploy each other, one stays. A kustomization that holds its own deployer gives way to that as a
    /// new root; says whether there is one.
    pub(super) fn drop_deployed_roots(&mut self) -> bool {
        let claims = self.claims();
        let others = claims.iter().flat_map(|(root, claimed)| claimed.iter().filter(move |(other, _)| other != root));
        let claimed_by_others: HashSet<usize> = others.map(|(root, _)| *root).collect();
        let mut claimers: Vec<usize> = claims.keys().copied().collect();
        claimers.sort_by_key(|root| (claimed_by_others.contains(root), std::cmp::Reverse(claims[root].len()), *root));
        let known = self.entries.len();
        for root in claimers {
            if self.entries[root].role == Role::Dropped {
                continue;
            }
            for &(claimed, deployer) in &claims[&root] {
                let Entry { target, role, cluster, .. } = &self.entries[claimed];
                if claimed == root && target.kind == Kind::Kustomization && *role == Role::Found {
                    let heir = Target { parent: None, ..Target::clone(&self.entries[deployer].target) };
                    let cluster = cluster.clone();
                    // Its ID is that of the entry that it stands for, and so are those of its own units.
                    self.ids.retain(|id| !id.starts_with(&format!("{} > ", heir.origin)));
                    self.push(heir, None, cluster, Role::Fixed);
                } else if claimed == root {
                    continue;
                }
                self.entries[claimed].role = Role::Dropped;
            }
        }
        self.entries.len() > known
    }
}
