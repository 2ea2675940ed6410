//! The user's git configuration. A fetched repository's own is never read.

use std::path::{Path, PathBuf};

use gix::config::file::{Metadata, includes, init};
use gix::config::{File, Source};
use url::Url;

use super::Failure;
use crate::diagnostic::Result;
use crate::io::process::{find_on_path, variable};

/// Apple's /usr/bin/git starts the one in either of these, which reads the file there before /etc/gitconfig.
const APPLE_FILES: [&str; 2] = [
    "/Applications/Xcode.app/Contents/Developer/usr/share/git-core/gitconfig",
    "/Library/Developer/CommandLineTools/usr/share/git-core/gitconfig",
];

pub struct Setting {
    section: String,
    pub subsection: String,
    pub name: String,
    pub value: String,
}

/// Settings in the order in which they were written. Section and setting names are in lower case.
pub struct Config(Vec<Setting>);

impl Config {
    pub fn load() -> Result<Self> {
        let home = std::env::home_dir();
        let options = init::Options {
            includes: includes::Options::follow_without_conditional(home.as_deref()),
            ..<_>::default()
        };
        let locate = |source: Source| Some((source, source.storage_location(&mut |name| std::env::var_os(name))?));
        let mut files: Vec<_> = [Source::System, Source::Git, Source::User].into_iter().filter_map(locate).collect();
        if let Some((Source::System, usual)) = files.first().filter(|_| variable("GIT_CONFIG_SYSTEM").is_none()) {
            let installed = system_files(usual.clone()).into_iter().map(|path| (Source::System, path));
            files.splice(..1, installed);
        }
        // Like git, pass over a file that this user may not read.
        files.retain(|(_, path)| path.is_file() && std::fs::File::open(path).is_ok());
        let files = files.into_iter().map(|(source, path)| Metadata::from(source).at(path));
        // The parser's message quotes the line, which may hold a token.
        let invalid = |_| Failure::new("your git configuration is not valid").help("`git config --list` says where");
        let written = File::from_paths_metadata(files, options).map_err(invalid)?;
        let overrides = File::from_env(options).map_err(invalid)?;
        Ok(Config(written.iter().chain(&overrides).flat_map(settings).collect()))
    }

    pub fn parse(text: &[u8]) -> Option<Self> {
        Some(Config(settings(&File::from_bytes_no_includes(text, Metadata::api(), <_>::default()).ok()?)))
    }

    pub fn section<'a>(&'a self, section: &str) -> impl Iterator<Item = &'a Setting> {
        self.0.iter().filter(move |setting| setting.section == section)
    }

    pub fn get(&self, section: &str, subsection: &str, name: &str) -> Option<&str> {
        let matching = self.section(section).filter(|setting| setting.subsection == subsection && setting.name == name);
        matching.last().map(|setting| setting.value.as_str())
    }

    /// The values of `http.NAME` for a URL; the last counts. One for a wider URL never overrides one for a narrower.
    pub fn http(&self, url: &Url, name: &str) -> Vec<&str> {
        let mut best = (0, 0);
        let is_narrow_enough = |(fit, _): &(_, _)| {
            best = best.max(*fit);
            best == *fit
        };
        self.for_url("http", url, name).filter(is_narrow_enough).map(|(_, value)| value).collect()
    }

    /// The values of `credential.NAME` for a URL.
    pub fn credential(&self, url: &Url, name: &str) -> Vec<&str> {
        self.for_url("credential", url, name).map(|(_, value)| value).collect()
    }

    fn for_url<'a>(&'a self, section: &str, url: &Url, name: &str) -> impl Iterator<Item = (Fit, &'a str)> {
        let named = self.section(section).filter(move |setting| setting.name == name);
        named.filter_map(move |setting| Some((fit(&setting.subsection, url)?, setting.value.as_str())))
    }

    /// Applies the longest `insteadOf` that fits.
    pub fn rewrite(&self, url: &str) -> String {
        let rules = self.section("url").filter(|rule| rule.name == "insteadof" && url.starts_with(&rule.value));
        let longest = rules.min_by_key(|rule| std::cmp::Reverse(rule.value.len()));
        longest.map_or_else(|| url.to_owned(), |rule| format!("{}{}", rule.subsection, &url[rule.value.len()..]))
    }
}

/// git's system file lies where git is installed, as under /opt/homebrew. It names macOS's credential helper.
fn system_files(usual: PathBuf) -> Vec<PathBuf> {
    let git = find_on_path("git");
    match git.as_deref().and_then(|git| git.parent()?.parent()) {
        Some(prefix) if prefix == Path::new("/usr") => {
            APPLE_FILES.iter().map(PathBuf::from).find(|file| file.is_file()).into_iter().chain([usual]).collect()
        }
        prefix => {
            vec![prefix.map(|prefix| prefix.join("etc/gitconfig")).filter(|file| file.is_file()).unwrap_or(usual)]
        }
    }
}

fn settings(file: &File) -> Vec<Setting> {
    let mut settings = Vec::new();
    for section in file.sections() {
        let mut names: Vec<_> = section.value_names().map(|name| name.to_lowercase()).collect();
        names.sort();
        names.dedup();
        for name in names {
            let is_bare_flag = section.value_implicit(&name) == Some(None);
            let values = if is_bare_flag { vec!["true".into()] } else { section.values(&name) };
            settings.extend(values.iter().map(|value| Setting {
                section: section.header().name().to_string().to_lowercase(),
                subsection: section.header().subsection_name().map(ToString::to_string).unwrap_or_default(),
                name: name.clone(),
                value: value.to_string(),
            }));
        }
    }
    settings
}

/// How much of the host and of the path a pattern spells out.
type Fit = (usize, usize);

fn fit(pattern: &str, url: &Url) -> Option<Fit> {
    if pattern.is_empty() {
        return Some((0, 0));
    }
    let scheme = if pattern.contains("://") { String::new() } else { format!("{}://", url.scheme()) };
    let pattern = Url::parse(&(scheme + pattern)).ok()?;
    let (wanted, host) = (pattern.host_str()?, url.host_str()?);
    let path = pattern.path().trim_end_matches('/');
    let fits = (pattern.scheme(), pattern.port()) == (url.scheme(), url.port())
        && ["", url.username()].contains(&pattern.username())
        && wanted.split('.').count() == host.split('.').count()
        && wanted.split('.').zip(host.split('.')).all(|(wanted, label)| wanted == "*" || wanted == label)
        && url.path().strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    fits.then_some((wanted.len(), path.len()))
}

/// The values of a list that count: an empty one clears those before it.
pub fn since_last_reset<'a, 'b>(values: &'a [&'b str]) -> &'a [&'b str] {
    values.rsplit(|value| value.is_empty()).next().unwrap_or_default()
}

pub fn is_false(value: &str) -> bool {
    ["", "0", "false", "no", "off"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// Expands a leading `~/`.
pub fn path(value: &str) -> PathBuf {
    value.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_narrowest_url_wins_and_no_other_host_is_matched() {
        let text = br#"
            [http "https://git.example.com/team"]
                proxy = team
            [http "https://*.example.com"]
                proxy = domain
            [HTTP]
                Proxy = all
        "#;
        let config = Config::parse(text).unwrap();
        for (url, expected) in [
            ("https://git.example.com/team/repo", "team"),
            ("https://git.example.com/teammate", "domain"),
            ("https://git.example.com:8443/team", "all"),
            ("http://git.example.com/team", "all"),
            ("https://git.example.com.test/team", "all"),
        ] {
            assert_eq!(config.http(&url.parse().unwrap(), "proxy").last(), Some(&expected), "{url}");
        }
    }

    #[test]
    fn the_longest_rewrite_wins() {
        let config = Config::parse(b"[url \"b:\"]\ninsteadOf = x:a/\n[url \"c:\"]\ninsteadOf = x:\ninsteadOf = y:\n");
        let rewritten = ["x:a/1", "x:1", "y:1", "z:1"].map(|url| config.as_ref().unwrap().rewrite(url));
        assert_eq!(rewritten, ["b:1", "c:1", "c:1", "z:1"]);
    }
}
