//! krmfn as the kustomize binary of a real Argo CD.

use std::process::Command;

use crate::support::{KRMFN, Tree, run, testdata};

/// An empty version is Argo CD's own kustomize.
const RENDER: &str = r#"
set -eu
for switch in true false; do
  for version in '' krmfn; do
    sed "s|REPOSITORY|$LAB_REPO|; s/VERSION/$version/; s/SWITCH/$switch/" "$1" >application.yaml
    lab-render application.yaml >"$switch-$version.json"
  done
done
cp "$LAB_DIR/log/repo-server" log
"#;

#[test]
#[ignore = "needs ARGOCD_LAB"]
fn an_application_with_every_kustomize_field_renders_the_same() {
    let tree = Tree::new(&[]);
    let binary = std::env::var("KRMFN").unwrap_or(KRMFN.to_owned());
    let mut lab = Command::new(std::env::var_os("ARGOCD_LAB").expect("ARGOCD_LAB is not set"));
    lab.current_dir(tree.root()).arg("--repo").arg(testdata("edit/project"));
    lab.args(["--cm", &format!("kustomize.path.krmfn={binary}")]);
    lab.args(["--cm", "kustomize.buildOptions=--enable-helm", "--cm", "kustomize.buildOptions.krmfn=--enable-helm"]);
    run(lab.args(["--", "bash", "-c", RENDER, "render"]).arg(testdata("edit/application.yaml"))).success();

    for switch in ["true", "false"] {
        let rendered = tree.read(&format!("{switch}-krmfn.json"));
        assert_eq!(rendered, tree.read(&format!("{switch}-.json")));
        let effects =
            ["prod-web-v2", "nginx:1.10", "shop@sha256:12ab", r#""replicas":3"#, "team: a, b", "paused", "scrape"];
        for effect in effects {
            assert!(rendered.contains(effect), "{effect} is not in {rendered}");
        }
    }
    let log = tree.read("log");
    for call in ["edit set image", "edit set replicas", "edit add label", "edit add component", "build"] {
        assert!(log.contains(&format!("{binary} {call}")), "Argo CD did not run `krmfn {call}`");
    }
}
