//! The orders in which Go prints a map's keys.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicodeRange, HirKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// JSON's.
    Bytes,
    /// go-yaml v2's: runs of digits compare as numbers, and letters come after everything else.
    NaturalV2,
    /// As v2's, but straight after a digit, letters come first.
    NaturalV3,
}

impl Order {
    /// Whether `a` comes before `b` both in this order and bytewise. A chain of such keys is sorted
    /// and has no repeats, which the natural orders alone cannot show: they are not transitive.
    #[inline]
    pub(in crate::yaml) fn surely_precedes(self, a: &str, b: &str) -> bool {
        match a.bytes().zip(b.bytes()).find(|(ours, theirs)| ours != theirs) {
            None => a.len() < b.len(),
            Some((ours, theirs)) => {
                ours < theirs && (ours.is_ascii_alphabetic() && theirs.is_ascii_alphabetic() || self.precedes(a, b))
            }
        }
    }

    pub(super) fn precedes(self, a: &str, b: &str) -> bool {
        let Some(differs) = a.bytes().zip(b.bytes()).position(|(ours, theirs)| ours != theirs) else {
            return a.len() < b.len();
        };
        let (ours, theirs) = (a.as_bytes()[differs], b.as_bytes()[differs]);
        if self == Order::Bytes || ours.is_ascii_alphabetic() && theirs.is_ascii_alphabetic() {
            return ours < theirs;
        }
        let (shared, a) = a.split_at(a.floor_char_boundary(differs));
        let b = &b[shared.len()..];
        match (a.starts_with(is_letter), b.starts_with(is_letter)) {
            (true, true) => ours < theirs,
            (false, false) => {
                // A zero is not a leading one if the number that both have begun is not zero.
                let mut begun = shared.chars().rev().take_while(|&c| is_digit(c));
                let start = i64::from((a.starts_with('0') || b.starts_with('0')) && begun.any(|c| c != '0'));
                (leading_number(a, start), ours) < (leading_number(b, start), theirs)
            }
            (a_is_letter, _) => a_is_letter == (self == Order::NaturalV3 && shared.ends_with(is_digit)),
        }
    }
}

/// Its value, which overflows as Go's does, and its length.
fn leading_number(text: &str, start: i64) -> (i64, usize) {
    text.chars().take_while(|&c| is_digit(c)).fold((start, 0), |(value, length), digit| {
        (value.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64), length + 1)
    })
}

/// Go's classes are Unicode's general categories, which `char`'s methods do not give.
fn is_letter(c: char) -> bool {
    static LETTERS: LazyLock<Category> = LazyLock::new(|| Category::named(r"\p{L}"));
    if c.is_ascii() { c.is_ascii_alphabetic() } else { LETTERS.contains(c) }
}

fn is_digit(c: char) -> bool {
    static DIGITS: LazyLock<Category> = LazyLock::new(|| Category::named(r"\p{Nd}"));
    if c.is_ascii() { c.is_ascii_digit() } else { DIGITS.contains(c) }
}

struct Category(Vec<ClassUnicodeRange>);

impl Category {
    fn named(pattern: &str) -> Self {
        match regex_syntax::parse(pattern).map(|parsed| parsed.into_kind()) {
            Ok(HirKind::Class(Class::Unicode(class))) => Category(class.ranges().to_vec()),
            _ => Category(Vec::new()),
        }
    }

    fn contains(&self, c: char) -> bool {
        self.0.get(self.0.partition_point(|range| range.end() < c)).is_some_and(|range| range.start() <= c)
    }
}

/// A merge sort that takes any `precedes`. The standard sorts may panic on one that has cycles,
/// as the natural orders do: `a2`, `a10`, `a1b`, `a2`.
pub(super) fn sort_leniently<T: Copy>(items: &mut [T], precedes: &impl Fn(T, T) -> bool) {
    if items.len() <= 16 {
        for unsorted in 1..items.len() {
            let mut at = unsorted;
            while at > 0 && precedes(items[at], items[at - 1]) {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    let mut right = items.len() / 2;
    sort_leniently(&mut items[..right], precedes);
    sort_leniently(&mut items[right..], precedes);
    if !precedes(items[right], items[right - 1]) {
        return;
    }
    let mut next = 0;
    for left in Vec::from(&items[..right]) {
        while right < items.len() && precedes(items[right], left) {
            items[next] = items[right];
            (next, right) = (next + 1, right + 1);
        }
        items[next] = left;
        next += 1;
    }
}
