//! The one HTTP client: redirects, retries, proxies, certificates, a deadline and a size cap.

mod connection;
mod curves;
mod error;
mod message;
mod proxy;
mod redact;
mod stand_in;
mod tls;
mod urls;

use std::io::Read;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use ureq::Agent;
use ureq::http::{self, Method};
use ureq::unversioned::resolver::DefaultResolver;
use url::{Position, Url};

pub use error::{Error, ErrorKind};
pub use message::{Body, Request, Response, basic_auth};
pub use proxy::Proxies;
pub use redact::redact;
pub use tls::Tls;
pub use urls::{is_loopback, is_same_site, percent_decode};

const MAX_REDIRECTS: usize = 10;
const PAUSES: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];

/// Costs nothing until its first request. It keeps connections open, and threads can share it.
#[derive(Debug, Default)]
pub struct Client {
    tls: Tls,
    proxies: Proxies,
    plain: OnceLock<Agent>,
    secure: OnceLock<Result<Agent, String>>,
}

impl Client {
    pub fn new(tls: Tls, proxies: Proxies) -> Self {
        Client { tls, proxies, ..Client::default() }
    }

    /// The whole answer, whatever its status: see [`Response::success`]. Transient failures are retried, so a
    /// request must be safe to repeat.
    pub fn send(&self, request: &Request) -> Result<Response, Error> {
        let deadline = Instant::now() + request.timeout;
        let attempt = || {
            let mut response = self.open(request, deadline)?;
            let mut body = Vec::new();
            response.body.read_to_end(&mut body).map_err(|error| Error::from_io(&request.url, error))?;
            Ok(response.with_body(body))
        };
        retry(deadline, attempt, |outcome| outcome.as_ref().map_or_else(Error::is_transient, Response::is_transient))
    }

    /// One attempt, whose body is still to be read. Read errors convert with [`Error::from_io`].
    pub fn open(&self, request: &Request, deadline: Instant) -> Result<Response<Body>, Error> {
        let fail = |reason: &str| Error::new(&request.url, ErrorKind::Other, reason);
        let first = Url::parse(&request.url).map_err(|error| fail(&format!("the URL is not valid ({error})")))?;
        let (mut url, mut body, mut trusted) = (first.clone(), request.body.as_deref(), true);
        let headers = request.headers_with_login(&first);
        for _ in 0..=MAX_REDIRECTS {
            trusted &= is_same_site(&first, &url);
            let headers = headers.iter().filter(|(name, _)| trusted || is_public_header(name));
            let response = self
                .exchange(&url, headers, body, request.is_head, deadline)
                .map_err(|error| error.about(&request.url))?;
            let status = response.status().as_u16();
            let location = response.headers().get("location").and_then(|value| value.to_str().ok());
            let (301..=303 | 307 | 308, Some(location)) = (status, location) else {
                return Ok(Response::new(request, url, trusted, response));
            };
            let next = url.join(location).map_err(|_| fail("it redirects to a URL that is not valid"))?;
            if url.scheme() == "https" && next.scheme() != "https" {
                return Err(fail("it redirects from HTTPS to an insecure URL"));
            }
            body = body.filter(|_| status >= 307);
            url = next;
        }
        Err(fail("it redirects too many times"))
    }

    fn exchange<'a>(
        &self,
        url: &Url,
        headers: impl Iterator<Item = &'a (String, String)>,
        body: Option<&[u8]>,
        is_head: bool,
        deadline: Instant,
    ) -> Result<http::Response<ureq::Body>, Error> {
        let fail = |reason: &str| Error::new("", ErrorKind::Other, reason);
        if !matches!(url.scheme(), "http" | "https") {
            return Err(fail("only http and https URLs can be downloaded"));
        }
        let mut proxy = self.proxies.choose(url).map_err(fail)?;
        let needs_tls = url.scheme() == "https" || proxy.as_ref().is_some_and(proxy::is_secure);
        let agent = self.agent(needs_tls).map_err(fail)?;
        let bare = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterQuery]);
        let method = if is_head { Method::HEAD } else { Method::GET };
        let head = http::Request::builder().method(if body.is_some() { Method::POST } else { method });
        let head = match proxy.take_if(|proxy| url.scheme() == "http" && proxy::can_forward(proxy)) {
            Some(proxy) => {
                proxy::forward(&proxy, head, &bare).header("Host", &url[Position::BeforeHost..Position::AfterPort])
            }
            None => head.uri(bare),
        };
        let head = headers.fold(head, |head, (name, value)| head.header(name, value));
        let time_left = deadline.saturating_duration_since(Instant::now());
        let outcome = match body {
            Some(body) => run(agent, head.body(body), proxy, time_left),
            None => run(agent, head.body(()), proxy, time_left),
        };
        outcome.map_err(|error| Error::from_ureq("", error))
    }

    /// Reading the system's certificates takes milliseconds, which plain HTTP need not spend.
    fn agent(&self, needs_tls: bool) -> Result<&Agent, &str> {
        let build = |tls| {
            let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
            let config = config.user_agent(concat!("krmfn/", env!("CARGO_PKG_VERSION"))).build();
            Agent::with_parts(config, connection::connector(tls), DefaultResolver::default())
        };
        if !needs_tls {
            return Ok(self.plain.get_or_init(|| build(None)));
        }
        let secure = self.secure.get_or_init(|| Ok(build(Some(self.tls.load()?.into()))));
        secure.as_ref().map_err(String::as_str)
    }
}

fn run(
    agent: &Agent,
    request: http::Result<http::Request<impl ureq::AsSendBody>>,
    proxy: Option<ureq::Proxy>,
    time_left: Duration,
) -> Result<http::Response<ureq::Body>, ureq::Error> {
    if time_left.is_zero() {
        return Err(ureq::Error::Timeout(ureq::Timeout::Global));
    }
    agent.run(agent.configure_request(request?).proxy(proxy).timeout_global(Some(time_left)).build())
}

/// Repeats `attempt` a few times, while its outcome `is_transient` and there is time.
pub fn retry<T>(deadline: Instant, mut attempt: impl FnMut() -> T, is_transient: impl Fn(&T) -> bool) -> T {
    for pause in PAUSES {
        let outcome = attempt();
        if !is_transient(&outcome) || Instant::now() + pause >= deadline {
            return outcome;
        }
        std::thread::sleep(pause);
    }
    attempt()
}

/// Any other header might be a token, as GitLab's `Private-Token` is.
fn is_public_header(name: &str) -> bool {
    ["accept", "content-type", "git-protocol", "user-agent"].iter().any(|public| name.eq_ignore_ascii_case(public))
}
