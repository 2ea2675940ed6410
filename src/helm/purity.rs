//! Whether a chart must render the same every time. When in doubt, it need not.

use memchr::memmem;

use super::files::File;
use super::{Parameter, Release};
use crate::diagnostic::SourceMap;
use crate::yaml::{Node, parse};

/// They read the clock or chance. Those for dates take the present time when given anything but a time.
#[rustfmt::skip]
const UNSTEADY: [&str; 17] = [
    "now", "ago", "date", "dateInZone", "date_in_zone", "htmlDate", "htmlDateInZone", "durationRound", "toDate",
    "mustToDate", "shuffle", "htpasswd", "bcrypt", "encryptAES", "env", "expandenv", "unixEpoch",
];
const UNSTEADY_PREFIXES: [&str; 3] = ["rand", "gen", "uuid"];
/// They list a map in any order.
const UNORDERED: [&str; 2] = ["keys", "values"];
/// What they give may be a template that no file shows.
const DECODERS: [&str; 3] = ["b64dec", "b32dec", "decryptAES"];
const SHARING: [&str; 6] = ["tpl", "define", "block", "set", "merge", "mustMerge"];
/// All that a template within a string may say: any other word could be a placeholder for a function's name.
#[rustfmt::skip]
const PLAIN_WORDS: [&str; 16] = [
    "if", "else", "end", "with", "range", "and", "or", "not", "include", "template", "tpl", "toYaml", "quote", "default",
    "indent", "nindent",
];

pub(super) fn is_steady(files: &[File], release: &Release) -> bool {
    let mut own = Scan::default();
    files.iter().filter(|file| is_template(file)).for_each(|file| own.template(file));
    if own.is_unsteady || files.iter().any(has_remote_schema) {
        return false;
    }
    if !own.has_tpl {
        return true;
    }
    // Any text may now be run as a template.
    let mut all = own;
    for file in files.iter().filter(|file| is_named(file, &["values.yaml", "Chart.yaml", "requirements.yaml"])) {
        all.yaml(&file.content);
    }
    release.values.iter().for_each(|values| all.yaml(&values.content));
    for parameter in &release.parameters {
        match parameter {
            Parameter::Typed { path, value } | Parameter::Text { path, value } => {
                [path, value].iter().for_each(|text| all.data(text.replace('\\', "").as_bytes()));
            }
            Parameter::File { content, .. } => all.data(content),
        }
    }
    [&release.namespace, &release.kube_version]
        .into_iter()
        .chain(&release.api_versions)
        .for_each(|text| all.data(text.as_bytes()));
    if all.reads_files {
        files.iter().filter(|file| is_data(file)).for_each(|file| all.data(&file.content));
    }
    !all.is_unsteady && !all.may_assemble
}

fn is_template(file: &File) -> bool {
    file.path.contains("/templates/")
}

/// Whether `.Files` may give it out.
fn is_data(file: &File) -> bool {
    let mut parts = file.path.split('/').skip(1);
    while let Some(part) = parts.next() {
        if part != "charts" {
            return !matches!(part, "templates" | "values.yaml");
        }
        // An archive holds one more folder.
        parts.next().filter(|subchart| subchart.ends_with(".tgz")).and_then(|_| parts.next());
    }
    true
}

fn is_named(file: &File, names: &[&str]) -> bool {
    file.path.rsplit('/').next().is_some_and(|name| names.contains(&name))
}

/// helm would fetch the other schema each time.
fn has_remote_schema(file: &File) -> bool {
    let leads_out = |at: usize| file.content[at..].iter().find(|byte| !b" \t\r\n:\"".contains(byte)) != Some(&b'#');
    is_named(file, &["values.schema.json"]) && memmem::find_iter(&file.content, b"\"$ref\"").any(|at| leads_out(at + 6))
}

#[derive(Default)]
struct Scan {
    is_unsteady: bool,
    has_tpl: bool,
    reads_files: bool,
    /// An action may be put together from pieces, or be decoded, before `tpl` gets it.
    may_assemble: bool,
    /// The present template can hand text to `tpl` or to another template.
    shares_text: bool,
}

impl Scan {
    fn template(&mut self, file: &File) {
        let before = self.may_assemble;
        self.shares_text = false;
        self.text(&file.content, false);
        // The notes that `helm create` writes print a template for kubectl.
        if is_named(file, &["NOTES.txt"]) && !self.shares_text {
            self.may_assemble = before;
        }
    }

    fn yaml(&mut self, content: &[u8]) {
        self.may_assemble |= memmem::find(content, b"!binary").is_some();
        match parse::text("", content.to_vec(), &SourceMap::default()).and_then(|source| parse::documents(&source)) {
            Ok(documents) => documents.iter().for_each(|document| self.node(document)),
            Err(_) => self.may_assemble = true,
        }
    }

    fn node(&mut self, node: &Node) {
        self.data(node.text().as_bytes());
        node.items().iter().for_each(|item| self.node(item));
        node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]).for_each(|part| self.node(part));
    }

    fn data(&mut self, text: &[u8]) {
        let escapes: [&[u8]; 3] = [b"\\x7", b"\\u007", b"\\U0000007"];
        self.may_assemble |= text == b"{" || escapes.iter().any(|brace| memmem::find(text, brace).is_some());
        self.text(text, false);
    }

    fn text(&mut self, mut text: &[u8], is_in_string: bool) {
        while let Some(start) = memmem::find(text, b"{{") {
            let Some(rest) = self.action(&text[start + 2..], is_in_string) else {
                self.may_assemble = true;
                return;
            };
            text = rest;
        }
    }

    /// What follows the action; `None` if it has no end.
    fn action<'a>(&mut self, mut text: &'a [u8], is_in_string: bool) -> Option<&'a [u8]> {
        // The depths of parentheses at which a list waits to be sorted.
        let (mut depth, mut unsorted, mut follows_pipe) = (0usize, Vec::new(), false);
        loop {
            let length = match text {
                [] => return None,
                [b'}', b'}', rest @ ..] => {
                    self.is_unsteady |= !unsorted.is_empty();
                    return Some(rest);
                }
                [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/")? + 4,
                [quote @ (b'"' | b'`' | b'\''), rest @ ..] => self.string(*quote, rest, is_in_string)? + 2,
                [first, rest @ ..] if is_word(first) || b".$".contains(first) => {
                    let word = &text[..1 + rest.iter().take_while(|byte| is_word(byte)).count()];
                    let word = str::from_utf8(word).ok()?;
                    self.reads_files |= word == ".Files";
                    if !word.starts_with(|first: char| first.is_ascii_digit() || ".$".contains(first)) {
                        self.may_assemble |= is_in_string && !PLAIN_WORDS.contains(&word);
                        if follows_pipe && word != "uniq" && unsorted.pop_if(|at| *at == depth).is_some() {
                            self.is_unsteady |= !matches!(word, "sortAlpha" | "len");
                        }
                        unsorted.extend(UNORDERED.contains(&word).then_some(depth));
                        self.function(word);
                    }
                    follows_pipe = false;
                    word.len()
                }
                [symbol, ..] => {
                    match symbol {
                        b'(' => depth += 1,
                        b')' => {
                            self.is_unsteady |= unsorted.last() == Some(&depth);
                            depth = depth.saturating_sub(1);
                        }
                        b'|' => follows_pipe = true,
                        b'%' | b'\\' => self.may_assemble = true,
                        _ => {}
                    }
                    1
                }
            };
            text = &text[length..];
        }
    }

    fn function(&mut self, name: &str) {
        self.is_unsteady |= UNSTEADY.contains(&name) || UNSTEADY_PREFIXES.iter().any(|start| name.starts_with(start));
        self.may_assemble |= DECODERS.contains(&name);
        self.has_tpl |= name == "tpl";
        self.shares_text |= SHARING.iter().any(|start| name.starts_with(start));
    }

    /// Returns the length between the quotes. What a string holds counts only if `tpl` may get it.
    fn string(&mut self, quote: u8, rest: &[u8], is_in_string: bool) -> Option<usize> {
        let (mut length, mut content) = (0, Vec::new());
        while *rest.get(length)? != quote {
            if rest[length] == b'\\' && quote != b'`' {
                length += 1;
                let escaped = *rest.get(length)?;
                self.may_assemble |= b"xuU01234567".contains(&escaped);
                content.push(if escaped.is_ascii_alphabetic() { b' ' } else { escaped });
            } else {
                content.push(rest[length]);
            }
            length += 1;
        }
        self.reads_files |= memmem::find(&content, b"Files").is_some();
        let has_action = memmem::find(&content, b"{{").is_some();
        self.may_assemble |= content == b"{" || (has_action && is_in_string);
        if has_action && !is_in_string {
            self.text(&content, true);
        }
        Some(length)
    }
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::helm::Values;

    fn judge(template: &str, values: &str, data: &str) -> bool {
        let file = |path: &str, content: &str| File { path: path.to_owned(), content: content.into() };
        let values = vec![Values { shown: String::new(), content: values.into() }];
        let files = [file("/charts/a.tgz/a/templates/a.yaml", template), file("/files/templates.txt", data)];
        is_steady(&files, &Release { values, ..Release::default() })
    }

    #[test]
    fn words_that_are_no_calls_do_not_count() {
        for template in [
            "now: {{ .Values.now }} {{ $now := 1 }} {{- /* the date }} now */ -}} {{ fail \"no values }} now\" }}",
            "{{ keys (merge (dict) .Values.a | default dict) | uniq | sortAlpha | first }} {{ if keys .a | len }}",
            "{{ lookup \"v1\" \"Secret\" \"\" \"\" | b64dec }} {{ \"{{\" }} {{ .Values.a }}",
        ] {
            assert!(judge(template, "a: '{{ now }}'", "{{ now }}"), "{template}");
        }
        let wrapper = r#"{{ tpl (cat "{{- with $.Scope -}}" .Values.a "{{- end }}") . }}"#;
        assert!(judge(wrapper, "# {{ now }}\na: '{{ .Release.Name | upper }} now'", "{{ now }}"));
    }

    #[test]
    fn notes_count_unless_they_only_print() {
        let judge_notes = |notes: &str| {
            let files = [("/templates/NOTES.txt", notes), ("/templates/a.yaml", "{{ tpl .Values.a . }}")];
            is_steady(&files.map(|(path, text)| File { path: path.into(), content: text.into() }), &Release::default())
        };
        assert!(judge_notes(r#"{{ "{{ index .status 0 }}" }}"#));
        assert!(!judge_notes(r#"{{ set .Values "a" (print "{{" "now }}") }}"#) && !judge_notes("{{ now }}"));
    }

    #[test]
    fn every_way_to_a_clock_or_to_chance_counts() {
        let tpl = "{{ tpl .Values.a . }}";
        for (template, values, data) in [
            ("{{now}}", "", ""),
            ("{{ \"}}\" | printf \"%s%s\" (randAlphaNum 5) }}", "", ""),
            ("{{ date \"2006\" \"\" }}", "", ""),
            ("{{ range keys .Values }}", "", ""),
            ("{{ keys .Values | first | list | sortAlpha }}", "", ""),
            ("{{ first (values .Values) | list | sortAlpha }}", "", ""),
            (tpl, "a: '{{ uuidv4 }}'", ""),
            (tpl, r#"a: "\x7b{ no\x77 }}""#, ""),
            (tpl, "a: !!binary e3sgbm93IH19", ""),
            (tpl, "a: '{{ tpl (.Files.Get \"files/templates.txt\") . }}'", "{{ genCA \"a\" 1 }}"),
            ("{{ tpl (b64dec .Values.a) . }}", "a: e3sgbm93IH19", ""),
            ("{{ tpl \"{{ now }}\" . }}", "", ""),
            ("{{ tpl (printf \"{{ %s }}\" .Values.a) . }}", "a: now", ""),
            ("{{ tpl (replace \"[[\" \"{{\" .Values.a) . }}", "a: '[[ now }}'", ""),
            ("{{ tpl (replace \"X\" .Values.a `{{ X }}`) . }}", "a: now", ""),
            ("{{ tpl (join \"\" .Values.a) . }}", "a: ['{{ no', 'w }}']", ""),
        ] {
            assert!(!judge(template, values, data), "{template} {values}");
        }
    }
}
