//! The `plugin` generator.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{Set, World, api};
use crate::diagnostic::{Code, Result, did_you_mean};
use crate::gitops::argocd::appset::document::{Fields, to_json};
use crate::gitops::argocd::appset::template::{Dict, Value};
use crate::io::net::Request;
use crate::yaml::{Node, Text};

const DEFAULT_SECONDS: u16 = 30;

pub struct Endpoint {
    pub url: String,
    pub token: Option<Text>,
    pub seconds: Option<u16>,
}

pub fn generate(world: &World, body: &Node, fixture: Option<Vec<Set>>, owner: &Node, is_go: bool) -> Result<Vec<Set>> {
    let input = body.get("input").map_or(Ok(json!({})), to_json)?;
    let sets = fixture.map_or_else(|| ask(world, body, owner, &input), Ok)?;
    let finish = |set: Set| {
        let set = set.for_mode(is_go);
        let given = input["parameters"].as_object().into_iter().flatten();
        let given: Dict = given.map(|(key, value)| (key.as_str(), Value::Encoded(value.clone().into()))).collect();
        set.params.insert("generator", Dict::from_iter([("input", Dict::from_iter([("parameters", given)]))]));
        set
    };
    Ok(sets.into_iter().map(finish).collect())
}

fn ask(world: &World, body: &Node, owner: &Node, input: &Json) -> Result<Vec<Set>> {
    let reference = body.field("configMapRef");
    let name = reference.text_of("name");
    let Some(endpoint) = world.input.plugins.get(name) else {
        return Err(Code::NeedsCluster
            .error(format!("the address of the plugin `{name}` is not known"))
            .at(reference.span_of("name"))
            .maybe_help(did_you_mean(name, world.input.plugins.keys()))
            .help(format!("pass `--plugin {name}=URL`, a file with its ConfigMap, or its answer with --fixtures")));
    };
    let url = api::parse_url(&format!("{}/api/v1/getparams.execute", endpoint.url.trim_end_matches('/')))?;
    let question = json!({"applicationSetName": owner.field("metadata").text_of("name"), "input": input});
    let seconds = endpoint.seconds.filter(|seconds| *seconds > 0).unwrap_or(DEFAULT_SECONDS);
    let mut request = Request::post(url.as_str(), question.to_string())
        .header("Content-Type", "application/json")
        .timeout(Duration::from_secs(seconds.into()));
    let token =
        endpoint.token.as_ref().map(|token| token.trim().to_owned()).or_else(|| world.input.api.token_for(&url));
    if let Some(token) = &token {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let answer = api::json_of(world.input.api.send(&request, false)?, token.is_some())?;
    let malformed = || api::unexpected(&url, r#"of the form {"output": {"parameters": [{…}, …]}}"#);
    let objects = match &answer["output"]["parameters"] {
        Json::Array(objects) => objects.as_slice(),
        Json::Null if answer.is_object() && (answer["output"].is_object() || answer["output"].is_null()) => &[],
        _ => return Err(malformed()),
    };
    objects.iter().map(|object| Set::of(object, body.span()).map_err(|_| malformed())).collect()
}
