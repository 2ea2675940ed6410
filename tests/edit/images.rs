//! What `edit set image` takes away.

use crate::{FILE, krmfn, project_with};

const ENTRY: &str = "images:\n- {name: web, newName: registry.example/web, newTag: '1', digest: 'sha256:aa'}\n";

#[test]
fn a_part_that_is_lost_is_named_and_the_hint_keeps_it() {
    for (argument, lost, hint) in [
        ("web:2", &["registry.example/web"][..], "web=*:2"),
        ("web@sha256:bb", &["registry.example/web"], "web=*@sha256:bb"),
        ("web=mirror.example/web", &["1", "sha256:aa"], "web=mirror.example/web:*@*"),
        ("web=*:*", &["sha256:aa"], "web=*:*@*"),
    ] {
        let tree = project_with(ENTRY);
        let said = krmfn(&tree, &format!("edit set image {argument} --strict")).failure();
        assert!(said.contains("[options-dropped]") && said.contains(&format!("write `{hint}`")), "{said}");
        krmfn(&tree, &format!("edit set image {hint} --strict")).success();
        for part in lost {
            assert!(said.contains(&format!("`{part}`")) && tree.read(FILE).contains(part), "{argument}: {said}");
        }
    }
}

#[test]
fn a_part_that_is_replaced_is_no_loss() {
    for argument in ["web=*:2", "web=web:2", "web=mirror.example/web@sha256:bb", "other:2"] {
        krmfn(&project_with(ENTRY), &format!("edit set image {argument} --strict")).success();
    }
}

#[test]
fn a_second_entry_of_one_name_is_not_dropped_in_silence() {
    let tree = project_with("images:\n- {name: web, newTag: '1'}\n- {name: web, newName: registry.example/web}\n");
    let said = krmfn(&tree, "edit set image other:2 --strict").failure();
    assert!(said.contains("second entry for `web` with its `newName`"), "{said}");
}
