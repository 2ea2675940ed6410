//! plugin.yaml, and the component that adds the sidecar.

use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use crate::fixtures::{copy, expect};
use crate::support::{Tree, repository, testdata};

fn named<'a>(list: &'a Yaml, name: &str) -> Option<&'a Yaml> {
    list.as_vec()?.iter().find(|item| item["name"].as_str() == Some(name))
}

#[test]
fn plugin_yaml_and_the_manual_have_every_setting() {
    let plugin = &YamlLoader::load_from_str(include_str!("../../plugin.yaml")).unwrap()[0];
    assert!(plugin["spec"]["discover"].is_badvalue() && plugin["spec"]["version"].is_badvalue());
    let announced = plugin["spec"]["parameters"]["static"].as_vec().unwrap();

    let help = Tree::new(&[]).krmfn(&["render", "--help"]);
    let help = help.stdout + &help.stderr;
    let section =
        help.split_once("Settings:\n").unwrap().1.lines().take_while(|line| !line.starts_with(char::is_alphabetic));
    let flags = section.filter_map(|line| line.trim_start().strip_prefix("--")?.split([' ', '[']).next());
    let settings: Vec<&str> = flags.chain(["strict", "deny", "allow"]).collect();
    assert_eq!(announced.iter().map(|parameter| parameter["name"].as_str().unwrap()).collect::<Vec<_>>(), settings);
    for setting in settings {
        expect(include_str!("../../docs/argocd.md"), &[&format!("`{setting}`")]);
    }
}

#[test]
#[ignore = "needs ARGOCD_MANIFESTS"]
fn the_component_adds_the_sidecar_to_argo_cd_s_manifests() {
    let manifests = std::env::var("ARGOCD_MANIFESTS").expect("ARGOCD_MANIFESTS is not set");
    let kustomization = std::fs::read_to_string(testdata("argocd/installation/kustomization.yaml")).unwrap();
    expect(include_str!("../../docs/argocd.md"), &[&kustomization]);
    let tree = Tree::new(&[]);
    copy(Path::new(&manifests), &tree.path("argo-cd/manifests"));
    copy(&repository().join("deploy"), &tree.path("krmfn/deploy"));

    for flavour in ["cluster-install", "core-install", "ha/cluster-install"] {
        tree.write("kustomization.yaml", kustomization.replace("cluster-install", flavour));
        let built = tree.krmfn(&["build"]).success();
        assert_eq!(built, tree.kustomize(&["build"]).success());
        let objects = YamlLoader::load_from_str(&built).unwrap();
        let has_sidecar = |object: &&Yaml| named(&object["spec"]["template"]["spec"]["containers"], "krmfn").is_some();
        let [server] = objects.iter().filter(has_sidecar).collect::<Vec<_>>()[..] else { panic!("not one sidecar") };
        let pod = &server["spec"]["template"]["spec"];
        assert_eq!(pod["containers"][0]["name"].as_str(), Some("argocd-repo-server"));
        let sidecar = &pod["containers"][1];
        assert_eq!(sidecar["image"].as_str(), Some("registry.example.com/krmfn:0.1.0"));
        assert_eq!(sidecar["securityContext"]["readOnlyRootFilesystem"].as_bool(), Some(true));
        assert!(named(&sidecar["env"], "KRMFN_ALLOW_EXEC").is_some());
        let sockets = [&pod["containers"][0], sidecar].map(|container| {
            let socket = named(&container["env"], "ARGOCD_ASK_PASS_SOCK").unwrap()["value"].as_str().unwrap();
            let folder = named(&container["volumeMounts"], "krmfn-askpass").unwrap()["mountPath"].as_str();
            assert_eq!(Path::new(socket).parent(), folder.map(Path::new));
            socket
        });
        assert_eq!(sockets[0], sockets[1]);
        for mount in sidecar["volumeMounts"].as_vec().unwrap() {
            assert!(named(&pod["volumes"], mount["name"].as_str().unwrap()).is_some(), "{mount:?} has no volume");
        }
    }
}
