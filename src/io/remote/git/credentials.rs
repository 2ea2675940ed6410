//! Logins for HTTP, from the places where git finds them.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use url::{Position, Url};

use super::config::{self, Config, is_false, since_last_reset};
use crate::io::net::percent_decode;
use crate::io::process::{Program, variable};
use crate::sync::OnceEach;
use crate::sync::locked;

/// Where git's packages keep the helpers that are not on PATH.
const HELPER_FOLDERS: [&str; 6] = [
    "/usr/lib/git-core",
    "/usr/libexec/git-core",
    "/usr/local/libexec/git-core",
    "/opt/homebrew/opt/git/libexec/git-core",
    "/Library/Developer/CommandLineTools/usr/libexec/git-core",
    "/Applications/Xcode.app/Contents/Developer/usr/libexec/git-core",
];

#[derive(Clone)]
pub struct Login {
    pub user: String,
    pub password: String,
    /// Helpers are told whether such a login worked.
    is_asked_for: bool,
}

impl Login {
    fn written_in(url: &Url) -> Option<Login> {
        let (user, password) = (percent_decode(url.username()), percent_decode(url.password().unwrap_or("")));
        (!user.is_empty() || !password.is_empty()).then_some(Login { user, password, is_asked_for: false })
    }
}

/// What a run has been told, so that the user is asked once for each host, and one question at a time.
#[derive(Default)]
pub struct Logins {
    answers: OnceEach<String, Option<Login>>,
    turn: Mutex<()>,
}

/// The credentials for one repository.
#[derive(Clone, Copy)]
pub struct Keyring<'a> {
    pub url: &'a Url,
    pub config: &'a Config,
    pub logins: &'a Logins,
    pub timeout: Duration,
}

impl<'a> Keyring<'a> {
    /// The logins to try, in order. No program is run until its answer is needed.
    pub fn candidates(self) -> impl Iterator<Item = Login> + 'a {
        let from_netrc = move || netrc(&std::fs::read_to_string(config::path("~/.netrc")).ok()?, self.url);
        let asked = move || self.logins.answers.get(self.describe(self.user().as_deref(), None)?, || self.ask());
        let others = std::iter::once_with(from_netrc).chain(std::iter::once_with(asked)).flatten();
        Login::written_in(self.url).into_iter().chain(others.take(if self.url.password().is_some() { 0 } else { 2 }))
    }

    /// Lets the helpers remember a login that worked, or forget one that did not.
    pub fn report(self, login: &Login, has_worked: bool) {
        if let Some(input) = self.describe(Some(&login.user), Some(&login.password)).filter(|_| login.is_asked_for) {
            for helper in self.helpers() {
                self.call(helper, if has_worked { "store" } else { "erase" }, &input);
            }
        }
    }

    fn user(self) -> Option<String> {
        let configured = || Some((*self.config.credential(self.url, "username").last()?).to_owned());
        Login::written_in(self.url).map(|login| login.user).or_else(configured)
    }

    /// The repository's path, if logins are kept by path.
    fn path(self) -> Option<String> {
        let is_used = self.config.credential(self.url, "usehttppath").last().is_some_and(|value| !is_false(value));
        is_used.then(|| percent_decode(self.url.path().trim_matches('/')))
    }

    fn host(self) -> &'a str {
        &self.url[Position::BeforeHost..Position::AfterPort]
    }

    fn helpers(self) -> Vec<&'a str> {
        since_last_reset(&self.config.credential(self.url, "helper")).to_vec()
    }

    /// A helper's input. `None` if a value could pass for a further line, and so name another host.
    fn describe(self, user: Option<&str>, password: Option<&str>) -> Option<String> {
        let path = self.path();
        let place = [("protocol", Some(self.url.scheme())), ("host", Some(self.host())), ("path", path.as_deref())];
        let fields = place.into_iter().chain([("username", user), ("password", password)]);
        let line = |(name, value): (_, &str)| (!value.contains(char::is_control)).then(|| format!("{name}={value}\n"));
        fields.filter_map(|(name, value)| Some((name, value?))).map(line).collect()
    }

    fn ask(self) -> Option<Login> {
        let _turn = locked(&self.logins.turn);
        let (mut user, mut password) = (self.user(), None);
        for helper in self.helpers() {
            let input = self.describe(user.as_deref(), password.as_deref())?;
            for line in self.call(helper, "get", &input).unwrap_or_default().lines() {
                match line.split_once('=') {
                    Some(("username", value)) => user = Some(value.to_owned()),
                    Some(("password", value)) => password = Some(value.to_owned()),
                    Some(("quit", value)) if !is_false(value) => return None,
                    _ => {}
                }
            }
            if user.is_some() && password.is_some() {
                break;
            }
        }
        let user = user.or_else(|| self.prompt("Username", None))?;
        let password = password.or_else(|| self.prompt("Password", Some(&user)))?;
        Some(Login { user, password, is_asked_for: true })
    }

    fn call(self, helper: &str, action: &str, input: &str) -> Option<String> {
        let (name, arguments) = helper.split_once(' ').unwrap_or((helper, ""));
        let command = match helper.strip_prefix('!') {
            Some(script) => script.to_owned(),
            None if helper.starts_with('/') => helper.to_owned(),
            // This one is part of git itself, which need not be installed.
            None if name == "store" => return (action == "get").then(|| self.read_store(arguments))?,
            None => format!("{} {arguments}", shlex::try_quote(find_helper(name)?.to_str()?).ok()?),
        };
        self.output_of(Program::new("sh").arg("-c").arg(format!("{command} {action}")).input(input.as_bytes()))
    }

    /// What `git credential-store ARGUMENTS get` would print.
    fn read_store(self, arguments: &str) -> Option<String> {
        let files = match shlex::split(arguments)?.last() {
            Some(file) => vec![file.trim_start_matches("--file=").to_owned()],
            None => {
                let settings = variable("XDG_CONFIG_HOME").unwrap_or_else(|| "~/.config".to_owned());
                vec!["~/.git-credentials".to_owned(), format!("{settings}/git/credentials")]
            }
        };
        let texts: Vec<_> = files.iter().filter_map(|file| std::fs::read_to_string(config::path(file)).ok()).collect();
        let entries = texts.iter().flat_map(|text| text.lines()).filter_map(|line| Url::parse(line).ok());
        let login = entries
            .filter(|entry| entry.origin() == self.url.origin())
            .filter(|entry| self.path().is_none_or(|path| path == percent_decode(entry.path().trim_matches('/'))))
            .filter_map(|entry| Login::written_in(&entry))
            .find(|login| self.user().is_none_or(|user| user == login.user))?;
        self.describe(Some(&login.user), Some(&login.password))
    }

    /// Askpass programs tell the questions apart by git's wording.
    fn prompt(self, what: &str, user: Option<&str>) -> Option<String> {
        let path = self.path().map(|path| format!("/{path}")).unwrap_or_default();
        let question = |user: &str| format!("{what} for '{}://{user}{}{path}': ", self.url.scheme(), self.host());
        let askpass = std::env::var("GIT_ASKPASS").ok();
        let askpass = askpass.or_else(|| self.config.get("core", "", "askpass").map(str::to_owned));
        if let Some(askpass) = askpass.or_else(|| variable("SSH_ASKPASS")).filter(|askpass| !askpass.is_empty()) {
            let question = question(&user.map(|user| format!("{user}@")).unwrap_or_default());
            if let Some(answer) = self.output_of(Program::new(config::path(&askpass)).arg(question)) {
                return Some(answer.lines().next().unwrap_or("").to_owned());
            }
        }
        if !std::io::stderr().is_terminal() || variable("GIT_TERMINAL_PROMPT").is_some_and(|value| is_false(&value)) {
            return None;
        }
        if user.is_some() { gix::prompt::securely(question("")) } else { gix::prompt::openly(question("")) }.ok()
    }

    fn output_of(self, program: Program) -> Option<String> {
        // Some helpers talk the user through a sign-in there. In a log, what they print could be a secret.
        let program = if std::io::stderr().is_terminal() { program.pass_stderr() } else { program };
        let output = program.timeout(Some(self.timeout)).output_limit(1 << 20).run().ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    }
}

fn find_helper(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = variable("GIT_EXEC_PATH").map(PathBuf::from).into_iter().chain(std::env::split_paths(&path));
    let folders = folders.chain(HELPER_FOLDERS.map(PathBuf::from));
    folders.map(|folder| folder.join(format!("git-credential-{name}"))).find(|program| program.is_file())
}

fn netrc(text: &str, url: &Url) -> Option<Login> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut words = lines.flat_map(str::split_whitespace).map(|word| word.trim_matches('"'));
    let (mut is_for_host, mut user, mut password) = (false, None, None);
    while let Some(word) = words.next() {
        match word {
            "machine" => (is_for_host, user, password) = (words.next() == url.host_str(), None, None),
            "default" => (is_for_host, user, password) = (true, None, None),
            "login" => user = words.next(),
            "password" => password = words.next(),
            _ => {}
        }
        if let (true, Some(user), Some(password)) = (is_for_host, user, password)
            && ["", user].contains(&url.username())
        {
            return Some(Login { user: user.to_owned(), password: password.to_owned(), is_asked_for: false });
        }
    }
    None
}
