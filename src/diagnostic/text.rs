//! Users' text, made fit for a terminal.

/// With `stand_in` for each character that could steer a terminal.
pub fn printable(text: &str, stand_in: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), stand_in)
}

/// For a column of a table. The standard formatter panics at a width above 65,535.
pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.chars().count()))
}
