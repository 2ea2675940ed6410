//! The example in testdata/appset/branches, and the commands that docs/appset.md runs on it.

use crate::mock::Mock;
use crate::support::{Run, Tree, repository, run, testdata};
use crate::{cases, read};

pub const REPO: &str = "branches/deploy";

/// One of the example's files, pointed at the mock and the lab.
pub fn for_mock(file: &str) -> String {
    let text = read(&format!("branches/{file}")).replace("https://git.example.com/acme/deploy.git", "LAB_REPO");
    text.replace("https://git.example.com", "MOCK_URL")
}

/// The ApplicationSet, with the generators that a warning proposes in the place of its own.
pub fn renested(set: &str, warning: &str) -> String {
    let lines: Vec<_> = warning.split_once("this nesting:\n").expect(warning).1.lines().collect();
    let margin = lines[0].find("- ").unwrap();
    let nesting = lines.iter().map_while(|line| line.get(margin..).filter(|text| text.starts_with([' ', '-'])));
    let nesting: String = nesting.map(|line| format!("  {line}\n")).collect();
    let (start, end) = (set.find("\n  generators:\n").unwrap(), set.find("\n  template:\n").unwrap());
    format!("{}\n  generators:\n{nesting}{}", &set[..start], &set[end + 1..])
}

/// The commands in the manual's `sh` blocks.
fn documented() -> Vec<String> {
    let manual = std::fs::read_to_string(repository().join("docs/appset.md")).unwrap().replace("\\\n", "");
    let blocks = manual.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    blocks.flat_map(str::lines).map(str::to_owned).collect()
}

fn run_documented(tree: &Tree, command: &str) -> Run {
    let words: Vec<_> = command.split_whitespace().collect();
    assert_eq!(words[..2], ["krmfn", "appset"]);
    tree.krmfn(&[&words[1..], &["--offline"]].concat())
}

#[test]
fn the_documented_commands_give_each_branch_its_own_image() {
    let tree = Tree::new(&[]);
    run(tree.command("cp").arg("-R").arg(testdata("appset/branches/.")).arg(".")).success();
    let commands = documented();
    assert_eq!(commands.len(), 4);
    for command in commands {
        let run = run_documented(&tree, &command);
        assert_eq!(run.stderr.contains("warning"), command.contains("misnested"), "{command}: {}", run.stderr);
        assert_eq!(run.success().is_empty(), command.contains("-o out"), "{command}");
    }
    for (branch, case, tag) in
        [("main", 4100, "2.4.0"), ("checkout", 4101, "2.5.0-checkout.3"), ("search", 4102, "2.5.0-search.1")]
    {
        let manifests = tree.read(&format!("out/storefront-{branch}/manifests.yaml"));
        assert!(manifests.contains(&format!("image: registry.example.com/storefront:{tag}\n")), "{manifests}");
        assert!(manifests.contains(&format!("example.com/case: '{case}: ")), "{manifests}");
    }
}

#[test]
fn both_nestings_and_the_proposed_one_render_alike() {
    let (mock, misnested) = (Mock::start(), for_mock("misnested.yaml"));
    let render = |text: &str| cases::expand(text, REPO, &mock, &["--render"]);
    let (expected, warned) = (render(&for_mock("appset.yaml")), render(&misnested));
    let proposed = render(&renested(&misnested, &warned.stderr));
    assert_eq!((expected.stderr.as_str(), proposed.stderr.as_str()), ("", ""));
    assert_eq!([&warned.stdout, &proposed.stdout], [&expected.success(); 2]);
}
