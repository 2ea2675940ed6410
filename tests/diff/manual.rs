//! The transcripts of the README and of docs/diff.md.

use crate::shop::Shop;
use crate::support::{KRMFN, Tree, repository, run, testdata};

#[test]
fn transcripts_show_what_is_printed() {
    for page in ["README.md", "docs/diff.md"] {
        let text = std::fs::read_to_string(repository().join(page)).unwrap();
        let blocks = text.split("```console\n").skip(1).map(|rest| rest.split("```\n").next().unwrap());
        let transcripts: Vec<&str> = blocks.filter(|block| block.contains("\n$ krmfn diff")).collect();
        assert!(!transcripts.is_empty(), "{page}");
        for transcript in transcripts {
            let clone = Shop(Tree::new(&[("testdata/.keep", "")]));
            run(clone.command("cp").arg("-R").arg(testdata("shop")).arg("testdata")).success();
            clone.git(&["init", "-q"]);
            clone.commit();
            let (commands, shown): (Vec<_>, Vec<_>) =
                transcript.split_inclusive('\n').partition(|it| it.starts_with("$ "));
            let script = commands.iter().fold(r#"krmfn() { "$0" "$@"; };"#.to_owned(), |all, line| all + &line[2..]);
            assert_eq!(run(clone.command("bash").args(["-ec", &script, KRMFN])).success(), shown.concat(), "{page}");
        }
    }
}
