//! A private base in a real Argo CD, behind a login and a private authority.

use std::process::Command;

use crate::site::{APP, LOGIN, Site};
use crate::support::{KRMFN, Tree, repository, run};
use crate::transport::{certify, https};

const RENDER: &str = r#"
kubectl create secret generic login --from-literal="url=$URL" --from-literal="username=${LOGIN%:*}" \
  --from-literal="password=${LOGIN#*:}" --from-literal=insecure=false
kubectl label secret login argocd.argoproj.io/secret-type=repository
cp certificates/127.0.0.1 "$LAB_DIR/home"
for _ in $(seq 100); do
  curl --silent --noproxy '*' "$LAB_API/repositories" | grep -q "$URL" && break
  sleep 0.2
done
for name in krmfn without; do
  sed "s/PLUGIN/$name/" application.yaml >"$name.yaml"
  lab-render "$name.yaml" >"$name.out" 2>&1 || true
done
"#;

#[test]
#[ignore = "needs ARGOCD_LAB"]
fn a_private_base_gets_the_login_of_the_application_s_repository() {
    let site = Site::new();
    let certificate = certify(&site, "server", "IP:127.0.0.1", None);
    let server = https(&site, "server", None);
    server.require(LOGIN);
    let base = format!("resources: ['{}/{APP}//base?ref=v1']", server.url);
    site.commit("org/deploy.git", &[("shop/kustomization.yaml", &base)]);

    let url = format!("{}/org/deploy.git", server.url);
    let source = format!("{{repoURL: '{url}', targetRevision: main, path: shop, plugin: {{name: PLUGIN}}}}");
    let head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: PLUGIN}";
    let spec = format!("{{project: default, destination: {{name: in-cluster, namespace: shop}}, source: {source}}}");
    let plugin = include_str!("../../plugin.yaml");
    let without = plugin.replace("name: krmfn", "name: without").replace("provideGitCreds: true", "");
    let desk = Tree::new(&[("application.yaml", &format!("{head}\nspec: {spec}\n")), ("plugin.yaml", &without)]);
    // As in the volume `tls-certs`, the file is named after the host.
    desk.write("certificates/127.0.0.1", std::fs::read(certificate).unwrap());
    let binary = std::env::var("KRMFN").unwrap_or(KRMFN.to_owned());
    std::os::unix::fs::symlink(binary, desk.home().join("krmfn")).unwrap();

    let mut lab = Command::new(std::env::var_os("ARGOCD_LAB").expect("ARGOCD_LAB is not set"));
    lab.current_dir(desk.root()).env("URL", url).env("LOGIN", LOGIN);
    lab.env("PATH", format!("{}:{}", desk.home().display(), std::env::var("PATH").unwrap()));
    lab.arg("--plugin").arg(repository().join("plugin.yaml")).args(["--plugin", "plugin.yaml"]);
    lab.args(["--env", &format!("GIT_SSL_CAPATH={}", desk.path("certificates").display())]);
    run(lab.args(["--", "bash", "-ec", RENDER])).success();
    let [with, without] = ["krmfn.out", "without.out"].map(|name| desk.read(name));
    assert!(with.contains(r#""value":"first""#), "{with}");
    assert!(without.contains("provideGitCreds"), "{without}");
}
