//! The reports for people.

use crate::shop::Shop;
use crate::support::{KRMFN, run};

#[test]
fn one_edit_is_one_hunk_whatever_each_overlay_calls_the_resource() {
    let shop = Shop::new(&[]);
    for number in 0..20 {
        shop.write(&format!("t{number}/kustomization.yaml"), format!("resources: [../base]\nnamePrefix: t{number}-\n"));
    }
    shop.commit();
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    assert_eq!(
        shop.diff(&[]).success(),
        "Units: 23 changed, of 23. Resources: 23 changed.\n\nChanges\n~ Deployment web\n  \
         in dev, prod, stage, t0, t1, t10 and 17 more\n  spec.replicas  ← base/web.yaml:6\n    - 2\n    + 3\n"
    );
}

#[test]
fn the_same_edit_in_each_overlay_is_one_hunk_too() {
    let shop = Shop::new(&[]);
    for overlay in ["dev", "prod"] {
        shop.append(&format!("{overlay}/kustomization.yaml"), "replicas: [{name: web, count: 5}]\n");
    }
    let report = shop.diff(&[]).success();
    assert_eq!(report.matches("+ 5").count(), 1);
    assert!(report.contains("← dev/kustomization.yaml:4, prod/kustomization.yaml:4\n"), "{report}");
}

#[test]
fn a_resource_that_takes_another_s_place_is_shown_by_what_differs() {
    let shop = Shop::new(&[]);
    shop.append("prod/kustomization.yaml", "nameSuffix: -x\n");
    let report = shop.diff(&[]).success();
    assert!(
        report.contains("prod/web are removed") && report.contains("  metadata.name\n    - web\n    + web-x\n"),
        "{report}"
    );
    assert!(!report.contains("replicas"), "{report}");
}

#[test]
fn dangers_come_first_and_the_gravest_of_them() {
    let shop = Shop::with_resources(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n---\n\
         apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: agent}\nspec:\n  selector: {matchLabels: {app: a}}\n",
    );
    shop.replace("base/more.yaml", "PersistentVolumeClaim", "ServiceAccount");
    shop.replace("base/more.yaml", "app: a", "app: b");
    shop.replace("base/web.yaml", "1.0.0", "1.1.0");
    let report = shop.diff(&[]).success();
    let dangers: Vec<&str> =
        report.lines().take_while(|line| *line != "Changes").filter(|it| it.starts_with('!')).collect();
    assert_eq!(
        dangers,
        [
            "! PersistentVolumeClaim data is deleted, and with it perhaps its data  ← base/more.yaml:2",
            "! DaemonSet agent changes an immutable field, spec.selector.matchLabels[app]  ← base/more.yaml:9",
            "! Deployment web restarts its pods  ← base/web.yaml:15",
        ]
    );
}

#[test]
fn users_text_stays_inside_code() {
    let shop = Shop::with_resources("");
    let name = "a``` <img src=x> @all";
    let text = r#""one\n```\n</details>\n# two\e[2J\n""#;
    shop.write(
        "base/more.yaml",
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: '{name}'}}\ndata: {{a: {text}}}\n"),
    );
    shop.commit();
    shop.replace("base/more.yaml", "# two", "`````");
    let report = shop.diff(&["--format", "markdown"]).success();
    assert!(report.contains(&format!("```` ConfigMap {name} ````")), "{report}");
    let block = report.split_once("\n``````diff\n").unwrap().1.strip_suffix("\n``````\n").unwrap();
    assert!(block.contains("  </details>\n") && !block.contains("``````"), "{report}");
    assert!(!report.contains('\x1b') && !shop.diff(&[]).success().contains('\x1b'));
}

#[test]
fn markdown_is_cut_to_fit_a_comment_and_says_so() {
    let shop = Shop::with_resources("");
    let map = |number| format!("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: é{number}}}}}\n");
    shop.write("base/more.yaml", (0..1000).map(map).collect::<String>());
    let report = shop.diff(&["--format", "markdown"]).success();
    assert!((50_000..65_000).contains(&report.len()), "{}", report.len());
    assert!(report.contains("3,000 added") && report.contains("This report is cut"));
    assert_eq!(report.matches("```diff\n").count(), report.matches("\n```\n").count());
}

#[test]
fn colour_marks_the_part_that_differs() {
    let shop = Shop::new(&[]);
    shop.replace("base/web.yaml", "1.0.0", "1.1.0");
    let forced = || {
        let mut command = shop.command(KRMFN);
        command.args(["diff", "HEAD"]).env("CLICOLOR_FORCE", "1");
        command
    };
    assert!(run(&mut forced()).success().contains("web:1.\x1b[0m\x1b[32;7m1\x1b[0m"));
    assert_eq!(run(forced().env("NO_COLOR", "1")).success(), shop.diff(&[]).success());
}
