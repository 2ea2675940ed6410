//! A schema that stays text must be read and printed like one that is parsed at once.

use fastrand::Rng;

use super::{outline_with, source};
use crate::diagnostic::Span;
use crate::yaml::parse::{self, MAX_DEPTH, SCHEMA_KEY};
use crate::yaml::{Entry, Node, Style, emit};

const KEYS: [&str; 12] = ["type", "items", "a", "Z", "a2", "a10", "x-y", "a#b", "a_b", "aB", "description", "enum"];
const ODD_KEYS: [&str; 7] = ["y", "null", "$ref", "1", "a b", "a:b", "<<"];
const SCALARS: &str = "true false True yes null ~ 0 -1 0o17 0755 1.0 1e6 2001-01-01 1:30 << --- - = {} []";
const PIECES: [&str; 22] = [
    " ", "  ", "\n", "\n\n", "\n ", ": ", " #", ":", "#", "- ", "'", "\"", "\\", "[", "&", "*", "|", "é", "\t",
    "\u{a0}", "😀", "7",
];
const EDITS: [&str; 19] = [
    " ", "  ", "\n", "\t", "# c\n", " # c", "- ", ": ", "&a ", "*a", "!!str ", "\r", "+", "z", ">", "|", "\n\n", "\"",
    "\u{2028}",
];

fn value(random: &mut Rng, depth: usize) -> Node {
    match random.u8(..if depth == 0 { 5 } else { 9 }) {
        0 => Node::untyped(random.choice(SCALARS.split(' ').collect::<Vec<_>>()).unwrap()),
        1 => Node::string(random.choice(SCALARS.split(' ').collect::<Vec<_>>()).unwrap()),
        2..5 => {
            let pieces =
                [random.choice(PIECES).unwrap(), random.choice(["\n", "."]).unwrap(), "Some", " text", " more"];
            let count = random.choice([1, 2, 5, 18, 60]).unwrap();
            Node::string((0..count).map(|_| random.choice(pieces).unwrap()).collect::<String>())
        }
        5 => Node::seq((0..random.usize(..3)).map(|_| value(random, depth - 1))),
        _ => map(random, depth - 1, 0),
    }
}

fn map(random: &mut Rng, depth: usize, fewest: usize) -> Node {
    let count = random.usize(fewest..4);
    let mut keys = random.choose_multiple(KEYS, count);
    keys.extend(random.choice(ODD_KEYS).filter(|_| random.u8(..30) == 0));
    Node::map(keys.into_iter().map(|key| Entry::new(key, value(random, depth))))
}

fn printed(node: &Node) -> Result<String, String> {
    let mut text = Vec::new();
    emit::manifest(node, &mut text).map_err(|error| error.message.clone())?;
    Ok(String::from_utf8(text).unwrap())
}

fn edited(random: &mut Rng, text: &str) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    let (at, other) = (random.usize(1..lines.len()), random.usize(1..lines.len()));
    let places =
        [0, lines[at].len() - lines[at].trim_start().len(), lines[at].len() - 1, random.usize(..lines[at].len())];
    let place = lines[at].floor_char_boundary(random.choice(places).unwrap().min(lines[at].len() - 1));
    match random.u8(..7) {
        0 => lines.swap(at, other),
        1 => lines.insert(at, lines[at].clone()),
        2 => lines.truncate(at),
        3 => drop(lines[at].remove(place)),
        _ => lines[at].insert_str(place, random.choice(EDITS).unwrap()),
    }
    lines.concat()
}

fn schema_of(document: &Node) -> Option<&Node> {
    document.get_path(&["spec", "versions"])?.items().first()?.get_path(&["schema", SCHEMA_KEY])
}

/// Returns whether the schema stayed text.
fn compare(text: &str) -> bool {
    let source = source(text);
    let read = |documents: crate::diagnostic::Result<Vec<Node>>| documents.map_err(|error| error.span());
    let (quick, general) = (read(parse::resources_to_print(&source)), read(parse::resources(&source)));
    let stayed_text = quick.iter().flatten().filter_map(schema_of).any(|schema| schema.unparsed().is_some());
    let all_about = |documents: &Result<Vec<Node>, Span>| {
        let details = |node: &Node| format!("{:?}", (node.span(), node.tag(), node.style(), node.decor()));
        let describe = |document: &Node| {
            let (deeper, in_flow) = (Node::seq([document.clone()]), document.clone().styled(Style::Flow));
            ([document, &deeper, &in_flow].map(printed), outline_with(document, &details))
        };
        documents.as_ref().map(|documents| documents.iter().map(describe).collect::<Vec<_>>()).map_err(|span| *span)
    };
    assert_eq!(all_about(&quick), all_about(&general), "{text}");
    stayed_text
}

fn definition(schema: Node, is_last: bool) -> Node {
    let only = |key, value| Node::map([Entry::new(key, value)]);
    let mut version = only("schema", only(SCHEMA_KEY, schema));
    (!is_last).then(|| version.insert("served", Node::bool(true)));
    only("spec", only("versions", Node::seq([version])))
}

/// As other tools write it: with indented lists, long lines unfolded, and another step of indentation.
fn laid_out(random: &mut Rng, node: &Node, indent: usize, text: &mut String) {
    for entry in node.entries() {
        let margin = if text.ends_with("- ") { 0 } else { indent };
        *text += &format!("{:margin$}{}:", "", entry.key.text());
        let inner = indent + if entry.value.is_seq() { random.usize(..3) } else { random.usize(1..5) };
        if entry.value.is_scalar() || entry.value.is_vacant() {
            *text += &format!(" {}", leaf(&entry.value, indent));
        } else {
            text.push('\n');
            laid_out(random, &entry.value, inner, text);
        }
    }
    for item in node.items() {
        *text += &format!("{:indent$}- ", "");
        if item.entries().is_empty() { *text += &leaf(item, indent) } else { laid_out(random, item, indent + 2, text) }
    }
}

fn leaf(node: &Node, indent: usize) -> String {
    emit::styled(node).trim_end_matches('\n').replace("\n ", &format!("\n {:indent$}", "")) + "\n"
}

#[test]
fn random_schemas_and_slips_in_them_read_and_print_the_same_either_way() {
    let mut random = Rng::with_seed(1);
    let (rounds, mut stayed_text) = (400, [0; 4]);
    for _ in 0..rounds {
        let document = definition(map(&mut random, 3, 1), random.bool());
        let Ok(ours) = printed(&document) else { continue };
        let mut theirs = String::new();
        laid_out(&mut random, &parse::verbatim(&source(&ours)).unwrap().unwrap(), 0, &mut theirs);
        for (count, text) in stayed_text.chunks_mut(2).zip([ours, theirs]) {
            count[0] += usize::from(compare(&text));
            count[1] += (0..6).filter(|_| compare(&edited(&mut random, &text))).count();
        }
    }
    assert!(stayed_text.iter().all(|count| *count > rounds / 3), "only {stayed_text:?} stayed text");
}

#[test]
fn a_schema_that_is_written_to_is_printed_anew_and_its_copies_are_not() {
    let text = printed(&definition(Node::map([Entry::new("type", Node::string("object"))]), true)).unwrap();
    let original = parse::resources_to_print(&source(&text)).unwrap().remove(0);
    let mut changed = schema_of(&original).unwrap().clone();
    changed.insert("x-open", Node::bool(true));
    assert!(schema_of(&original).unwrap().unparsed().is_some());
    assert_eq!(printed(&definition(changed, true)), Ok(format!("{text}        x-open: true\n")));
    assert_eq!(printed(&original), Ok(text));
}

#[test]
fn the_limit_on_depth_holds_in_a_schema() {
    let nested = |depth: usize, last: &str| {
        let levels: String = (5..depth).map(|level| format!("\n{}a:", "  ".repeat(level))).collect();
        source(&format!("spec:\n  versions:\n  - schema:\n      {SCHEMA_KEY}:{levels} {last}\n"))
    };
    let check = move || {
        let deepest = parse::resources_to_print(&nested(MAX_DEPTH, "b")).unwrap();
        assert!(schema_of(&deepest[0]).unwrap().unparsed().is_some());
        assert!(parse::resources_to_print(&nested(MAX_DEPTH, "{}")).is_err());
        assert!(parse::resources_to_print(&nested(MAX_DEPTH + 1, "b")).is_err());
    };
    std::thread::Builder::new().stack_size(16 << 20).spawn(check).unwrap().join().unwrap();
}
