//! Follows docs/helm.md as a reader would.

use crate::post_render::scaling_patch;
use crate::servers::ChartRepository;
use crate::support::repository;
use crate::workshop::{Workshop, assert_mentions};

/// `helm install` needs a cluster, so here it is `helm template`. The tests in `cluster` install with the same flags.
#[test]
fn every_command_in_the_manual_works() {
    let workshops = [3, 4].map(Workshop::new);
    let charts = ChartRepository::public(&workshops[1], &["1.0.0"]);
    let manual = std::fs::read_to_string(repository().join("docs/helm.md")).unwrap();
    let manual = manual.replace("https://charts.example.com", &charts.url).replace("helm install", "helm template");
    for workshop in &workshops {
        workshop.copy("web", "chart");
        workshop.write("overlay/scale.yaml", scaling_patch("demo-web", 2));
        workshop.write("scale.yaml", scaling_patch("demo-web", 2));
    }
    let mut commands = 0;
    for (info, content) in manual.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if info == "yaml" {
            let file = content.lines().next().unwrap().strip_prefix("# ").unwrap();
            workshops.iter().for_each(|workshop| workshop.write(file, content));
        } else {
            let is_for_helm_4 = !content.contains("--post-renderer-args post-render");
            let printed = workshops[usize::from(is_for_helm_4)].shell(&format!("set -e\n{content}")).success();
            assert_mentions(&printed, &["name: demo-web", "replicas: 2"]);
            commands += 1;
        }
    }
    assert_eq!(commands, 5);
}
