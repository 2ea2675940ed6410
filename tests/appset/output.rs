//! What the command prints and writes, and where it finds repositories and fixtures.

use crate::support::{KRMFN, Tree, run, run_with_input, tool};
use crate::{appset, names, set};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";

fn application(name: &str, source: &str) -> String {
    format!("kind: Application\nmetadata: {{name: '{name}'}}\nspec: {{project: default, source: {{{source}}}}}\n")
}

fn git_in_origin(tree: &Tree, args: &str) -> String {
    let identity = ["-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.com"];
    run(tree.command(tool("git")).args(identity).args(args.split(' '))).success().trim().to_owned()
}

#[test]
fn applications_are_printed_by_name() {
    let tree = Tree::new(&[]);
    let text = set("  - list: {elements: [{id: b}, {id: '010'}, {id: a}]}", "{{.id}}", "");
    insta::assert_snapshot!(run_with_input(tree.command(KRMFN).args(["appset", "-"]), text).success());
}

#[test]
fn params_are_a_table_for_each_generator() {
    let generators = "
  - matrix:
      generators:
      - list: {elements: [{env: dev, note: \"two\\nlines\"}, {env: prod}]}
      - git: {repoURL: REPO, files: [{path: '{{.env}}.yaml'}]}";
    let text = set(generators, "{{broken", "");
    let tree = Tree::new(&[("apps.yaml", &text), ("dev.yaml", "db: {size: 1}"), ("prod.yaml", "db: {size: 10}")]);
    insta::assert_snapshot!(appset(&tree, &["--params"]).success());
}

#[test]
fn a_matrix_runs_in_dependency_order_however_it_is_written() {
    let (first, second, third) = (
        "{list: {elements: [{a: x}]}}",
        "{git: {repoURL: REPO, files: [{path: '{{.a}}.yaml'}]}}",
        "{git: {repoURL: REPO, files: [{path: '{{.b}}.yaml'}]}}",
    );
    let matrix = |children: &[&str]| format!("{{matrix: {{generators: [{}]}}}}", children.join(", "));
    let tree = Tree::new(&[("x.yaml", "b: w"), ("w.yaml", "c: z")]);
    for [p, q, r] in [[first, second, third], [first, third, second], [third, second, first], [second, third, first]] {
        let (left, right) = (matrix(&[&matrix(&[p, q]), r]), matrix(&[p, &matrix(&[q, r])]));
        for nesting in [&left, &right, &matrix(&[p, q, r])] {
            let text = set(&format!("  - {nesting}"), "{{.a}}{{.b}}{{.c}}", "");
            tree.write("apps.yaml", &text);
            let mut run = appset(&tree, &["-o", "json"]);
            assert_eq!(names(&run.stdout), ["xwz"], "{nesting}");
            if (nesting, p, q) != (&left, first, second) {
                tree.write("apps.yaml", crate::example::renested(&text, &run.stderr));
                run = appset(&tree, &["-o", "json"]);
            }
            assert_eq!((run.stderr.as_str(), names(&run.stdout)), ("", vec!["xwz".to_owned()]), "{nesting}");
        }
    }
}

#[test]
fn fixtures_stand_in_for_any_provider_and_are_filtered() {
    let generators = "
  - pullRequest:
      gitea: {owner: acme, repo: shop}
      filters: [{branchMatch: ^feature}]
      values: {kind: pull}
  - scmProvider:
      bitbucket: {owner: acme}
      filters: [{labelMatch: ^web$}]
  - git: {repoURL: ELSEWHERE, directories: [{path: '*'}]}";
    let fixtures = "
- pullRequest: {gitea: {repo: other}}
  parameters: [{number: 1, branch: feature/wrong}]
- pullRequest: {gitea: {repo: shop}}
  parameters: [{number: 2, branch: feature/A_b}, {number: 3, branch: fix}]
- scmProvider: {}
  parameters: [{branch: Main, labels: [go, web]}, {branch: other, labels: [go]}]
- git: {}
  parameters: [{number: folder}]";
    let name = r#"{{list .number .branch_slug .branchNormalized .values.kind | compact | join "."}}"#;
    let tree = Tree::new(&[("apps.yaml", &set(generators, name, "")), ("fixtures.yaml", fixtures)]);
    let output = appset(&tree, &["--fixtures", "fixtures.yaml", "--offline", "-o", "json"]).success();
    assert_eq!(names(&output), ["2.feature-a-b.pull", "folder", "main"]);
}

#[test]
fn new_globbing_stops_at_slashes() {
    let text =
        set("  - git: {repoURL: REPO, files: [{path: 'a/*.json'}, {path: '**/{b,c}.json'}]}", "{{.path.filename}}", "");
    let tree = Tree::new(&[("apps.yaml", &text), ("a/x.json", "{}"), ("a/deep/y.json", "{}"), ("b.json", "{}")]);
    assert_eq!(names(&appset(&tree, &["-o", "json"]).success()), ["x.json", "y.json"]);
    assert_eq!(
        names(&appset(&tree, &["-o", "json", "--enable-new-git-file-globbing"]).success()),
        ["b.json", "x.json"]
    );
}

#[test]
fn a_repository_is_fetched_at_each_revision_unless_a_checkout_stands_in() {
    let tree =
        Tree::new(&[("origin/app/kustomization.yaml", "resources: [a.yaml]"), ("origin/app/a.yaml", CONFIG_MAP)]);
    let git = |args: &str| git_in_origin(&tree, args);
    tree.write("origin/broken/kustomization.yaml", "resources: [absent.yaml]");
    let mut commits = Vec::new();
    git("init --quiet --initial-branch main");
    for branch in ["one", "two"] {
        tree.write("origin/config.yaml", format!("word: {branch}"));
        commits.extend(
            ["add .", "commit --message next", &format!("branch {branch}"), "rev-parse HEAD"].map(git).last().cloned(),
        );
    }
    let url = format!("file://{}", tree.path("origin").display());
    let generators = format!(
        "  - matrix:\n      generators:\n      - list: {{elements: [{{branch: one}}, {{branch: two}}]}}\n      \
         - git: {{repoURL: '{url}', revision: '{{{{.branch}}}}', files: [{{path: config.yaml}}]}}"
    );
    let source = format!(
        "source: {{repoURL: '{url}', path: app, targetRevision: '{{{{.branch}}}}', \
         kustomize: {{commonLabels: {{at: $ARGOCD_APP_REVISION}}}}}}"
    );
    tree.write("apps.yaml", set(&generators, "{{.branch}}-{{.word}}", "").replace("project: default", &source));
    let stream = |pairs: [(&str, &String); 2]| {
        let labelled = |commit| CONFIG_MAP.replace("  name", &format!("  labels:\n    at: {commit}\n  name"));
        pairs.map(|(name, commit)| format!("---\n# Application: {name}\n{}", labelled(commit))).concat()
    };
    assert_eq!(appset(&tree, &["--render"]).success(), stream([("one-one", &commits[0]), ("two-two", &commits[1])]));
    let faulty = application("a", &format!("repoURL: '{url}', path: app, kustomize: {{patches: [{{path: absent}}]}}"));
    tree.write("faulty.yaml", faulty + "---\n" + &application("b", &format!("repoURL: '{url}', path: broken")));
    let error = tree.krmfn(&["appset", "faulty.yaml", "--render"]).failure();
    assert!(error.contains("origin@HEAD/broken/kustomization.yaml:1") && !error.contains(".cache"), "{error}");
    tree.write("origin/config.yaml", "word: edited");
    let local = appset(&tree, &["--render", "--repo", &format!("{url}.git/=origin")]).success();
    assert_eq!(local, stream([("one-edited", &commits[1]), ("two-edited", &commits[1])]));
}

#[track_caller]
fn assert_checkout_serves(written: &str, given: &str) {
    let text = application("a", &format!("repoURL: '{written}', path: app"));
    let tree = Tree::new(&[("apps.yaml", &text), ("app/a.yaml", CONFIG_MAP)]);
    let output = appset(&tree, &["--render", "--offline", "--repo", &format!("{given}=.")]);
    assert_eq!(output.success(), format!("---\n# Application: a\n{CONFIG_MAP}"));
}

#[test]
fn a_checkout_serves_both_urls_of_a_repository() {
    assert_checkout_serves("git@git.example.invalid:Acme/deploy.git", "https://git.example.invalid/acme/deploy");
}

#[test]
fn a_login_in_the_url_of_a_checkout_may_hold_an_equals_sign() {
    assert_checkout_serves("https://git.example.invalid/deploy", "https://me:a=b@git.example.invalid/deploy");
}

#[test]
fn nothing_is_written_unless_every_application_renders_into_a_folder_of_its_own() {
    let tree = Tree::new(&[("app/a.yaml", CONFIG_MAP)]);
    for (name, path, complaint) in [("b", "absent", "does not exist"), ("../b", "app", "cannot have a folder")] {
        let other = application(name, &format!("repoURL: REPO, path: {path}"));
        tree.write("apps.yaml", format!("{}---\n{other}", application("a", "repoURL: REPO, path: app")));
        assert!(appset(&tree, &["--render", "-o", "out"]).failure().contains(complaint));
        assert!(!tree.path("out").exists() && !tree.path("b").exists());
    }
}

#[test]
fn rendering_stays_in_the_repository_and_leaves_it_as_it_was() {
    let kustomization = "resources: [a.yaml] # mine\n";
    let tree =
        Tree::new(&[("app/a.yaml", CONFIG_MAP), ("app/kustomization.yaml", kustomization), ("plain/a.yaml", "")]);
    tree.write("apps.yaml", application("a", "repoURL: REPO, path: app, kustomize: {namePrefix: x-}"));
    assert!(appset(&tree, &["--render"]).success().contains("name: x-a"));
    assert_eq!(tree.read("app/kustomization.yaml"), kustomization);

    std::fs::write(tree.home().join("private.yaml"), CONFIG_MAP).unwrap();
    std::os::unix::fs::symlink(tree.home().join("private.yaml"), tree.path("plain/link.yaml")).unwrap();
    for source in ["path: ../home", "path: plain", "path: app, helm: {valueFiles: [../../home/private.yaml]}"] {
        tree.write("apps.yaml", application("a", &format!("repoURL: REPO, {source}")));
        assert!(appset(&tree, &["--render"]).failure().contains("is outside the repository"), "{source}");
    }
}

#[test]
fn params_show_no_credentials_of_a_cluster() {
    let secret = "kind: Secret\nstringData: {name: one, config: hunter2}\nmetadata:\n  \
                  labels: {argocd.argoproj.io/secret-type: cluster}\n  \
                  annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}";
    let tree = Tree::new(&[("apps.yaml", &set("  - clusters: {}", "a", ""))]);
    let args = ["appset", "apps.yaml", "--params", "--clusters", "/dev/stdin"];
    let table = run_with_input(tree.command(KRMFN).args(args), secret).success();
    assert!(table.contains("one") && !table.contains("hunter2"), "{table}");
}

#[test]
fn a_proposed_nesting_shows_no_password() {
    let generators = "
  - matrix:
      generators:
      - git:
          repoURL: https://me:hunter2@git.example.invalid/deploy
          files: [{path: '{{.id}}.yaml'}]
      - list: {elements: [{id: a, password: hunter2}]}";
    let tree = Tree::new(&[("apps.yaml", &set(generators, "{{.id}}", "")), ("a.yaml", "")]);
    let warning = appset(&tree, &["--offline", "--repo", "https://git.example.invalid/deploy=."]).stderr;
    assert!(warning.contains("repoURL: https://**********@git.") && !warning.contains("hunter2"), "{warning}");
}

/// Commits `origin`, and writes an Application for its folder `app`.
fn with_fetched_app(tree: &Tree) {
    for args in ["init --quiet", "add .", "commit --message first"] {
        git_in_origin(tree, args);
    }
    tree.write(
        "apps.yaml",
        application("a", &format!("repoURL: 'file://{}', path: app", tree.path("origin").display())),
    );
}

#[test]
fn a_fetched_kustomization_stays_in_its_repository() {
    let tree = Tree::new(&[("private/kustomization.yaml", "resources: [a.yaml]"), ("private/a.yaml", CONFIG_MAP)]);
    let base = format!("{}{}", "../".repeat(30), tree.path("private").display());
    tree.write("origin/app/kustomization.yaml", format!("resources: [{base}]"));
    with_fetched_app(&tree);
    assert!(appset(&tree, &["--render"]).failure().contains("is outside the repository"));
}

#[test]
fn what_a_program_writes_in_a_fetched_repository_does_not_last() {
    let config = "{kind: Count, apiVersion: example.com/v1, metadata: {name: c, annotations: \
                  {config.kubernetes.io/function: 'exec: {path: ./count.sh}'}}}";
    let tree = Tree::new(&[("origin/app/kustomization.yaml", "generators: [c.yaml]"), ("origin/app/c.yaml", config)]);
    let script =
        "#!/bin/sh\ncat >/dev/null\nprintf x >>runs\nprintf 'kind: A\\nmetadata: {name: %s}\\n' \"$(cat runs)\"\n";
    tree.write_executable("origin/app/count.sh", script);
    with_fetched_app(&tree);
    for _ in 0..2 {
        let output = appset(&tree, &["--render", "--enable-alpha-plugins", "--enable-exec"]).success();
        assert!(output.ends_with("name: x\n"), "{output}");
    }
}

#[test]
fn a_fault_in_a_charts_output_is_not_quoted() {
    let tree = Tree::new(&[
        ("apps.yaml", &application("a", "repoURL: REPO, path: app")),
        ("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}"),
        ("app/templates/a.yaml", "{apiVersion: v1, dsn: hunter2}"),
    ]);
    let error = appset(&tree, &["--render"]).failure();
    assert!(error.contains("the output of chart `app`") && !error.contains("hunter2"), "{error}");
}

#[test]
fn a_strict_application_answers_only_for_its_own_files() {
    let source = "repoURL: REPO, path: app, plugin: {parameters: [{name: strict, string: 'true'}]}";
    let unread = "...\nunread: text\n";
    let tree = Tree::new(&[("apps.yaml", &(application("a", source) + unread)), ("app/a.yaml", CONFIG_MAP)]);
    let rendered = appset(&tree, &["--render"]);
    assert!(rendered.code == 0 && rendered.stderr.contains("unread-text"), "{rendered:?}");
    tree.write("app/kustomization.yaml", "resources: [a.yaml]");
    tree.write("app/a.yaml", format!("{CONFIG_MAP}{unread}"));
    assert!(appset(&tree, &["--render"]).failure().contains("`strict`"));
}

#[test]
fn json_output_is_read_again_also_as_jq_leaves_it() {
    let text = set("  - list: {elements: [{id: a}, {id: '010'}]}", "{{.id}}", "");
    let printed = appset(&Tree::new(&[("apps.yaml", &text)]), &["-o", "json"]).success();
    let items: Vec<serde_json::Value> = serde_json::from_str(&printed).unwrap();
    let rendered = serde_json::json!([{"application": "parent", "manifests": items}]).to_string();
    let [a, b] = &items[..] else { panic!("{printed}") };
    for input in [printed.clone(), format!("{a:#}\n{b:#}\n"), format!("{a}\r\n{b}"), format!("{a}{b}"), rendered] {
        let again = appset(&Tree::new(&[("apps.yaml", &input)]), &["-o", "json", "--strict"]);
        assert_eq!(again.success(), printed, "{input}");
    }
}

#[test]
fn namesakes_of_other_groups_are_passed_over() {
    let others = ["Application", "ApplicationSet", "Applications"].map(|kind| {
        format!("---\n{{apiVersion: app.k8s.io/v1beta1, kind: {kind}, metadata: {{name: b}}, spec: {{links: []}}}}\n")
    });
    let tree = Tree::new(&[("apps.yaml", &(application("a", "repoURL: other") + &others.concat()))]);
    assert_eq!(names(&appset(&tree, &["-o", "json", "--strict"]).success()), ["a"]);
}

#[test]
fn every_command_tells_of_a_checkout_that_nothing_reads() {
    let text = format!("apiVersion: argoproj.io/v1alpha1\n{}", application("a", "repoURL: REPO, path: app"));
    let tree = Tree::new(&[("origin/apps.yaml", &text), ("origin/app/a.yaml", CONFIG_MAP)]);
    for args in ["init --quiet", "add .", "commit --message first"] {
        git_in_origin(&tree, args);
    }
    for command in ["appset apps.yaml", "appset apps.yaml --render", "list", "hydrate", "check", "diff HEAD"] {
        let flags = ["--offline", "--repo", "REPO=.", "--repo", "https://me:hunter2@git.example.invalid/fork=app"];
        let told = run(tree.command(KRMFN).current_dir(tree.path("origin")).args(command.split(' ')).args(flags));
        let said = told.stdout + &told.stderr;
        assert_eq!(said.matches("`--repo` has no effect").count(), 1, "{command}: {said}");
        assert!(said.contains("git.example.invalid/fork") && !said.contains("hunter2"), "{command}: {said}");
    }
}

#[test]
fn large_outputs_that_share_most_lines_stay_whole() {
    let data = |number: usize| format!("data:\n  same: {}\n  own: é{}\n", "x".repeat(300), "y".repeat(number % 90));
    let base: Vec<_> =
        (0..200).map(|number| CONFIG_MAP.replace(": a", &format!(": c{number}")) + &data(number)).collect();
    let source = "source: {repoURL: REPO, path: base, kustomize: {namePrefix: '{{.id}}-'}}";
    let text = set("  - list: {elements: [{id: a}, {id: bb}, {id: c}, {id: d}]}", "{{.id}}", "")
        .replace("project: default", source);
    let tree = Tree::new(&[
        ("apps.yaml", &format!("apiVersion: argoproj.io/v1alpha1\n{text}")),
        ("base/a.yaml", &base.join("---\n")),
    ]);
    tree.write("base/kustomization.yaml", "resources: [a.yaml]");
    let built = tree.krmfn(&["build", "base"]).success();
    let of = |id: &str| built.replace("  name: ", &format!("  name: {id}-"));
    let streams = ["a", "bb", "c", "d"].map(|id| format!("---\n# Application: {id}\n{}", of(id)));
    assert!(appset(&tree, &["--render"]).success() == streams.concat());
    let hydrate =
        |flags: &[&str]| tree.krmfn(&[&["hydrate", "apps.yaml", "--repo", "REPO=."], flags].concat()).success();
    let units: serde_json::Value = serde_json::from_str(&hydrate(&["--format", "json"])).unwrap();
    let items: serde_json::Value = serde_json::from_str(&appset(&tree, &["--render", "-o", "json"]).success()).unwrap();
    for _ in 0..2 {
        hydrate(&["-o", "out"]);
        for (at, id) in ["a", "bb", "c", "d"].into_iter().enumerate() {
            assert!(tree.read(&format!("out/application/{id}/manifests.yaml")) == of(id));
            assert!(
                units["units"][at]["manifests"] == items[at]["manifests"] && items[at]["manifests"][199].is_object()
            );
        }
    }
}

#[test]
fn a_set_that_gives_nothing_still_has_a_use_for_its_checkout() {
    let text = set("  - list: {elements: []}", "a", "").replace("project: default", "source: {repoURL: REPO}");
    let tree = Tree::new(&[("apps.yaml", &text)]);
    appset(&tree, &["--strict", "--allow", "no-applications"]).success();
    tree.write("apps.yaml", text.replace("REPO", "REPO, chart: web"));
    assert!(appset(&tree, &[]).stderr.contains("unused-repo"));
}

#[test]
fn applications_that_share_a_file_each_see_its_change() {
    let source = "source: {repoURL: REPO, path: base, kustomize: {namePrefix: '{{.id}}-'}}";
    let ids = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let elements = ids.map(|id| format!("{{id: {id}}}")).join(", ");
    let text = set(&format!("  - list: {{elements: [{elements}]}}"), "{{.id}}", "").replace("project: default", source);
    let tree = Tree::new(&[
        ("origin/apps.yaml", &format!("apiVersion: argoproj.io/v1alpha1\n{text}")),
        ("origin/base/kustomization.yaml", "resources: [a.yaml]"),
        ("origin/base/a.yaml", &format!("{CONFIG_MAP}data: {{size: small}}\n")),
    ]);
    for args in ["init --quiet", "add .", "commit --message first"] {
        git_in_origin(&tree, args);
    }
    tree.write("origin/base/a.yaml", format!("{CONFIG_MAP}data: {{size: large}}\n"));
    let krmfn = |args: &str| {
        let mut command = tree.command(KRMFN);
        run(command.current_dir(tree.path("origin")).args(args.split(' ')).args(["--offline", "--repo", "REPO=."]))
    };
    assert_eq!(krmfn("list --uses base/a.yaml").success().lines().count(), ids.len());
    let report = krmfn("diff HEAD --format json").stdout;
    assert!(ids.iter().all(|id| report.contains(&format!("\"{id}-a\""))), "{report}");
    assert_eq!(report.matches("\"small\"").count(), report.matches("\"large\"").count(), "{report}");
    tree.write("origin/base/a.yaml", "kind: [");
    assert!(krmfn("appset apps.yaml --render").failure().contains("this stops 8 Applications"));
}
