//! Requests to one repository of a registry, logging in when it asks.

use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::Failure;
use super::login::{self, Login};
use super::reference::{Reference, is_digest};
use crate::io::net::{Client, ErrorKind, Request, Response, is_loopback};

const MANIFEST_TYPES: &str = "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json, application/vnd.docker.distribution.manifest.list.v2+json";
const SMALL: u64 = 4 << 20;
/// Short, since a cached image may be waiting behind a registry that does not answer.
const MANIFEST_TIME: Duration = Duration::from_secs(20);

pub struct Session<'a> {
    client: &'a Client,
    reference: &'a Reference,
    scheme: &'static str,
    authorization: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(client: &'a Client, reference: &'a Reference) -> Self {
        let scheme = if is_loopback(&format!("http://{}", reference.registry)) { "http" } else { "https" };
        Session { client, reference, scheme, authorization: None }
    }

    pub fn manifest(&mut self, version: &str) -> Result<Response, Failure> {
        self.get(&format!("manifests/{version}"), |request| {
            request.header("Accept", MANIFEST_TYPES).max_size(SMALL).timeout(MANIFEST_TIME)
        })
    }

    /// Docker Hub counts a manifest's GET as a pull, and a HEAD as none. `None` if the registry does not tell.
    pub fn digest_of_tag(&mut self, tag: &str) -> Result<Option<String>, Failure> {
        let ask = |request: Request| request.head().header("Accept", MANIFEST_TYPES).timeout(MANIFEST_TIME);
        match self.get(&format!("manifests/{tag}"), ask) {
            Err(Failure::Network(error)) if matches!(error.kind, ErrorKind::Status(_)) && !error.is_transient() => {
                Ok(None)
            }
            outcome => outcome.map(|response| claimed_digest(&response)),
        }
    }

    pub fn blob(&mut self, digest: &str) -> Result<Vec<u8>, Failure> {
        Ok(self.get(&format!("blobs/{digest}"), |request| request)?.body)
    }

    fn get(&mut self, path: &str, shape: impl Fn(Request) -> Request) -> Result<Response, Failure> {
        let Reference { registry, repository, .. } = self.reference;
        let send = |session: &Self| {
            let request = shape(Request::get(format!("{}://{registry}/v2/{repository}/{path}", session.scheme)));
            session.client.send(&authorized(request, session.authorization.as_deref()))
        };
        let mut response = send(self)?;
        // That is how a TLS server answers plain HTTP.
        if response.status == 400 && self.scheme == "http" {
            self.scheme = "https";
            response = send(self)?;
        }
        if let (401, true, Some(challenge)) =
            (response.status, response.is_same_site, response.header("www-authenticate"))
        {
            self.authorization = self.answer(challenge)?;
            response = send(self)?;
        }
        Ok(response.success()?)
    }

    fn answer(&self, challenge: &str) -> Result<Option<String>, Failure> {
        let login = login::find(&self.reference.registry).map_err(Failure::Invalid)?;
        let basic = if let Some(Login::Basic(header)) = &login { Some(header.as_str()) } else { None };
        if !challenge.to_ascii_lowercase().starts_with("bearer ") {
            return Ok(basic.map(str::to_owned));
        }
        let is_safe = |realm: &Url| realm.scheme() == "https" || (self.scheme == "http" && is_loopback(realm.as_str()));
        let realm = parameter(challenge, "realm").and_then(|realm| Url::parse(realm).ok()).filter(is_safe);
        let mut realm =
            realm.ok_or_else(|| Failure::Invalid("the registry names no secure place to log in".to_owned()))?;
        let scope = format!("repository:{}:pull", self.reference.repository);
        let fields = parameter(challenge, "service")
            .map(|service| ("service", service))
            .into_iter()
            .chain([("scope", scope.as_str())]);
        let request = if let Some(Login::RefreshToken(token)) = &login {
            let grant = [("grant_type", "refresh_token"), ("client_id", "krmfn"), ("refresh_token", token)];
            let form = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields.chain(grant)).finish();
            Request::post(realm, form).header("Content-Type", "application/x-www-form-urlencoded")
        } else {
            realm.query_pairs_mut().extend_pairs(fields);
            authorized(Request::get(realm), basic)
        };
        let granted = self.client.send(&request.max_size(SMALL).timeout(MANIFEST_TIME))?.success()?;
        let granted: Value = serde_json::from_slice(&granted.body).unwrap_or_default();
        Ok(granted["token"].as_str().or(granted["access_token"].as_str()).map(|token| format!("Bearer {token}")))
    }
}

pub fn claimed_digest(response: &Response) -> Option<String> {
    response.header("docker-content-digest").filter(|digest| is_digest(digest)).map(str::to_owned)
}

fn authorized(request: Request, authorization: Option<&str>) -> Request {
    match authorization {
        Some(value) => request.header("Authorization", value),
        None => request,
    }
}

/// A value from `Bearer realm="…",service="…"`.
fn parameter<'a>(challenge: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = challenge.split_once(&format!("{name}="))?;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split(',').next(),
    }
}
