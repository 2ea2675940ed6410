//! Seeded choices, from pools small enough for names to collide.

use std::cell::RefCell;

pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Dice(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    pub fn below(&self, bound: usize) -> usize {
        self.0.borrow_mut().usize(..bound)
    }

    pub fn percent(&self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// The text, or nothing.
    pub fn maybe(&self, chance: usize, text: impl Into<String>) -> String {
        if self.percent(chance) { text.into() } else { String::new() }
    }

    pub fn name(&self) -> &'static str {
        self.pick(&["web", "web", "db", "cache"])
    }

    pub fn namespace(&self) -> &'static str {
        self.pick(&["default", "shop", "ops"])
    }

    pub fn key(&self) -> &'static str {
        self.pick(&["app", "tier", "example.com/owner"])
    }

    /// Text in any style of quoting, some of which would be another type without it.
    pub fn text(&self) -> &'static str {
        self.pick(&[
            "web",
            "blue",
            "'blue'",
            "\"1\"",
            "'1.10'",
            "\"true\"",
            "'yes'",
            "\"\"",
            "a b",
            "\"a: b\"",
            "'x/y:z'",
            "$(V1)",
            "'$(V2)-$$(V1)'",
        ])
    }

    pub fn scalar(&self) -> &'static str {
        if self.percent(70) {
            self.text()
        } else {
            self.pick(&["1", "1.50", "true", "yes", "null", "010", "2001-01-01", "~"])
        }
    }

    /// A flow map of one or two pairs.
    pub fn pairs(&self, value: fn(&Dice) -> &'static str) -> String {
        format!("{{{}: {}{}}}", self.key(), value(self), self.maybe(30, format!(", zone: {}", value(self))))
    }

    pub fn image(&self) -> &'static str {
        self.pick(&[
            "nginx",
            "nginx:1.0",
            "r.io:5000/app",
            "r.io:5000/app:2",
            "nginx@sha256:abc",
            "nginx:1@sha256:abc",
            "nginx2",
        ])
    }
}
