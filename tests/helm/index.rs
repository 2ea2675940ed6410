//! A repository whose index points into a registry, as Bitnami's does.

use crate::servers::{ChartRepository, Registry};
use crate::workshop::{assert_mentions, with_each_helm};

#[test]
fn a_range_is_resolved_and_the_registry_s_login_is_used() {
    with_each_helm(|workshop| {
        let (registry, repository) = (Registry::start_secure(workshop), ChartRepository::public(workshop, &["1.0.0"]));
        let host = &registry.host;
        workshop
            .shell(&format!("sed -i 's|web-1.0.0.tgz|oci://{host}/charts/web:1.0.0|' ~/served/index.yaml"))
            .success();
        let build = |version: &str| {
            let entry = format!("{{name: web, version: '{version}', repo: '{}'}}", repository.url);
            workshop.write("kustomization.yaml", format!("helmCharts: [{entry}]"));
            workshop.shell("SSL_CERT_FILE=~/registry.pem krmfn build --enable-helm")
        };
        for version in ["1.x", "1.0.0", "v1.0.0", ""] {
            assert_mentions(&build(version).success(), &["chart-version: 1.0.0"]);
        }
        workshop.shell(&format!("helm registry logout {host}")).success();
        assert_mentions(&build("1.x").failure(), &["helm registry login"]);
    });
}

#[test]
fn an_application_names_a_chart_by_its_whole_url_and_gets_a_plain_kube_version() {
    with_each_helm(|workshop| {
        let registry = Registry::start(workshop);
        let render = |source: &str| {
            let spec = format!("{{project: default, destination: {{name: in-cluster}}, source: {{{source}}}}}");
            let head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}";
            workshop.write("application.yaml", format!("{head}\nspec: {spec}"));
            workshop.shell("krmfn appset application.yaml --render --repo https://git.example.com/a=.")
        };
        let url = format!("repoURL: 'oci://{}/charts/web', path: .", registry.host);
        for revision in ["1.0.0", "1.*"] {
            assert_mentions(&render(&format!("{url}, targetRevision: '{revision}'")).success(), &["shop-web"]);
        }
        workshop.umbrella("probe", &[]);
        let object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Capabilities.KubeVersion.Version }} }}";
        workshop.write("probe/templates/a.yaml", object);
        for version in ["v1.30.4-eks-a737599", "1.30.4+k3s1"] {
            let source = format!("repoURL: 'https://git.example.com/a', path: probe, helm: {{kubeVersion: {version}}}");
            assert_mentions(&render(&source).success(), &["name: v1.30.4\n"]);
        }
    });
}
