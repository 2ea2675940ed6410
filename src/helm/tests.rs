//! What `helmCharts` has no field for.

use std::fs;
use std::path::Path;

use super::*;

struct Fixture {
    scratch: tempfile::TempDir,
    helm: Helm,
    chart: Chart,
}

impl Fixture {
    /// A chart that prints its values, in a repository of its own.
    fn new(major: u32) -> Self {
        let program = std::env::var_os(format!("KRMFN_TEST_HELM{major}")).expect("run the tests with scripts/test");
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        let tree = Tree::disk().confined(top.join("repository"));
        let chart = Chart { folder: top.join("repository/chart"), shown: "chart".to_owned(), tree };
        let fixture = Fixture { scratch, helm: Helm::new(program, true, Cache::at(Some(top.join("a,cache")))), chart };
        fixture.write("Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}");
        fixture.write("values.yaml", "default: 1");
        fixture.write("templates/values.yaml", "values: {{ toJson .Values }}");
        fixture
    }

    fn write(&self, path: &str, content: &str) {
        let path = self.chart.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn values(&self, release: &Release) -> Result<String> {
        let output = String::from_utf8(self.helm.render(&self.chart, release, &Default::default())?).unwrap();
        Ok(output.lines().find_map(|line| line.strip_prefix("values: ")).unwrap().to_owned())
    }
}

#[test]
fn values_come_from_every_source_and_the_chart_is_left_alone() {
    for major in [3, 4] {
        let fixture = Fixture::new(major);
        fixture.write("extra.yaml", "{extra: 1, file: 0}");
        let release = Release {
            default_values: Some(b"edited: 1".to_vec()),
            values: vec![Values { shown: "file".to_owned(), content: b"file: 1".to_vec() }],
            parameters: vec![
                Parameter::Typed { path: "list".to_owned(), value: "{1,b}".to_owned() },
                Parameter::Typed { path: "set.commas".to_owned(), value: r"a,b\,c".to_owned() },
                Parameter::Text { path: "text".to_owned(), value: "1".to_owned() },
                Parameter::File { path: "whole".to_owned(), content: b"x,y".to_vec() },
            ],
            extra_arguments: vec!["-f".to_owned(), "extra.yaml".to_owned()],
            ..Release::default()
        };
        let expected =
            r#"{"edited":1,"extra":1,"file":1,"list":[1,"b"],"set":{"commas":"a,b,c"},"text":"1","whole":"x,y"}"#;
        assert_eq!(fixture.values(&release).unwrap(), expected);
        assert_eq!(fixture.values(&Release::default()).unwrap(), r#"{"default":1}"#);
    }
}

#[test]
fn nothing_leads_out_of_the_boundary() {
    let fixture = Fixture::new(4);
    let refusal = |release: &Release| fixture.values(release).unwrap_err().message.clone();
    let file = Parameter::File { path: "a=../../outside,b".to_owned(), content: Vec::new() };
    assert!(refusal(&Release { parameters: vec![file], ..Release::default() }).contains("cannot hold `=`"));

    fixture.write("../shared/note", "");
    std::os::unix::fs::symlink("../shared", fixture.chart.folder.join("shared")).unwrap();
    fixture.values(&Release::default()).unwrap();

    fixture.write("requirements.yaml", "dependencies: [{name: a, version: 1.0.0, repository: 'file://../..'}]");
    assert!(refusal(&Release::default()).contains("`file://../..` is outside"));
    std::os::unix::fs::symlink(fixture.scratch.path(), fixture.chart.folder.join("shared/link")).unwrap();
    assert!(refusal(&Release::default()).contains("a link that leads outside"));
}

#[test]
fn arguments_of_repo_add_become_a_login() {
    let read = |line: &str| {
        let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
        Repository::from_arguments(&words, |path| Ok(Path::new("/chart").join(path)))
    };
    let given =
        read("--force-update --username me --password=a=b --ca-file ca.pem --insecure-skip-tls-verify").unwrap();
    let logins = Logins { config_home: Some("/nowhere".into()), given };
    let repository = logins.repository("https://charts.example.com").unwrap();
    assert_eq!((repository.username.as_str(), repository.password.as_str()), ("me", "a=b"));
    assert_eq!(repository.tls_flags(), ["--ca-file=/chart/ca.pem", "--insecure-skip-tls-verify"]);

    let refusal = |line| read(line).err().unwrap().message.clone();
    assert!(refusal("--username").contains("needs a value"));
    assert!(refusal("--repository-config=/tmp/list").contains("`--repository-config` in"));
    assert!(!refusal("--password open sesame").contains("sesame"));
}

#[test]
fn variables_reach_helm_and_its_name_template() {
    let Fixture { scratch, helm, chart } = Fixture::new(4);
    let fixture = Fixture { scratch, chart, helm: helm.with_variables(vec![("WORD".to_owned(), "hello".to_owned())]) };
    fixture.write("templates/values.yaml", "values: {{ .Release.Name }}");
    for template in [r#"{{ env "WORD" }}"#, r#"{{"$WORD"|expandenv}}"#] {
        let release = Release { name_template: template.to_owned(), ..Release::default() };
        assert_eq!(fixture.values(&release).unwrap(), "hello");
    }
}
