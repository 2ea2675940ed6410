//! Keeps secret values out of the source lines that messages show. It goes by the text alone, since a
//! file with an error may not parse, and it hides too much rather than too little.

use super::Location;

/// Where a Secret, a generator, a patch or a chart has its values.
const VALUE_KEYS: [&str; 7] = ["data", "stringData", "literals", "value", "valuesInline", "values", "annotations"];
/// What says where a value goes, and is no value itself.
const ADDRESS_KEYS: [&str; 22] = [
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
    "select",
    "source",
    "target",
    "type",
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
    let hidden_from = [
        bears_secrets(above, below, line, &parents).then(|| start_of_value(line, &parents)).flatten(),
        parents.contains(&"valuesInline").then(|| after_key(line)),
        line.find("valuesInline").map(|at| at + "valuesInline:".len()),
        start_of_named_secret(line, above),
    ];
    Some(masked(line, hidden_from.into_iter().flatten().min()))
}

/// YAML of our own making, without logins and the values whose names suggest a secret.
pub fn without_named_secrets(text: &str) -> String {
    let previous = std::iter::once("").chain(text.lines());
    text.lines().zip(previous).map(|(line, above)| masked(line, start_of_named_secret(line, above)) + "\n").collect()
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

fn bears_secrets(above: &str, below: &str, line: &str, parents: &[&str]) -> bool {
    let mentions = |text: &str| {
        let is_kind = |(at, _): (usize, &str)| text[..at].trim_end_matches([' ', '"', '\'', ':']).ends_with("kind");
        text.match_indices("Secret").any(is_kind)
            || ["secretGenerator", "stringData", "/data"].iter().any(|word| text.contains(word))
    };
    let top_key = parents.last().copied().or(key_of(line).map(|(key, _)| key));
    !top_key.is_some_and(|key| PLAIN_FIELDS.contains(&key)) && (mentions(above) || mentions(below))
}

/// In a document that bears secrets, where the part of a line begins that may be one.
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
    let after_value_key = |key: &&str| {
        line.match_indices(key).filter(|(at, _)| !line[..*at].ends_with("meta")).map(|(at, _)| at + key.len()).find_map(
            |end| {
                let colon = line[end..].trim_start_matches(['"', '\'', '\\', ' ']).strip_prefix(':')?;
                Some(line.len() - colon.len())
            },
        )
    };
    let first_value = VALUE_KEYS.iter().chain(&["sourceValue"]).filter_map(after_value_key).min();
    let opening = line[indent..].trim_start_matches(['{', '[', '"', '\'']);
    let key = key_of(line)
        .or(key_of(opening))
        .map(|(key, _)| key)
        .or(parents.first().copied().filter(|key| key.ends_with('s')));
    let is_address = key.is_some_and(|key| ADDRESS_KEYS.contains(&key) || key == "secretGenerator");
    if is_address { first_value } else { Some(after_key(line)) }
}

/// In any document, the value of a key or a variable whose name suggests a secret.
fn start_of_named_secret(line: &str, above: &str) -> Option<usize> {
    let suggests = |name: &str| {
        let name = name.to_ascii_lowercase();
        let is_address =
            ["name", "ref", "refs", "generator", "secrets", "file", "path"].iter().any(|ending| name.ends_with(ending));
        !is_address && SECRET_WORDS.iter().any(|word| name.contains(word))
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
        let source = sources.add("file", text.to_owned()).unwrap();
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
            "volumes:\n- secret:\n    secretName: db\n",
        ] {
            assert_eq!(shown(text), text);
        }
        assert_eq!(shown("kind: Secret\ndata:\n  key: aé b\n"), "kind: Secret\ndata:\n  key: ****\n");
    }
}
