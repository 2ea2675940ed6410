//! The logins that `docker login` and `oras login` store.

use std::time::Duration;

use serde_json::Value;

use super::reference::{DOCKER_HUB, canonical_registry};
use crate::io::net::basic_auth;
use crate::io::process::{Program, path_variable};

pub enum Login {
    /// A value for the `Authorization` header.
    Basic(String),
    RefreshToken(String),
}

/// An error's text holds nothing from the file.
pub fn find(registry: &str) -> Result<Option<Login>, String> {
    let Some(folder) = path_variable("DOCKER_CONFIG").or_else(|| Some(path_variable("HOME")?.join(".docker"))) else {
        return Ok(None);
    };
    let path = folder.join("config.json");
    let Ok(content) = std::fs::read(&path) else { return Ok(None) };
    let config: Value =
        serde_json::from_slice(&content).map_err(|_| format!("{} is not valid JSON", path.display()))?;
    let entry = |section: &str| {
        config[section].as_object()?.iter().find(|(key, _)| host_of(key) == registry).map(|(_, value)| value)
    };
    let helper = entry("credHelpers").and_then(text).or_else(|| text(&config["credsStore"]));
    let from_helper = helper.and_then(|helper| ask_helper(helper, registry));
    Ok(from_helper.or_else(|| stored(entry("auths")?)))
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// A key may be a whole URL.
fn host_of(key: &str) -> &str {
    let address = key.split_once("://").map_or(key, |(_, address)| address);
    canonical_registry(address.split_once('/').map_or(address, |(host, _)| host))
}

fn stored(entry: &Value) -> Option<Login> {
    if let Some(token) = text(&entry["identitytoken"]) {
        return Some(Login::RefreshToken(token.to_owned()));
    }
    let encoded = text(&entry["auth"]).map(|encoded| format!("Basic {encoded}"));
    encoded.or_else(|| Some(basic_auth(text(&entry["username"])?, text(&entry["password"])?))).map(Login::Basic)
}

/// A helper that fails has no login, and the image may well be public.
fn ask_helper(helper: &str, registry: &str) -> Option<Login> {
    let server = if registry == DOCKER_HUB { "https://index.docker.io/v1/" } else { registry };
    let program = Program::new(format!("docker-credential-{helper}")).arg("get").input(server.as_bytes());
    let output = program.timeout(Some(Duration::from_secs(60))).run().ok().filter(|output| output.status.success())?;
    let answer: Value = serde_json::from_slice(&output.stdout).ok()?;
    Some(match (text(&answer["Username"])?, text(&answer["Secret"])?) {
        ("<token>", token) => Login::RefreshToken(token.to_owned()),
        (user, password) => Login::Basic(basic_auth(user, password)),
    })
}
