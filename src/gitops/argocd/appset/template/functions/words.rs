//! Changes of case, and Argo CD's `normalize` and `slugify`.

use super::{Args, Function, Outcome, Value, ok};

pub const FUNCTIONS: &[Function] = &[
    ("upper", "s", |a| ok(a.str(0).chars().map(upper).collect::<String>())),
    ("lower", "s", |a| ok(a.str(0).chars().map(lower).collect::<String>())),
    ("swapcase", "s", |a| ok(a.str(0).chars().map(swap_case).collect::<String>())),
    ("title", "s", |a| ok(change_initials(a.str(0), |c| c.is_alphanumeric() || c == '_', upper))),
    ("untitle", "s", |a| ok(change_initials(a.str(0), |c| !c.is_whitespace(), lower))),
    ("initials", "s", |a| ok(a.str(0).split_whitespace().filter_map(|word| word.chars().next()).collect::<String>())),
    ("snakecase", "s", |a| ok(join_words(a.str(0), '_'))),
    ("kebabcase", "s", |a| ok(join_words(a.str(0), '-'))),
    ("camelcase", "s", |a| ok(pascal_case(a.str(0)))),
    ("normalize", "s", |a| ok(normalize(a.str(0)))),
    ("slugify", "aa*", slugify_arguments),
];

/// Go maps one character to one, so `ß` has no capital.
fn upper(c: char) -> char {
    let mut mapped = c.to_uppercase();
    if mapped.len() == 1 { mapped.next().unwrap_or(c) } else { c }
}

fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn swap_case(c: char) -> char {
    if c.is_uppercase() { lower(c) } else { upper(c) }
}

fn change_initials(text: &str, is_in_word: fn(char) -> bool, change: fn(char) -> char) -> String {
    let previous = std::iter::once(' ').chain(text.chars());
    text.chars().zip(previous).map(|(c, previous)| if is_in_word(previous) { c } else { change(c) }).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    Lower,
    Digit,
    Connector,
    Punctuation,
    Other,
}

fn class(c: char) -> Class {
    match c {
        '-' | '_' => Class::Connector,
        _ if c.is_whitespace() => Class::Connector,
        _ if c.is_uppercase() => Class::Upper,
        _ if c.is_lowercase() => Class::Lower,
        _ if c.is_numeric() => Class::Digit,
        _ if c.is_ascii_punctuation() && !"$+<=>^`|~".contains(c) => Class::Punctuation,
        _ => Class::Other,
    }
}

/// `HTTPServer` is two words. Digits end a word (`Bld4Floor`), unless small letters follow them (`HTTP2xx`).
fn join_words(text: &str, connector: char) -> String {
    use Class::{Connector, Digit, Lower, Punctuation, Upper};
    let classes: Vec<Class> = text.chars().map(class).collect();
    let (mut output, mut word_began_with_digit) = (String::new(), false);
    for (at, c) in text.chars().enumerate() {
        let after_run = || classes[at..].iter().find(|class| **class != Digit);
        let previous = at.checked_sub(1).map_or(Connector, |before| classes[before]);
        let begins_word = match (previous, classes[at]) {
            (Connector | Punctuation, _) | (_, Connector | Punctuation) | (Digit, Digit) | (Upper | Digit, Lower) => {
                false
            }
            (Upper, Upper) => classes.get(at + 1) == Some(&Lower),
            (_, Digit) => !word_began_with_digit && after_run() == Some(&Lower),
            (previous, current) => previous != current,
        };
        if begins_word || matches!(previous, Connector | Punctuation) {
            word_began_with_digit = classes[at] == Digit;
        }
        output.extend(begins_word.then_some(connector));
        output.push(if classes[at] == Connector { connector } else { lower(c) });
    }
    output
}

/// One connector before each word goes. A word that starts in capitals keeps only its first.
fn pascal_case(text: &str) -> String {
    let (mut output, mut begins_word, mut in_capitals, mut has_word) = (String::new(), true, false, false);
    for c in text.chars() {
        if class(c) == Class::Connector {
            output.push(c);
            begins_word = true;
        } else if begins_word {
            if has_word {
                output.pop();
            }
            output.push(upper(c));
            (begins_word, in_capitals, has_word) = (false, c.is_uppercase(), true);
        } else {
            in_capitals &= c.is_uppercase();
            output.push(if in_capitals { lower(c) } else { c });
        }
    }
    output
}

/// A name that DNS allows.
pub fn normalize(text: &str) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    text.chars().map(lower).map(allowed).take(253).collect::<String>().trim_matches(['-', '.']).to_owned()
}

/// Lower-case ASCII words, joined by hyphens.
pub fn slugify(text: &str, max_length: usize, keeps_words_whole: bool) -> String {
    let spelt = text.trim().replace('&', "and").replace('@', "at").replace(['"', '\'', '’'], "");
    let mut ascii = deunicode::deunicode_with_tofu(&spelt, "").to_ascii_lowercase();
    if !keeps_words_whole {
        ascii.truncate(max_length);
    }
    let words: Vec<_> = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-");
    if max_length > 0 && slug.len() > max_length {
        slug.truncate(slug[..=max_length].rfind('-').unwrap_or(max_length));
    }
    slug
}

fn slugify_arguments(arguments: Args) -> Outcome {
    let (max_length, keeps_words_whole, text) = match arguments.from(0) {
        [Value::Str(text)] => (50, true, text),
        [Value::Int(length), Value::Str(text)] => (*length, true, text),
        [Value::Int(length), Value::Bool(whole), Value::Str(text)] => (*length, *whole, text),
        _ => return Err("its arguments are `[LENGTH [WHOLE_WORDS]] TEXT`".to_owned()),
    };
    ok(slugify(&normalize(text), max_length.max(0) as usize, keeps_words_whole))
}
