//! Seeded tests on generated text.

use fastrand::Rng;
use yaml_rust2::{Yaml, YamlLoader};

use super::source;
use crate::yaml::{Kind, Node, Tag, parse};

const WORDS: &[&str] =
    &["alpha", "b-c", "é😀", "x:y", "a#b", "it's", "say\"so", "back\\slash", "a_rather_long_word_indeed"];

/// Writes valid YAML in every style.
struct Writer {
    random: Rng,
    text: String,
    names: usize,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn write_one_of(&mut self, choices: &[&'static str]) {
        let choice = self.pick(choices);
        self.text += choice;
    }

    fn new_line(&mut self, indent: usize) {
        self.write_one_of(&["\n", "\n", "\n", "\n\n", " # note\n", "\n# note\n"]);
        self.text += &" ".repeat(indent);
    }

    fn key(&mut self) {
        self.names += 1;
        let quote = self.pick(&["", "", "'", "\""]);
        self.text += &format!("{quote}key {}{quote}:", self.names);
    }

    /// Words with spaces and line breaks between them.
    fn words(&mut self, indent: usize) -> String {
        let mut text = self.pick(WORDS).to_owned();
        for _ in 0..self.random.usize(..5) {
            text += &self.pick(&[" ", "  ", "\n>", " \n>", "\n\n>", "\n>  "]).replace('>', &" ".repeat(indent));
            text += self.pick(WORDS);
        }
        text
    }

    fn flow(&mut self, indent: usize, depth: usize) {
        let words = self.words(indent);
        match self.random.u8(..if depth == 0 { 4 } else { 6 }) {
            0 => self.text += &words,
            1 => self.text += &format!("'{}'", words.replace('\'', "''")),
            2 => self.text += &format!("\"{}\\t\\u00e9\\n\"", words.replace('\\', "\\\\").replace('"', "\\\"")),
            3 => self.write_one_of(&["12", "-3", "true", "null", "~", "'12'"]),
            kind => {
                self.text.push(if kind == 4 { '[' } else { '{' });
                for _ in 0..self.random.usize(..4) {
                    if self.random.bool() {
                        self.new_line(indent);
                    }
                    if kind == 5 {
                        self.key();
                        self.text.push(' ');
                    }
                    self.flow(indent, depth - 1);
                    self.write_one_of(&[",", ", ", " , "]);
                }
                self.text.push(if kind == 4 { ']' } else { '}' });
            }
        }
    }

    /// A list or a map, from its first entry on.
    fn block(&mut self, indent: usize, depth: usize, is_list: bool) {
        for index in 0..self.random.usize(1..4) {
            if index > 0 {
                self.new_line(indent);
            }
            if is_list {
                self.text.push('-');
            } else {
                self.key();
            }
            self.value(indent, depth, is_list);
        }
    }

    fn value(&mut self, indent: usize, depth: usize, in_list: bool) {
        let (inner, is_list) = (indent + self.random.usize(1..4), self.random.bool());
        match self.random.u8(..if depth == 0 { 4 } else { 9 }) {
            0 => {}
            1 => {
                let (header, words) = (self.pick(&["|", "|-", "|+", ">", ">-", ">+"]), self.words(inner));
                self.text += &format!(" {header}\n{}{words}\n", " ".repeat(inner));
            }
            2 | 3 => {
                self.text.push(' ');
                self.flow(inner, depth.min(2));
            }
            4 | 5 if in_list => {
                self.text.push(' ');
                self.block(indent + 2, depth - 1, is_list);
            }
            4 => {
                self.new_line(indent);
                self.block(indent, depth - 1, true);
            }
            _ => {
                self.new_line(inner);
                self.block(inner, depth - 1, is_list);
            }
        }
    }
}

fn document(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), text: String::new(), names: 0 };
    writer.block(0, 3, seed.is_multiple_of(4));
    writer.text + "\n"
}

fn as_yaml(node: &Node) -> Yaml {
    match (node.kind(), node.tag()) {
        (Kind::Seq, _) => Yaml::Array(node.items().iter().map(as_yaml).collect()),
        (Kind::Map, _) => {
            Yaml::Hash(node.entries().iter().map(|entry| (as_yaml(&entry.key), as_yaml(&entry.value))).collect())
        }
        (_, Tag::Null) => Yaml::Null,
        (_, Tag::Bool) => Yaml::Boolean(node.text().parse().unwrap()),
        (_, Tag::Int) => Yaml::Integer(node.text().parse().unwrap()),
        _ => Yaml::String(node.text().to_owned()),
    }
}

#[test]
fn yaml_rust2_reads_the_same_data() {
    for seed in 0..2000 {
        let text = document(seed);
        let ours = parse::documents(&source(&text)).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
        let theirs = YamlLoader::load_from_str(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(ours.iter().map(as_yaml).collect::<Vec<_>>(), theirs, "seed {seed}:\n{text}");
    }
}

#[test]
fn damaged_text_is_read_or_refused_with_a_place_and_a_hint() {
    let damage: Vec<_> = "\n\n\r\t  -?:,[]{}#&*!|>'\"%@\\\0é\u{a0}\u{85}\u{2028}\u{feff}".chars().collect();
    let mut random = Rng::with_seed(1);
    for seed in 0..5000 {
        let mut text = document(seed);
        for _ in 0..random.usize(1..4) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            match random.u8(..8) {
                0 => text.truncate(at),
                _ => text.insert(at, damage[random.usize(..damage.len())]),
            }
        }
        let source = source(&text);
        if let Err(error) = parse::resources(&source) {
            assert!(source.offset(error.labels[0].0).is_some() && !error.helps.is_empty(), "{error:?}\n{text}");
        }
    }
}
