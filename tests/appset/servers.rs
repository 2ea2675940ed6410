//! Generators that ask a server: tokens, rate limits, and answers that are wrong.

use crate::mock::Mock;
use crate::support::{KRMFN, Run, Tree, run, testdata, tool};
use crate::{names, set};

/// With the mock's token in every variable that might hold one.
fn ask(generators: &str, mock: &Mock, args: &[&str]) -> Run {
    let tree =
        Tree::new(&[("apps.yaml", &set(generators, "{{or .repository .id}}", "").replace("MOCK_URL", &mock.url))]);
    let mut command = tree.command(KRMFN);
    command.envs(["FORGE_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN"].map(|name| (name, "forge-token")));
    let run = run(command.env("PLUGIN_TOKEN", "plugin-token").args(["appset", "apps.yaml", "-o", "json"]).args(args));
    assert!(!run.stderr.contains("forge-token") && !run.stderr.contains("plugin-token"), "{}", run.stderr);
    run
}

fn github(organization: &str) -> String {
    format!("  - scmProvider: {{github: {{api: MOCK_URL, organization: {organization}}}}}")
}

#[test]
fn no_token_goes_to_a_host_that_only_the_file_names() {
    let (mock, other) = (Mock::start(), Mock::start());
    let plugin = format!("--plugin=cases={}", mock.url);
    let gitlab = "  - pullRequest: {gitlab: {api: MOCK_URL, project: '1'}}";
    for generators in [&github("acme"), gitlab, "  - plugin: {configMapRef: {name: cases}}"] {
        let error = ask(generators, &mock, &[&other.token_flag(), &plugin]).failure();
        assert!(error.contains("401") && error.contains(&format!("--token-env {}=", &mock.url[7..])), "{error}");
    }
    assert_eq!(mock.log.lock().unwrap().iter().map(|(_, token)| token.as_str()).collect::<Vec<_>>(), [""; 3]);
}

#[test]
fn a_secret_serves_only_the_config_map_in_its_own_file() {
    let mock = Mock::start();
    let both = crate::read("plugin.yaml").replace("MOCK_URL", &mock.url);
    let (config_map, secret) = both.split_once("---\n").unwrap();
    let apps = format!("{config_map}---\n{}", set("  - plugin: {configMapRef: {name: cases}}", "a", ""));
    let tree = Tree::new(&[("apps.yaml", &apps), ("secrets.yaml", secret)]);
    assert!(tree.krmfn(&["appset", "apps.yaml", "--clusters", "secrets.yaml"]).failure().contains("no token was sent"));
}

#[test]
fn a_token_given_in_the_place_of_its_variable_is_not_repeated() {
    let mock = Mock::start();
    let error = ask(&github("acme"), &mock, &[&mock.token_flag().replace("FORGE_TOKEN", "forge-token")]).failure();
    assert!(error.contains("not the token"), "{error}");
}

#[test]
fn a_short_rate_limit_is_waited_out_and_a_long_one_is_an_error() {
    let mock = Mock::start();
    assert_eq!(names(&ask(&github("busy"), &mock, &[&mock.token_flag()]).success()), ["docs", "shop", "storefront"]);
    let error = ask(&github("exhausted"), &mock, &[&mock.token_flag()]).failure();
    assert!(error.contains("is used up for 30 min") && error.contains("apps.yaml:6"), "{error}");
}

#[test]
fn pages_without_an_end_are_an_error() {
    let mock = Mock::start();
    assert!(ask(&github("endless"), &mock, &[&mock.token_flag()]).failure().contains("pages come to an end"));
}

#[test]
fn offline_asks_nothing() {
    let mock = Mock::start();
    assert!(ask(&github("acme"), &mock, &["--offline"]).failure().contains("--fixtures"));
    assert!(mock.log.lock().unwrap().is_empty());
}

#[test]
fn a_plugin_is_asked_each_question_once_and_must_answer_with_maps() {
    let mock = Mock::start();
    let args = [&format!("--plugin=cases={}", mock.url), &*mock.token_flag().replace("FORGE", "PLUGIN")];
    let plugin =
        |echo: &str| format!("{{plugin: {{configMapRef: {{name: cases}}, input: {{parameters: {{echo: {echo}}}}}}}}}");
    let lists = ["{list: {elements: [{id: '{{.word}}'}]}}", "{list: {elements: [{other: x}]}}"];
    let flat = format!("  - matrix: {{generators: [{}, {}]}}", plugin("[{word: a}]"), lists.join(", "));
    assert_eq!(names(&ask(&flat, &mock, &args).success()), ["a"]);
    assert_eq!(mock.log.lock().unwrap().len(), 1);
    assert!(ask(&format!("  - {}", plugin("[1]")), &mock, &args).failure().contains("is not of the form"));
}

#[test]
fn a_chart_is_pulled_from_its_repository_and_takes_values_from_git() {
    let tree = Tree::new(&[("prod.yaml", "tier: from-git")]);
    let helm = |args: &[&str]| run(tree.command(tool("helm")).args(args)).success();
    helm(&["package", "--destination", "served", testdata("appset/repo/chart").to_str().unwrap()]);
    helm(&["repo", "index", "served"]);
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let chart = format!("repoURL: 'http://{}', chart: shop, targetRevision: 1.x", server.server_addr());
    let sources =
        format!("[{{{chart}, helm: {{valueFiles: [env/a.yaml, $git/prod.yaml]}}}}, {{repoURL: REPO, ref: git}}]");
    tree.write("apps.yaml", format!("kind: Application\nmetadata: {{name: shop}}\nspec: {{sources: {sources}}}"));
    let served = tree.path("served");
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let file = std::fs::File::open(served.join(&request.url()[1..])).unwrap();
            request.respond(tiny_http::Response::from_file(file)).unwrap();
        }
    });
    let output = crate::appset(&tree, &["--render"]).success();
    assert!(output.contains(r#"{"a":1,"order":"a","tier":"from-git"}"#), "{output}");
}

#[test]
fn values_at_urls_that_differ_only_in_a_parameter_all_count() {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let files = format!("['http://{0}/values?key=first', 'http://{0}/values?key=second']", server.server_addr());
    let source = format!("{{repoURL: REPO, path: app, helm: {{valueFiles: {files}}}}}");
    let tree = Tree::new(&[
        ("apps.yaml", &format!("kind: Application\nmetadata: {{name: a}}\nspec: {{source: {source}}}")),
        ("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}"),
        ("app/templates/a.yaml", "{apiVersion: v1, kind: A, metadata: {name: a}, values: {{ toJson .Values }} }"),
    ]);
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let values = format!("{}: 1", request.url().rsplit('=').next().unwrap());
            request.respond(tiny_http::Response::from_string(values)).unwrap();
        }
    });
    let output = crate::appset(&tree, &["--render"]).success();
    assert!(output.contains("first: 1") && output.contains("second: 1"), "{output}");
}
