//! ksops and SopsSecretGenerator, on files that the real sops has encrypted.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::fixtures::{ALLOW_EXEC, assert_mentions, files};
use crate::sidecar::render;
use crate::support::{KRMFN, Run, Tree, run, tool};

const KEY_FILE: &str = "../home/.config/sops/age/keys.txt";
const KSOPS: &str = "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata:\n  name: secrets\n";
const SECRET: &str =
    "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: blue-heron\n  user: grey-seal\n";
const ONLY_DATA: [&str; 2] = ["--encrypted-regex", "^stringData$"];

struct Repository {
    tree: Tree,
    recipient: String,
}

impl Repository {
    fn new(config: &str) -> Self {
        let tree = Tree::new(&[("kustomization.yaml", "generators: [secrets.yaml]"), ("secrets.yaml", config)]);
        let key = tree.write(KEY_FILE, run(&mut tree.command(tool("age-keygen"))).success());
        let recipient = run(tree.command(tool("age-keygen")).arg("-y").arg(key)).success().trim().to_owned();
        Repository { tree, recipient }
    }

    /// With [`SECRET`] under `files`.
    fn with_secret() -> Self {
        let repository = Repository::new(&format!("{KSOPS}files: [db.yaml]"));
        repository.seal("db.yaml", SECRET, &ONLY_DATA);
        repository
    }

    fn sops(&self) -> Command {
        let mut sops = self.tree.command(tool("sops"));
        sops.env("XDG_CONFIG_HOME", self.tree.home().join(".config"));
        sops
    }

    fn seal(&self, file: &str, content: impl AsRef<[u8]>, flags: &[&str]) {
        self.tree.write(file, content);
        run(self.sops().args(flags).args(["--encrypt", "--in-place", "--age", &self.recipient, file])).success();
    }

    fn build_with(&self, variables: &[(&str, &str)]) -> Run {
        let mut command = self.tree.command(KRMFN);
        command.env("XDG_CONFIG_HOME", self.tree.home().join(".config")).env("PATH", "/usr/bin:/bin");
        run(command.envs(variables.iter().copied()).arg("build").args(ALLOW_EXEC))
    }

    fn build(&self) -> Run {
        self.build_with(&[])
    }
}

#[test]
fn each_format_decrypts_to_the_bytes_that_sops_prints() {
    let yaml = "# head\na: 1.0 # line\nb:\n  # inner\n  - x\n  # between\n  - y: [1, {}, true]\n    # own\n    z: 'yes'\n  \
        - - 2001-01-01\nc: |\n  a\n\n  b\nc2:\n  d: \" a\\nb\"\n  e: 'a: b'\n  # last\nkept_unencrypted: [0.50, 1e21, no, 2001-01-01]\n\
        # foot\n---\nd: 1e21\ne: ~\nf: ''\ng: -0.000001\n";
    let json =
        r#"{"a": 1.0, "b": [], "c": {"d": "<é😀>\n", "e": [1, null, {}, false]}, "x_unencrypted": [1.50, "é&"]}"#;
    let ini =
        "top=1\n; about\n[db]\n# note\n# more\nuser = a b\npassword = `x;y`\nlong_unencrypted = `a#b`\n[e]\n[z]\nq=\n";
    let cases: [(&str, &[u8], &[&str]); 12] = [
        ("a.yaml", yaml.as_bytes(), &[]),
        ("b.yml", yaml.as_bytes(), &["--encrypted-regex", "^[bd]$"]),
        ("c.yaml", yaml.as_bytes(), &["--unencrypted-regex", "^c", "--mac-only-encrypted"]),
        ("d.yaml", yaml.as_bytes(), &["--encrypted-suffix", "2"]),
        ("e.yaml", b"a: 1\n# seal\nb: 2\nc: 3\n", &["--encrypted-comment-regex", "seal"]),
        ("f.yaml", b"a: &a {x: 1}\nb: # note\n  <<: *a\n  y: 2\n", &[]),
        ("a.json", json.as_bytes(), &[]),
        ("a.env", b"#note\nA=\"b c\"\n\nB=x\\ny=z\nC=\nD_unencrypted=1\n", &[]),
        ("a.ini", ini.as_bytes(), &[]),
        ("b.ini", b"[only]\na = 1\n", &[]),
        ("a.bin", b"\xff\0\xfe text\r\n", &[]),
        ("a.txt", b"text\n", &[]),
    ];
    let names = cases.map(|(name, ..)| name).join(", ");
    let repository =
        Repository::new(&format!("{KSOPS}secretFrom: [{{metadata: {{name: a}}, binaryFiles: [{names}]}}]"));
    cases.iter().for_each(|(name, content, flags)| repository.seal(name, content, flags));
    let output = repository.build().success();
    let data = &yaml_rust2::YamlLoader::load_from_str(&output).unwrap()[0]["data"];
    for (name, ..) in cases {
        let ours = BASE64_STANDARD.decode(data[name].as_str().unwrap()).unwrap();
        let theirs = repository.sops().args(["decrypt", name]).output().unwrap().stdout;
        assert_eq!(ours.escape_ascii().to_string(), theirs.escape_ascii().to_string(), "{name}");
        // As a checkout on Windows leaves it.
        repository.tree.write(name, repository.tree.read(name).replace('\n', "\r\n"));
    }
    assert_eq!(repository.build().success(), output);
}

#[test]
fn secret_from_has_every_field_in_both_forms() {
    let fields = "secretFrom:\n- metadata: {name: a, namespace: shop, labels: {on: call}}\n  type: Opaque\n  \
        files: [../home/note.txt, TOKEN=../home/note.txt]\n  envs: [a.env]\n";
    let repository = Repository::new("");
    repository.seal("../home/note.txt", "12", &[]);
    repository.seal("a.env", "TOKEN='red kite'\nURL=x/$TOKEN # note\n", &[]);
    for annotation in ["", "exec: {path: ksops}", "exec: {path: ../bin/ksops}"] {
        let config = format!("{KSOPS}  annotations: {{config.kubernetes.io/function: '{annotation}'}}\n{fields}");
        repository.tree.write("secrets.yaml", config);
        assert_eq!(
            repository.build().success(),
            "apiVersion: v1\nkind: Secret\nmetadata:\n  labels:\n    \"on\": call\n  name: a\n  namespace: shop\n\
             stringData:\n  TOKEN: red kite\n  URL: x/red kite\n  note.txt: \"12\"\ntype: Opaque\n"
        );
    }
}

#[test]
fn a_merge_key_in_a_manifest_is_merged() {
    let repository = Repository::with_secret();
    repository.seal("db.yaml", SECRET.replace("password: blue-heron", "<<: {password: blue-heron, user: other}"), &[]);
    assert_eq!(repository.build().success(), SECRET);
}

#[test]
fn sops_secret_generator_makes_what_a_secret_generator_would() {
    let repository = Repository::new(
        "{apiVersion: goabout.com/v1beta1, kind: SopsSecretGenerator, metadata: {name: a, labels: {b: c}}, type: Opaque, \
         envs: [a.env, a.yaml], files: [key=a.txt]}",
    );
    repository.seal("a.env", "A=\"x\" y\n", &[]);
    repository.seal("a.yaml", "B: 2\n", &[]);
    repository.seal("a.txt", "text", &[]);
    let plain = "secretGenerator: [{name: a, literals: ['A=\"x\" y', B=2, key=text], options: {labels: {b: c}}}]";
    assert_eq!(
        repository.build().success(),
        Tree::new(&[("kustomization.yaml", plain)]).kustomize(&["build"]).success()
    );
}

#[test]
fn any_change_to_a_file_is_found_and_named() {
    let repository = Repository::with_secret();
    assert_eq!(repository.build().success(), SECRET);
    let sealed = repository.tree.read("db.yaml");
    let line = |key: &str| sealed.lines().find(|line| line.contains(key)).unwrap();
    for (changed, why) in [
        (sealed.replace("name: db", "name: other"), "MAC does not match"),
        (sealed.replace(line("user:"), ""), "MAC does not match"),
        (sealed.replace("user:", "name:"), "`stringData.name` was changed, or moved"),
        (sealed.replacen("data:", "data:AAAA", 3).replace("metadata:AAAA", "metadata:"), "was changed"),
        (sealed.replace(line("user:"), "    user: blue-heron"), "`stringData.user` is not encrypted"),
        (sealed.replace("lastmodified: \"2", "lastmodified: \"1"), "`lastmodified` was changed"),
        (sealed.replace(line("mac:"), ""), "has no `mac`"),
        (SECRET.to_owned(), "is not encrypted with sops"),
    ] {
        repository.tree.write("db.yaml", changed);
        let refusal = repository.build().failure();
        assert_mentions(&refusal, &["db.yaml", why]);
        assert!(!refusal.contains("blue-heron"), "{refusal}");
    }
}

#[test]
fn keys_are_found_where_sops_finds_them() {
    let repository = Repository::with_secret();
    let (tree, key) = (&repository.tree, repository.tree.read(KEY_FILE));
    let other = run(&mut tree.command(tool("age-keygen"))).success();
    tree.write(KEY_FILE, &other);
    let refusal = repository.build_with(&[("SOPS_AGE_KEY", "hunter2"), ("SOPS_AGE_KEY_FILE", "none")]).failure();
    assert_mentions(
        &refusal,
        &["no key that decrypts", "db.yaml", &repository.recipient, "keys.txt has 1", "SOPS_AGE_KEY holds"],
    );
    assert!(!refusal.contains("hunter2") && !refusal.contains("AGE-SECRET-KEY"), "{refusal}");

    tree.write("key", format!("\u{feff}{}", key.replace('\n', "\r\n")));
    let on_one_line = [&other, &key].map(|file| file.lines().last().unwrap()).join(" ");
    let command = format!("sh -c '[ $SOPS_AGE_RECIPIENT = {} ] && cat key'", repository.recipient);
    for place in [("SOPS_AGE_KEY", on_one_line.as_str()), ("SOPS_AGE_KEY_FILE", "key"), ("SOPS_AGE_KEY_CMD", &command)]
    {
        assert_eq!(repository.build_with(&[place]).success(), SECRET, "{}", place.0);
    }
}

#[test]
fn an_ssh_key_counts() {
    let tree = Repository::with_secret().tree;
    tree.write("../home/.ssh/config", "");
    run(tree.command(tool("ssh-keygen")).args(["-t", "ed25519", "-N", "", "-f", "../home/.ssh/id_ed25519"])).success();
    let repository = Repository { recipient: tree.read("../home/.ssh/id_ed25519.pub").trim().to_owned(), tree };
    repository.seal("db.yaml", SECRET, &[]);
    assert_eq!(repository.build().success(), SECRET);
}

#[test]
fn other_keys_point_to_ksops_which_wins_if_it_is_installed() {
    let repository = Repository::with_secret();
    let tree = &repository.tree;
    tree.write("db.yaml", tree.read("db.yaml").replace("    age:", "    pgp:"));
    assert_mentions(&repository.build().failure(), &["not encrypted for an age key", "for PGP, install ksops"]);

    let installed = "#!/bin/sh\necho '{kind: Installed, metadata: {name: a}}'\n";
    tree.write_executable("../home/.config/kustomize/plugin/viaduct.ai/v1/ksops/ksops", installed);
    assert_mentions(&repository.build().success(), &["Installed"]);
    let program = tree.write_executable("bin/ksops", installed);
    tree.write(
        "secrets.yaml",
        format!("{KSOPS}  annotations: {{config.kubernetes.io/function: 'exec: {{path: ksops}}'}}"),
    );
    assert_mentions(
        &repository.build_with(&[("PATH", program.parent().unwrap().to_str().unwrap())]).success(),
        &["Installed"],
    );
}

#[test]
fn decrypting_needs_leave_and_stays_in_the_repository() {
    let Repository { tree, .. } = Repository::with_secret();
    assert_mentions(&tree.krmfn(&["build"]).failure(), &["your keys", "--enable-alpha-plugins"]);
    let key = tree.read(KEY_FILE);
    let allowing =
        |list| render(&tree, &[("KRMFN_ALLOW_EXEC", list), ("SOPS_AGE_KEY", &key), ("ARGOCD_APP_SOURCE_PATH", ".")]);
    assert_mentions(&allowing("sops").failure(), &["`ksops` may not run", "KRMFN_ALLOW_EXEC"]);
    assert_eq!(allowing("ksops").success(), SECRET);

    let elsewhere = tree.write("../home/db.yaml", tree.read("db.yaml"));
    tree.write("secrets.yaml", format!("{KSOPS}files: ['{}']", elsewhere.display()));
    assert_mentions(&allowing("ksops").failure(), &["outside the repository"]);
}

#[test]
fn nothing_decrypted_reaches_a_message_or_the_cache() {
    let repository = Repository::with_secret();
    let tree = &repository.tree;
    let script = r#"int(ctx.resource_list["items"][0]["stringData"]["password"])"#;
    tree.write(
        "script.yaml",
        format!("{{apiVersion: fn.kpt.dev/v1alpha1, kind: StarlarkRun, metadata: {{name: a}}, source: '{script}'}}"),
    );
    let replacement =
        "[{source: {kind: Secret}, targets: [{select: {kind: Secret}, fieldPaths: [stringData.password.x]}]}]";
    for rest in ["transformers: [script.yaml]", &format!("replacements: {replacement}")] {
        tree.write("kustomization.yaml", format!("generators: [secrets.yaml]\n{rest}"));
        assert!(!repository.build().failure().contains("blue-heron"), "{rest}");
    }
    repository.seal("a.env", "A-blue-heron=1\n", &[]);
    repository.seal("a.txt", "blue-heron: [", &[]);
    for fields in ["secretFrom: [{metadata: {name: a}, envs: [a.env]}]", "files: [a.txt]"] {
        tree.write("secrets.yaml", format!("{KSOPS}{fields}"));
        assert!(!repository.build().failure().contains("blue-heron"), "{fields}");
    }
    assert_eq!(files(&tree.home()).len(), 1, "the key alone");
}

#[test]
fn a_missing_file_of_secret_from_is_named() {
    let repository = Repository::new(&format!("{KSOPS}secretFrom: [{{metadata: {{name: a}}, envs: [lost.env]}}]"));
    let error = repository.build().failure();
    assert!(error.contains("`lost.env` does not exist"), "{error}");
}

#[test]
fn a_literal_where_a_path_belongs_is_not_shown() {
    let generator = "apiVersion: goabout.com/v1beta1\nkind: SopsSecretGenerator\nmetadata: {name: a}\n";
    for config in [
        format!("{KSOPS}secretFrom:\n- metadata: {{name: a}}\n  files: [DB=hunter2, other.txt]"),
        format!("{KSOPS}secretFrom:\n- metadata: {{name: a}}\n  envs:\n  - DB=hunter2"),
        format!("{generator}envs: [DB=hunter2]"),
    ] {
        let error = Repository::new(&config).build().failure();
        assert_mentions(&error, &["names no file", "secrets.yaml:", "DB=*"]);
        assert!(!error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_key_may_come_through_a_pipe_and_beside_a_plugin_s() {
    let Repository { tree, .. } = Repository::with_secret();
    let plugin = "AGE-PLUGIN-YUBIKEY-1GZDKCQYZAMT2YXQ5R0AJ8\n";
    let keys = [plugin, &tree.read(KEY_FILE)].concat();
    tree.write(KEY_FILE, "");
    let build = |keys: &str| {
        let mut command = tree.command(KRMFN);
        command.env("SOPS_AGE_KEY_FILE", "/dev/stdin").env("PATH", "/usr/bin:/bin").arg("build").args(ALLOW_EXEC);
        crate::support::run_with_input(&mut command, keys)
    };
    assert_eq!(build(&keys).success(), SECRET);
    assert_mentions(&build(plugin).failure(), &["a plugin needs ksops"]);
}
