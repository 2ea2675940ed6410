//! A remote base reads nothing outside its clone, and a checkout writes nothing outside it.

use crate::site::{APP, Site, User, config_map, listing};
use crate::support::{run_with_input, tool};

const UNRESTRICTED: [&str; 3] = ["--load-restrictor", "LoadRestrictionsNone", "."];

#[test]
fn neither_a_path_nor_a_link_leads_out() {
    let site = Site::new();
    let user = User::listing(&[]);
    user.tree.write("local/kustomization.yaml", "resources: [map.yaml]\n");
    let file = user.tree.write("local/map.yaml", config_map("local", "local"));
    let (folder, up) = (user.tree.path("local"), "../".repeat(30));
    let (file, folder) = (file.to_str().unwrap(), folder.to_str().unwrap());
    site.link("file-link/link.yaml", file);
    site.link("folder-link/link", format!("{up}{folder}"));
    site.link("whole", folder);
    let cases = [
        ("absolute", listing(&[file])),
        ("relative", listing(&[&format!("{up}{file}")])),
        ("folder", listing(&[&format!("{up}{folder}")])),
        ("file-link", listing(&["link.yaml"])),
        ("folder-link", listing(&["link"])),
        ("generator", format!("secretGenerator: [{{name: a, files: [{file}]}}]\n")),
    ];
    for (name, text) in &cases {
        site.tree.write(&format!("{APP}/{name}/kustomization.yaml"), text);
    }
    site.commit(APP, &[]);
    for name in cases.iter().map(|(name, _)| *name).chain(["whole", "/../.."]) {
        user.list(&[&site.url(&format!("//{name}"))]).build_with(&UNRESTRICTED).fails_with("outside the repository");
    }
}

#[test]
fn only_a_local_repository_may_name_another() {
    let site = Site::new();
    site.commit(APP, &[("reach/kustomization.yaml", &listing(&[&site.file_url("//base")]))]);
    User::listing(&[&site.url("//reach")]).build().fails_with("a repository on this machine is not allowed");
    User::listing(&[&site.file_url("//reach")]).build().has_value("second");
    site.add_submodule(APP, "lib", site.tree.path(APP).to_str().unwrap(), &site.first);
    User::listing(&[&site.url("//lib/base")]).build().fails_with("a repository on this machine is not allowed");
    User::listing(&[&site.file_url("//lib/base")]).build().has_value("first");
}

#[test]
fn a_base_that_lists_itself() {
    let site = Site::new();
    site.commit(APP, &[("loop/kustomization.yaml", &listing(&[&site.url("//loop")]))]);
    User::listing(&[&site.url("//loop")]).build().fails_with("forms a cycle");
}

/// Stores an object that git itself would never make.
fn store(site: &Site, kind: &str, content: &[u8]) -> String {
    let mut git = site.tree.command(tool("git"));
    git.args(["-C", APP, "hash-object", "-w", "--literally", "--stdin", "-t", kind]);
    run_with_input(&mut git, content).success().trim().to_owned()
}

fn store_tree(site: &Site, entries: &[(&str, &str)]) -> String {
    let entry = |(mode_and_name, id): &(&str, &str)| {
        let id = (0..40).step_by(2).map(|at| u8::from_str_radix(&id[at..at + 2], 16).unwrap());
        mode_and_name.bytes().chain([0]).chain(id).collect::<Vec<_>>()
    };
    store(site, "tree", &entries.iter().flat_map(entry).collect::<Vec<_>>())
}

#[test]
fn a_malformed_tree_writes_nothing_outside_the_checkout() {
    let site = Site::new();
    let user = User::listing(&[]);
    let blob = store(&site, "blob", b"planted");
    let folder = store_tree(&site, &[("100644 planted", &blob)]);
    let link = store(&site, "blob", user.tree.root().to_str().unwrap().as_bytes());
    let absolute = format!("100644 {}", user.tree.path("planted").display());
    for (entries, message) in [
        (&[("40000 ..", &*folder)][..], "a path that git does not allow"),
        (&[("40000 .GIT", &folder)], "a path that git does not allow"),
        (&[(&absolute, &blob)], "a path that git does not allow"),
        (&[("120000 twice", &link), ("40000 twice", &folder)], "has no kustomization.yaml"),
    ] {
        let commit = site.git(APP, &["commit-tree", "-m", "Malformed", &store_tree(&site, entries)]);
        user.list(&[&site.file_url(&format!("?ref={commit}"))]).build().fails_with(message);
        assert!(!user.tree.path("planted").exists());
    }
}

#[test]
fn a_plugin_cannot_change_the_cached_checkout() {
    let site = Site::new();
    let function = "config.kubernetes.io/function: 'exec: {path: ./count}'";
    let config =
        format!("{{apiVersion: example.com/v1, kind: Count, metadata: {{name: a, annotations: {{{function}}}}}}}");
    let script = format!("#!/bin/sh\necho run >> runs\ncat <<END\n{}END\n", config_map("a", "runs-$(grep -c . runs)"));
    site.tree.write_executable(&format!("{APP}/plugin/count"), script);
    site.commit(APP, &[("plugin/kustomization.yaml", "generators: [count.yaml]\n"), ("plugin/count.yaml", &config)]);
    let user = User::listing(&[&site.url("//plugin")]);
    for _ in 0..2 {
        user.build_with(&["--enable-alpha-plugins", "--enable-exec", "."]).has_value("runs-1");
    }
}

#[test]
fn helm_cannot_follow_a_link_out() {
    let site = Site::new();
    let user = User::listing(&[&site.url("//helm")]);
    let chart = [
        ("helm/kustomization.yaml", "helmCharts: [{name: chart, releaseName: a}]\n"),
        ("helm/charts/chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n"),
        ("helm/charts/chart/values.yaml", "{}\n"),
        ("helm/charts/chart/templates/map.yaml", &config_map("chart", "inside")),
    ];
    site.commit(APP, &chart);
    user.build_with(&["--enable-helm", "."]).has_value("inside");
    site.link("helm/charts/chart/templates/link.yaml", user.tree.write("map.yaml", config_map("local", "local")));
    site.commit(APP, &[]);
    user.build_with(&["--enable-helm", "."]).fails_with("link.yaml");
}
