use krmfn_sdk::{Finding, ResourceList, Result, Severity, json};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    team: String,
}

fn label(config: Config, list: &mut ResourceList) -> Result<()> {
    for resource in &mut list.items {
        if resource["metadata"]["labels"]["team"].is_string() {
            let finding = Finding::new(Severity::Warning, "it already has a team");
            list.results.push(finding.resource(resource).field("metadata.labels.team"));
        } else {
            resource["metadata"]["labels"]["team"] = json!(config.team);
        }
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    krmfn_sdk::run(label)
}
