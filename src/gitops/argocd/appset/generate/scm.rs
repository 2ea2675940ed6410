//! The `scmProvider` generator.

use rayon::prelude::*;
use serde_json::Value as Json;

use super::findings::{Patterns, derive, derive_short_ids, param};
use super::forge::{Forge, escape, text_at};
use super::{Set, World};
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::argocd::appset::template::{Dict, Value, normalize};
use crate::yaml::Node;

const FILTERS: [(&str, &str); 3] =
    [("repositoryMatch", "repository"), ("labelMatch", "labels"), ("branchMatch", "branch")];

/// Argo CD keeps what passes any filter on repositories, and then any filter on branches.
struct Filter<'a> {
    node: &'a Node,
    patterns: Patterns,
    is_on_branches: bool,
}

pub fn generate(world: &World, body: &Node, fixture: Option<Vec<Set>>) -> Result<Vec<Set>> {
    let filter = |node| {
        let is_on_branches =
            ["branchMatch", "pathsExist", "pathsDoNotExist"].iter().any(|key| Node::get(node, key).is_some());
        Ok(Filter { node, patterns: Patterns::new(node, &FILTERS)?, is_on_branches })
    };
    let filters: Vec<_> =
        body.list("filters").iter().filter(|node| !node.is_vacant()).map(filter).collect::<Result<_>>()?;
    let forge = if fixture.is_some() { None } else { Some(Forge::new(&world.input.api, body)?) };
    let mut sets = forge.as_ref().map_or(Ok(fixture.unwrap_or_default()), |forge| repositories(forge, body))?;
    for Set { params, .. } in &sets {
        if let Some(Value::List(labels)) = params.get("labels") {
            params.insert("labels", labels.iter().map(Value::to_string).collect::<Vec<_>>().join(","));
        }
    }
    sets = passing(sets, &filters, false, None)?;
    if let Some(forge) = &forge {
        sets = branches(forge, sets)?;
    }
    sets = passing(sets, &filters, true, forge.as_ref())?;
    for Set { params, .. } in &sets {
        derive(params, "branchNormalized", "branch", normalize);
        derive_short_ids(params, "short_sha", "sha");
    }
    Ok(sets)
}

/// Without a server to ask, the conditions on paths are taken to hold.
fn passing(sets: Vec<Set>, filters: &[Filter], on_branches: bool, forge: Option<&Forge>) -> Result<Vec<Set>> {
    let filters: Vec<_> = filters.iter().filter(|filter| filter.is_on_branches == on_branches).collect();
    let mut kept = Vec::new();
    for set in sets {
        let mut passes = filters.is_empty();
        for filter in filters.iter().filter(|filter| filter.patterns.match_all(&set.params)) {
            passes = passes || forge.map_or(Ok(true), |forge| has_paths(forge, filter.node, &set.params))?;
        }
        kept.extend(passes.then_some(set));
    }
    Ok(kept)
}

fn repositories(forge: &Forge, body: &Node) -> Result<Vec<Set>> {
    let url = match (body.text_of("cloneProtocol"), forge.is_github) {
        ("" | "ssh", true) => "/ssh_url",
        ("" | "ssh", false) => "/ssh_url_to_repo",
        ("https", true) => "/clone_url",
        ("https", false) => "/http_url_to_repo",
        _ => {
            return Err(Code::InvalidApplicationSet
                .error("`cloneProtocol` must be `ssh` or `https`")
                .at(body.span_of("cloneProtocol")));
        }
    };
    let (found, organization, name) = if forge.is_github {
        (forge.list(&format!("orgs/{}/repos", forge.required("organization")?), &[], false)?, "/owner/login", "/name")
    } else {
        let setting = |key, default| forge.settings.get(key).map_or(default, Node::text);
        let query = [
            ("include_subgroups", setting("includeSubgroups", "false")),
            ("with_shared", setting("includeSharedProjects", "true")),
            ("topic", setting("topic", "")),
        ];
        (
            forge.list(&format!("groups/{}/projects", forge.required("group")?), &query, false)?,
            "/namespace/full_path",
            "/path",
        )
    };
    let fields = [("organization", organization), ("repository", name), ("url", url), ("branch", "/default_branch")];
    let set = |repository: &Json| {
        let params: Dict = fields.into_iter().map(|(name, pointer)| (name, text_at(repository, pointer))).collect();
        let topics =
            ["topics", "tag_list"].map(|key| Value::from_json(&repository[key])).into_iter().find(Value::is_true);
        params.insert("labels", topics.unwrap_or(Value::text("")));
        params.insert("repository_id", Value::Int64(repository["id"].as_i64().unwrap_or(0)));
        Set::new(params, body.span())
    };
    Ok(found.iter().map(set).collect())
}

/// Where the API keeps what belongs to a repository.
fn path_of(forge: &Forge, params: &Dict) -> String {
    if forge.is_github {
        format!("repos/{}/{}", escape(&param(params, "organization")), escape(&param(params, "repository")))
    } else {
        format!("projects/{}/repository", param(params, "repository_id"))
    }
}

fn branches(forge: &Forge, repositories: Vec<Set>) -> Result<Vec<Set>> {
    let places: Vec<_> =
        repositories.iter().map(|set| (path_of(forge, &set.params), param(&set.params, "branch"))).collect();
    let ask = |(path, default): &(String, crate::yaml::Text)| match default.as_str() {
        _ if forge.settings.flag("allBranches") => forge.list(&format!("{path}/branches"), &[], !forge.is_github),
        "" => Ok(Vec::new()),
        _ => forge.find(&format!("{path}/branches/{}", escape(default)), &[]).map(Vec::from_iter),
    };
    let mut sets = Vec::new();
    for (repository, found) in repositories.iter().zip(places.par_iter().map(ask).collect::<Result<Vec<_>>>()?) {
        for branch in found {
            let set = repository.deep_copy();
            set.params.insert("branch", text_at(&branch, "/name"));
            set.params.insert("sha", text_at(&branch, if forge.is_github { "/commit/sha" } else { "/commit/id" }));
            sets.push(set);
        }
    }
    Ok(sets)
}

fn has_paths(forge: &Forge, filter: &Node, params: &Dict) -> Result<bool> {
    let (repository, branch) = (path_of(forge, params), param(params, "branch"));
    let is_found = |path: String, query: &[(&str, &str)]| {
        forge.find(&format!("{repository}/{path}"), &[query, &[("ref", &branch)]].concat()).map(|found| found.is_some())
    };
    for (key, must_exist) in [("pathsExist", true), ("pathsDoNotExist", false)] {
        for path in filter.list(key).iter().map(|path| path.text().trim_end_matches('/')) {
            let exists = if forge.is_github {
                is_found(format!("contents/{}", escape(path).replace("%2F", "/")), &[])?
            } else {
                is_found(format!("files/{}", escape(path)), &[])? || is_found("tree".to_owned(), &[("path", path)])?
            };
            if exists != must_exist {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
