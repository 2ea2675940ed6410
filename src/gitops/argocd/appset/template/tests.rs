use super::*;

fn render(text: &str) -> Result<Rendered, Error> {
    let params = Dict::from_iter([("name", Value::text("web")), ("count", Value::Float(3.0))]);
    Engine::new(Some(MissingKey::Invalid)).render(&text.into(), &params)
}

#[test]
fn a_template_that_runs_away_is_stopped() {
    for text in [
        r#"{{define "a"}}{{template "a"}}{{end}}{{template "a"}}"#,
        "{{range 2000}}{{range 2000}}{{end}}{{end}}",
        r#"{{$s := "x"}}{{range 100}}{{$s = cat $s $s}}{{end}}"#,
        "{{$l := list}}{{range 1000}}{{$l = list $l}}{{end}}",
        r#"{{repeat 9999999999999 "x"}}"#,
        "{{until 9999999999999}}",
        r#"{{set . "self" .}}"#,
    ] {
        assert!(matches!(render(text), Err(Error::Other { .. })), "{text}");
    }
}

#[test]
fn no_arguments_make_a_function_panic() {
    const NAMES: &str = "abbrev abbrevboth substr trunc wrap wrapWith splitn slice chunk div mod divf round seq untilStep \
        indent index printf dig regexSplit regexFindAll slugify semver semverCompare b64dec b32dec urlParse urlJoin \
        snakecase camelcase fromYaml toYaml int merge set";
    const ARGUMENTS: &str = r#"0 1 -1 5 9 -9223372036854775807 9223372036854775807 1e308 "" "é" "éé-ééé_éééé9A" "%[9]*d%" ">=" ".*" nil true . .absent (list) (list.1)"#;
    let (names, arguments): (Vec<_>, Vec<_>) = (NAMES.split(' ').collect(), ARGUMENTS.split(' ').collect());
    let (mut random, mut successes) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..10_000 {
        let chosen: Vec<_> = (0..random.usize(1..4)).map(|_| arguments[random.usize(..arguments.len())]).collect();
        let text = format!("{{{{{} {}}}}}", names[random.usize(..names.len())], chosen.join(" "));
        successes += usize::from(render(&text.replace("list.1", "list 1 2")).is_ok());
    }
    assert!(successes > 300, "{successes}");
}
