//! A line on the terminal while a run is long.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use super::Target;
use crate::io::process::{print_to_stderr, stderr_is_terminal, variable};
use crate::sync::locked;

const SILENCE: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
/// So that the line fits a terminal of 80 columns, and does not wrap.
const LONGEST_LABEL: usize = 48;
const ERASE: &str = "\r\x1b[K";

#[derive(Default)]
struct Count {
    done: usize,
    expected: usize,
    running: Vec<String>,
}

/// The line is erased when this is dropped.
pub struct Progress(Option<Display>);

struct Display {
    count: Arc<Mutex<Count>>,
    stop: Sender<()>,
    thread: JoinHandle<()>,
}

impl Progress {
    pub fn start() -> Self {
        if !stderr_is_terminal() || variable("TERM").is_some_and(|name| name == "dumb") {
            return Progress(None);
        }
        let (count, (stop, stopped)) = (Arc::new(Mutex::default()), mpsc::channel());
        let shown = Arc::clone(&count);
        let thread = std::thread::Builder::new().spawn(move || {
            let mut pause = SILENCE;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                // The cursor goes back, so that the announcement of a fetch takes the line's place.
                let text = format!("{ERASE}{}\r", line(&locked(&shown)));
                print_to_stderr(&text);
                pause = INTERVAL;
            }
            if pause == INTERVAL {
                print_to_stderr(ERASE);
            }
        });
        Progress(thread.ok().map(|thread| Display { count, stop, thread }))
    }

    pub fn expect(&self, more: usize) {
        self.0.iter().for_each(|display| locked(&display.count).expected += more);
    }

    pub fn during<R>(&self, target: &Target, work: impl FnOnce() -> R) -> R {
        let Some(Display { count, .. }) = &self.0 else { return work() };
        let label = target.label();
        locked(count).running.push(label.clone());
        let result = work();
        let mut count = locked(count);
        count.done += 1;
        if let Some(index) = count.running.iter().position(|other| *other == label) {
            count.running.remove(index);
        }
        result
    }
}

/// It names the unit that has run longest.
fn line(Count { done, expected, running }: &Count) -> String {
    let Some(label) = running.first() else { return "looking for units".to_owned() };
    let label: String = label.chars().filter(|character| !character.is_control()).take(LONGEST_LABEL).collect();
    format!("rendering {}/{expected}: {label}", done + 1)
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Display { stop, thread, .. }) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
