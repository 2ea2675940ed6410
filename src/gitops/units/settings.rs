//! `.krmfn.yaml`. A pull request can edit it, so nothing in it starts a program or reaches out of the repository.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::paths;
use super::rules::{WarningRules, WrittenRule};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::io::tree::Tree;
use crate::kustomize::build::BuildOptions;
use crate::kustomize::config::SpannedText;
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Node, Text, parse};

pub(super) const FILE_NAME: &str = ".krmfn.yaml";
const VERSION: i64 = 1;
const RULES: Rules = Rules::STRICT;

decodable! {
    struct Written {
        "version" => _version: i64,
        "exclude" => exclude: Vec<SpannedText>,
        "kubeVersion" => kube_version: Node,
        "schemas" => schemas: Vec<SpannedText>,
        "clusters" => clusters: Option<SpannedText>,
        "fixtures" => fixtures: Option<SpannedText>,
        "repositoryURLs" => repository_urls: Vec<Text>,
        "plugins" => plugins: BTreeMap<Text, SpannedText>,
        "build" => build: Build,
        "allow" => allow: Vec<Spanned<WrittenRule>>,
        "deny" => deny: Vec<Spanned<WrittenRule>>,
    }
}

decodable! {
    struct Build {
        "loadRestrictor" => load_restrictor: SpannedText,
        "helmApiVersions" => helm_api_versions: Vec<Text>,
    }
}

/// What another Argo CD plugin does.
#[derive(Clone, Copy, PartialEq)]
pub enum PluginMeaning {
    /// What Argo CD does with the folder when no plugin is named.
    Native,
    Krmfn,
}

#[derive(Default)]
pub struct Settings {
    pub kube_version: Option<SpannedText>,
    /// Files and folders of CustomResourceDefinitions.
    pub schemas: Vec<SpannedText>,
    pub(super) clusters: Option<SpannedText>,
    pub(super) fixtures: Option<SpannedText>,
    /// URLs that mean this repository, besides its remotes.
    pub(super) repository_urls: Vec<Text>,
    pub(super) plugins: BTreeMap<Text, PluginMeaning>,
    is_unrestricted: bool,
    helm_api_versions: Vec<Text>,
    excluded: Option<Gitignore>,
    pub(super) rules: WarningRules,
}

impl Settings {
    pub(super) fn read(tree: &Tree, root: &Path, reporter: &Reporter) -> Result<Option<Self>> {
        if tree.find(root, FILE_NAME).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            return Ok(None);
        }
        let source = parse::text(FILE_NAME, tree.read_at(root, FILE_NAME, FILE_NAME)?, &reporter.sources)?;
        let document = parse::document(&source)?.unwrap_or_default();
        check_version(&document)?;
        refuse_permissions(&document)?;
        Settings::from_written(Written::decode(&document, RULES)?, root).map(Some)
    }

    fn from_written(written: Written, root: &Path) -> Result<Self> {
        for path in written.schemas.iter().chain(&written.clusters).chain(&written.fixtures) {
            if path.is_empty() || path.starts_with('/') || paths::resolve(root, ".", path).is_none() {
                return Err(invalid(format!("`{path}` is not a path within the repository"), path)
                    .help("write it from the repository's root; a flag can name a file elsewhere"));
            }
        }
        let is_unrestricted = match &written.build.load_restrictor {
            rule if matches!(rule.as_str(), "" | "LoadRestrictionsRootOnly") => false,
            rule if rule.as_str() == "LoadRestrictionsNone" => true,
            rule => {
                return Err(invalid(format!("`loadRestrictor` cannot be `{rule}`"), rule)
                    .help("write `LoadRestrictionsRootOnly` or `LoadRestrictionsNone`"));
            }
        };
        let meaning = |(name, meaning): (Text, SpannedText)| match meaning.as_str() {
            "native" => Ok((name, PluginMeaning::Native)),
            "krmfn" => Ok((name, PluginMeaning::Krmfn)),
            _ => Err(invalid(format!("a plugin cannot stand for `{meaning}`"), &meaning)
                .help("write `native` for one that runs kustomize or helm on the folder, or `krmfn`")),
        };
        Ok(Settings {
            kube_version: kube_version(&written.kube_version)?,
            schemas: written.schemas,
            clusters: written.clusters,
            fixtures: written.fixtures,
            repository_urls: written.repository_urls,
            plugins: written.plugins.into_iter().map(meaning).collect::<Result<_>>()?,
            is_unrestricted,
            helm_api_versions: written.build.helm_api_versions,
            excluded: patterns(&written.exclude)?,
            rules: WarningRules::read(written.allow, written.deny)?,
        })
    }

    /// What the flags leave open.
    pub(super) fn fill_in(&self, mut options: BuildOptions) -> BuildOptions {
        options.unrestricted |= self.is_unrestricted;
        if let Some(version) = self.kube_version.as_ref().filter(|_| options.helm.kube_version.is_empty()) {
            options.helm.kube_version = version.to_string();
        }
        if options.helm.api_versions.is_empty() {
            options.helm.api_versions = self.helm_api_versions.iter().map(Text::to_string).collect();
        }
        options
    }

    pub(super) fn excludes(&self, path: &str, is_folder: bool) -> bool {
        self.excluded.as_ref().is_some_and(|patterns| covers(patterns, path, is_folder))
    }
}

fn invalid(message: String, place: &SpannedText) -> Diagnostic {
    Code::InvalidSettingsFile.error(message).at(place.span)
}

/// Before the fields, since a later version has others.
fn check_version(document: &Node) -> Result<()> {
    let Some(written) = document.get("version") else { return Ok(()) };
    match i64::decode(written, RULES)? {
        VERSION => Ok(()),
        other => Err(Code::InvalidSettingsFile
            .error(format!("this krmfn reads version {VERSION} of {FILE_NAME}, not {other}"))
            .at(written.span())
            .maybe_help((other > VERSION).then(|| "install a newer krmfn".to_owned()))),
    }
}

fn refuse_permissions(document: &Node) -> Result<()> {
    const FLAGS: [(&str, &str); 4] = [
        ("enableHelm", "--enable-helm"),
        ("helmCommand", "--helm-command"),
        ("enableExec", "--enable-exec"),
        ("enableAlphaPlugins", "--enable-alpha-plugins"),
    ];
    for entry in document.entries().iter().chain(document.get("build").map_or(&[][..], Node::entries)) {
        if let Some((field, flag)) =
            FLAGS.iter().find(|(field, _)| field.eq_ignore_ascii_case(&entry.key.text().replace('-', "")))
        {
            return Err(Code::InvalidSettingsFile
                .error(format!(
                    "there is no `{field}`: a pull request can edit this file, so it cannot allow a program"
                ))
                .at(entry.key.span())
                .help(format!("pass `{flag}`")));
        }
    }
    Ok(())
}

/// As it is written, since `1.30` is not `1.3`.
fn kube_version(node: &Node) -> Result<Option<SpannedText>> {
    let version = Spanned::new(node.to_text(), node.span());
    let numbers = version.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default().split('.');
    match numbers.map(|number| number.parse::<u32>()).collect::<Result<Vec<_>, _>>() {
        _ if node.is_null() => Ok(None),
        Ok(numbers) if matches!(numbers.len(), 2 | 3) => Ok(Some(version)),
        _ => Err(invalid("`kubeVersion` must be a version such as 1.33".to_owned(), &version)),
    }
}

pub(super) fn patterns(written: &[SpannedText]) -> Result<Option<Gitignore>> {
    let Some(first) = written.first() else { return Ok(None) };
    let mut builder = GitignoreBuilder::new("");
    for pattern in written {
        let from_root = pattern.strip_prefix("./").map_or(pattern.to_string(), |rest| format!("/{rest}"));
        builder.add_line(None, &from_root).map_err(|error| invalid(error.to_string(), pattern))?;
    }
    builder.build().map(Some).map_err(|error| invalid(error.to_string(), first))
}

pub(super) fn covers(patterns: &Gitignore, path: &str, is_folder: bool) -> bool {
    let folders = paths::folders_above(path).map(|folder| (folder, true));
    let mut verdicts =
        std::iter::once((path, is_folder)).chain(folders).map(|(path, is_folder)| patterns.matched(path, is_folder));
    path != "." && verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

#[test]
fn the_json_schema_has_the_same_fields() {
    use crate::yaml::decode::Fields;

    let schema: serde_json::Value = serde_json::from_str(include_str!("../../../docs/krmfn.schema.json")).unwrap();
    let lists = [
        ("/properties", Written::field_names as fn(&mut Vec<&'static str>)),
        ("/properties/build/properties", Build::field_names),
        ("/definitions/rules/items/properties", WrittenRule::field_names),
    ];
    for (pointer, list) in lists {
        let mut fields = Vec::new();
        list(&mut fields);
        fields.sort_unstable();
        let mut described: Vec<_> = schema.pointer(pointer).unwrap().as_object().unwrap().keys().collect();
        described.sort_unstable();
        assert_eq!(described, fields);
    }
}
