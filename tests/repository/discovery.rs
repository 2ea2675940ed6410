//! Which kustomizations are units.

use tiny_http::Response;

use crate::shop::{NOTHING, OVERLAYS, config_map, shop};
use crate::support::{KRMFN, Tree, run, tool};

#[test]
fn bases_components_and_folders_of_plugins_are_no_units() {
    let tree = shop();
    tree.write(
        "extra/kustomization.yaml",
        "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, namePrefix: x-}",
    );
    tree.write("steps/kustomization.yml", "resources: [prefix.yaml]");
    tree.write("steps/prefix.yaml", "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: p}, prefix: p-, fieldSpecs: [{path: metadata/name}]}");
    tree.append("overlays/dev/kustomization.yaml", "transformers: [../../steps]\n");
    assert_eq!(tree.list_in("overlays/dev", ""), OVERLAYS);
}

#[test]
fn a_base_that_is_reached_by_a_link_is_used() {
    let tree = shop();
    tree.write("other/Kustomization", "resources: []");
    tree.link("alias", "other");
    tree.write("top/kustomization.yaml", "\u{feff}Bases:\r\n- ../alias/\r\n");
    assert_eq!(tree.list(""), [&OVERLAYS[..], &["top"]].concat());
}

#[test]
fn a_path_is_a_unit_or_a_folder_to_search() {
    let tree = shop();
    assert_eq!(tree.list("base base/ base/kustomization.yaml"), ["base"]);
    assert_eq!(tree.list("overlays overlays/dev"), OVERLAYS);
    assert_eq!(tree.list_in("overlays/dev", ". ../prod"), OVERLAYS[..2]);
    assert_eq!(tree.list("base/web.yaml"), NOTHING);
    assert!(tree.ask("list base/web.yaml").stderr.contains("[no-units]"));
    assert!(tree.ask("list overlays/prd").failure().contains("did you mean `prod`?"));
}

#[test]
fn what_git_ignores_is_searched_only_if_it_is_tracked_or_named() {
    let tree = shop();
    tree.write(".gitignore", "vendor/\noverlays/dev/\n");
    tree.write(".git/info/exclude", "mine\n");
    tree.write("vendor/old/kustomization.yaml", "resources: [../../base]");
    tree.write("mine/kustomization.yaml", "resources: [../base]");
    assert_eq!(tree.list(""), OVERLAYS);
    assert_eq!(tree.list("vendor"), ["vendor/old"]);
}

#[test]
fn kustomizations_that_only_use_each_other_do_not_vanish() {
    let tree =
        Tree::new(&[("a/kustomization.yaml", "resources: [../b]"), ("b/kustomization.yaml", "resources: [../a]")]);
    assert_eq!(tree.list(""), ["a (failed)"]);
}

#[test]
fn outside_git_a_folder_is_searched_and_its_bases_may_lie_anywhere() {
    let tree = shop();
    tree.remove(".git");
    assert_eq!(tree.list(""), OVERLAYS);
    assert_eq!(tree.list_in("overlays/dev", ""), ["."]);
    assert_eq!(tree.list_in("base", "../overlays"), ["dev", "prod", "stage"]);
    assert!(tree.ask("list --changed HEAD").failure().contains("not in a git repository"));
}

#[test]
fn a_path_in_another_repository_is_taken_there() {
    let (here, there) = (shop(), shop());
    assert_eq!(here.list(there.path("overlays/dev").to_str().unwrap()), ["overlays/dev"]);
    assert!(here.ask(&format!("list base {}", there.root().display())).failure().contains("outside the repository"));
}

#[test]
fn one_fault_and_one_lack_are_each_told_once() {
    let tree = shop();
    tree.append("base/kustomization.yaml", "patches: [{path: gone.yaml}]\n");
    for name in ["x", "y"] {
        tree.write(
            &format!("{name}/kustomization.yaml"),
            format!("resources: ['https://git.example.com/acme/{name}//base?ref=v1']"),
        );
    }
    tree.write("z/kustomization.yaml", "resources: []");
    let run = tree.ask("list");
    assert_eq!((run.code, run.stdout.lines().count()), (1, 6));
    assert_eq!(run.stderr.matches("`gone.yaml` does not exist").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("--> base/kustomization.yaml:2"), "{}", run.stderr);
    assert!(run.stderr.contains("it breaks `overlays/dev`, `overlays/prod`, `overlays/stage`"), "{}", run.stderr);
    assert_eq!(run.stderr.matches("[skipped-unit]: 2 units are skipped").count(), 1, "{}", run.stderr);

    assert_eq!(tree.ask("list x z").code, 0);
    let strict = tree.ask("list x z --strict");
    assert_eq!((strict.code, strict.stdout.as_str()), (1, "x  (skipped)\nz\n"));
}

#[test]
fn nothing_is_read_from_outside_the_repository_or_from_its_history() {
    let tree = shop();
    std::fs::write(tree.home().join("private.yaml"), config_map("private", "classified")).unwrap();
    tree.write("up/kustomization.yaml", "resources: [../../home/private.yaml]");
    tree.write("linked/kustomization.yaml", "resources: [private.yaml]");
    tree.link("linked/private.yaml", "../../home/private.yaml");
    tree.write("history/kustomization.yaml", "configMapGenerator: [{name: c, files: [../.git/config]}]");
    let run = tree.ask("hydrate up linked history --load-restrictor LoadRestrictionsNone");
    assert_eq!(run.stderr.matches("outside the repository").count(), 3, "{}", run.stderr);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
}

#[test]
fn a_long_run_shows_its_progress_on_a_terminal_alone() {
    let tree = shop();
    let helm = tree.write_executable("../home/helm", "#!/bin/sh\nsleep 2\n");
    tree.write("charted/kustomization.yaml", "helmCharts: [{name: web}]");
    tree.write("charted/charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    let words = ["list", "charted", "--enable-helm", "--helm-command", helm.to_str().unwrap()];
    let on_terminal = "import pty, sys; pty.spawn(sys.argv[1:])";
    let shown = run(tree.command(tool("python3")).args(["-c", on_terminal, KRMFN]).args(words)).stdout;
    assert!(shown.contains("rendering 1/1: charted\r\r\x1b[Kcharted  (skipped)"), "{shown:?}");
    assert!(!tree.krmfn(&words).stderr.contains("rendering 1/1"));
}

#[test]
fn the_remote_files_of_all_units_are_asked_for_at_once() {
    let (tree, server) = (shop(), tiny_http::Server::http("127.0.0.1:0").unwrap());
    for overlay in OVERLAYS {
        let url = format!("http://{}/{overlay}.yaml", server.server_addr());
        tree.write(&format!("{overlay}/kustomization.yaml"), format!("resources: [../../base, '{url}']"));
    }
    std::thread::scope(|scope| {
        let answered = scope.spawn(|| {
            let patience = std::time::Duration::from_secs(20);
            let requests: Vec<_> = OVERLAYS.iter().map_while(|_| server.recv_timeout(patience).unwrap()).collect();
            requests
                .into_iter()
                .flat_map(|request| request.respond(Response::from_string(config_map("far", "one"))))
                .count()
        });
        let printed = run(tree.command(KRMFN).arg("hydrate").env("RAYON_NUM_THREADS", "1")).success();
        assert_eq!((answered.join().unwrap(), printed.matches("name: far").count()), (3, 3));
    });
}
