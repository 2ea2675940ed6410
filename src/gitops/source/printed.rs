//! Output that waits until all has rendered. Deployments of one base differ in a few lines, and share the rest.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;

use crate::sync::OnceEach;

/// Smaller texts are not worth comparing.
const SHARED_FROM: usize = 64 << 10;
/// A shorter run takes less room as a copy.
const SHORTEST_RUN: usize = 64;

/// A part of a text.
pub struct Excerpt(Arc<String>, Range<usize>);

impl From<String> for Excerpt {
    fn from(mut text: String) -> Self {
        text.shrink_to_fit();
        let whole = 0..text.len();
        Excerpt(Arc::new(text), whole)
    }
}

impl AsRef<[u8]> for Excerpt {
    fn as_ref(&self) -> &[u8] {
        &self.0.as_bytes()[self.1.clone()]
    }
}

/// The first text with each number of lines, which is a cheap guess at its base.
#[derive(Default)]
pub struct Printed(OnceEach<usize, Arc<Model>>);

struct Model {
    text: Arc<String>,
    /// Each line's hash and offset, sorted.
    lines: OnceLock<Vec<(u64, usize)>>,
}

impl Printed {
    /// The text, in parts that it shares with earlier ones where it can.
    pub fn keep(&self, text: String) -> Vec<Excerpt> {
        if text.len() < SHARED_FROM {
            return vec![text.into()];
        }
        // JSON may be all one line.
        let end = if text.contains('\n') { '\n' } else { ',' };
        let line_count = memchr::memchr_iter(end as u8, text.as_bytes()).count();
        let whole = Excerpt::from(text);
        let model = self.0.get(line_count, || Arc::new(Model { text: whole.0.clone(), lines: OnceLock::new() }));
        if Arc::ptr_eq(&model.text, &whole.0) { vec![whole] } else { model.spell(&whole.0, end) }
    }
}

impl Model {
    fn spell(&self, mut rest: &str, end: char) -> Vec<Excerpt> {
        let (mut own, mut runs, mut reached) = (String::new(), Vec::<(bool, Range<usize>)>::new(), 0);
        while let Some(line) = rest.split_inclusive(end).next() {
            let start = self.find(line, reached, end);
            let pairs = rest.split_inclusive(end).zip(self.text[start..].split_inclusive(end));
            let length: usize = pairs.take_while(|(ours, theirs)| ours == theirs).map(|(line, _)| line.len()).sum();
            if length >= SHORTEST_RUN {
                (reached, rest) = (start + length, &rest[length..]);
                runs.push((true, start..reached));
                continue;
            }
            let from = runs.pop_if(|(is_shared, _)| !*is_shared).map_or(own.len(), |(_, run)| run.start);
            own.push_str(line);
            runs.push((false, from..own.len()));
            rest = &rest[line.len()..];
        }
        let Excerpt(own, _) = own.into();
        runs.into_iter()
            .map(|(is_shared, run)| Excerpt(if is_shared { &self.text } else { &own }.clone(), run))
            .collect()
    }

    /// Where to look for a run that starts with this line: its next place from `offset` on, or else its first.
    fn find(&self, line: &str, offset: usize, end: char) -> usize {
        let hash = |line: &str| FixedState::default().hash_one(line);
        let lines = self.lines.get_or_init(|| {
            let place = |at: &mut usize, line: &str| Some((hash(line), std::mem::replace(at, *at + line.len())));
            let mut lines: Vec<_> = self.text.split_inclusive(end).scan(0, place).collect();
            lines.sort_unstable();
            lines
        });
        let wanted = hash(line);
        let from =
            |offset| lines.get(lines.partition_point(|line| *line < (wanted, offset))).filter(|line| line.0 == wanted);
        from(offset).or_else(|| from(0)).map_or(self.text.len(), |(_, start)| *start)
    }
}
