//! The command lines of preprocessors and plugins. They get a shell only if the operator allows one.

use std::path::Path;

use super::trust::{Trust, refuse};
use crate::diagnostic::{Code, Result};
use crate::io::disk::{has_entry, names_in};
use crate::io::process::Program;
use crate::kube::field::Pattern;
use crate::kube::glob::Glob;

const SHELL: &str = "bash";

/// What messages call a command line. Its arguments and variables may be secrets.
pub fn name_of(line: &str) -> &str {
    let first = line.trim_start().split(|next: char| next.is_whitespace() || ";|&<>".contains(next)).next();
    first.filter(|word| !word.is_empty() && !word.contains('=')).unwrap_or(SHELL)
}

/// The program for a command line, to be started in `folder`.
pub fn prepare<'a>(line: &str, folder: &Path, trust: &Trust) -> Result<Program<'a>> {
    if trust.allows_name(SHELL) {
        return Ok(Program::new(trust.program(SHELL, folder)?).args(["-c", line]).current_dir(folder));
    }
    let words = split(line).unwrap_or_default();
    let Some((first, rest)) = words.split_first().filter(|(first, _)| !first.text.contains('=')) else {
        return Err(refuse(&format!("`{SHELL}`")).note(format!(
            "the command `{}` needs a shell: without one there are quotes and wildcards, but no pipes or variables",
            name_of(line)
        )));
    };
    let program = Program::new(trust.program(&first.text, folder)?).current_dir(folder);
    Ok(program.args(rest.iter().flat_map(|word| word.expand(folder))))
}

/// The standard output of a program that must succeed. `what` starts a sentence about it.
pub fn output_of(program: Program, what: &str) -> Result<Vec<u8>> {
    let output = program.run().map_err(|error| Code::ProgramFailed.error(format!("{what} {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let ending = output.status.code().map_or(output.status.to_string(), |code| format!("exit status {code}"));
    let error = Code::ProgramFailed.error(format!("{what} failed with {ending}"));
    let said = output.stderr.trim().replace(|next: char| next.is_control() && !next.is_whitespace(), "");
    Err(if said.is_empty() { error } else { error.note(said) })
}

#[derive(Default)]
struct ShellWord {
    text: String,
    /// The text as a [`Glob`], with what was quoted escaped.
    pattern: String,
    has_wildcard: bool,
}

impl ShellWord {
    fn push(&mut self, character: char, is_quoted: bool) {
        let is_special = "*?[]\\".contains(character);
        if is_special && is_quoted {
            self.pattern.push('\\');
        }
        self.has_wildcard |= is_special && !is_quoted;
        self.text.push(character);
        self.pattern.push(character);
    }

    /// The paths that it matches, or else the word itself.
    fn expand(&self, folder: &Path) -> Vec<String> {
        let mut paths = Vec::from_iter(self.has_wildcard.then(String::new));
        for (index, segment) in self.pattern.split('/').enumerate() {
            let separator = if index == 0 { "" } else { "/" };
            let below = |path: &String| {
                let parent = format!("{path}{separator}");
                names_matching(segment, &folder.join(&parent)).into_iter().map(move |name| format!("{parent}{name}"))
            };
            paths = paths.iter().flat_map(below).collect();
        }
        paths.retain(|path| has_entry(folder.join(path)));
        paths.sort();
        if paths.is_empty() { vec![self.text.clone()] } else { paths }
    }
}

fn names_matching(segment: &str, folder: &Path) -> Vec<String> {
    let Ok(glob @ Pattern::Regex(_)) = Glob::Path.compile(&segment.replace("[!", "[^")) else {
        return vec![segment.to_owned()];
    };
    let names = names_in(folder).into_iter();
    names.filter(|name| glob.matches(name) && (segment.starts_with('.') || !name.starts_with('.'))).collect()
}

/// The words of a command, or `None` if a shell would do more with it than remove quotes and expand wildcards.
fn split(line: &str) -> Option<Vec<ShellWord>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<ShellWord>, None);
    let mut characters = line.trim().chars().peekable();
    while let Some(character) = characters.next() {
        let starts_expansion = |next: &char| next.is_ascii_alphanumeric() || "_{(@*#?$!-'".contains(*next);
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some('\''), _) => word.get_or_insert_default().push(character, true),
            (_, '`') | (None, '|' | '&' | ';' | '<' | '>' | '(' | ')' | '\n') => return None,
            (_, '$') if characters.peek().is_some_and(starts_expansion) => return None,
            (None, '#' | '~') if word.is_none() => return None,
            (_, '\\') => {
                let escaped = characters.next_if(|next| quote.is_none() || "$`\"\\\n".contains(*next));
                if escaped != Some('\n') {
                    word.get_or_insert_default().push(escaped.unwrap_or('\\'), true);
                }
            }
            (None, '"' | '\'') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (None, ' ' | '\t') => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character, quote.is_some()),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn words_are_those_that_bash_finds() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();
        for file in ["a.yaml", "b.yaml", ".hidden.yaml", "sub/c.yaml"] {
            fs::write(folder.path().join(file), "").unwrap();
        }
        let lines = [
            r#"'s/a b$/"c/' "x\"y\z$" a\ b '' c#d"#,
            "*.yaml '*.yaml' */*.yaml ./[!a].yaml *.json sub/?.y*",
            "a \\\n b",
        ];
        for line in lines {
            let ours: String = split(line)
                .unwrap()
                .iter()
                .flat_map(|word| word.expand(folder.path()))
                .map(|word| word + "|")
                .collect();
            let bash = Program::new(SHELL).args(["-c", &format!("printf '%s|' {line}")]).current_dir(folder.path());
            assert_eq!(ours.as_bytes(), output_of(bash, "bash").unwrap(), "{line}: {ours}");
        }
    }

    #[test]
    fn what_needs_a_shell_is_told_apart() {
        for line in ["a | b", "a; b", "a && b", "a > b", "a $(b)", "a \"`b`\"", "a \"$B\"", "a\nb", "a ~/b", "a 'b"] {
            assert!(split(line).is_none(), "{line}");
        }
    }
}
