use super::source;
use crate::yaml::parse::{self, MAX_ALIAS_BYTES, MAX_ALIAS_NODES, MAX_DEPTH};

fn refusal(text: &str) -> String {
    let Err(error) = parse::documents(&source(text)) else { panic!("accepted") };
    error.message.clone()
}

fn brackets(depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth))
}

/// Anchors of which each holds the one before ten times.
fn tenfold(leaf: &str, levels: usize) -> String {
    let level = |index: usize| format!("- &a{} [{}]\n", index + 1, format!("*a{index}, ").repeat(10));
    format!("- &a0 {leaf}\n{}", (0..levels).map(level).collect::<String>())
}

#[test]
fn nesting_is_limited_to_what_fits_a_thread_stack() {
    let forms: [fn(usize) -> String; 6] = [
        |depth| brackets(depth, ""),
        |depth| format!("{}b{}", "{a: &x !t ".repeat(depth), "}".repeat(depth)),
        |depth| "- ".repeat(depth),
        |depth| "? ".repeat(depth),
        |depth| (0..depth).map(|level| format!("{}'a': &x\n", " ".repeat(level))).collect(),
        |depth| format!("- &x {}\n- {}", brackets(depth / 2, ""), brackets(depth - depth / 2 - 1, "*x")),
    ];
    let check = move || {
        for form in forms {
            assert_eq!(parse::documents(&source(&form(MAX_DEPTH))).unwrap().len(), 1);
            assert!(refusal(&form(MAX_DEPTH + 1)).contains(&format!("limit of {MAX_DEPTH} levels")));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn aliases_are_limited_in_number_and_in_bytes() {
    assert!(refusal(&tenfold("x", 30)).contains(&format!("limit of {MAX_ALIAS_NODES} values")));
    assert!(refusal(&tenfold(&"x".repeat(10_000), 4)).contains(&format!("limit of {} MiB", MAX_ALIAS_BYTES >> 20)));
}

#[test]
fn the_documents_of_a_file_share_the_limit_on_aliases() {
    let document = tenfold(&"x".repeat(40_000), 3);
    assert_eq!(parse::documents(&source(&document)).unwrap().len(), 1);
    assert!(refusal(&[document.as_str(); 3].join("---\n")).contains("MiB"));
}
