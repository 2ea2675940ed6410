//! The manual's examples, and each command's.

use std::fs;
use std::process::Command;

use crate::support::{KRMFN, repository, run, testdata};

#[test]
fn the_example_builds_as_recorded() {
    let example = testdata("example/production");
    assert_eq!(
        run(Command::new(KRMFN).arg("build").arg(&example)).success(),
        fs::read_to_string(example.join("expected.yaml")).unwrap()
    );
}

#[test]
fn transcripts_show_what_is_printed() {
    for page in ["README.md", "docs/diagnostics.md", "docs/explain.md"] {
        let text = fs::read_to_string(repository().join(page)).unwrap();
        let transcripts: Vec<&str> =
            text.split("```console\n$ krmfn ").skip(1).map(|rest| rest.split("```\n").next().unwrap()).collect();
        assert!(!transcripts.is_empty(), "{page}");
        for (arguments, shown) in transcripts.iter().map(|transcript| transcript.split_once('\n').unwrap()) {
            let printed = run(Command::new(KRMFN).current_dir(repository()).args(arguments.split(' ')));
            assert_eq!(printed.stderr + &printed.stdout, shown, "{page}: {arguments}");
        }
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let mut commands = vec![Vec::<String>::new()];
    while let Some(command) = commands.pop() {
        let help = run(Command::new(KRMFN).args(&command).arg("--help")).success();
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names: Vec<&str> =
            listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
        assert!(!names.is_empty() || help.contains("Example"), "krmfn {}", command.join(" "));
        commands.extend(names.iter().map(|name| [&command[..], &[name.to_string()]].concat()));
    }
}
