//! Each limit, and functions that misbehave.

use crate::fixtures::{ALLOW_EXEC, APP, assert_mentions, build, probing, scripted};
use crate::support::{Tree, run};

fn refusal(tree: &Tree, flags: &[&str]) -> String {
    build(tree, &[&ALLOW_EXEC, flags].concat()).failure()
}

fn probe(args: &str) -> Tree {
    probing("transformers", &format!("args: [{args}]"))
}

fn script(text: &str) -> Tree {
    scripted("transformers", text)
}

#[test]
fn time() {
    for (tree, name) in
        [(probe("spin"), "probe.wasm"), (probe("sleep"), "probe.wasm"), (script("sleep 600"), "./step.sh")]
    {
        assert_mentions(
            &refusal(&tree, &["--function-timeout=200ms"]),
            &[name, "time limit of 200ms", "--function-timeout"],
        );
    }
    assert_eq!(build(&probe("echo"), &["--function-timeout=0"]).success(), APP);
}

#[cfg(target_os = "linux")]
#[test]
fn a_script_that_runs_out_of_time_leaves_no_children() {
    let tree = script("sleep 600 & echo $! > child; wait");
    refusal(&tree, &["--function-timeout=2s"]);
    let status = format!("/proc/{}/status", tree.read("child").trim());
    let has_ended = || std::fs::read_to_string(&status).map_or(true, |status| status.contains("zombie"));
    assert!((0..200).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(25));
        has_ended()
    }));
}

#[test]
fn memory() {
    assert_mentions(
        &refusal(&probe("allocate, 600"), &[]),
        &["probe.wasm", "memory limit of 512 MiB", "--function-memory"],
    );
    assert_mentions(&refusal(&probe("allocate, 100"), &["--function-memory=64MiB"]), &["memory limit of 64 MiB"]);
    assert_mentions(&refusal(&probe("echo"), &["--function-memory=1KiB"]), &["memory limit of 1 KiB"]);
    assert_eq!(build(&probe("allocate, 100"), &[]).success(), APP);
}

/// One function of 200,000 empty loops.
#[test]
fn compiling() {
    fn sized(content: &[u8]) -> Vec<u8> {
        let length = [0, 7, 14, 21].map(|shift| (content.len() >> shift) as u8 & 0x7f | u8::from(shift < 21) << 7);
        [&length, content].concat()
    }
    let body = sized(&[b"\0".as_slice(), &b"\x03\x40\x0b".repeat(200_000), b"\x0b"].concat());
    let head = b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x07\x0a\x01\x06_start\0\0\x0a";
    let tree = probe("");
    tree.write("probe.wasm", [head.as_slice(), &sized(&[b"\x01".as_slice(), &body].concat())].concat());
    assert_mentions(&refusal(&tree, &[]), &["compiling `probe.wasm` exceeded the memory limit of 530 MiB"]);
}

#[test]
fn output() {
    for (tree, name) in [(probe("flood"), "probe.wasm"), (script("yes"), "./step.sh")] {
        assert_mentions(&refusal(&tree, &["--function-max-output=1MiB"]), &[name, "output limit of 1 MiB"]);
    }
    assert_mentions(&refusal(&script("cat /dev/zero"), &[]), &["output limit of 256 MiB"]);
}

#[test]
fn input_that_is_never_read() {
    for tree in [probe("ignore"), script("true")] {
        assert_mentions(&refusal(&tree, &[]), &["never read its input"]);
        tree.write("app.yaml", APP.replace("HOST_HERE", &"x".repeat(1 << 20)));
        assert_mentions(&refusal(&tree, &[]), &["never read its input"]);
    }
}

#[test]
fn garbage() {
    assert_mentions(&refusal(&probe("garbage"), &[]), &["probe.wasm", "invalid YAML"]);
    for (text, why) in [
        ("echo s3cret", "not a resource at line 1"),
        ("echo 'password: s3cret'", "no `kind`"),
        ("printf '\\377\\376\\375'", "invalid YAML"),
        ("echo '{kind: ResourceList, items: s3cret}'", "`items` is not a list"),
        ("cat app.yaml; echo ---; cat app.yaml", "printed ConfigMap `settings` twice"),
    ] {
        let stderr = refusal(&script(text), &[]);
        assert_mentions(&stderr, &["./step.sh", "step.yaml:7", why]);
        assert!(!stderr.contains("s3cret"), "{stderr}");
    }
}

#[test]
fn crashes() {
    assert_mentions(&refusal(&probe("panic"), &[]), &["probe.wasm", "out of ideas"]);
    assert_mentions(&refusal(&probe("recurse"), &[]), &["probe.wasm", "wasm trap"]);
    assert_mentions(&refusal(&probe("exit"), &[]), &["exit status 7"]);
    assert_mentions(&refusal(&script("kill -9 $$"), &[]), &["./step.sh", "signal 9"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_module_runs_in_little_address_space() {
    let tree = probe("echo");
    build(&tree, &[]).success();
    let mut shell = tree.command("sh");
    shell.env("KRMFN_CACHE_DIR", crate::fixtures::scratch("cache"));
    assert_eq!(run(shell.args(["-c", "ulimit -v 3000000 && exec \"$0\" build", crate::support::KRMFN])).success(), APP);
}
