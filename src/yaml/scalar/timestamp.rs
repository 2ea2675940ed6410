//! The dates and times that go-yaml recognises.

use std::fmt;
use std::ops::RangeInclusive;

#[derive(Default)]
pub(super) struct Timestamp<'a> {
    date: [u32; 3],
    time: [u32; 3],
    /// Of a second, without trailing zeros.
    fraction: &'a str,
    zone_minutes: i32,
}

impl<'a> Timestamp<'a> {
    /// A date, alone or followed by `T`, a time and a zone, or by spaces and a time.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        if text.as_bytes().get(4) != Some(&b'-') {
            return None;
        }
        let mut rest = Cursor(text);
        let year = rest.number(4..=4, 0..=9999)?;
        let month = rest.skip(&['-'])?.number(1..=2, 1..=12)?;
        let day = rest.skip(&['-'])?.number(1..=2, 1..=days_in(month, year))?;
        let mut stamp = Timestamp { date: [year, month, day], ..Timestamp::default() };
        if rest.skip(&['T', 't']).is_some() {
            (stamp.time, stamp.fraction) = rest.time()?;
            stamp.zone_minutes = rest.zone()?;
        } else if rest.0.starts_with(' ') {
            rest.0 = rest.0.trim_start_matches(' ');
            (stamp.time, stamp.fraction) = rest.time()?;
        }
        rest.0.is_empty().then_some(stamp)
    }
}

/// RFC 3339, as Go's JSON encoder writes it.
impl fmt::Display for Timestamp<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Timestamp { date: [year, month, day], time: [hour, minute, second], fraction, zone_minutes } = *self;
        write!(out, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")?;
        if !fraction.is_empty() {
            write!(out, ".{fraction}")?;
        }
        let sign = match zone_minutes {
            0 => return out.write_str("Z"),
            1.. => '+',
            _ => '-',
        };
        write!(out, "{sign}{:02}:{:02}", zone_minutes.abs() / 60, zone_minutes.abs() % 60)
    }
}

fn days_in(month: u32, year: u32) -> u32 {
    match month {
        2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn skip(&mut self, one_of: &[char]) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(one_of)?;
        Some(self)
    }

    fn digits(&mut self, count: RangeInclusive<usize>) -> Option<&'a str> {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        count.contains(&digits.len()).then_some(digits)
    }

    fn number(&mut self, digits: RangeInclusive<usize>, range: RangeInclusive<u32>) -> Option<u32> {
        self.digits(digits)?.parse().ok().filter(|number| range.contains(number))
    }

    fn time(&mut self) -> Option<([u32; 3], &'a str)> {
        let hour = self.number(1..=2, 0..=23)?;
        let minute = self.skip(&[':'])?.number(1..=2, 0..=59)?;
        let second = self.skip(&[':'])?.number(1..=2, 0..=59)?;
        let fraction = if self.skip(&['.', ',']).is_some() { self.digits(1..=usize::MAX)? } else { "" };
        let nanoseconds = fraction.get(..9).unwrap_or(fraction);
        Some(([hour, minute, second], nanoseconds.trim_end_matches('0')))
    }

    fn zone(&mut self) -> Option<i32> {
        if self.skip(&['Z']).is_some() {
            return Some(0);
        }
        let sign = if self.0.starts_with('-') { -1 } else { 1 };
        let hours = self.skip(&['+', '-'])?.number(2..=2, 0..=24)?;
        let minutes = self.skip(&[':'])?.number(2..=2, 0..=60)?;
        Some(sign * (hours * 60 + minutes) as i32)
    }
}
