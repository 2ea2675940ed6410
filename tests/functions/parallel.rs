//! Only a build that starts a program gives up building in parallel.

use std::time::Duration;

use crate::fixtures::{ALLOW_EXEC, declaring, krmfn};
use crate::support::{Tree, run};

const BASES: [&str; 3] = ["a", "b", "c"];

fn with_bases(kustomization: impl Fn(&str) -> String) -> Tree {
    let tree = Tree::new(&[("kustomization.yaml", &format!("resources: [{}]", BASES.join(", ")))]);
    BASES.iter().for_each(|name| drop(tree.write(&format!("{name}/kustomization.yaml"), kustomization(name))));
    tree
}

fn build(tree: &Tree) -> String {
    run(krmfn(tree).env("RAYON_NUM_THREADS", "3").arg("build").args(ALLOW_EXEC)).success()
}

/// Each base downloads a file, and none is answered until all have asked.
#[test]
fn the_flags_and_a_built_in_function_leave_bases_parallel() {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let generator = "{apiVersion: krmfn/v1, kind: ForEach, metadata: {name: g}, items: [], template: {}}";
    let tree = with_bases(|name| {
        let maps = format!("[{{name: {name}, files: ['k=http://{}/{name}']}}]", server.server_addr());
        format!("configMapGenerator: {maps}\ngenerators: ['{generator}']")
    });
    std::thread::scope(|scope| {
        let building = scope.spawn(|| build(&tree));
        let asked = BASES.map(|_| server.recv_timeout(Duration::from_secs(20)).unwrap().expect("a base is waiting"));
        asked.into_iter().for_each(|request| request.respond(tiny_http::Response::from_string("v")).unwrap());
        assert_eq!(building.join().unwrap().matches("k: v").count(), 3);
    });
    assert!(server.try_recv().unwrap().is_none(), "the build started again");
}

#[test]
fn programs_run_once_each_and_in_order() {
    let tree = with_bases(|_| "generators: [step.yaml]".to_owned());
    tree.write_executable("step.sh", "#!/bin/sh\n[ $1 != a ] || sleep 0.3\necho $1 >> ../order\n");
    for name in BASES {
        tree.write(&format!("{name}/step.yaml"), declaring(&format!("exec: {{path: ../step.sh, args: [{name}]}}")));
    }
    build(&tree);
    assert_eq!(tree.read("order"), "a\nb\nc\n");
}
