//! Whether a chart must render the same every time. When in doubt, it need not.

use memchr::memmem;

use super::Release;
use super::actions::{Token, tokens};
use super::files::File;
use crate::diagnostic::SourceMap;
use crate::yaml::{Node, parse};

/// They read the clock or chance. Those for dates take the present time when given anything but a time.
#[rustfmt::skip]
pub(super) const UNSTEADY: [&str; 17] = [
    "now", "ago", "date", "dateInZone", "date_in_zone", "htmlDate", "htmlDateInZone", "durationRound", "toDate",
    "mustToDate", "shuffle", "htpasswd", "bcrypt", "encryptAES", "env", "expandenv", "unixEpoch",
];
pub(super) const UNSTEADY_PREFIXES: [&str; 3] = ["rand", "gen", "uuid"];
/// They list a map in any order.
pub(super) const UNORDERED: [&str; 2] = ["keys", "values"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purity {
    Steady,
    /// Steady if the text that `tpl` gets is. A template can compute that text, so only a render can tell.
    UpToTpl,
    Unsteady,
}

pub(super) fn of_chart(files: &[File], release: &Release) -> Purity {
    let of_file = |file: &File| match () {
        () if is_template(file) => of_template(&file.content),
        // In an archive, such a path may lead to `templates` too.
        () if ["//", "/./", "/../"].iter().any(|detour| file.path.contains(detour)) => Purity::Unsteady,
        () if has_remote_schema(file) => Purity::Unsteady,
        () => Purity::Steady,
    };
    match files.iter().map(of_file).max().unwrap_or(Purity::Steady) {
        // This only saves a guarded render that would fail.
        Purity::UpToTpl if release.values.iter().any(|values| has_unsteady_value(&values.content)) => Purity::Unsteady,
        purity => purity,
    }
}

/// Of the chart or of a subchart. `.Files` gives out the others, even those in a folder `files/templates`.
pub(super) fn is_template(file: &File) -> bool {
    let mut parts = file.path.split('/').skip(1);
    while let Some(part) = parts.next() {
        if part != "charts" {
            return part == "templates" && parts.next().is_some();
        }
        // An archive holds one more folder.
        parts.next().filter(|subchart| subchart.ends_with(".tgz")).and_then(|_| parts.next());
    }
    false
}

/// helm would fetch the other schema each time.
fn has_remote_schema(file: &File) -> bool {
    let leads_out = |at: usize| file.content[at..].iter().find(|byte| !b" \t\r\n:\"".contains(byte)) != Some(&b'#');
    file.path.ends_with("/values.schema.json")
        && memmem::find_iter(&file.content, b"\"$ref\"").any(|at| leads_out(at + 6))
}

fn has_unsteady_value(values: &[u8]) -> bool {
    fn holds_one(node: &Node) -> bool {
        of_template(node.text().as_bytes()) == Purity::Unsteady
            || node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)).any(holds_one)
    }
    let documents = || parse::documents(&*parse::text("", values.to_vec(), &SourceMap::default())?);
    memmem::find(values, b"{{").is_some() && documents().is_ok_and(|documents| documents.iter().any(holds_one))
}

fn of_template(text: &[u8]) -> Purity {
    // The depths of parentheses at which a list waits to be sorted.
    let (mut depth, mut unsorted, mut follows_pipe) = (0usize, Vec::new(), false);
    let mut purity = Purity::Steady;
    for (token, _) in tokens(text).filter(|(token, _)| *token != Token::Space) {
        match token {
            Token::Function(name) => {
                let takes_list = follows_pipe && name != "uniq" && unsorted.pop_if(|at| *at == depth).is_some();
                if (takes_list && !matches!(name, "sortAlpha" | "len"))
                    || UNSTEADY.contains(&name)
                    || UNSTEADY_PREFIXES.iter().any(|start| name.starts_with(start))
                {
                    return Purity::Unsteady;
                }
                unsorted.extend(UNORDERED.contains(&name).then_some(depth));
                if name == "tpl" {
                    purity = Purity::UpToTpl;
                }
            }
            Token::Close if unsorted.last() == Some(&depth) => return Purity::Unsteady,
            Token::End if !unsorted.is_empty() => return Purity::Unsteady,
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        follows_pipe = token == Token::Pipe;
    }
    purity
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::helm::Values;

    fn judge(template: &str, values: &str) -> Purity {
        let file = |path: &str, content: &str| File { path: path.to_owned(), content: content.into() };
        let values = vec![Values { shown: String::new(), content: values.into() }];
        let files = [file("/charts/a.tgz/a/templates/a.yaml", template), file("/files/templates/a", "{{ now }}")];
        of_chart(&files, &Release { values, ..Release::default() })
    }

    #[test]
    fn words_that_are_no_calls_do_not_count() {
        for template in [
            "now: {{ .Values.now }} {{ $now := 1 }} {{- /* the date }} now */ -}} {{ fail \"no values }} now\" }}",
            "{{ keys (merge (dict) .Values.a | default dict) | uniq | sortAlpha | first }} {{ if keys .a | len }}",
            "{{ lookup \"v1\" \"Secret\" \"\" \"\" | b64dec }} {{ \"{{\" }} {{ .Values.a }}",
        ] {
            assert_eq!(judge(template, "a: '{{ now }}'"), Purity::Steady, "{template}");
        }
        let values = "# {{ now }}\na: '{{ .Release.Name | upper }} now'";
        assert_eq!(judge("{{ tpl .Values.a . }}", values), Purity::UpToTpl);
    }

    #[test]
    fn every_call_of_a_clock_or_of_chance_counts() {
        for (template, values) in [
            ("{{now}}", ""),
            ("{{ \"}}\" | printf \"%s%s\" (randAlphaNum 5) }}", ""),
            ("{{ date \"2006\" \"\" }}", ""),
            ("{{ range keys .Values }}", ""),
            ("{{ keys .Values | first | list | sortAlpha }}", ""),
            ("{{ first (values .Values) | list | sortAlpha }}", ""),
            ("{{ tpl .Values.a . }}", "a: '{{ uuidv4 }}'"),
        ] {
            assert_eq!(judge(template, values), Purity::Unsteady, "{template} {values}");
        }
    }
}
