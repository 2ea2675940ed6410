//! Many renders at once on one cold cache, some of them killed as Argo CD kills them.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::fixtures::{Charts, ECHO, command, contents, examples};
use crate::support::{Tree, run};

const RENDERS: usize = 50;

/// Each pulls a chart and compiles a module. Every second one works in a copy of the repository.
fn numbered(tree: &Tree, cache: &str, number: usize) -> Command {
    let mut render = command(tree, "apps/umbrella");
    render.env("KRMFN_CACHE_DIR", tree.home().join(cache)).env("KRMFN_ALLOW_EXEC", "touch");
    render.args(["--helm-merge", &format!("web: {{tag: number-{number}}}"), "--functions", "echo.wasm"]);
    if number.is_multiple_of(2) {
        render.args(["--preprocessors", "touch litter"]);
    }
    render
}

/// Whether it was still running.
fn kill(mut render: Child) -> bool {
    render.kill().unwrap();
    let _ = kill_process_group(Pid::from_child(&render), Signal::TERM);
    render.wait().unwrap().signal().is_some()
}

#[test]
fn survivors_and_later_renders_are_correct() {
    let tree = examples();
    tree.write("apps/umbrella/echo.wasm", &*ECHO);
    let charts = Charts::serve(&tree);
    let before = contents(&tree.root());
    let alone = run(&mut numbered(&tree, "undisturbed", 999)).success();
    assert!(alone.contains("image: web:number-999"), "{alone}");
    let expected = |number: usize| alone.replace("number-999", &format!("number-{number}"));

    let (gate, requests) = (charts.traffic.gate.lock().unwrap(), charts.traffic.requests.load(SeqCst));
    let start = |number| {
        let mut render = numbered(&tree, "cold", number);
        (number, render.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    };
    let (mut victims, mut survivors): (Vec<_>, Vec<_>) =
        (0..RENDERS).map(start).partition(|(number, _)| number % 3 == 0);
    while charts.traffic.requests.load(SeqCst) == requests && survivors[0].1.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    // These cannot have finished. The rest die one by one, wherever they are when another download starts.
    assert!(victims.drain(..5).all(|(_, victim)| kill(victim)));
    drop(gate);
    for (_, victim) in victims {
        let seen = charts.traffic.requests.load(SeqCst);
        for _ in (0..30).take_while(|_| charts.traffic.requests.load(SeqCst) < seen + 4) {
            std::thread::sleep(Duration::from_millis(10));
        }
        kill(victim);
    }
    for (number, survivor) in survivors {
        let output = survivor.wait_with_output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            expected(number),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    drop(charts);
    for number in [RENDERS, RENDERS + 1] {
        assert_eq!(run(numbered(&tree, "cold", number).arg("--offline")).success(), expected(number));
    }
    assert!(before == contents(&tree.root()));
}
