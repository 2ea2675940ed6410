//! The REST APIs of GitHub and GitLab, as far as they are alike.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;
use url::Url;

use super::api::{self, Api};
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::document::Fields;
use crate::io::net::{Request, Response};
use crate::yaml::Node;

const MAX_PAGES: u32 = 10_000;

pub struct Forge<'a> {
    pub is_github: bool,
    /// The provider's fields in the generator.
    pub settings: &'a Node,
    api: &'a Api,
    base: String,
    token: Option<String>,
}

impl<'a> Forge<'a> {
    pub fn new(api: &'a Api, body: &'a Node) -> Result<Self> {
        let Some(settings) = body.get("github").or_else(|| body.get("gitlab")) else {
            let error = Code::Unsupported.error("krmfn can ask only `github` and `gitlab`");
            return Err(error.help("give the answer of any other provider with --fixtures"));
        };
        let is_github = body.get("github").is_some();
        let (default, suffix) =
            if is_github { ("https://api.github.com", "/api/v3") } else { ("https://gitlab.com", "/api/v4") };
        let url = api::parse_url(settings.get("api").map_or(default, Node::text));
        let url = url.map_err(|error| error.at(settings.span_of("api")))?;
        let is_api_host =
            is_github && url.host_str().is_some_and(|host| host.starts_with("api.") || host.contains(".api."));
        let mut base = url.as_str().trim_end_matches('/').to_owned();
        if !is_api_host && !base.ends_with(suffix) {
            base.push_str(suffix);
        }
        Ok(Forge { is_github, settings, api, base, token: api.token_for(&url) })
    }

    /// A field that must be set, escaped for a URL's path.
    pub fn required(&self, key: &str) -> Result<String> {
        match self.settings.text_of(key) {
            "" => Err(Code::MissingField.error(format!("`{key}` is missing")).at(self.settings.span())),
            value => Ok(escape(value)),
        }
    }

    fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Response> {
        let mut url = api::parse_url(&format!("{}/{path}", self.base))?;
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        let request = Request::get(url.as_str()).header("Accept", "application/json");
        let request = match &self.token {
            Some(token) if self.is_github => request.header("Authorization", format!("Bearer {token}")),
            Some(token) => request.header("Private-Token", token),
            None => request,
        };
        self.api.send(&request, self.settings.flag("insecure"))
    }

    /// `None` if it is not found.
    pub fn find(&self, path: &str, query: &[(&str, &str)]) -> Result<Option<Json>> {
        let response = self.get(path, query)?;
        if response.status == 404 { Ok(None) } else { api::json_of(response, self.token.is_some()).map(Some) }
    }

    /// Every page. Only the number is taken from a link to the next, so the token stays with this host.
    pub fn list(&self, path: &str, query: &[(&str, &str)], may_be_absent: bool) -> Result<Vec<Json>> {
        let (mut items, mut page) = (Vec::new(), 1);
        loop {
            let response = self.get(path, &[query, &[("per_page", "100"), ("page", &page.to_string())]].concat())?;
            if response.status == 404 && may_be_absent {
                return Ok(Vec::new());
            }
            let (next, url) = (next_page(&response), response.url.clone());
            match api::json_of(response, self.token.is_some())? {
                Json::Array(more) => items.extend(more),
                _ => return Err(api::unexpected(&url, "a list")),
            }
            match next {
                None => return Ok(items),
                Some(next) if next > page && next <= MAX_PAGES => page = next,
                Some(_) => return Err(api::unexpected(&url, "a list whose pages come to an end")),
            }
        }
    }
}

fn next_page(response: &Response) -> Option<u32> {
    let linked = || {
        let link = response.header("link")?.split(',').find(|link| link.contains("rel=\"next\""))?;
        let url: Url = response.url.join(link.split_once('<')?.1.split_once('>')?.0).ok()?;
        url.query_pairs().find(|(name, _)| name == "page")?.1.parse().ok()
    };
    response.header("x-next-page").and_then(|page| page.parse().ok()).or_else(linked)
}

pub fn escape(segment: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(segment, ESCAPED).to_string()
}

/// The text at a JSON pointer, or none.
pub fn text_at<'a>(json: &'a Json, pointer: &str) -> &'a str {
    json.pointer(pointer).and_then(Json::as_str).unwrap_or("")
}
