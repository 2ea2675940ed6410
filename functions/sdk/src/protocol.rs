//! The two ways in which a host talks to a function.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::de::DeserializeOwned;

use crate::model::yaml;
use crate::{Finding, Resource, ResourceList, Result, Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    ResourceList,
    /// The config is in the file that the first argument names, and resources are a plain stream.
    Legacy,
}

pub fn serve<C: DeserializeOwned>(function: impl FnOnce(C, &mut ResourceList) -> Result<()>) -> Result<ExitCode> {
    let input = io::read_to_string(io::stdin())?;
    let (protocol, config, mut list) = read(&input, std::env::args().skip(1).collect())?;
    let failed = !list.pass_through(function, config);
    // kustomize drops results, so its users would see a failure with no reason. It runs no WASM.
    if protocol == Protocol::Legacy || (failed && !cfg!(target_family = "wasm")) {
        list.results.iter().for_each(|finding| eprintln!("{finding}"));
    }
    let mut stdout = io::stdout().lock();
    stdout.write_all(write(protocol, list).as_bytes())?;
    stdout.flush()?;
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn read(input: &str, mut args: Vec<String>) -> Result<(Protocol, Value, ResourceList)> {
    let mut documents = yaml::parse(input)?;
    let (protocol, config, items) = match documents.as_mut_slice() {
        [request] if request["kind"] == "ResourceList" => {
            let items = if let Value::Array(items) = request["items"].take() { items } else { Vec::new() };
            (Protocol::ResourceList, request["functionConfig"].take(), items)
        }
        _ if !args.is_empty() && std::env::var_os("KUSTOMIZE_PLUGIN_CONFIG_ROOT").is_some() => {
            let config = yaml::parse(&std::fs::read_to_string(args.remove(0))?)?.pop();
            (Protocol::Legacy, config.unwrap_or_default(), documents)
        }
        _ => return Err("expected a ResourceList on standard input; try this function with `krmfn fn run`".into()),
    };
    let env = std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let items = items.into_iter().map(Resource::from).collect();
    Ok((protocol, config, ResourceList { items, args, env: env.collect(), ..ResourceList::default() }))
}

fn write(protocol: Protocol, list: ResourceList) -> String {
    if protocol == Protocol::Legacy {
        return list.items.iter().map(Resource::to_yaml).collect::<Vec<_>>().join("---\n");
    }
    let mut response = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"});
    response["items"] = list.items.into_iter().map(Value::from).collect();
    if !list.results.is_empty() {
        response["results"] = list.results.iter().map(Finding::to_value).collect();
    }
    yaml::print(&response)
}
