//! Users' text, made fit for a terminal and for the log of a CI job.

/// Controls, and the marks that end a line or turn its direction.
pub(super) fn steers_a_terminal(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// With `stand_in` for each character that could steer a terminal. It keeps its lines.
pub fn printable(text: &str, stand_in: &str) -> String {
    without_ci_commands(&text.replace(|character| steers_a_terminal(character) && character != '\n', stand_in))
}

/// A name, with escapes for what would break its line or steer a terminal.
pub fn one_line(name: &str) -> String {
    if name.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return name.to_owned();
    }
    let mut line = String::with_capacity(name.len());
    for character in name.chars() {
        if steers_a_terminal(character) { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line
}

/// GitHub Actions obeys a line that starts with `::`, and it and Azure Pipelines obey `##[` or `##vso[` anywhere.
pub(super) fn without_ci_commands(text: &str) -> String {
    // A message's own `:::` before a file name starts no command.
    let is_command = |line: &str| line.starts_with("::") && !line.starts_with("::: ");
    let line =
        |line: &str| if is_command(line.trim_start()) { line.replacen("::", "\\::", 1) } else { line.to_owned() };
    text.split_inclusive('\n').map(line).collect::<String>().replace("##[", "##\\[").replace("##vso[", "##vso\\[")
}

/// For a column of a table. The standard formatter panics at a width above 65,535.
pub fn padded(text: &str, width: usize) -> String {
    let text = one_line(text);
    let padding = " ".repeat(width.saturating_sub(text.chars().count()));
    text + &padding
}
