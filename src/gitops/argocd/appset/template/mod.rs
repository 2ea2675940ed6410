//! The two template languages: Go templates with sprig, and the default mode's plain `{{name}}`.
//!
//! gotmpl parses Go templates. They are evaluated here, because errors need positions and sprig's `set` needs maps
//! that can change.

mod eval;
mod functions;
mod limits;
mod printf;
mod program;
mod value;
mod version;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

pub use functions::{normalize, slugify};
use program::Program;
pub use program::parameter_actions;
pub use value::{Dict, Value};

use crate::yaml::Text;

/// What a Go template does about a key that a map lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingKey {
    #[default]
    Invalid,
    Zero,
    Error,
}

/// A parameter that a template asked for in vain.
#[derive(Clone, Debug)]
pub struct Miss {
    /// Its dotted path, as far as the first key that is absent.
    pub name: String,
    /// Where the template names it.
    pub offset: usize,
    /// The key is there, but its value is null.
    pub is_null: bool,
}

#[derive(Debug)]
pub enum Error {
    Missing(Miss),
    Other { message: String, help: Option<String>, offset: usize },
}

impl Error {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Error::Other { message: message.into(), help: None, offset }
    }
}

pub struct Rendered {
    pub text: Text,
    /// What came out as `<no value>` or, in the default mode, stayed as it was written.
    pub misses: Vec<Miss>,
}

/// Parses each distinct text once.
pub struct Engine {
    go: Option<MissingKey>,
    programs: RefCell<HashMap<Text, Rc<Program>>>,
}

impl Engine {
    /// For Go templates, or with `None` for the default mode.
    pub fn new(go: Option<MissingKey>) -> Self {
        Engine { go, programs: RefCell::default() }
    }

    pub fn is_go(&self) -> bool {
        self.go.is_some()
    }

    pub fn render(&self, text: &Text, params: &Dict) -> Result<Rendered, Error> {
        if !text.contains("{{") {
            return Ok(Rendered { text: text.clone(), misses: Vec::new() });
        }
        let Some(missing_key) = self.go else { return substitute(text, params) };
        let known = self.programs.borrow().get(text).cloned();
        let program = match known {
            Some(program) => program,
            None => {
                let program = Rc::new(Program::parse(text)?);
                self.programs.borrow_mut().insert(text.clone(), program.clone());
                program
            }
        };
        eval::run(&program, params, missing_key)
    }

    /// The first action in a text that will not be rendered again, and the parameter that it names, if any.
    pub fn first_action(&self, text: &str) -> Option<(Range<usize>, Option<String>)> {
        let action = actions(text).next()?;
        let name = if self.is_go() {
            parameter_actions(text).into_iter().find_map(|(_, names)| names.into_iter().next())
        } else {
            Some(key_of(&text[action.clone()]).to_owned())
        };
        Some((action, name))
    }
}

/// Each `{{…}}`, with its braces.
fn actions(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find("{{")?;
        at = start + 2 + text[start + 2..].find("}}")? + 2;
        Some(start..at)
    })
}

fn key_of(action: &str) -> &str {
    action[2..action.len() - 2].trim()
}

/// The default mode. An unknown key stays, since it may be meant for Helm or for an inner matrix.
fn substitute(text: &Text, params: &Dict) -> Result<Rendered, Error> {
    if text.split('\n').all(|line| actions(line).next().is_none()) {
        return Ok(Rendered { text: text.clone(), misses: Vec::new() });
    }
    let (mut output, mut misses, mut done) = (Text::new(), Vec::new(), 0);
    for action in actions(text) {
        let key = key_of(&text[action.clone()]);
        output.push_str(&text[done..action.start]);
        match params.get(key) {
            Some(Value::Str(value)) if !key.is_empty() => output.push_str(&value),
            _ => {
                output.push_str(&text[action.clone()]);
                misses.push(Miss { name: key.to_owned(), offset: action.start, is_null: false });
            }
        }
        done = action.end;
    }
    if let Some(open) = text[done..].find("{{") {
        return Err(Error::new(done + open, "this `{{` is never closed"));
    }
    output.push_str(&text[done..]);
    Ok(Rendered { text: output, misses })
}

#[cfg(test)]
mod tests;
