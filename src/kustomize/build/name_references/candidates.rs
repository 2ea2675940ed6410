//! Which resource a name refers to. Fleets reuse names by the thousand, so candidates are indexed by
//! namespace, and within one by prefix and suffix.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::affixes::{AffixIndex, same_ending};
use crate::diagnostic::{Code, Result, Span};
use crate::kube::field::Gvk;
use crate::kube::resource::{CLUSTER_SCOPE, Id, Index, Renamings, Resource, ResourceSet, effective_namespace, many};
use crate::sync::locked;
use crate::yaml::{Node, Tag, Text};

/// Above this many namesakes, they are sifted once for all referrers that ask the same.
const CROWD: usize = 32;
const ANYWHERE: &str = "*";

pub struct Referrer<'a> {
    id: &'a Id,
    renamings: &'a Renamings,
    /// A RoleBinding can name service accounts in these other namespaces.
    subject_namespaces: Vec<Text>,
}

impl<'a> Referrer<'a> {
    pub fn new(id: &'a Id, renamings: &'a Renamings, object: &Node) -> Result<Self> {
        let mut subject_namespaces = Vec::new();
        let subjects = object.get("subjects").filter(|_| id.kind == "RoleBinding");
        for subject in
            subjects.iter().flat_map(|list| list.items()).filter(|subject| subject.text_of("kind") == "ServiceAccount")
        {
            match subject.get("namespace") {
                Some(namespace) if namespace.tag() == Tag::Null => {
                    return Err(Code::InvalidValue
                        .error("this subject's `namespace` is blank")
                        .at(namespace.span())
                        .help("fill it in, or remove it"));
                }
                namespace => subject_namespaces.extend(namespace.map(|namespace| namespace.to_text())),
            }
        }
        subject_namespaces.sort_unstable();
        subject_namespaces.dedup();
        Ok(Referrer { id, renamings, subject_namespaces })
    }

    fn can_name(&self, other: &Id) -> bool {
        self.id.cluster_scoped
            || other.cluster_scoped
            || other.scope() == self.id.scope()
            || (other.kind == "ServiceAccount" && self.subject_namespaces.binary_search(&other.namespace).is_ok())
    }
}

pub struct Query<'a> {
    pub name: &'a str,
    pub target: &'a Gvk,
    /// What a binding's `roleRef` says that it names.
    pub role: Option<&'a Gvk>,
    /// The namespace that is written beside the name.
    pub namespace: Option<&'a str>,
    pub sets_namespace: bool,
}

pub struct Candidate {
    pub id: Id,
    renamings: Renamings,
    pub span: Span,
}

impl Candidate {
    fn original_scope(&self) -> &str {
        self.renamings.earlier_identities().next().map_or("", |had| had.scope)
    }

    fn earlier_names_in<'a>(&'a self, place: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.renamings.earlier_identities().map(move |had| (had.name, place))
    }

    fn was(&self, kind: &Gvk) -> bool {
        self.renamings.earlier_identities().any(|had| kind.selects(&self.id.api_version, had.kind))
    }
}

/// The candidates that pass everything but the comparison of prefixes and suffixes.
struct Crowd {
    members: Vec<u32>,
    by_prefixes: AffixIndex,
    by_suffixes: AffixIndex,
}

/// Only a resource with an earlier identity can be a candidate.
pub struct Candidates {
    all: Vec<Candidate>,
    /// Each by an earlier name, and by the present scope, the original scope, or nothing more.
    by_scope: Index,
    by_original_scope: OnceLock<Index>,
    by_name: OnceLock<Index>,
    /// Over all resources: for each original namespace, the present ones as written.
    moves: HashMap<Text, HashSet<Text>>,
    crowds: Mutex<HashMap<Vec<Text>, Arc<Crowd>>>,
}

/// Each holds shares in several texts, so a large build gives them up on all cores.
impl Drop for Candidates {
    fn drop(&mut self) {
        many::map_owned(std::mem::take(&mut self.all), drop);
    }
}

impl Candidates {
    pub fn new(resources: &ResourceSet) -> Self {
        let renamed: Vec<&Resource> = resources.iter().filter(|resource| resource.history.was_renamed()).collect();
        let all = many::map(&renamed, |resource| Candidate {
            id: resource.id().clone(),
            renamings: resource.history.renamings.clone(),
            span: resource.span,
        });
        let mut moves: HashMap<Text, HashSet<Text>> = HashMap::default();
        let mut previous = None;
        for resource in resources.iter() {
            let present = if resource.id().cluster_scoped { CLUSTER_SCOPE } else { &resource.id().namespace };
            let original = resource.original().scope;
            if previous.replace((present, original)) != Some((present, original)) {
                moves.entry(original.into()).or_default().insert(present.into());
            }
        }
        Candidates {
            by_scope: Index::of(&all, |candidate| candidate.earlier_names_in(candidate.id.scope())),
            all,
            by_original_scope: OnceLock::new(),
            by_name: OnceLock::new(),
            moves,
            crowds: Mutex::default(),
        }
    }

    fn lookup<'a>(
        &self,
        index: &'a OnceLock<Index>,
        place_of: fn(&Candidate) -> &str,
        name: &str,
        place: &str,
    ) -> &'a [u32] {
        let build = || {
            let mut index = Index::default();
            index.reserve(self.all.len());
            for (number, candidate) in self.all.iter().enumerate() {
                candidate.earlier_names_in(place_of(candidate)).for_each(|key| index.insert(key, number as u32));
            }
            index
        };
        index.get_or_init(build).get((name, place))
    }

    /// A written namespace means an original one if anything that the referrer can see started there.
    fn means_original(&self, namespace: &str, referrer: &Referrer) -> bool {
        let Some(now_in) = self.moves.get(namespace) else { return false };
        let (own, others) = (referrer.id.scope(), &referrer.subject_namespaces);
        referrer.id.cluster_scoped
            || now_in.contains(own)
            || (own == "default" && now_in.contains(""))
            || now_in.contains(CLUSTER_SCOPE)
            || if now_in.len() < others.len() {
                now_in.iter().any(|present| others.binary_search(present).is_ok())
            } else {
                others.iter().any(|present| now_in.contains(present))
            }
    }

    /// Lists that between them hold every candidate for the query, and some others: those that depend on where the
    /// referrer is, and one of cluster-scoped resources that does not.
    fn pools(&self, query: &Query, referrer: &Referrer, means_original: bool) -> (SmallVec<[&[u32]; 4]>, &[u32]) {
        let in_scope = |scope: &str| self.by_scope.get((query.name, scope));
        let in_any_scope = || match query.namespace {
            Some(namespace) => self.lookup(&self.by_original_scope, Candidate::original_scope, query.name, namespace),
            None => self.lookup(&self.by_name, |_| "", query.name, ""),
        };
        let one = |pool| (SmallVec::from_iter([pool]), &[][..]);
        let others = &referrer.subject_namespaces;
        match query.namespace {
            Some(namespace) if !means_original => one(in_scope(namespace)),
            _ if referrer.id.cluster_scoped => one(in_any_scope()),
            _ if others.len() > CROWD && in_any_scope().len() < others.len() => one(in_any_scope()),
            _ => {
                let scopes = others.iter().map(|namespace| effective_namespace(namespace)).chain([referrer.id.scope()]);
                let pools = scopes.filter(|scope| *scope != CLUSTER_SCOPE).map(in_scope);
                (pools.filter(|pool| !pool.is_empty()).collect(), in_scope(CLUSTER_SCOPE))
            }
        }
    }

    pub fn resolve(&self, query: &Query, referrer: &Referrer, written_at: Span) -> Result<Option<&Candidate>> {
        if self.all.is_empty() {
            return Ok(None);
        }
        let means_original = query.namespace.is_some_and(|namespace| self.means_original(namespace, referrer));
        let fits = |number: &u32| {
            let candidate = &self.all[*number as usize];
            let scope = if means_original { candidate.original_scope() } else { candidate.id.scope() };
            candidate.was(query.target)
                && query.role.is_none_or(|role| candidate.was(role))
                && candidate.renamings.earlier_identities().any(|had| had.name == query.name)
                && query.namespace.is_none_or(|namespace| namespace == scope)
                && referrer.can_name(&candidate.id)
        };
        let sift = |pools: &[&[u32]]| {
            let mut members: SmallVec<[u32; 4]> =
                pools.iter().flat_map(|pool| pool.iter().copied()).filter(fits).collect();
            members.sort_unstable();
            members.dedup();
            members
        };
        let size = |lists: &[&[u32]]| lists.iter().map(|list| list.len()).sum::<usize>();
        let (mut pools, cluster_wide) = self.pools(query, referrer, means_original);
        let mut crowds: SmallVec<[Arc<Crowd>; 2]> = SmallVec::new();
        if size(&pools) > CROWD {
            crowds.push(self.crowd(query, Some(referrer), || sift(&pools).into_vec()));
            pools.clear();
        }
        if cluster_wide.len() > CROWD {
            crowds.push(self.crowd(query, None, || sift(&[cluster_wide]).into_vec()));
        } else {
            pools.push(cluster_wide);
        }
        let few = sift(&pools);
        let mut likely = few.clone();
        for crowd in &crowds {
            let (by_prefixes, by_suffixes) = (
                crowd.by_prefixes.like(&referrer.renamings.prefixes),
                crowd.by_suffixes.like(&referrer.renamings.suffixes),
            );
            let fewer = if size(&by_prefixes) <= size(&by_suffixes) { by_prefixes } else { by_suffixes };
            likely.extend(fewer.into_iter().flatten().copied());
        }
        let members = few.iter().chain(crowds.iter().flat_map(|crowd| &crowd.members));
        self.choose(members, &likely, query, referrer, written_at)
    }

    /// Without a `referrer`, the members are the same for all.
    fn crowd(&self, query: &Query, referrer: Option<&Referrer>, members: impl FnOnce() -> Vec<u32>) -> Arc<Crowd> {
        let kinds = [Some(query.target), query.role].into_iter().flatten();
        let kinds =
            kinds.map(|kind| Gvk::sort_key(&kind.group, &kind.version, &kind.kind)).collect::<Vec<_>>().join(" ");
        let mut key: Vec<Text> = [query.name, &kinds, query.namespace.unwrap_or(ANYWHERE)].map(Text::from).into();
        if let Some(referrer) = referrer {
            key.push(referrer.id.scope().into());
            key.extend(referrer.subject_namespaces.iter().cloned());
        }
        let mut crowds = locked(&self.crowds);
        let crowd = crowds.entry(key).or_insert_with(|| {
            let members = members();
            let index = |affixes: fn(&Renamings) -> &[Text]| {
                AffixIndex::new(members.iter().map(|number| (*number, affixes(&self.all[*number as usize].renamings))))
            };
            Arc::new(Crowd {
                by_prefixes: index(|renamings| &renamings.prefixes),
                by_suffixes: index(|renamings| &renamings.suffixes),
                members,
            })
        });
        crowd.clone()
    }

    /// Of several, those with the referrer's outermost prefixes and suffixes win; `likely` holds them all.
    fn choose<'a>(
        &self,
        members: impl Iterator<Item = &'a u32> + Clone,
        likely: &[u32],
        query: &Query,
        referrer: &Referrer,
        written_at: Span,
    ) -> Result<Option<&Candidate>> {
        let candidate = |number: &u32| &self.all[*number as usize];
        if members.clone().nth(1).is_none() {
            return Ok(members.map(candidate).next());
        }
        let agrees = |other: &Candidate, test: fn(&[Text], &[Text]) -> bool| {
            test(&other.renamings.prefixes, &referrer.renamings.prefixes)
                && test(&other.renamings.suffixes, &referrer.renamings.suffixes)
        };
        let mut exact = likely.iter().map(candidate).filter(|other| agrees(other, same_ending));
        let Some(first) = exact.next() else {
            let loosely = |a: &[Text], b: &[Text]| a.is_empty() || b.is_empty() || same_ending(a, b);
            let mut loose = members.map(candidate).filter(|other| agrees(other, loosely));
            return Ok(loose.next().filter(|_| loose.next().is_none()));
        };
        let differs = |other: &&Candidate| {
            other.id.name != first.id.name || (query.sets_namespace && other.id.namespace != first.id.namespace)
        };
        let Some(rival) = exact.find(differs) else { return Ok(Some(first)) };
        Err(Code::AmbiguousResource
            .error(format!("the name `{}` could mean {} or {}", query.name, first.id, rival.id))
            .label(written_at, "this reference")
            .label(first.span, "one of them")
            .label(rival.span, "the other")
            .help("write the final name, or give the two different names to begin with"))
    }
}
