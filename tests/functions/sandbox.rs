//! What a WASM function gets, and what it does not.

use std::net::TcpListener;
use std::process::Command;

use crate::fixtures::{APP, PROBE, assert_mentions, build, declaring, krmfn, probing, scratch, tree};
use crate::support::{Tree, run, testdata, tool};

/// The list that the probe reports as a generator.
fn seen(tree: &Tree, flags: &[&str]) -> Vec<String> {
    let output = run(krmfn(tree).env("ASKED", "asked").env("OTHER", "other").arg("build").args(flags)).success();
    let documents = yaml_rust2::YamlLoader::load_from_str(&output).unwrap();
    documents[1]["seen"].as_vec().unwrap().iter().map(|line| line.as_str().unwrap().to_owned()).collect()
}

#[test]
fn no_files_and_no_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let tree = probing("generators", "");
    let places =
        format!("., app.yaml, new.txt, '{}', '{}'", tree.path("app.yaml").display(), listener.local_addr().unwrap());
    tree.write("step.yaml", declaring(&format!("wasip1: {{file: probe.wasm, args: [reach, {places}]}}")));
    assert_eq!(seen(&tree, &["--network", "--enable-alpha-plugins", "--enable-exec"]), [""; 0]);
    assert!(listener.accept().is_err() && !tree.path("new.txt").exists());
}

#[test]
fn a_module_may_be_granted_its_folder_to_read_and_no_more() {
    let places = "data/text, /data/text, ../home/text, /../home/text";
    let tree = probing("generators", &format!("readFolder: true, args: [read, {places}]"));
    tree.write("data/text", "inside");
    tree.write("../home/text", "outside");
    assert_eq!(seen(&tree, &[]), ["inside", "inside", "no", "no"]);

    let granted = |args: &str| declaring(&format!("wasip1: {{file: probe.wasm, readFolder: true, args: [{args}]}}"));
    tree.write("step.yaml", granted("write, data/text, new"));
    assert_eq!((seen(&tree, &[]), tree.read("data/text")), (vec![], "inside".to_owned()));
    tree.write("step.yaml", granted("flood"));
    assert_mentions(
        &build(&tree, &["--function-max-output=1KiB", "--function-timeout=1s"]).failure(),
        &["output limit"],
    );
    std::os::unix::fs::symlink("../home/text", tree.path("link")).unwrap();
    assert_mentions(&build(&tree, &[]).failure(), &["`link`", "outside the folder"]);
}

#[test]
fn a_granted_folder_is_that_of_the_tree_being_built() {
    let tree = probing("generators", "readFolder: true, args: [read, text]");
    tree.write("text", "on disk");
    let workspace = krmfn::Workspace::new();
    for text in ["first", "second"] {
        let edited = krmfn::Tree::disk().with_files([(tree.path("text"), text)]);
        let rendering = workspace.render(&edited, tree.root(), &krmfn::Options::default()).unwrap();
        assert!(rendering.yaml.contains(&format!("- {text}\n")) && rendering.files_read.contains(&tree.path("text")));
    }
}

#[test]
fn a_variable_is_inherited_only_if_both_sides_name_it() {
    assert_eq!(seen(&probing("generators", "args: [env]"), &[]), [""; 0]);
    let tree = probing("generators", "args: [env], envs: [SET=a=b, ASKED]");
    assert_eq!(seen(&tree, &[]), ["SET=a=b"]);
    assert_eq!(seen(&tree, &["-e", "ASKED", "-e", "OTHER"]), ["ASKED=asked", "SET=a=b"]);
    assert_eq!(seen(&tree, &["-e", "SET=passed", "-e", "NEW=1"]), ["NEW=1", "SET=passed"]);
}

#[test]
fn a_module_in_a_plugin_folder_gets_legacy_arguments_and_passed_variables() {
    let config = "apiVersion: example.com/v1\nkind: Probe\nmetadata: {name: probe}\nargsOneLiner:";
    let tree = tree("generators", &format!("{config} args 'a b'\nargsFromFile: args.txt\n"));
    tree.write("plugins/example.com/v1/probe/Probe.wasm", &*PROBE);
    tree.write("args.txt", "c d\n");
    assert_eq!(seen(&tree, &["--plugin-root=plugins"]), ["a b", "c d"]);
    tree.write("step.yaml", format!("{config} env\n"));
    assert_eq!(seen(&tree, &["--plugin-root=plugins", "-e", "OTHER"]), ["OTHER=other"]);
}

#[test]
fn a_module_is_read_under_the_load_restrictions() {
    let tree = tree("transformers", &declaring("wasip1: {file: ../home/probe.wasm}"));
    tree.write("../home/probe.wasm", &*PROBE);
    assert_mentions(&build(&tree, &[]).failure(), &["outside"]);
    assert_eq!(build(&tree, &["--load-restrictor=LoadRestrictionsNone"]).success(), APP);
}

#[test]
fn logs_are_passed_on_without_control_characters() {
    let run = build(&probing("transformers", "args: [log]"), &[]);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), (APP, "[2Jhalfway there\n"));
}

#[test]
fn only_a_wasi_program_is_run() {
    let imports_env_f: &[u8] = b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x02\x09\x01\x03env\x01f\0\0";
    let tree = probing("transformers", "");
    for (module, why) in [
        (imports_env_f, "env::f"),
        (b"\0asm\x01\0\0\0", "no `_start`"),
        (b"\0asm\x0d\0\x01\0", "component"),
        (&PROBE[..PROBE.len() / 2], "not a valid WASM module"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ] {
        tree.write("probe.wasm", module);
        assert_mentions(&build(&tree, &[]).failure(), &["probe.wasm", "step.yaml:7", why]);
    }
}

#[test]
fn a_module_written_in_go_needs_only_the_standard_library() {
    let tree = tree("transformers", &declaring("wasip1: {file: go.wasm, input: json, readFolder: true, args: [host]}"));
    tree.write("host", "shop.example.com");
    let mut go = Command::new(tool("go"));
    go.env("GOOS", "wasip1").env("GOARCH", "wasm").env("CGO_ENABLED", "0").env("GOCACHE", scratch("go"));
    run(go.args(["build", "-o"]).arg(tree.path("go.wasm")).arg(testdata("functions/go/main.go"))).success();
    assert_eq!(build(&tree, &[]).success(), APP.replace("HOST_HERE", "shop.example.com"));
}
