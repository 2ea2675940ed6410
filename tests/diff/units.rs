//! Units that come, go, break or cannot be rendered, and the exit code.

use crate::shop::{Shop, causes, text};

const REMOTE: &str = "- https://git.example.com/acme/other//base?ref=v1\n";

fn statuses(shop: &Shop) -> Vec<String> {
    let line =
        |unit: &serde_json::Value| format!("{} {} @ {}", text(&unit["path"]), text(&unit["status"]), causes(unit));
    shop.units(&[]).iter().map(line).collect()
}

#[test]
fn the_exit_code_tells_of_a_change_only_when_asked() {
    let shop = Shop::new(&[]);
    assert_eq!(shop.diff(&["--exit-code"]).code, 0);
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    assert_eq!((shop.diff(&[]).code, shop.diff(&["--exit-code"]).code), (0, 2));
    shop.append("dev/kustomization.yaml", "- gone.yaml\n");
    assert_eq!(shop.diff(&["--exit-code"]).code, 1);
    assert_eq!(statuses(&shop), ["dev broken @ dev/kustomization.yaml:4", "prod changed @ ", "stage changed @ "]);
}

#[test]
fn a_unit_that_was_broken_already_is_not_held_against_the_change() {
    let shop = Shop::new(&[]);
    shop.append("dev/kustomization.yaml", "- gone.yaml\n");
    shop.commit();
    shop.replace("dev/kustomization.yaml", "namespace: dev", "namespace: test");
    assert!(shop.diff(&["--exit-code"]).success().contains("it failed before this change too"));
    assert!(statuses(&shop).is_empty());
    shop.write("dev/gone.yaml", "");
    assert!(shop.diff(&[]).success().contains("Kustomization dev renders again"));
}

#[test]
fn a_unit_that_needs_the_network_is_skipped_with_its_edits() {
    let shop = Shop::new(&[]);
    shop.append("dev/kustomization.yaml", REMOTE);
    assert_eq!(shop.diff(&[]).code, 1);
    shop.commit();
    shop.replace("dev/kustomization.yaml", "v1", "v2");
    assert_eq!(statuses(&shop), ["dev skipped @ dev/kustomization.yaml:4"]);
    assert_eq!((shop.diff(&[]).code, shop.diff(&["--strict"]).code), (0, 1));
}

#[test]
fn so_is_one_that_is_skipped_before_it_comes_to_read_the_edited_file() {
    let shop = Shop::new(&[("dev/values.yaml", "a: 1\n")]);
    shop.append("dev/kustomization.yaml", "helmCharts: [{name: app, valuesFile: values.yaml}]\n");
    shop.commit();
    shop.write("dev/values.yaml", "a: 2\n");
    assert!(statuses(&shop)[0].starts_with("dev skipped"));
}

#[test]
fn a_renamed_folder_hands_its_resources_over() {
    let shop = Shop::with_resources("apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n");
    shop.git(&["mv", "prod", "live"]);
    assert_eq!(
        statuses(&shop),
        ["live added @ live/kustomization.yaml:1", "prod removed @ prod/kustomization.yaml:1-"]
    );
    let report = shop.diff(&[]).success();
    for said in ["prod/data moves to live", "Kustomization live appears", "Kustomization prod goes away"] {
        assert!(report.contains(said), "{report}");
    }
}

#[test]
fn a_file_that_git_ignores_is_the_same_on_both_sides() {
    let shop = Shop::new(&[(".gitignore", "local/\n"), ("prod/local/db.env", "A=b\n")]);
    shop.append("prod/kustomization.yaml", "secretGenerator: [{name: db, envs: [local/db.env]}]\n");
    shop.commit();
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    assert_eq!(shop.changes(), ["spec.replicas: 2 > 3 @ base/web.yaml:6"]);
}

#[test]
fn a_path_that_holds_no_unit_gives_no_silent_all_clear() {
    let shop = Shop::new(&[]);
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    let run = shop.diff(&["base/web.yaml"]);
    assert!(run.stderr.contains("warning[no-units]") && run.stderr.contains("not what was edited"), "{}", run.stderr);
}

#[test]
fn line_ends_that_git_converted_are_no_change_when_the_file_is_saved_again() {
    let shop = Shop::new(&[("prod/a.txt", "a\nb\n")]);
    shop.append("prod/kustomization.yaml", "configMapGenerator: [{name: text, files: [a.txt]}]\n");
    shop.commit();
    shop.write("prod/a.txt", "a\r\nb\r\n");
    assert_eq!(statuses(&shop), ["prod changed @ "]);
    shop.git(&["-c", "core.autocrlf=true", "add", "prod/a.txt"]);
    shop.write("prod/a.txt", "a\r\nb\r\n");
    assert_eq!(shop.diff(&["--exit-code"]).code, 0);
}
