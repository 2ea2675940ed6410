//! The `pullRequest` generator.

use serde_json::Value as Json;

use super::findings::{Patterns, derive, derive_short_ids};
use super::forge::{Forge, text_at};
use super::{Set, World};
use crate::diagnostic::Result;
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::argocd::appset::template::{Dict, Value, slugify};
use crate::yaml::Node;

const FILTERS: [(&str, &str); 3] =
    [("branchMatch", "branch"), ("targetBranchMatch", "target_branch"), ("titleMatch", "title")];

/// Each parameter, and where GitHub and GitLab have it.
const FIELDS: [(&str, &str, &str); 5] = [
    ("title", "/title", "/title"),
    ("branch", "/head/ref", "/source_branch"),
    ("target_branch", "/base/ref", "/target_branch"),
    ("head_sha", "/head/sha", "/sha"),
    ("author", "/user/login", "/author/username"),
];

pub fn generate(world: &World, body: &Node, fixture: Option<Vec<Set>>, is_go: bool) -> Result<Vec<Set>> {
    let filters: Vec<_> =
        body.list("filters").iter().map(|filter| Patterns::new(filter, &FILTERS)).collect::<Result<_>>()?;
    let mut sets = fixture.map_or_else(|| ask(world, body), Ok)?;
    sets.retain(|set| filters.is_empty() || filters.iter().any(|filter| filter.match_all(&set.params)));
    for Set { params, .. } in &sets {
        if let Some(Value::Float(number)) = params.get("number") {
            params.insert("number", number.to_string());
        }
        for branch in ["branch", "target_branch"] {
            derive(params, &format!("{branch}_slug"), branch, |name| slugify(name, 50, true));
        }
        derive_short_ids(params, "head_short_sha", "head_sha");
        if !is_go {
            params.remove("labels");
        }
    }
    Ok(sets.into_iter().map(|set| set.for_mode(is_go)).collect())
}

fn ask(world: &World, body: &Node) -> Result<Vec<Set>> {
    let forge = Forge::new(&world.input.api, body)?;
    let wanted: Vec<&str> = forge.settings.list("labels").iter().map(Node::text).collect();
    let may_be_absent = body.flag("continueOnRepoNotFoundError");
    let requests = if forge.is_github {
        let path = format!("repos/{}/{}/pulls", forge.required("owner")?, forge.required("repo")?);
        let mut requests = forge.list(&path, &[], may_be_absent)?;
        requests.retain(|request| wanted.iter().all(|label| labels_of(request).contains(label)));
        requests
    } else {
        let labels = wanted.join(",");
        let mut query = vec![("labels", labels.as_str()), ("state", forge.settings.text_of("pullRequestState"))];
        query.retain(|(_, value)| !value.is_empty());
        forge.list(&format!("projects/{}/merge_requests", forge.required("project")?), &query, may_be_absent)?
    };
    let set = |request: &Json| {
        let field = |(name, github, gitlab)| (name, text_at(request, if forge.is_github { github } else { gitlab }));
        let params: Dict = FIELDS.into_iter().map(field).collect();
        params.insert("number", request[if forge.is_github { "number" } else { "iid" }].to_string());
        params.insert("labels", Value::list(labels_of(request)));
        Set::new(params, body.span())
    };
    Ok(requests.iter().map(set).collect())
}

fn labels_of(request: &Json) -> Vec<&str> {
    let labels = request["labels"].as_array().into_iter().flatten();
    labels.filter_map(|label| label.as_str().or_else(|| label["name"].as_str())).collect()
}
