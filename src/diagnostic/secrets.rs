//! Keeps secret values out of the source lines that messages show. It goes by the text alone, since a
//! file with an error may not parse, and it hides too much rather than too little.
//!
//! A document's values are shown only if it is known to be something other than a Secret. Of any other document,
//! only the keys are shown, and the values that say where something is.

use std::sync::atomic::Ordering::Relaxed;

use super::{Location, SourceFile};

/// The name of a text that was an argument.
pub const COMMAND_LINE: &str = "the command line";
/// Where a Secret, a generator, a patch or a chart has its values.
const VALUE_KEYS: [&str; 7] = ["data", "stringData", "literals", "value", "valuesInline", "values", "annotations"];
/// What says where a value goes, and is no value itself.
const ADDRESS_KEYS: [&str; 28] = [
    "apiVersion",
    "behavior",
    "env",
    "envs",
    "fieldPath",
    "fieldPaths",
    "files",
    "from",
    "group",
    "kind",
    "labelSelector",
    "metadata",
    "name",
    "namespace",
    "op",
    "options",
    "patch",
    "path",
    "patches",
    "reject",
    "replacements",
    "secretGenerator",
    "select",
    "source",
    "target",
    "targets",
    "type",
    "version",
];
const SECRET_WORDS: [&str; 8] = ["password", "passwd", "token", "secret", "credential", "apikey", "api_key", "private"];
/// The fields of a kustomization that cannot hold a secret value.
const PLAIN_FIELDS: [&str; 16] = [
    "bases",
    "buildMetadata",
    "commonAnnotations",
    "commonLabels",
    "components",
    "configMapGenerator",
    "configurations",
    "crds",
    "images",
    "labels",
    "namePrefix",
    "nameSuffix",
    "namespace",
    "replicas",
    "resources",
    "vars",
];

/// The line of a place, with as many characters as in the file; `None` if none of it may be shown.
pub fn safe_line(place: &Location) -> Option<String> {
    let (start, line) = place.source.line(place.line).filter(|_| !place.source.is_private)?;
    let (above, below) = place.source.text.split_at(start);
    let above = &above[above.rmatch_indices("\n---").find_map(|(at, _)| separator_at(above, at)).unwrap_or(0)..];
    let end = below.match_indices("\n---").find_map(|(at, _)| separator_at(below, at));
    let below = &below[..end.unwrap_or(below.len())];
    let parents = parents_of(line, above);
    let top_key = parents.last().copied().or(key_of(line).map(|(key, _)| key));
    // An object may have been pasted where its path belongs.
    let is_pasted = top_key == Some("resources")
        && (kinds_in(line).any(is_secret_kind) || parents.iter().any(|parent| VALUE_KEYS.contains(parent)));
    let is_harmless = (top_key.is_some_and(|key| PLAIN_FIELDS.contains(&key)) && !is_pasted)
        || is_known_to_be_harmless(&place.source, above, below);
    let lists_paths = || top_key == Some("resources") || [above, below].into_iter().any(configures_sops);
    let hidden_from = [
        (!is_harmless).then(|| start_of_value(line, &parents)).flatten(),
        start_of_assigned(line, &parents).filter(|_| !is_harmless || lists_paths()),
        continues_a_secret(line, above, is_harmless).then(|| indent_of(line)),
        parents.contains(&"valuesInline").then(|| after_key(line)),
        line.find("valuesInline").map(|at| at + "valuesInline:".len()),
        start_of_named_secret(line, above),
    ];
    Some(masked(line, hidden_from.into_iter().flatten().min()))
}

/// YAML of our own making, without logins and the values whose names suggest a secret.
pub fn without_named_secrets(text: &str) -> String {
    let previous = std::iter::once("").chain(text.lines());
    let mut secret_indent = None;
    let shown = |(line, above): (&str, &str)| {
        secret_indent.take_if(|indent| indent_of(line) <= *indent && key_of(line).is_some());
        let hidden_from = secret_indent.map_or_else(|| start_of_named_secret(line, above), |_| Some(indent_of(line)));
        if hidden_from.is_some() && !is_bare_key(line) {
            secret_indent.get_or_insert(indent_of(line));
        }
        masked(line, hidden_from) + "\n"
    };
    text.lines().zip(previous).map(shown).collect()
}

/// Where the line after this break starts, unless its dashes go on, as those of a pasted PEM block do.
fn separator_at(text: &str, line_break: usize) -> Option<usize> {
    text[line_break + "\n---".len()..].chars().next().is_none_or(char::is_whitespace).then_some(line_break + 1)
}

fn masked(line: &str, hidden_from: Option<usize>) -> String {
    let hidden_from = hidden_from.unwrap_or(line.len());
    let logins = logins_in_urls(line);
    let is_hidden = |offset| offset >= hidden_from || logins.iter().any(|login| login.contains(&offset));
    let mut has_begun = false;
    let shown = |(offset, character): (usize, char)| {
        has_begun = is_hidden(offset) && (has_begun || character != ' ');
        if has_begun { '*' } else { character }
    };
    line.char_indices().map(shown).collect()
}

pub fn may_name_a_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t', '-']).len()
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./$".contains(&byte))
}

/// The key that a line starts with, and where its colon ends.
fn key_of(line: &str) -> Option<(&str, usize)> {
    let indent = indent_of(line);
    let (key, rest) = line[indent..].split_once(':')?;
    let bare = key.trim_matches(['"', '\'']);
    let ends_there = rest.is_empty() || rest.starts_with([' ', '\t']) || key.ends_with('"');
    (is_word(bare) && ends_there).then_some((bare, indent + key.len() + 1))
}

fn after_key(line: &str) -> usize {
    key_of(line).map_or(indent_of(line), |(_, end)| end)
}

/// The keys that the line is indented under, innermost first.
fn parents_of<'a>(line: &str, above: &'a str) -> Vec<&'a str> {
    let mut depth = indent_of(line);
    let mut parents = Vec::new();
    for earlier in above.lines().rev() {
        if depth == 0 {
            break;
        }
        if let Some((key, _)) = key_of(earlier).filter(|_| indent_of(earlier) < depth) {
            parents.push(key);
            depth = indent_of(earlier);
        }
    }
    parents
}

fn is_bare_key(line: &str) -> bool {
    key_of(line).is_some_and(|(_, end)| line[end..].trim().is_empty())
}

/// Whether the document says what it is, by its `kind` or its file's name, and has nothing to do with a Secret.
fn is_known_to_be_harmless(source: &SourceFile, above: &str, below: &str) -> bool {
    let file = source.name.rsplit('/').next().unwrap_or_default();
    let is_settings =
        file.to_ascii_lowercase().starts_with("kustomization") || file.starts_with(".krmfn") || file == COMMAND_LINE;
    let kinds = || [above, below].into_iter().flat_map(kinds_in);
    let mentions =
        |text: &str| text.contains("secretGenerator") || text.contains("stringData") || leads_into_data(text);
    (is_settings || kinds().next().is_some())
        && !kinds().any(is_secret_kind)
        && !(mentions(above) || mentions(below) || source.is_marked_secret.load(Relaxed))
}

fn configures_sops(text: &str) -> bool {
    kinds_in(text).any(|kind| kind == "ksops" || kind.starts_with("SopsSecret"))
}

fn is_secret_kind(kind: &str) -> bool {
    kind.starts_with("Secret") || kind.eq_ignore_ascii_case("secret")
}

/// Whether it has a path with the step `data`, as a JSON patch for a Secret does.
fn leads_into_data(text: &str) -> bool {
    let entries = text.split(['\n', ',']).filter(|entry| entry.contains("data") && !entry.contains("mountPath"));
    let mut words = entries.flat_map(|entry| entry.split([' ', '\t', '\r', '"', '\'', '\\', '}']));
    (text.contains("/data") || text.contains("data/"))
        && words.any(|word| word.contains('/') && word.split('/').any(|step| step == "data"))
}

/// The word after each `kind:`.
pub fn kinds_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("kind").skip(1).filter_map(|rest| {
        let value = rest.trim_start_matches(['"', '\'', '\\', ' ']).strip_prefix(':')?;
        value.split(|next: char| !next.is_ascii_alphanumeric()).find(|word| !word.is_empty())
    })
}

/// The value in `KEY=value`, where a path or an object was expected.
fn start_of_assigned(line: &str, parents: &[&str]) -> Option<usize> {
    let (before, _) = line.split_once('=')?;
    let lead = before.trim_end_matches(|next: char| next.is_ascii_alphanumeric() || "_-.".contains(next));
    let is_selector = |key: &str| key.contains("Selector") || key.contains("fieldPath");
    let starts_a_value = lead.is_empty() || lead.ends_with([' ', '[', '"', '\'']);
    let is_elsewhere = is_selector(lead) || parents.first().is_some_and(|parent| is_selector(parent));
    (starts_a_value && !is_elsewhere).then_some(before.len() + 1)
}

/// Whether the line is a later one of a hidden value: indented under its start, or no entry of its own.
fn continues_a_secret(line: &str, above: &str, is_harmless: bool) -> bool {
    let (mut depth, mut is_stray) = (indent_of(line), key_of(line).is_none());
    let mut rest = above;
    while !rest.is_empty() && (depth > 0 || is_stray) {
        let earlier;
        (rest, earlier) = rest.trim_end_matches('\n').rsplit_once('\n').unwrap_or(("", rest.trim_end_matches('\n')));
        if key_of(earlier).is_none() || (indent_of(earlier) >= depth && !is_stray) {
            continue;
        }
        let is_around = !is_bare_key(earlier) && indent_of(earlier) < depth;
        let is_hidden = start_of_named_secret(earlier, rest).is_some()
            || (is_around && !is_harmless && start_of_value(earlier, &parents_of(earlier, rest)).is_some());
        if is_hidden && (is_around || is_stray) {
            return true;
        }
        (depth, is_stray) = (indent_of(earlier), false);
    }
    false
}

/// In a document that may hold secrets, where the part of a line begins that may be one.
fn start_of_value(line: &str, parents: &[&str]) -> Option<usize> {
    let indent = indent_of(line);
    if parents.iter().any(|parent| VALUE_KEYS.contains(parent)) {
        let assignment =
            line[indent..].split_once('=').filter(|(key, value)| is_word(key) && !value.trim_matches('=').is_empty());
        return Some(match assignment {
            Some((key, _)) if parents[0] == "literals" => indent + key.len() + 1,
            _ if parents[0] == "literals" => indent,
            _ => after_key(line),
        });
    }
    // A line in flow style has further keys.
    let after_other_key = |(colon, _): (usize, &str)| {
        let before = line[..colon].trim_end_matches(['"', '\'', '\\', ' ']);
        let key = before.rsplit([' ', '{', '[', ',', '"', '\'']).next().unwrap_or_default();
        let is_key =
            before.len() < colon || line[colon + 1..].chars().next().is_none_or(|next| " \t[{\"'".contains(next));
        (is_key && !ADDRESS_KEYS.contains(&key)).then_some(colon + 1)
    };
    let first_value = line.match_indices(':').find_map(after_other_key);
    let opening = line[indent..].trim_start_matches(['{', '[', '"', '\'']);
    let key = key_of(line)
        .or(key_of(opening))
        .map(|(key, _)| key)
        .or(parents.first().copied().filter(|key| key.ends_with('s')));
    let is_address = key.is_some_and(|key| ADDRESS_KEYS.contains(&key));
    if is_address || (key_of(line).is_none() && key_of(opening).is_some()) {
        first_value.or((!is_address).then_some(indent))
    } else {
        Some(after_key(line))
    }
}

/// In any document, the value of a key or a variable whose name suggests a secret.
fn start_of_named_secret(line: &str, above: &str) -> Option<usize> {
    let suggests = |name: &str| {
        let name = name.to_ascii_lowercase();
        let is_address = ["name", "ref", "refs", "generator", "secrets", "file", "path", "secretfrom"]
            .iter()
            .any(|ending| name.ends_with(ending));
        !is_address && may_name_a_secret(&name)
    };
    let word_before = |end: usize| {
        let text = line[..end].trim_end_matches(['"', '\'', ' ']);
        text.rsplit(|character: char| !character.is_ascii_alphanumeric() && !"_-".contains(character))
            .next()
            .unwrap_or_default()
    };
    let variable = || {
        let named =
            [line, above.lines().next_back().unwrap_or_default()].into_iter().find_map(|text| text.split_once("name:"));
        named.is_some_and(|(_, rest)| suggests(rest.split(',').next().unwrap_or_default().trim()))
    };
    let is_secret = |at: usize| suggests(word_before(at)) || (word_before(at) == "value" && variable());
    line.match_indices([':', '=']).take(200).find(|(at, _)| is_secret(*at)).map(|(at, _)| at + 1)
}

/// Logins, and the values of parameters other than those of a remote base.
fn logins_in_urls(line: &str) -> Vec<std::ops::Range<usize>> {
    let mut hidden = Vec::new();
    for (at, _) in line.match_indices("://").take(200) {
        let start = at + 3;
        let url = line[start..].split([' ', '"', '\'']).next().unwrap_or_default();
        let (place, query) = url.split_once('?').unwrap_or((url, ""));
        let login = place.rsplit_once('@').map_or("", |(login, _)| login);
        if login != "git" && !place[login.len()..].starts_with("@sha256:") {
            hidden.push(start..start + login.len());
        }
        let mut offset = start + place.len() + 1;
        for parameter in query.split('&') {
            let name = parameter.split_once('=').map_or("", |(name, _)| name);
            if !PUBLIC_URL_PARAMETERS.contains(&name) {
                hidden.push(offset + name.len() + usize::from(!name.is_empty())..offset + parameter.len());
            }
            offset += parameter.len() + 1;
        }
    }
    hidden
}

/// Those of a remote base, and of paging. Any other may be a token.
pub const PUBLIC_URL_PARAMETERS: [&str; 6] = ["ref", "version", "timeout", "submodules", "page", "per_page"];

#[cfg(test)]
mod tests {
    use super::safe_line;
    use crate::diagnostic::SourceMap;

    fn shown(text: &str) -> String {
        let sources = SourceMap::default();
        let source = sources
            .add(if text.starts_with("resources") { "kustomization.yaml" } else { "file" }, text.to_owned())
            .unwrap();
        let starts = (1..=text.lines().count()).map(|number| source.line(number).unwrap().0);
        starts.map(|start| safe_line(&sources.locate(source.span(start)).unwrap()).unwrap() + "\n").collect()
    }

    #[test]
    fn no_line_shows_a_secret() {
        for text in [
            "kind: Secret\nmetadata:\n  name: db\nstringData:\n  name: hunter2\n  pem: |\n    hunter2\nhunter2\n",
            "kind: Secret\nstringData:\n  pem: |\n-----BEGIN KEY-----\nhunter2\n-----END KEY-----\n",
            "data:\n  k: hunter2\nkind: \"Secret\"\n",
            "{\"kind\":\"Secret\",\"data\":{\"name\":\"hunter2\"}}\n",
            "{apiVersion: v1, kind: Secret, stringData: {k: hunter2}}\n",
            "kind: Secret\nstringDta:\n  k: hunter2\n",
            "secretGenerator:\n- name: db\n  literals:\n  - K=hunter2\n  - hunter2\n  - hunter2==\n  - hunter2: x\n",
            "secretGenerator: [{name: db, literals: [K=hunter2]}]\n",
            "secretGenerator:\n- name: db\n  literal:\n  - K=hunter2\n",
            "- op: add\n  path: /data/k\n  value: hunter2\n",
            "[{\"op\": \"add\", \"path\": \"/stringData/k\", \"value\": \"hunter2\"}]\n",
            "replacements:\n- sourceValue: hunter2\n  targets:\n  - select: {kind: Secret}\n",
            "helmCharts:\n- valuesInline:\n    db:\n      key: hunter2\n- valuesInline: {key: hunter2}\n",
            "env:\n- name: DB_PASSWORD\n  value: hunter2\n- {name: API_TOKEN, value: hunter2}\n",
            "literals:\n- PASSWORD=hunter2\n",
            "DB=hunter2\nexport URL=a: hunter2\nhunter2\n",
            "db: hunter2\n",
            "- {op: add, path: /dta/key, vaule: hunter2}\n",
            "resources:\n- DB=hunter2\nsecretGenerator:\n- envs: [DB=hunter2]\n  files:\n  - DB=hunter2\n",
            "kind: Pod\nspec:\n  password: |\n    hunter2: x\n    hunter2\nhunter2\n",
            "kind: Pod\nenv:\n- name: TOKEN\n  value: a\n    hunter2\n",
            "kind: Secret\nstringData:\n  config: |\n    hunter2: x\n---\nhunter2\n",
            "kind:\n  Secret\ndata:\n  a: hunter2\n",
            "resources:\n- https://me:hunter2@host/repo\n- https://hunter2@host/a?ref=v1&sig=hunter2\n",
        ] {
            assert!(!shown(text).contains("hunter2"), "{}", shown(text));
        }
    }

    #[test]
    fn what_locates_a_mistake_stays() {
        for text in [
            "kind: Secret\nmetadata:\n  name: db\ntype: Opaque\n",
            "kind: Secret\nmetadata: {name: db}\n",
            "resources:\n- ssh://git@host/repo?ref=v1\nsecretGenerator:\n- name: db\n  files:\n  - tls.key\nimages:\n- newTag: 1.2\n",
            "kind: ConfigMap\ndata:\n  level: info\n---\nkind: Secret\n",
            "kind: Pod\nvolumes:\n- secret:\n    secretName: db\n",
        ] {
            assert_eq!(shown(text), text);
        }
        assert_eq!(shown("kind: Secret\ndata:\n  key: aé b\n"), "kind: Secret\ndata:\n  key: ****\n");
    }
}
