//! `krmfn hydrate`, and the folder that it keeps.

use crate::shop::{OVERLAYS, application, application_set, config_map, folders_generator, shop};
use crate::support::Tree;

fn files_in_out(tree: &Tree) -> Vec<String> {
    let listed = tree.git("ls-files -o out");
    listed
        .lines()
        .filter_map(|file| Some(file.strip_prefix("out/")?.strip_suffix("/manifests.yaml")?.to_owned()))
        .collect()
}

#[test]
fn each_unit_has_what_build_prints() {
    let tree = shop();
    let built = OVERLAYS.map(|overlay| tree.krmfn(&["build", overlay]).success());
    let stream = OVERLAYS.iter().zip(&built).map(|(overlay, text)| format!("---\n# Unit: {overlay}\n{text}"));
    assert_eq!(tree.ask("hydrate").success(), stream.collect::<String>());
    assert_eq!(tree.ask("hydrate -o out").success(), "");
    assert_eq!(OVERLAYS.map(|overlay| tree.read(&format!("out/{overlay}/manifests.yaml"))), built);
}

#[test]
fn a_failure_leaves_the_folder_as_it_was_and_the_stream_without_that_unit() {
    let tree = shop();
    tree.ask("hydrate -o out").success();
    let before = tree.read("out/overlays/prod/manifests.yaml");
    tree.write("base/web.yaml", config_map("web", "two"));
    tree.append("overlays/dev/kustomization.yaml", "patches: [{path: gone.yaml}]\n");
    assert!(tree.ask("hydrate -o out").failure().contains("nothing in `out` was changed"));
    assert_eq!(tree.read("out/overlays/prod/manifests.yaml"), before);
    let run = tree.ask("hydrate");
    assert_eq!((run.code, run.stdout.matches("# Unit").count()), (1, 2));
}

#[test]
fn only_the_files_of_units_that_are_gone_are_removed() {
    let tree = shop();
    tree.ask("hydrate -o out").success();
    tree.write("out/overlays/dev/NOTES.md", "Mine.");
    tree.ask("hydrate overlays/prod -o out").success();
    assert_eq!(files_in_out(&tree), OVERLAYS);
    tree.remove("overlays/dev");
    tree.remove("overlays/stage");
    tree.write(
        "overlays/prod/kustomization.yaml",
        "resources: [../../base, 'https://git.example.com/acme/x//base?ref=v1']",
    );
    tree.ask("hydrate -o out").success();
    assert_eq!(files_in_out(&tree), ["overlays/prod"]);
    assert!(tree.path("out/overlays/dev/NOTES.md").exists() && !tree.path("out/overlays/stage").exists());
}

#[test]
fn the_output_is_not_searched_and_what_a_skipped_set_made_stays() {
    let tree = shop();
    tree.write("root.yaml", application("root", "path: apps"));
    tree.write("apps/set.yaml", application_set(&folders_generator("overlays/*")));
    tree.ask("hydrate -o out").success();
    let written = files_in_out(&tree);
    assert_eq!(written[0], "application/root/application/web-dev");
    assert_eq!(tree.list("").len(), 4);
    tree.write("apps/set.yaml", application_set(&folders_generator("overlays/*").replace("deploy", "other")));
    tree.ask("hydrate root.yaml -o out").success();
    assert_eq!(files_in_out(&tree), written);
}

#[test]
fn no_name_link_or_record_leads_to_a_file_of_the_user() {
    let tree = shop();
    tree.write("app.yaml", application("'../../../base'", "path: overlays/dev"));
    tree.ask("hydrate app.yaml -o out").success();
    assert_eq!(files_in_out(&tree), ["application/.._.._.._base"]);

    tree.write("out/overlays/prod/manifests.yaml", "mine");
    assert!(tree.ask("hydrate -o out").failure().contains("is in the way"));
    assert_eq!(tree.read("out/overlays/prod/manifests.yaml"), "mine");
    tree.remove("out/overlays");
    tree.link("out/overlays", "../overlays");
    assert!(tree.ask("hydrate -o out").failure().contains("symbolic link"));

    tree.write(
        "out/.krmfn-hydrated.json",
        r#"{"version": 1, "files": {"../manifests.yaml": {"origin": "a", "route": []}}}"#,
    );
    assert!(tree.ask("hydrate -o out").failure().contains("is damaged"));
    tree.write("out/.krmfn-hydrated.json", r#"{"version": 2, "files": 3}"#);
    assert!(tree.ask("hydrate -o out").failure().contains("newer krmfn"));
}

#[test]
fn a_record_of_the_first_version_is_read() {
    let tree = shop();
    tree.write("out/old/manifests.yaml", "");
    tree.write(
        "out/.krmfn-hydrated.json",
        r#"{"version": 1, "files": {"old/manifests.yaml": {"origin": "old", "route": ["old"]}}}"#,
    );
    tree.ask("hydrate -o out").success();
    assert_eq!(files_in_out(&tree), OVERLAYS);
}
