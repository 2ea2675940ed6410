//! The two ways in which a host talks to a function.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::de::DeserializeOwned;

use crate::{Finding, Resource, ResourceList, Result, Severity, Value, json, yaml};

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    ResourceList,
    /// The config is in the file that the first argument names, and resources are a plain stream.
    Legacy,
}

pub fn serve<C: DeserializeOwned>(function: impl FnOnce(C, &mut ResourceList) -> Result<()>) -> Result<ExitCode> {
    let input = io::read_to_string(io::stdin())?;
    let (protocol, config, mut list) = read(&input, std::env::args().skip(1).collect())?;
    if let Err(error) = typed(config).and_then(|config| function(config, &mut list)) {
        list.results.push(Finding::new(Severity::Error, error.to_string()));
    }
    let failed = list.results.iter().any(|finding| finding.severity == Severity::Error);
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
    let mut items: Vec<Resource> = items.into_iter().map(Resource::from).collect();
    // kustomize hands a generator its own config as the only item.
    if matches!(items.as_slice(), [only] if only.is_local_config() && only.reference() == Resource::from(config.clone()).reference())
    {
        items.clear();
    }
    Ok((protocol, config, ResourceList { items, results: Vec::new(), args }))
}

fn typed<C: DeserializeOwned>(config: Value) -> Result<C> {
    let mut fields = if let Value::Object(fields) = config { fields } else { serde_json::Map::new() };
    fields.retain(|name, _| !matches!(name.as_str(), "apiVersion" | "kind" | "metadata"));
    serde_json::from_value(Value::Object(fields)).map_err(|error| format!("invalid config: {error}").into())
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
