//! Charts from repositories and registries.

use std::process::Stdio;

use crate::servers::{ChartRepository, PASSWORD, Registry};
use crate::support::KRMFN;
use crate::workshop::{Workshop, assert_mentions, files_in, with_each_helm};

fn entry(repository: &str, more: &str) -> String {
    format!("- name: web\n  repo: {repository}\n  releaseName: demo\n  {more}")
}

#[test]
fn a_pinned_chart_is_pulled_once_and_not_into_the_tree() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::public(workshop, &["1.0.0", "1.1.0"]);
        let pinned = entry(&repository.url, "version: 1.0.0\n  valuesFile: charts/web-1.0.0/web/values-large.yaml");
        assert_mentions(
            &workshop.build(&pinned, &["--offline"]).failure(),
            &["not in the cache", "kustomization.yaml:2"],
        );

        let built = workshop.build(&pinned, &[]).success();
        assert_mentions(&built, &["chart-version: 1.0.0", "replicas: 5"]);
        assert_eq!(workshop.shell("krmfn build --enable-helm").success(), built);
        assert_eq!(workshop.shell("krmfn build --enable-helm --offline").success(), built);
        assert_eq!((repository.downloads(), files_in(&workshop.tree.root()).len()), (1, 1));
        assert_eq!(workshop.shell("kustomize build --enable-helm").success(), built);

        // kustomize has now left the chart in `chartHome`, which wins.
        workshop.write("charts/web-1.0.0/web/values-large.yaml", "replicas: 7");
        assert_mentions(&workshop.build(&pinned, &[]).success(), &["replicas: 7"]);
    });
}

#[test]
fn any_other_version_is_looked_up_once_in_each_build() {
    let workshop = Workshop::new(4);
    let repository = ChartRepository::public(&workshop, &["1.0.0", "1.1.0", "2.0.0-rc.1"]);
    let twice = entry(&repository.url, "\n- {name: web, releaseName: second}");
    for round in 1..=2 {
        assert_mentions(&workshop.build(&twice, &[]).success(), &["chart-version: 1.1.0", "demo-web", "second-web"]);
        assert_eq!(repository.downloads(), round);
    }
    assert_mentions(&workshop.build(&twice, &["--offline"]).failure(), &["exact version"]);
    assert_mentions(
        &workshop.build(&entry(&repository.url, "version: ~1.0"), &[]).success(),
        &["chart-version: 1.0.0"],
    );
    assert_mentions(&workshop.build(&entry(&repository.url, "devel: true"), &[]).success(), &["2.0.0-rc.1"]);
    let error = workshop.build(&entry(&repository.url, "version: 3.0.0"), &[]).failure();
    assert_mentions(&error, &["3.0.0", "not found", "kustomization.yaml:2"]);
}

#[test]
fn builds_at_once_share_one_pull_even_after_a_kill() {
    let workshop = Workshop::new(4);
    let repository = ChartRepository::public(&workshop, &["1.0.0"]);
    // The first pull writes half a chart, and then its build is killed.
    let _log = workshop.watch_helm(
        r#"if [ "$1" = pull ] && mkdir ~/killed; then
          half=${2#--destination=}/web; mkdir "$half"; echo 'name: half' >"$half/Chart.yaml"
          kill -KILL $PPID; exit
        fi"#,
    );
    assert_eq!(workshop.build(&entry(&repository.url, "version: 1.0.0"), &[]).code, -1);

    let start = |_| workshop.command(KRMFN).args(["build", "--enable-helm"]).stdout(Stdio::piped()).spawn().unwrap();
    for build in [(); 6].map(start) {
        assert_mentions(&String::from_utf8(build.wait_with_output().unwrap().stdout).unwrap(), &["demo-web"]);
    }
    assert_eq!(repository.downloads(), 1);
}

#[test]
fn a_private_repository_takes_the_users_login() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::private(workshop);
        let latest = entry(&format!("{}/", repository.url), "");
        assert_mentions(&workshop.build(&latest, &[]).failure(), &["401", "helm repo add"]);

        workshop.shell(&format!("helm repo add mine {} --username me --password {PASSWORD}", repository.url)).success();
        let own_files = || [".config/helm", ".cache/helm"].map(|folder| files_in(&workshop.tree.home().join(folder)));
        let (before, log) = (own_files(), workshop.watch_helm(""));
        assert_mentions(&workshop.build(&latest, &[]).success(), &["demo-web"]);
        assert!(own_files() == before && !log().contains(PASSWORD), "{}", log());

        workshop.shell("mv ~/.config/helm logins").success();
        workshop.build(&latest, &[]).failure();
        workshop.build(&format!("{latest}\nhelmGlobals: {{configHome: logins}}"), &[]).success();
    });
}

#[test]
fn a_login_in_the_url_stays_out_of_sight_and_out_of_others_reach() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::private(workshop);
        let log = workshop.watch_helm("");
        let with = |login: &str, query: &str| {
            let url = repository.url.replace("://", &format!("://{login}")) + query;
            workshop.build(&entry(&url, "version: 1.0.0"), &[])
        };
        assert_mentions(&with("me:open%2Dsesame@", "").success(), &["demo-web"]);
        for (login, query) in
            [("", ""), ("me:not-sesame@", ""), ("sesame@", ""), ("", "?token=sesame"), ("me:a/sesame@", "")]
        {
            let error = with(login, query).failure();
            assert!(!error.contains("sesame"), "{error}");
        }
        assert!(!log().contains("sesame"), "{}", log());
    });
}

#[test]
fn a_registry_takes_the_users_login() {
    with_each_helm(|workshop| {
        let registry = Registry::start(workshop);
        let url = format!("oci://{}/charts", registry.host);
        let built = workshop.build(&entry(&url, "version: 1.0.0"), &[]).success();
        assert_mentions(&built, &["demo-web"]);
        workshop.umbrella("charts/shop", &[&format!("{{name: web, version: ^1.0, repository: '{url}'}}")]);
        assert_eq!(workshop.build("- {name: shop, releaseName: demo}", &[]).success(), built);

        workshop.shell(&format!("helm registry logout {}", registry.host)).success();
        assert_mentions(&workshop.build(&entry(&url, ""), &[]).failure(), &["helm registry login"]);
        let with_login = url.replace("://", &format!("://me:{PASSWORD}@"));
        assert_eq!(workshop.build(&entry(&with_login, ""), &[]).success(), built);
        drop(registry);
        assert_eq!(workshop.build(&entry(&url, "version: 1.0.0"), &["--offline"]).success(), built);
    });
}
