//! What reading a file hides: its byte order mark and its line endings.

use foldhash::HashMap;

/// `text`, which has `\n` line breaks, saved in the way of `original`. A line that is in both keeps its
/// ending, and a new one ends as the first line does.
pub fn saved_like(original: &[u8], text: &str) -> String {
    let original = String::from_utf8_lossy(original);
    let (mark, original) = original.strip_prefix('\u{FEFF}').map_or(("", &*original), |rest| ("\u{FEFF}", rest));
    let ending = |line: &str| if line.ends_with('\r') { "\r\n" } else { "\n" };
    let mut endings: HashMap<&str, Vec<&str>> = HashMap::default();
    for line in original.rsplit('\n').skip(1) {
        endings.entry(line.strip_suffix('\r').unwrap_or(line)).or_default().push(ending(line));
    }
    let usual = ending(original.split('\n').next().unwrap_or_default());
    let mut saved = mark.to_owned();
    for line in text.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(line) => saved.extend([line, endings.get_mut(line).and_then(Vec::pop).unwrap_or(usual)]),
            None => saved += line,
        }
    }
    saved
}
