//! JSON over HTTP for the generators: which token may go where, and waiting out a rate limit.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;
use url::Url;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::net::{Client, Proxies, Request, Response, Tls, is_loopback, redact};
use crate::io::process::text_variable;

const CUSTOMARY_TOKENS: [(&str, &str); 2] = [("api.github.com", "GITHUB_TOKEN"), ("gitlab.com", "GITLAB_TOKEN")];
const MAX_WAIT_SECONDS: u64 = 60;
const MAX_WAITS: usize = 3;

pub struct Api {
    /// A host, and the variable with its token. The last for a host wins.
    tokens: Vec<(String, String)>,
    offline: bool,
    verifying: Client,
    trusting: Client,
}

impl Api {
    pub fn new(named: &[(String, String)], offline: bool) -> Result<Self> {
        if let Some((host, _)) = named.iter().find(|(_, variable)| text_variable(variable).is_none()) {
            // What stands there by mistake is most likely the token itself.
            let error = Code::InvalidArgument
                .error(format!("the variable that --token-env names for {} is not set", redact(host)));
            return Err(error.help("after `=` goes the name of an environment variable, not the token"));
        }
        let is_free = |variable: &str| named.iter().all(|(_, taken)| taken != variable);
        let customary = CUSTOMARY_TOKENS.into_iter().filter(|(_, variable)| is_free(variable));
        let tokens =
            customary.map(|(host, variable)| (host.to_owned(), variable.to_owned())).chain(named.iter().cloned());
        let trusting = Client::new(Tls { skip_verification: true, ..Tls::default() }, Proxies::default());
        Ok(Api { tokens: tokens.collect(), offline, verifying: Client::default(), trusting })
    }

    pub fn token_for(&self, url: &Url) -> Option<String> {
        let (_, variable) = self.tokens.iter().rev().find(|(host, _)| is_named_by(host, url))?;
        text_variable(variable).map(|token| token.trim().to_owned()).filter(|token| !token.is_empty())
    }

    /// Any answer but a rate limit.
    pub fn send(&self, request: &Request, is_insecure: bool) -> Result<Response> {
        if self.offline {
            let error = Code::Offline.error("this generator asks a server, which --offline rules out");
            return Err(error.help("give its answer with --fixtures"));
        }
        let client = if is_insecure { &self.trusting } else { &self.verifying };
        let mut waits = 0;
        loop {
            let response = client.send(request)?;
            let Some(seconds) = seconds_to_wait(&response) else { return Ok(response) };
            if seconds > MAX_WAIT_SECONDS || waits == MAX_WAITS {
                let (host, minutes) = (site(&response.url), seconds.div_ceil(60).max(1));
                let error = Code::FetchFailed.error(format!("the rate limit of {host} is used up for {minutes} min"));
                return Err(error.help("a token raises the limit, and --fixtures needs no requests"));
            }
            std::thread::sleep(Duration::from_secs(seconds));
            waits += 1;
        }
    }
}

/// A bare host stands for HTTPS, and for plain HTTP too if it is this machine.
fn is_named_by(host: &str, url: &Url) -> bool {
    let scheme = if is_loopback(url.as_str()) { url.scheme() } else { "https" };
    let named = if host.contains("://") { host.to_owned() } else { format!("{scheme}://{host}") };
    Url::parse(&named).is_ok_and(|named| named.origin() == url.origin())
}

/// The host as `--token-env` takes it.
fn site(url: &Url) -> String {
    let bare = &url[url::Position::BeforeHost..url::Position::AfterPort];
    if is_named_by(bare, url) { bare.to_owned() } else { url.origin().ascii_serialization() }
}

fn seconds_to_wait(response: &Response) -> Option<u64> {
    let number = |names: &[&str]| names.iter().find_map(|name| response.header(name)?.trim().parse::<u64>().ok());
    let is_used_up = number(&["x-ratelimit-remaining", "ratelimit-remaining"]) == Some(0);
    let retry_after = number(&["retry-after"]);
    if response.status != 429 && !(response.status == 403 && (is_used_up || retry_after.is_some())) {
        return None;
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs());
    let until_reset =
        number(&["x-ratelimit-reset", "ratelimit-reset"]).map(|reset| reset.saturating_sub(now).saturating_add(1));
    Some(retry_after.or(until_reset).unwrap_or(5))
}

pub fn parse_url(url: &str) -> Result<Url> {
    let parsed = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    parsed.ok_or_else(|| Code::InvalidValue.error(format!("`{}` is not an http or https URL", redact(url))))
}

/// The body of a successful answer.
pub fn json_of(response: Response, had_token: bool) -> Result<Json> {
    let (host, is_refusal) = (site(&response.url), matches!(response.status, 401 | 403 | 404));
    let help = is_refusal.then(|| match had_token {
        true => "check the name, and that the token is valid and may read this".to_owned(),
        false => format!("no token was sent; to send one, pass `--token-env {host}=VARIABLE`"),
    });
    let response = response.success().map_err(|error| Diagnostic::from(error).maybe_help(help))?;
    let value = str::from_utf8(&response.body).ok().and_then(|text| crate::yaml::json::parse_value(text).ok());
    value.ok_or_else(|| unexpected(&response.url, "JSON"))
}

pub fn unexpected(url: &Url, wanted: &str) -> Diagnostic {
    Code::FetchFailed.error(format!("the answer from {} is not {wanted}", redact(&url[..url::Position::AfterPath])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_goes_only_to_the_host_that_is_named() {
        for (host, url, is_sent) in [
            ("git.example.com", "https://git.example.com/api/v4", true),
            ("GIT.example.com:443", "https://git.example.com/", true),
            ("git.example.com", "http://git.example.com/", false),
            ("git.example.com", "https://git.example.com:8443/", false),
            ("git.example.com", "https://git.example.com.other.example/", false),
            ("git.example.com", "https://git.example.com@other.example/", false),
            ("http://git.example.com", "http://git.example.com/", true),
            ("127.0.0.1:8080", "http://127.0.0.1:8080/", true),
            ("127.0.0.1:8080", "http://127.0.0.1:8081/", false),
        ] {
            assert_eq!(is_named_by(host, &Url::parse(url).unwrap()), is_sent, "{host} {url}");
        }
    }
}
