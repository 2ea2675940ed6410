//! The committed plugin.yaml in a real Argo CD.

use std::process::Command;

use crate::fixtures::{Charts, add_bundled_functions, examples, expect};
use crate::support::{KRMFN, Tree, repository, run, testdata};

/// Renders every Application in the working directory at once.
const RENDER_ALL: &str = r#"
for file in *.yaml; do
  sed "s|REPOSITORY|$LAB_REPO|" "$file" >"$file.in"
  lab-render "$file.in" >"${file%.yaml}.out" 2>"${file%.yaml}.err" &
done
wait
"#;

fn application(name: &str, path: &str, plugin: &str) -> (String, String) {
    let source =
        format!("{{repoURL: 'REPOSITORY', targetRevision: main, path: {path}, plugin: {{name: krmfn, {plugin}}}}}");
    let destination = "{server: 'https://kubernetes.default.svc', namespace: store}";
    let head = format!("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}");
    (name.to_owned(), format!("{head}\nspec: {{project: default, destination: {destination}, source: {source}}}\n"))
}

/// Holds `NAME.out` and `NAME.err` for each Application.
struct Results(Tree);

impl Results {
    fn of(sources: &Tree, options: &[&str], applications: &[(String, String)]) -> Self {
        let desk = Tree::new(&[]);
        for (name, text) in applications {
            desk.write(&format!("{name}.yaml"), text);
        }
        let binary = std::env::var("KRMFN").unwrap_or(KRMFN.to_owned());
        std::os::unix::fs::symlink(binary, desk.home().join("krmfn")).unwrap();
        let mut lab = Command::new(std::env::var_os("ARGOCD_LAB").expect("ARGOCD_LAB is not set"));
        lab.current_dir(desk.root())
            .env("PATH", format!("{}:{}", desk.home().display(), std::env::var("PATH").unwrap()));
        lab.arg("--repo").arg(sources.root()).arg("--plugin").arg(repository().join("plugin.yaml"));
        run(lab.args(options).args(["--", "bash", "-c", RENDER_ALL])).success();
        Results(desk)
    }

    #[track_caller]
    fn manifests(&self, name: &str) -> String {
        assert_eq!(self.error(name), "");
        self.0.read(&format!("{name}.out"))
    }

    fn error(&self, name: &str) -> String {
        self.0.read(&format!("{name}.err"))
    }
}

#[test]
#[ignore = "needs ARGOCD_LAB"]
fn applications_render_in_argo_cd() {
    let sources = examples();
    add_bundled_functions(&sources);
    let _charts = Charts::serve(&sources);
    let tagged = |tag: &str| application(tag, "apps/tagged", &format!("env: [{{name: IMAGETAG, value: {tag}}}]"));
    let script = application("script", "apps/script", "env: [{name: KRMFN_ALLOW_EXEC, value: all}]");
    let applications = [
        application("umbrella", "apps/umbrella", "parameters: [{name: lovely_helm_merge, string: 'web: {tag: two}'}]"),
        tagged("pr-1"),
        tagged("pr-2"),
        ("shop".to_owned(), std::fs::read_to_string(testdata("argocd/application.yaml")).unwrap()),
        script.clone(),
        application("sandboxed", "apps/sandboxed", ""),
    ];
    let results = Results::of(&sources, &[], &applications);
    let umbrella =
        [r#""name":"umbrella-web""#, r#""replicas":2"#, r#""minReadySeconds":7"#, "web:two", r#""kube":"v1."#];
    expect(&results.manifests("umbrella"), &umbrella);
    for tag in ["pr-1", "pr-2"] {
        expect(&results.manifests(tag), &[&format!(r#""image":"worker:{tag}""#)]);
    }
    let shop = results.manifests("shop");
    expect(
        &shop,
        &[r#""name":"api-backend""#, r#""replicas":5"#, r#""name":"shop-frontend""#, r#""name":"jobs-worker""#],
    );
    let counts = ["\n", "web:1.4", r#""tier":"gold""#].map(|phrase| shop.matches(phrase).count());
    assert_eq!(counts, [4, 2, 2], "{shop}");
    expect(&results.error("script"), &["`SedTransformer` may not run: KRMFN_ALLOW_EXEC does not allow it"]);
    expect(&results.manifests("sandboxed"), &[r#""tier":"gold""#]);

    let chain = "env: [{name: LOVELY_PLUGINS, value: 'sed s/TIER/tin/, sed s/tin/lead/'}]";
    // A second sidecar has the manual's rule for discovery, and takes an Application that names no plugin.
    let rule = "discover: {find: {command: [krmfn, render, --discover]}}";
    expect(include_str!("../../docs/argocd.md"), &[rule]);
    let discovering = sources.home().join("discovering.yaml");
    let plugin = include_str!("../../plugin.yaml").replace("name: krmfn", "name: discovering");
    std::fs::write(&discovering, format!("{plugin}  {rule}\n")).unwrap();
    let (name, unnamed) = application("unnamed", "apps/mixed", "");
    let applications = [
        script,
        application("filtered", "apps/mixed", chain),
        (name, unnamed.replace(", plugin: {name: krmfn, }", "")),
    ];
    let options = ["--env", "KRMFN_ALLOW_EXEC=SedTransformer,sed", "--plugin", discovering.to_str().unwrap()];
    let results = Results::of(&sources, &options, &applications);
    expect(&results.manifests("unnamed"), &[r#""name":"unnamed-backend""#, r#""name":"jobs-worker""#]);
    expect(&results.manifests("script"), &[r#""tier":"gold""#]);
    let filtered = results.manifests("filtered");
    assert_eq!((filtered.lines().count(), filtered.matches(r#""tier":"lead""#).count()), (4, 2), "{filtered}");
}
