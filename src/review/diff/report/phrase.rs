//! Sentences in which our words stay apart from the repository's.

use crate::diagnostic::group_by;

/// Of a list that is written out in full.
const ROOMY_LENGTH: usize = 80;

pub enum Piece {
    Ours(String),
    /// From the repository, so a format must keep it from meaning anything.
    Theirs(String),
}

#[derive(Default)]
pub struct Phrase(pub Vec<Piece>);

impl Phrase {
    pub fn say(mut self, text: impl Into<String>) -> Self {
        self.0.push(Piece::Ours(text.into()));
        self
    }

    pub fn quote(mut self, text: impl Into<String>) -> Self {
        self.0.push(Piece::Theirs(text.into()));
        self
    }

    /// The first few of many paths, of which neighbours in one folder share its name where room is short.
    pub fn paths(self, paths: &[String], most: usize) -> Self {
        let shown = &paths[..if paths.len() > most + 1 { most } else { paths.len() }];
        if shown.iter().map(String::len).sum::<usize>() <= ROOMY_LENGTH {
            return self.list(paths, most);
        }
        // A label may end with its root, in brackets.
        let parts = shown.iter().map(|path| {
            let (rest, end) = path.strip_suffix(')').map_or((path.as_str(), ""), |rest| (rest, ")"));
            let (folder, name) = rest.split_at(rest.rfind('/').map_or(0, |at| at + 1));
            (folder, name, end)
        });
        let joined = |group: Vec<(&str, &str, &str)>| {
            let ((folder, _, end), names) = (group[0], group.iter().map(|it| it.1).collect::<Vec<_>>().join(", "));
            if group.len() == 1 { format!("{folder}{names}{end}") } else { format!("{folder}{{{names}}}{end}") }
        };
        let groups = group_by(parts, |(folder, name, end)| (if folder.is_empty() { *name } else { *folder }, *end));
        let phrase = self.list(&groups.into_iter().map(joined).collect::<Vec<_>>(), most);
        if shown.len() < paths.len() {
            phrase.say(format!(" and {} more", number(paths.len() - shown.len())))
        } else {
            phrase
        }
    }

    /// The first few of `names`.
    pub fn list(mut self, names: &[String], most: usize) -> Self {
        let shown = if names.len() > most + 1 { most } else { names.len() };
        for (index, name) in names[..shown].iter().enumerate() {
            self = self.say(if index > 0 { ", " } else { "" }).quote(name);
        }
        if shown < names.len() { self.say(format!(" and {} more", number(names.len() - shown))) } else { self }
    }
}

pub fn say(text: impl Into<String>) -> Phrase {
    Phrase::default().say(text)
}

pub fn number(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", number(count / 1000), count % 1000) }
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}
