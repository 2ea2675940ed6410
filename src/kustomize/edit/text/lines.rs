//! Moving about in a text that ends in a line break.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Lines<'a>(pub &'a str);

impl<'a> Lines<'a> {
    /// Empty if the range makes no sense: the result is checked in the end, so a wrong guess need only not panic.
    pub fn slice(self, range: Range<usize>) -> &'a str {
        self.0.get(range).unwrap_or_default()
    }

    pub fn from(self, at: usize) -> &'a str {
        self.slice(at..self.0.len())
    }

    pub fn line_start(self, at: usize) -> usize {
        self.slice(0..at).rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Before the line break.
    pub fn line_end(self, at: usize) -> usize {
        at + self.from(at).lines().next().map_or(0, str::len)
    }

    pub fn next_line(self, at: usize) -> usize {
        self.from(at).find('\n').map_or(self.0.len(), |newline| at + newline + 1)
    }

    pub fn column(self, at: usize) -> usize {
        at - self.line_start(at)
    }

    pub fn starts_line(self, at: usize) -> bool {
        self.slice(self.line_start(at)..at).trim().is_empty()
    }

    pub fn skip(self, at: usize, skipped: impl Fn(char) -> bool) -> usize {
        self.0.len() - self.from(at).trim_start_matches(skipped).len()
    }

    /// Skips white space and comments.
    pub fn next_token(self, mut at: usize) -> usize {
        loop {
            at = self.skip(at, is_space);
            if !self.from(at).starts_with('#') {
                return at;
            }
            at = self.next_line(at);
        }
    }

    /// The start of the comment lines that stand directly above the line of `at`, none of them before `limit`.
    pub fn comments_above(self, at: usize, limit: usize) -> usize {
        let mut start = self.line_start(at);
        while start > limit && self.line_start(start - 1) >= limit && self.is_comment(self.line_start(start - 1)) {
            start = self.line_start(start - 1);
        }
        start
    }

    pub fn is_comment(self, line_start: usize) -> bool {
        self.from(line_start).trim_start_matches([' ', '\t']).starts_with('#')
    }

    /// The end of the lines, from `start` on, that are indented by more than `column`.
    pub fn deeper_lines(self, start: usize, column: usize) -> usize {
        let is_deeper =
            |line: &&str| line.len() - line.trim_start_matches(' ').len() > column && !line.trim().is_empty();
        start + self.from(start).split_inclusive('\n').take_while(is_deeper).map(str::len).sum::<usize>()
    }
}

pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n')
}
