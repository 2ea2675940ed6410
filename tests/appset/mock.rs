//! One loopback server that is GitHub, GitLab and a plugin generator. Its pages hold two items.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

/// Name, topics and branches. A repository's id is its position, counted from 1.
const REPOSITORIES: [(&str, &[&str], &[&str]); 4] = [
    ("shop", &["web", "go"], &["main", "feature/Log_in", "release-1.2", "release-1.3"]),
    ("docs", &["public"], &["main", "draft"]),
    ("empty", &[], &[]),
    ("storefront", &[], &["main", "checkout", "search"]),
];

/// Title, branch, target and labels.
const PULLS: [(&str, &str, &str, &[&str]); 4] = [
    ("Add login", "feature/Log_in", "main", &["preview", "ui"]),
    ("fix: totals", "Füße_&_tail's/a-very-long-name-that-goes-on-and-on-past-fifty", "release/1.2", &["preview"]),
    ("Old work", "feature/old", "release/1.2", &["preview"]),
    ("Unlabelled", "feature/plain", "main", &[]),
];

type Answer = (u16, Vec<(&'static str, String)>, Value);

pub struct Mock {
    pub url: String,
    /// Each request's URL and token.
    pub log: Arc<Mutex<Vec<(String, String)>>>,
    server: Arc<Server>,
}

impl Mock {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let mock =
            Mock { url: format!("http://{}", server.server_addr()), log: Arc::default(), server: server.clone() };
        let log = mock.log.clone();
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let is_token =
                    |header: &&Header| header.field.equiv("authorization") || header.field.equiv("private-token");
                let token = request.headers().iter().find(is_token).map_or("", |header| header.value.as_str());
                let entry = (request.url().to_owned(), token.trim_start_matches("Bearer ").to_owned());
                let is_repeat = log.lock().unwrap().contains(&entry);
                log.lock().unwrap().push(entry.clone());
                let (status, headers, body) = answer(&mut request, &entry.1, is_repeat);
                let mut response = Response::from_string(body.to_string()).with_status_code(status);
                for (name, value) in headers {
                    response.add_header(Header::from_bytes(name, value).unwrap());
                }
                let _ = request.respond(response);
            }
        });
        mock
    }

    pub fn token_flag(&self) -> String {
        format!("--token-env={}=FORGE_TOKEN", self.url.trim_start_matches("http://"))
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(request: &mut Request, token: &str, is_repeat: bool) -> Answer {
    let url = url::Url::parse(&format!("http://127.0.0.1{}", request.url())).unwrap();
    let query: HashMap<String, String> = url.query_pairs().into_owned().collect();
    let decode = |segment| percent_encoding::percent_decode_str(segment).decode_utf8_lossy().into_owned();
    let segments: Vec<String> = url.path_segments().unwrap().map(decode).collect();
    let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
    let limited = |headers| (403, headers, json!({}));
    let found = match segments[..] {
        ["api", "v1", "getparams.execute"] if token == "plugin-token" => {
            return (200, Vec::new(), plugin(&serde_json::from_reader(request.as_reader()).unwrap()));
        }
        _ if token != "forge-token" => return (401, Vec::new(), json!({})),
        [_, _, "orgs", "busy", _] if !is_repeat => return limited(vec![("Retry-After", "1".into())]),
        [_, _, "orgs", "exhausted", _] => {
            return limited(vec![("X-RateLimit-Remaining", "0".into()), ("Retry-After", "1800".into())]);
        }
        [_, _, "orgs", "endless", _] => return (200, vec![("Link", "<?page=1>; rel=\"next\"".into())], json!([])),
        [_, _, "orgs", "single", _] => Some(json!({})),
        ["api", version @ ("v3" | "v4"), ref rest @ ..] => forge(version == "v3", rest, &query),
        _ => None,
    };
    match found {
        Some(Value::Array(items)) => {
            page(&items, query.get("page").map_or(1, |page| page.parse().unwrap()), segments[1])
        }
        Some(object) => (200, Vec::new(), object),
        None => (404, Vec::new(), json!({"message": "404 Not Found"})),
    }
}

fn page(items: &[Value], number: usize, version: &str) -> Answer {
    let count = items.len().div_ceil(2);
    let mut headers = vec![("X-Page", number.to_string()), ("X-Total-Pages", count.to_string())];
    if number < count {
        let link = format!("</next?page={}>; rel=\"next\", </last?page={count}>; rel=\"last\"", number + 1);
        headers.push(if version == "v3" { ("Link", link) } else { ("X-Next-Page", (number + 1).to_string()) });
    }
    (200, headers, items.chunks(2).nth(number - 1).unwrap_or_default().into())
}

/// Gives back what is under `echo`, or the case number of `branch`.
fn plugin(question: &Value) -> Value {
    let input = &question["input"]["parameters"];
    let case = REPOSITORIES[3].2.iter().position(|branch| input["branch"] == *branch);
    let mut sets = case.map_or(input["echo"].clone(), |case| json!([{"case_number": (4100 + case).to_string()}]));
    for set in sets.as_array_mut().into_iter().flatten().filter(|set| set.is_object()) {
        set["asked_by"] = question["applicationSetName"].clone();
    }
    json!({"output": {"parameters": sets}})
}

fn sha(seed: &str) -> String {
    seed.bytes().rev().cycle().take(20).map(|byte| format!("{byte:02x}")).collect()
}

/// An object has the fields of both forges, where they do not clash.
fn forge(is_github: bool, path: &[&str], query: &HashMap<String, String>) -> Option<Value> {
    let given = |name: &str| query.get(name).map_or("", String::as_str);
    let repository = |at: usize| {
        let (name, topics, _) = REPOSITORIES[at];
        let (ssh, https) =
            (format!("git@git.example.com:acme/{name}.git"), format!("https://git.example.com/acme/{name}.git"));
        json!({
            "id": at + 1, "name": name, "path": name, "default_branch": "main", "topics": topics,
            "owner": {"login": "acme"}, "namespace": {"full_path": "acme/web"},
            "ssh_url": ssh, "clone_url": https, "ssh_url_to_repo": ssh, "http_url_to_repo": https,
        })
    };
    let (name, rest) = match path {
        ["orgs", "acme" | "busy", "repos"] | ["groups", "acme/web", "projects"] => {
            let has_topic = |at: &usize| given("topic").is_empty() || REPOSITORIES[*at].1.contains(&given("topic"));
            return Some((0..REPOSITORIES.len()).filter(has_topic).map(repository).collect());
        }
        ["repos", "acme", name, rest @ ..]
        | ["projects", name, "repository", rest @ ..]
        | ["projects", name, rest @ ..] => (name.trim_start_matches("acme/web/"), rest),
        _ => return None,
    };
    let at = (0..REPOSITORIES.len()).find(|at| REPOSITORIES[*at].0 == name || (at + 1).to_string() == name)?;
    let (name, _, branches) = REPOSITORIES[at];
    let branch = |name: &&str| json!({"name": name, "commit": {"sha": sha(name), "id": sha(name)}});
    let file =
        |path: &str| (path == "deploy/skip.txt" && given("ref") == "release-1.3").then(|| json!({"type": "file"}));
    let folder = |path: &str| (path == "deploy" && given("ref") != "draft").then(|| json!([]));
    match rest {
        [] => Some(repository(at)),
        ["branches"] => Some(branches.iter().map(branch).collect()),
        ["branches", wanted] => branches.iter().find(|name| *name == wanted).map(branch),
        ["contents", path @ ..] => file(&path.join("/")).or_else(|| folder(&path.join("/"))),
        ["files", path] => file(path),
        ["tree"] => folder(given("path")),
        ["pulls" | "merge_requests"] if name == "shop" => Some(pulls(is_github, given("labels"), given("state"))),
        _ => None,
    }
}

fn pulls(is_github: bool, label: &str, state: &str) -> Value {
    let pull = |(at, (title, branch, target, labels)): (usize, (&str, &str, &str, &[&str]))| {
        let is_wanted = (label.is_empty() || labels.contains(&label)) && (state != "opened" || title != "Old work");
        let labels: Value =
            labels.iter().map(|name| if is_github { json!({"name": name}) } else { json!(name) }).collect();
        is_wanted.then(|| {
            json!({
                "id": at + 900, "number": at + 7, "iid": at + 7, "title": title, "labels": labels,
                "head": {"ref": branch, "sha": sha(branch)}, "base": {"ref": target}, "user": {"login": "ci-bot"},
                "source_branch": branch, "sha": sha(branch), "target_branch": target, "author": {"username": "ci-bot"},
            })
        })
    };
    PULLS.into_iter().enumerate().filter_map(pull).collect()
}
