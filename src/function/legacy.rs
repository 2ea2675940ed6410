//! The arguments that a config gives to a plugin that was found by its kind.

use super::Site;
use crate::diagnostic::{Code, Result};
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Node, Text};

decodable! {
    struct Arguments {
        "argsOneLiner" => one_liner: Spanned<Text>,
        "argsFromFile" => file: Spanned<Text>,
    }
}

pub fn arguments(config: &Node, site: Site) -> Result<Vec<String>> {
    let Arguments { one_liner, file } = Arguments::decode(config, Rules::LOOSE)?;
    let unclosed = || Code::InvalidValue.error("`argsOneLiner` has a quote that is never closed").at(one_liner.span);
    let mut arguments = split(&one_liner).ok_or_else(unclosed)?;
    if !file.is_empty() {
        let content = (site.read)(&file)?;
        let content = String::from_utf8_lossy(&content);
        let lines = content.split('\n').map(|line| line.trim_start_matches(' '));
        arguments.extend(lines.filter(|line| !line.is_empty()).map(str::to_owned));
    }
    Ok(arguments)
}

/// Unlike a shell, kustomize drops empty words, ends the line at a `#` inside a word, and lets a backslash escape
/// anything between double quotes.
fn split(line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut open_quote = None;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (open_quote, character) {
            (None | Some('"'), '\\') => word.extend(characters.next()),
            (Some(quote), _) if quote == character => open_quote = None,
            (None, '\'' | '"') => open_quote = Some(character),
            (None, '#') => break,
            (None, _) if character.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    open_quote.is_none().then_some(words)
}
