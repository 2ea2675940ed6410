//! Seeded data that is awkward to write as YAML.

use fastrand::Rng;
use serde_json::{Map, Value};

const LOOKALIKES: &str = "yes n Off true NULL ~ 0 -1 0755 089 0o17 0x1F 0b101 1_000 1.0 1e6 .5 -.inf 1.2.3 8080:22 80:80 \
                          2001-01-01 2001-02-29 2001-1-2T3:4:5Z = --- ... - ? :";
const PIECES: [&str; 36] = [
    "word", "word", "a", "Z", "7", " ", " ", " ", " ", "  ", "\n", "\n", ": ", " #", ":", "#", "-", "?", "'", "\"",
    "\\", ",", "[", "}", "&", "*", "!", "|", "%", "é", "日本", "\t", "\r", "\u{1b}", "\u{a0}", "😀",
];

pub fn text(rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 {
        return rng.choice(LOOKALIKES.split(' ').collect::<Vec<_>>()).unwrap().to_owned();
    }
    // A few pieces at a time, or every long text would need double quotes.
    let mut pieces = rng.choose_multiple(PIECES, 4);
    pieces.extend(["text", " "]);
    let count = rng.choice([0, 1, 2, 3, 8, 40, 120]).unwrap();
    let text: String = (0..count).map(|_| *rng.choice(&pieces).unwrap()).collect();
    // kustomize cannot read its own block for text that starts with a tab.
    text.trim_start_matches('\t').to_owned()
}

/// Keys have no digits: kustomize's order for some sets of those changes from run to run.
pub fn map(rng: &mut Rng, depth: usize) -> Value {
    let entries =
        (0..rng.usize(..5)).map(|_| (text(rng).replace(|c: char| c.is_ascii_digit(), "x"), value(rng, depth)));
    Value::Object(Map::from_iter(entries))
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(..if depth == 0 { 8 } else { 14 }) {
        0 => rng.choice([Value::Null, true.into(), false.into()]).unwrap(),
        1 => (rng.i64(..) >> rng.u32(..64)).into(),
        2 => ((f64::from(rng.i32(..)) + 0.5) / 2_f64.powi(rng.i32(0..70))).into(),
        3..8 => text(rng).into(),
        8..11 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => map(rng, depth - 1),
    }
}
