//! Random resources and patches, drawn from so few names that they often meet.

use fastrand::Rng;

#[derive(Clone)]
pub enum Yaml {
    /// As it is written.
    Scalar(&'static str),
    Map(Vec<(&'static str, Yaml)>),
    List(Vec<Yaml>),
}

/// What may stand at a place.
#[derive(Clone, Copy)]
pub enum Form {
    Any,
    /// Usually present, and one of these.
    Key(&'static [&'static str]),
    /// Present about half the time.
    OptionalKey(&'static [&'static str]),
    Map(&'static [(&'static str, Form)]),
    List(&'static Form),
}

use Form::{Any, Key, List, Map, OptionalKey};

const SCALARS: &[&str] = &[
    "x",
    "y",
    "z",
    "1",
    "2",
    "'1'",
    "\"2\"",
    "'x'",
    "true",
    "\"false\"",
    "yes",
    "'no'",
    "1.50",
    "0x1F",
    "\"\"",
    "a b",
    "2001-01-01",
    "2001-01-01 10:00:00",
    "!!str 3",
    "1e3",
];
const NULLS: &[&str] = &["null", "~", ""];
const NAME: (&str, Form) = ("name", Key(&["a", "b", "c", "d", "'a'", "1"]));
const PROTOCOL: (&str, Form) = ("protocol", OptionalKey(&["TCP", "TCP", "UDP"]));
const PORT: Form = Key(&["80", "81", "82", "'80'"]);
const FREE: Form = Map(&[("k", Any), ("l", Any), ("m", Map(&[("k", Any), ("on", Any)]))]);
const WORDS: Form = List(&Key(&["a", "b", "c", "'d'", "1", "'1'"]));
const CONTAINER: Form = Map(&[
    NAME,
    ("image", Any),
    ("args", WORDS),
    ("env", List(&Map(&[NAME, ("value", Any)]))),
    ("ports", List(&Map(&[("containerPort", PORT), PROTOCOL, ("hostPort", Any)]))),
    ("resources", FREE),
]);
const POD: Form = Map(&[
    ("containers", List(&CONTAINER)),
    ("volumes", List(&Map(&[NAME, ("emptyDir", FREE)]))),
    ("tolerations", List(&FREE)),
    ("nodeSelector", FREE),
]);
const SERVICE: Form =
    Map(&[("ports", List(&Map(&[("port", PORT), PROTOCOL, ("targetPort", Any)]))), ("selector", FREE)]);
const WIDGET: Form = Map(&[
    ("parts", List(&Map(&[NAME, ("size", Any), ("tags", WORDS), ("extra", FREE)]))),
    ("tags", WORDS),
    ("pod", Map(&[("apiVersion", Key(&["v1"])), ("kind", Key(&["Pod"])), ("spec", POD)])),
]);
const MESH: Form =
    Map(&[("links", List(&Map(&[("port", PORT), PROTOCOL, ("zone", OptionalKey(&["p", "q"])), ("extra", FREE)])))]);
pub const METADATA: Form = Map(&[("finalizers", WORDS), ("labels", Map(&[("k", Any), ("l", Any)]))]);

/// apiVersion, kind, and the form of `spec`.
pub const KINDS: &[(&str, &str, Form)] = &[
    ("v1", "Pod", POD),
    ("apps/v1", "Deployment", Map(&[("replicas", Any), ("template", Map(&[("spec", POD)]))])),
    ("apps/v1beta2", "Deployment", Map(&[("template", Map(&[("spec", POD)]))])),
    ("v1", "Service", SERVICE),
    ("example.com/v1", "Widget", WIDGET),
    ("example.com/v1", "Mesh", MESH),
];

pub struct Generator {
    pub rng: Rng,
    /// The chance, in percent, of each thing that a careful author would not write.
    pub oddness: u8,
}

impl Generator {
    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn directive(&mut self) -> (&'static str, Yaml) {
        let unknown = self.chance(self.oddness / 2);
        let word = if unknown { "retain" } else { self.pick(&["delete", "delete", "replace", "replace", "merge"]) };
        ("$patch", Yaml::Scalar(word))
    }

    /// A collection of this form, or a scalar; with directives if it is for a patch.
    pub fn tree(&mut self, form: Form, is_patch: bool) -> Yaml {
        match form {
            Any => Yaml::Scalar(self.pick(SCALARS)),
            Key(choices) | OptionalKey(choices) => Yaml::Scalar(self.pick(choices)),
            List(entry) => {
                let mut items: Vec<_> = (0..self.rng.usize(..4)).map(|_| self.part(*entry, is_patch, 0)).collect();
                if is_patch && self.chance(10) {
                    items.insert(self.rng.usize(..=items.len()), Yaml::Map(vec![self.directive()]));
                }
                Yaml::List(items)
            }
            Map(fields) => {
                let mut entries = Vec::new();
                for &(name, form) in fields {
                    let is_key = matches!(form, Key(_));
                    if self.chance(if is_key { 100 - self.oddness } else { 60 }) {
                        let nulls = if matches!(form, Key(_) | OptionalKey(_)) { 0 } else { 10 };
                        entries.push((name, self.part(form, is_patch, nulls)));
                    }
                }
                if is_patch && self.chance(10) {
                    entries.push(self.directive());
                }
                self.rng.shuffle(&mut entries);
                Yaml::Map(entries)
            }
        }
    }

    fn part(&mut self, form: Form, is_patch: bool, nulls: u8) -> Yaml {
        if self.chance(nulls + self.oddness / 2) {
            return Yaml::Scalar(self.pick(NULLS));
        }
        let misfit = self.chance(self.oddness) && self.chance(8);
        let form = if misfit { self.pick(&[Any, FREE, WORDS]) } else { form };
        self.tree(form, is_patch)
    }

    /// The text that follows `key:` or `-`, in a mix of block and flow style.
    pub fn write(&mut self, yaml: &Yaml, indent: usize) -> String {
        let lead = format!("\n{:indent$}", "");
        match yaml {
            Yaml::Map(entries) if !entries.is_empty() && !self.chance(10) => {
                entries.iter().map(|(key, value)| format!("{lead}{key}:{}", self.write(value, indent + 2))).collect()
            }
            Yaml::List(items) if !items.is_empty() && !self.chance(10) => {
                items.iter().map(|item| format!("{lead}-{}", self.write(item, indent + 2))).collect()
            }
            Yaml::Scalar("z") => format!(" |-{lead}z"),
            _ => format!(" {}", flow(yaml)),
        }
    }

    /// One JSON patch operation that mostly points at something in `spec`.
    pub fn operation(&mut self, spec: &Yaml) -> String {
        let (path, found) = self.pointer(spec);
        let form = self.pick(&[Any, Any, FREE, WORDS]);
        let value = flow(&self.part(form, false, 10));
        let arguments = match self.pick(&["add", "add", "replace", "replace", "remove", "move", "copy", "test"]) {
            name @ ("move" | "copy") => format!("{name}, from: '{}'", self.pointer(spec).0),
            "test" => format!("test, value: {}", found.map_or("null".to_owned(), flow)),
            name if name == "remove" || self.chance(3) => name.to_owned(),
            name => format!("{name}, value: {value}"),
        };
        format!("- {{path: '{path}', op: {arguments} }}\n")
    }

    fn pointer<'a>(&mut self, mut at: &'a Yaml) -> (String, Option<&'a Yaml>) {
        let mut path = self.pick(&["/spec", "/spec", "/spec", "/spec", "ignored/spec"]).to_owned();
        loop {
            let (segment, next) = match at {
                Yaml::Map(entries) if !entries.is_empty() && self.chance(85) => {
                    let (key, value) = &entries[self.rng.usize(..entries.len())];
                    ((*key).to_owned(), value)
                }
                Yaml::List(items) if !items.is_empty() && self.chance(80) => {
                    let position = self.rng.usize(..items.len());
                    let from_end = format!("-{}", items.len() - position);
                    let spellings = [position.to_string(), format!("0{position}"), format!("+{position}"), from_end];
                    (self.pick(&spellings.each_ref()).clone(), &items[position])
                }
                Yaml::List(_) => return (format!("{path}/{}", self.pick(&["-", "-", "-1", "0", "3"])), None),
                _ => return (format!("{path}/{}", self.pick(&["new", "a~1b", "a~0b", "a~b", "7", ""])), None),
            };
            (path, at) = (format!("{path}/{segment}"), next);
            if matches!(at, Yaml::Scalar(_)) || self.chance(25) {
                return (path, Some(at));
            }
        }
    }
}

fn flow(yaml: &Yaml) -> String {
    match yaml {
        Yaml::Scalar(text) => (*text).to_owned(),
        Yaml::Map(entries) => {
            let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}: {}", flow(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        Yaml::List(items) => {
            let items: Vec<_> =
                items.iter().map(flow).map(|text| if text.is_empty() { "~".into() } else { text }).collect();
            format!("[{}]", items.join(", "))
        }
    }
}
