//! Each file in testdata/appset/diagnostics is a mistake. Its first line may give arguments after `# args:`.

use crate::support::{Tree, run, testdata};

#[test]
fn mistakes_are_explained() {
    insta::glob!("../../testdata/appset/diagnostics", "*.yaml", |file| {
        let (text, tree) = (std::fs::read_to_string(file).unwrap(), Tree::new(&[]));
        run(tree.command("cp").arg("-R").arg(testdata("appset/repo/.")).arg(".")).success();
        tree.write("apps.yaml", &text);
        let args = text.lines().next().and_then(|line| line.strip_prefix("# args: ")).unwrap_or("");
        let run = crate::appset(&tree, &args.split_whitespace().collect::<Vec<_>>());
        let is_warning = file.file_name().unwrap().to_string_lossy().starts_with("warn-");
        assert_eq!(run.code, i32::from(!is_warning), "{}", run.stderr);
        assert!(is_warning || run.stdout.is_empty());
        insta::assert_snapshot!(run.stderr);
    });
}
