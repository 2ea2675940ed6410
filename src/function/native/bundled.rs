//! The bundled functions, compiled from the source that their modules are built from.
//!
//! A package leaves out every folder with a manifest of its own, so it reaches functions/ through the links in bundled/.

#[path = "../../../bundled/kinds/mod.rs"]
mod kinds;
#[allow(dead_code, reason = "the SDK offers more than these functions use")]
#[path = "../../../bundled/sdk/mod.rs"]
mod sdk;

use serde_json::Value;

use super::{objects, to_node};
use crate::diagnostic::Result;
use crate::function::budget::Overrun;
use crate::function::{Function, Response};
use crate::yaml::{Node, json};
use sdk::{Finding, Resource, ResourceList};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bundled {
    ForEach,
    Require,
    SedTransformer,
    Substitute,
}

impl Bundled {
    pub(super) fn run(self, function: &Function, request: &Node) -> Result<(Response, bool)> {
        let items = request.get("items").map_or(&[][..], Node::items);
        let mut list = ResourceList {
            items: items.iter().map(|item| json::to_value(item).map(Resource::from)).collect::<Result<_>>()?,
            args: function.args.clone(),
            env: function.env.iter().cloned().collect(),
            ..ResourceList::default()
        };
        let config = request.get("functionConfig").map_or(Ok(Value::Null), json::to_value)?;
        let answer = function.budget().run(move |_| {
            let succeeded = match self {
                Bundled::ForEach => list.pass_through(kinds::for_each, config),
                Bundled::Require => list.pass_through(kinds::require, config),
                Bundled::SedTransformer => list.pass_through(kinds::sed_transformer, config),
                Bundled::Substitute => list.pass_through(kinds::substitute, config),
            };
            let items: Vec<Node> = list.items.iter().map(|item| to_node(item)).collect::<Option<_>>()?;
            Some((items, to_node(&list.results.iter().map(Finding::to_value).collect())?, succeeded))
        });
        let (items, results, succeeded) =
            answer.and_then(|answer| answer.ok_or(Overrun::Stack)).map_err(|overrun| function.overran(overrun))?;
        Ok((Response { items: objects(items), results }, !succeeded))
    }
}
