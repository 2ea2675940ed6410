//! Lists of words, and the flags in them.

use crate::diagnostic::{Code, Result};

/// Splits outside quotes, and keeps the quotes. `None` if one is left open.
pub(super) fn split_as_lovely(text: &str, is_separator: impl Fn(char) -> bool) -> Option<Vec<String>> {
    let (mut items, mut start, mut quote) = (Vec::new(), 0, None);
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, _) if is_separator(character) => {
                items.push(text[start..index].trim().to_owned());
                start = index + character.len_utf8();
            }
            _ => {}
        }
    }
    items.push(text[start..].trim().to_owned());
    quote.is_none().then_some(items)
}

/// The flags of a program that are understood, by their long names.
pub struct Syntax {
    pub switches: &'static [&'static str],
    pub valued: &'static [&'static str],
    pub short: &'static [(&'static str, &'static str)],
}

#[derive(Debug, PartialEq)]
pub enum Argument {
    Switch(&'static str, bool),
    Valued(&'static str, String),
    /// Any other word, as it was written.
    Other(String),
}

impl Argument {
    /// As one word, which the program cannot read otherwise than we did.
    pub fn spell(&self) -> String {
        match self {
            Argument::Switch(name, true) => format!("--{name}"),
            Argument::Switch(name, false) => format!("--{name}=false"),
            Argument::Valued(name, value) => format!("--{name}={value}"),
            Argument::Other(word) => word.clone(),
        }
    }

    /// For messages. A value, or a stray word, may be a password.
    pub fn describe(&self) -> String {
        let word = self.spell();
        match word.split('=').next().filter(|name| name.starts_with("--") || (name.starts_with('-') && name.len() == 2))
        {
            Some(name) => format!("`{name}`"),
            None => "an argument that is no known flag".to_owned(),
        }
    }
}

impl Syntax {
    /// Reads words as Go's pflag does.
    pub fn read(&self, words: Vec<String>) -> Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let (name, joined) = self.name_and_value(&word);
            let find = |names: &[&'static str]| names.iter().copied().find(|known| *known == name);
            arguments.push(if let Some(name) = find(self.valued) {
                let value = joined.map(str::to_owned).or_else(|| words.next());
                Argument::Valued(
                    name,
                    value.ok_or_else(|| Code::InvalidSetting.error(format!("`--{name}` needs a value")))?,
                )
            } else if let Some(name) = find(self.switches) {
                let is_on = joined.map_or(Some(true), crate::yaml::scalar::go_bool);
                Argument::Switch(
                    name,
                    is_on.ok_or_else(|| Code::InvalidSetting.error(format!("`--{name}` takes no value")))?,
                )
            } else {
                Argument::Other(word.clone())
            });
        }
        Ok(arguments)
    }

    fn name_and_value<'a>(&self, word: &'a str) -> (String, Option<&'a str>) {
        if let Some(flag) = word.strip_prefix("--") {
            let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            return (name.replace('_', "-"), value);
        }
        let short = self.short.iter().find_map(|(short, name)| Some((*name, word.strip_prefix(short)?)));
        short.map_or((String::new(), None), |(name, rest)| {
            (name.to_owned(), (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_hold_an_item_together_and_stay() {
        let items = split_as_lovely(r#"sed 's/a,b/c/' , tr "\"," x"#, |next| next == ',').unwrap();
        assert_eq!(items, ["sed 's/a,b/c/'", r#"tr "\"," x"#]);
        assert_eq!(split_as_lovely("it's", char::is_whitespace), None);
    }

    #[test]
    fn every_spelling_of_a_flag_is_found() {
        let syntax = Syntax { switches: &["debug"], valued: &["values"], short: &[("-f", "values")] };
        for line in ["--values a", "--values=a", "-f a", "-fa", "-f=a"] {
            let arguments = syntax.read(line.split(' ').map(str::to_owned).collect()).unwrap();
            assert_eq!(arguments, [Argument::Valued("values", "a".to_owned())], "{line}");
        }
        assert_eq!(syntax.read(vec!["--debug=0".to_owned()]).unwrap(), [Argument::Switch("debug", false)]);
        assert!(syntax.read(vec!["-f".to_owned()]).is_err());
    }
}
