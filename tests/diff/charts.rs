//! Charts, with the real helm.

use crate::shop::{Shop, changes_of};

const TEMPLATE: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: chart}
data:
  size: {{ .Values.size | quote }}
  {{- if .Values.random }}
  random: {{ randAlpha 20 }}
  {{- end }}
";

fn shop_with_chart(values: &str) -> Shop {
    let shop = Shop::new(&[
        ("prod/charts/app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n"),
        ("prod/charts/app/values.yaml", values),
        ("prod/charts/app/templates/map.yaml", TEMPLATE),
    ]);
    shop.append(
        "prod/kustomization.yaml",
        "replicas: [{name: web, count: 2}]\nhelmCharts: [{name: app, releaseName: app}]\n",
    );
    shop.commit();
    shop
}

fn changes(shop: &Shop) -> Vec<String> {
    let helm = std::env::var("KRMFN_TEST_HELM3").expect("run the tests with scripts/test");
    shop.units(&["prod", "--enable-helm", "--helm-command", &helm]).iter().flat_map(changes_of).collect()
}

#[test]
fn random_values_do_not_change_while_the_chart_s_inputs_do_not() {
    let shop = shop_with_chart("size: small\nrandom: true\n");
    shop.replace("prod/kustomization.yaml", "count: 2", "count: 3");
    assert_eq!(changes(&shop), ["spec.replicas: 2 > 3 @ prod/kustomization.yaml:4"]);
}

#[test]
fn an_edited_value_is_the_cause_of_what_the_chart_makes_of_it() {
    let shop = shop_with_chart("size: small\n");
    shop.replace("prod/kustomization.yaml", "count: 2", "count: 3");
    shop.replace("prod/charts/app/values.yaml", "small", "big");
    assert_eq!(changes(&shop)[0], "data.size: small > big @ prod/charts/app/values.yaml:1");
}
