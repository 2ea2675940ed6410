use super::evaluate::{Outcome, Stop, evaluate};
use super::syntax::{Unparsed, parse};
use super::value::Value;
use crate::kube::validation::custom::patterns::Patterns;

fn run(text: &str) -> Outcome {
    evaluate(&parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}")), Vec::new(), &Patterns::default())
}

#[test]
fn expressions_mean_what_they_do_on_the_server() {
    for text in [
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 2 == -1 && 2 -1 == 1 && 0x1F == 31 && 1e3 == 1000.0 && 1u < 2",
        "-9223372036854775808 < 0 && .5 == 0.5 && !!true // a comment",
        r#"r'\d' == '\\d' && "\x41\101\u0041" == 'AAA' && '''a'b''' == "a'b" && size(b'\xff') == 1"#,
        "size('né') == 2 && !'٣'.matches(r'\\d') && 'a1b22'.findAll('[0-9]+') == ['1', '22']",
        "(1 / 0 == 1 || true) && !(1 / 0 == 1 && false) && ![0, 2].all(n, 4 / n == 1)",
        "{'a': 1}.?b.orValue(2) == 2 && {'a': {'b': 1}}.?a.b.value() == 1 && ![1][?3].hasValue()",
        "[?optional.none(), 1] == [1] && optional.of(1).optMap(n, n + 1).value() == 2",
        "[5, 6].all(i, n, n == i + 5) && {'a': 1}.exists(k, v, k == 'a' && v == 1) && [1, 2].exists_one(n, n > 1)",
        "[3, 1, 2].sortBy(n, -n) == [3, 2, 1] && [1, 2].map(n, n > 1, n * 2) == [4] && cel.bind(x, 2, x * x) == 4",
        "{'a': 1}.transformMap(k, v, v + 1) == {'a': 2} && 'a' in {'a': 1} && 2 in [1, 2]",
        "type(1) == int && type('') == string && has({'a-b': 1}.a__dash__b) && !has({'a': 1}.b)",
        "duration('1m30s') == duration('90s') && duration('1.5h').getMinutes() == 90 && duration('0') < duration('1ns')",
        "timestamp('2030-01-01T00:00:00Z') + duration('24h') > timestamp('2030-01-01T12:00:00Z')",
        "isURL('/path') && !isURL('example.com') && url('https://a.example:443/x?q=1').getPort() == '443'",
        "url('https://a.example/?q=1').getQuery()['q'] == ['1'] && url('https://[::1]:80').getHostname() == '::1'",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && cidr('10.0.0.0/8').containsIP(ip('10.1.2.3'))",
        "'a,b'.split(',').join('-') == 'a-b' && sets.contains([1, 2], [2]) && [1, 2].sum() == 3",
        "!format.dns1123Label().validate('web').hasValue() && format.dns1123Label().validate('W').hasValue()",
    ] {
        assert!(matches!(run(text), Ok(Value::Bool(true))), "{text}: {:?}", run(text));
    }
}

#[test]
fn what_the_server_fails_on_is_told_from_what_is_not_known() {
    for text in
        ["{'a': 1}.b", "[1][1]", "9223372036854775807 + 1", "duration('1d')", "quantity('1GB')", "int('a')", "'a' < 1"]
    {
        assert!(matches!(run(text), Err(Stop::Fails(_))), "{text}: {:?}", run(text));
    }
    let endless = "lists.range(9999).all(a, lists.range(9999).all(b, true))";
    let zoned = "timestamp('2030-01-01T00:00:00Z').getHours('Europe/Paris')";
    for text in [zoned, "inventedLater(1)", "inventedLater(1) || 1 / 0 == 1", "lists.range(9999999999)", endless] {
        assert!(matches!(run(text), Err(Stop::Unsupported)), "{text}");
    }
}

#[test]
fn bad_syntax_is_named_and_great_depth_is_left_alone() {
    for text in ["a and b", "a = 1", "(a", "'a", "a.", "a ? b", r"'\d'", "1 +", "99999999999999999999", "if", "é"] {
        assert!(matches!(parse(text), Err(Unparsed::Malformed(_))), "{text}");
    }
    for text in ["(".repeat(9999), "!".repeat(9999), "1+".repeat(9999), "a.".repeat(9999)] {
        assert!(matches!(parse(&text), Err(Unparsed::Unsupported)));
    }
}

#[test]
fn no_text_panics() {
    let tokens = [
        "1", "-", ".", "0x", "e", "u", "'", "\"", "\\", "r", "(", ")", "[", "]", "{", "}", "?", ":", ",", "é", "all",
        "+",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut evaluated = 0;
    for _ in 0..50_000 {
        let text: String = (0..random.usize(1..8)).map(|_| tokens[random.usize(..tokens.len())]).collect();
        evaluated +=
            usize::from(parse(&text).is_ok_and(|expr| evaluate(&expr, Vec::new(), &Patterns::default()).is_ok()));
    }
    assert!(evaluated > 100);
}
