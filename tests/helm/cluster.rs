//! Releases in a real kube-apiserver.

use crate::post_render::scaling_patch;
use crate::support::run;
use crate::workshop::{assert_mentions, with_each_helm};

#[test]
#[ignore = "needs ARGOCD_LAB"]
fn install_and_upgrade_go_through_the_post_renderer() {
    let lab = std::env::var_os("ARGOCD_LAB").expect("ARGOCD_LAB is not set");
    with_each_helm(|workshop| {
        workshop.copy("web", "chart");
        // A hook, and the ordinary object that takes its place.
        let account = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: runner\n";
        let hook = "  annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}\n";
        workshop.write("chart/templates/account.yaml", format!("{account}---\n{account}{hook}"));
        let kustomization = "patches: [{path: scale.yaml}]\nconfigMapGenerator: [{name: added, options: {disableNameSuffixHash: true}}]";
        workshop.write("overlay/kustomization.yaml", kustomization);
        workshop.write("overlay/scale.yaml", scaling_patch("demo-web", 2));
        workshop.write("larger.yaml", scaling_patch("demo-web", 3));
        workshop.write("faulty.yaml", scaling_patch("release-name-web", 4));

        let flags = workshop.post_renderer();
        let script = format!(
            r#"set -e
            show() {{
              kubectl get serviceaccount/runner configmap/added >&2
              echo "$1: $(kubectl get deployment demo-web -o 'jsonpath={{.spec.replicas}}')"
            }}
            helm install demo ./chart {flags} >&2
            show installed
            cp larger.yaml overlay/scale.yaml
            helm upgrade demo ./chart {flags} >&2
            show upgraded
            cp faulty.yaml overlay/scale.yaml
            helm upgrade demo ./chart {flags} >&2 || show refused"#
        );
        let outcome = run(workshop.command(&lab).args(["--", "sh", "-c", &script]));
        assert_mentions(&outcome.stderr, &["overlay/scale.yaml:4"]);
        assert_eq!(outcome.success(), "installed: 2\nupgraded: 3\nrefused: 3\n");
    });
}
