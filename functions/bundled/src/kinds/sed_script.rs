//! The part of sed that substitutes. Errors count expressions instead of quoting them, since they may hold secrets.

use std::iter::Peekable;
use std::str::Chars;

use regex_lite::{Regex, RegexBuilder};

type Input<'a> = Peekable<Chars<'a>>;
type Result<T, E = String> = std::result::Result<T, E>;

pub struct Script(Vec<Substitution>);

struct Substitution {
    pattern: Regex,
    /// In the notation of [`Regex::replace`].
    replacement: String,
    global: bool,
}

impl Script {
    /// Each argument is an expression, or several with `;` between them, or one of `-e`, `-E` and `-r`.
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let extended = arguments.iter().any(|word| word == "-E" || word == "-r");
        let mut substitutions = Vec::new();
        for word in arguments.iter().filter(|word| !matches!(word.as_str(), "-e" | "-E" | "-r")) {
            let mut input = word.chars().peekable();
            while let Some(command) = input.find(|next| !next.is_whitespace() && *next != ';') {
                let parsed = Substitution::parse(command, &mut input, extended);
                substitutions.push(parsed.map_err(|why| format!("expression {}: {why}", substitutions.len() + 1))?);
            }
        }
        if substitutions.is_empty() {
            return Err("there are no expressions: write `argsOneLiner: s/old/new/g`".into());
        }
        Ok(Script(substitutions))
    }

    pub fn apply(&self, line: &str) -> String {
        self.0.iter().fold(line.to_owned(), |line, step| {
            step.pattern.replacen(&line, usize::from(!step.global), &step.replacement).into_owned()
        })
    }
}

impl Substitution {
    fn parse(command: char, input: &mut Input, extended: bool) -> Result<Self> {
        let delimiter = input.next().filter(|next| command == 's' && *next != '\\');
        let delimiter = delimiter.ok_or("only `s/old/new/` is supported")?;
        let pattern = pattern(input, delimiter, extended)?;
        let replacement = replacement(input, delimiter)?;
        let flags: String = input.take_while(|next| !matches!(next, ';' | '\n')).collect();
        if flags.contains(|flag| !matches!(flag, 'g' | 'i' | 'I' | ' ')) {
            return Err("only the flags `g` and `i` are supported; if the text holds a `/`, write `s|old|new|`".into());
        }
        let pattern = RegexBuilder::new(&pattern).case_insensitive(flags.contains(['i', 'I'])).build();
        let pattern = pattern.map_err(|error| error.to_string())?;
        if (pattern.captures_len()..10).any(|group| replacement.replace("$$", "").contains(&format!("${{{group}}}"))) {
            return Err("the replacement names a group that the pattern lacks".into());
        }
        Ok(Substitution { pattern, replacement, global: flags.contains('g') })
    }
}

fn next(input: &mut Input) -> Result<char> {
    input.next().ok_or_else(|| "it ends too early; quote an expression that holds a space".into())
}

/// Translates a POSIX pattern. In a basic one `+?(){}|` need a backslash to be special, and `^`, `$` and `*` are
/// special only where they make sense: `$SERVER` is plain text.
fn pattern(input: &mut Input, delimiter: char, extended: bool) -> Result<String> {
    let mut regex = String::new();
    let mut at_start = true;
    loop {
        let (character, escaped) = match next(input)? {
            '\\' => (next(input)?, true),
            end if end == delimiter && regex.is_empty() => return Err("the pattern is empty".into()),
            end if end == delimiter => return Ok(regex),
            other => (other, false),
        };
        let is_special = match character {
            _ if character == delimiter => false,
            '+' | '?' | '(' | ')' | '{' | '}' | '|' => escaped != extended,
            '^' => !escaped && (extended || at_start),
            '$' => !escaped && (extended || ends_branch(input.clone(), delimiter)),
            '*' => !escaped && !at_start,
            '.' | '[' => !escaped,
            '1'..='9' | '<' | '>' | 'b' | 'B' | 'w' | 'W' | 's' | 'S' | 'n' | 't' => escaped,
            _ => false,
        };
        match character {
            _ if !is_special => regex.push_str(&literal(character)),
            '[' => bracket(input, &mut regex)?,
            '1'..='9' => return Err("a pattern cannot refer to its own groups".into()),
            '<' | '>' | 'A'..='Z' | 'a'..='z' => regex.extend(['\\', character]),
            _ => regex.push(character),
        }
        at_start = is_special && matches!(character, '(' | '|' | '^');
    }
}

fn ends_branch(mut rest: Input, delimiter: char) -> bool {
    match rest.next() {
        Some('\\') => rest.next().is_some_and(|next| next != delimiter && matches!(next, ')' | '|')),
        next => next == Some(delimiter),
    }
}

fn literal(character: char) -> String {
    regex_lite::escape(character.encode_utf8(&mut [0; 4]))
}

/// What follows a `[`, in which a backslash is an ordinary character and a leading `]` is a member.
fn bracket(input: &mut Input, regex: &mut String) -> Result<()> {
    regex.push('[');
    regex.extend(input.next_if_eq(&'^'));
    regex.extend(input.next_if_eq(&']').map(literal));
    loop {
        match next(input)? {
            ']' => break,
            '[' if input.peek() == Some(&':') => {
                let class: String = input.take_while(|next| *next != ']').collect();
                regex.push_str(&format!("[{class}]"));
            }
            '\\' if input.next_if_eq(&'t').is_some() => regex.push('\t'),
            '-' => regex.push('-'),
            member => regex.push_str(&literal(member)),
        }
    }
    regex.push(']');
    Ok(())
}

fn replacement(input: &mut Input, delimiter: char) -> Result<String> {
    let mut text = String::new();
    loop {
        let character = match next(input)? {
            end if end == delimiter => return Ok(text),
            '&' => {
                text.push_str("${0}");
                continue;
            }
            '\\' => match next(input)? {
                escaped if escaped == delimiter => escaped,
                group @ '0'..='9' => {
                    text.extend(['$', '{', group, '}']);
                    continue;
                }
                'U' | 'L' | 'u' | 'l' | 'E' => return Err("changing case is not supported".into()),
                'n' => '\n',
                't' => '\t',
                escaped => escaped,
            },
            other => other,
        };
        text.extend((character == '$').then_some('$').into_iter().chain([character]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(arguments: &[&str]) -> Result<Script> {
        Script::parse(&arguments.iter().map(|word| word.to_string()).collect::<Vec<_>>())
    }

    #[test]
    fn agrees_with_sed() {
        let line = "url: $SERVER/a+b (x|y) {1} a.b aab * ^ ] <a> ${N} end$";
        let scripts: [&[&str]; 16] = [
            &["s/$SERVER/https:\\/\\/k8s/"],
            &["s|${N}|$1|;s/a/A/g"],
            &["s/a+b (x|y) {1}/[&]/"],
            &["s/\\(a\\+\\)\\(b\\)/\\2\\1\\&/"],
            &["s/^url/x/", "s/$/!/"],
            &["s/a\\.b/x/; s/* ^/y/"],
            &["s/[]*^]/_/g"],
            &["s/[^[:alpha:] ]//g"],
            &["s/[/+]/-/g"],
            &["s/URL/x/I"],
            &["s/a\\{2\\}/x/"],
            &["s/\\<a\\>/x/g", "s/<x>/y/"],
            &["s/end\\$$/x/"],
            &["s/\\(url\\|end\\)/x/g"],
            &["-E", "s/(a+)b|\\(x/<\\1>/g"],
            &["s#/#\\##"],
        ];
        for script in scripts {
            let mut sed = std::process::Command::new("sh");
            sed.args(["-c", r#"printf '%s\n' "$0" | sed "$@""#, line]);
            for word in script {
                sed.args((*word != "-E").then_some("-e")).arg(word);
            }
            let expected = String::from_utf8(sed.output().unwrap().stdout).unwrap();
            assert_eq!(parse(script).unwrap().apply(line) + "\n", expected, "{script:?}");
        }
    }

    #[test]
    fn refuses_what_it_cannot_do() {
        for script in ["", "/a/d", "s/a/b", "s/a/b/e", "s//b/", "s/a/\\1/", "s/\\(a/b/", "s/[a/b/", "s/a/\\U&/"] {
            assert!(parse(&[script]).is_err(), "{script}");
        }
    }
}
