//! Runs a function over a list of objects.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::protocol::{self, IDENTITY, Items, NUMBER, Response};
use super::{Exit, Function, Mount, Native, Runtime, declares_a_function, exec, sops, spans};
use crate::diagnostic::{Code, Diagnostic, Result, printable};
use crate::io::disk::clean_text;
use crate::io::process::print_to_stderr;
use crate::kube::resource::annotations::{self, LOCAL_CONFIG};
use crate::yaml::{Entry, Node, emit, json};

/// An object that a function printed.
pub struct Returned {
    pub node: Node,
    /// Which of the input it says it was, whatever it is called now.
    pub source: Option<usize>,
}

/// The field of a kustomization that lists a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Generator,
    Transformer,
    Validator,
}

impl Function<'_> {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it runs outside the sandbox, and so may read and write anything.
    pub fn is_executable(&self) -> bool {
        matches!(self.code, Runtime::Legacy(_) | Runtime::Exec(_))
    }

    /// The config and the mounts of a function that renders charts, which is for the build to do.
    pub fn charts(&self) -> Option<(&Node, &[Mount])> {
        let config = self.config.as_ref().filter(|_| matches!(self.code, Runtime::Native(Native::Charts)))?;
        Some((config, &self.wishes.mounts))
    }

    /// Whether an object that it made has `local-config` because it was given the config's annotations.
    pub fn has_passed_on_its_mark(&self, object: &Node) -> bool {
        let Some((config, own)) = self.config.as_ref().zip(annotations::of(object)) else { return false };
        let configs = annotations::of(config).cloned().unwrap_or_default();
        let has_all = || configs.entries().iter().all(|entry| own.get(entry.key.text()).is_some());
        // A function's config is always handed over with the mark, and a legacy plugin's only as it is written.
        let is_copy = match self.code {
            Runtime::Legacy(_) => configs.get(LOCAL_CONFIG).is_some() && has_all(),
            _ => declares_a_function(own),
        };
        is_copy && own.get(LOCAL_CONFIG).is_some() && !protocol::is_echo(object, config)
    }

    /// The objects that the function makes of `objects`, outside a build.
    pub fn apply(&self, objects: &[Node]) -> Result<Vec<Node>> {
        Ok(self.exchange(objects, None)?.0.into_iter().map(|returned| returned.node).collect())
    }

    /// The ResourceList for another host, which has sent `objects` and finds them again by its annotations.
    pub fn answer(&self, objects: &[Node]) -> Result<Node> {
        let (output, results) = self.exchange(objects, None)?;
        let mut list = protocol::resource_list(output.into_iter().map(|Returned { mut node, source }| {
            source.into_iter().for_each(|index| protocol::repack(&mut node, &objects[index]));
            node
        }));
        let rest = [("functionConfig", self.config.clone().unwrap_or_default()), ("results", results)];
        rest.into_iter()
            .filter(|(_, part)| !part.is_vacant())
            .for_each(|(key, part)| list.append(Entry::new(key, part)));
        Ok(list)
    }

    /// As a step of a build. A generator gets no `objects`.
    pub fn apply_in_build(&self, objects: &[Node], role: Role) -> Result<Vec<Returned>> {
        let (mut output, _) = self.exchange(objects, Some(role))?;
        if !matches!(self.code, Runtime::Legacy(_) | Runtime::Skipped(_)) {
            output.iter_mut().for_each(|returned| protocol::assign_path(&mut returned.node));
        }
        Ok(output)
    }

    /// The objects and the results.
    fn exchange(&self, objects: &[Node], role: Option<Role>) -> Result<(Vec<Returned>, Node)> {
        let input: Vec<Node> = objects.iter().map(protocol::with_identity).collect::<Result<_>>()?;
        let (mut items, results) = self.call(&input, role == Some(Role::Validator))?;
        if let Some(config) = self.config.as_ref().filter(|_| role.is_none() && objects.is_empty()) {
            items.retain(|item| !protocol::is_echo(item, config));
        }
        let annotation =
            |object: &'_ Node, key| annotations::of(object).and_then(|map| map.get(key)).map(Node::to_text);
        let by_identity: HashMap<_, usize> =
            input.iter().filter_map(|object| annotation(object, IDENTITY)).zip(0..).collect();
        let knows_places = matches!(self.code, Runtime::Native(Native::Secrets(_)));
        let decrypted = |span| sops::is_decrypted(span, &self.reporter.sources);
        let unpack = |mut node: Node| {
            let by_number = annotation(&node, NUMBER).and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
            let source = by_number.or_else(|| by_identity.get(&annotation(&node, IDENTITY)?).copied());
            let source = source.filter(|index| *index < objects.len());
            if !knows_places {
                spans::restore(&mut node, source.map(|index| &objects[index]), self.span, &decrypted);
            }
            protocol::unpack(&mut node);
            Returned { node, source }
        };
        Ok((items.into_iter().map(unpack).collect(), results))
    }

    fn call(&self, input: &[Node], validates: bool) -> Result<(Vec<Node>, Node)> {
        let items = if input.is_empty() { Items::Config } else { Items::Objects(input) };
        let exit = match &self.code {
            Runtime::Native(native) => return self.judge_native(self.run_native(*native, items)?, input),
            Runtime::Legacy(program) => {
                let config = protocol::stream(&self.config)?;
                exec::run_legacy(self, program, &config, &protocol::stream(input)?)
            }
            Runtime::Exec(program) => exec::run_function(self, program, &self.request(items)?),
            Runtime::Wasm(module) if self.wishes.reads_folder => {
                let scratch = self.host.wasm.scratch()?;
                let folder = self.real_folder(&AsRef::<Path>::as_ref(&scratch).join("folder"))?;
                module.run(self, self.request(items)?, Some(&folder))
            }
            Runtime::Wasm(module) => module.run(self, self.request(items)?, None),
            Runtime::Skipped(why) if validates => return Err(self.error(&format!("cannot validate: {why}"))),
            Runtime::Skipped(why) => {
                self.warn("function-skipped", &format!("was not run: {why}"));
                Ok(Exit {
                    failure: None,
                    stdout: self.request(items)?.into(),
                    stderr: String::new(),
                    ignored_input: false,
                })
            }
        };
        self.judge(exit.map_err(|abort| self.aborted(abort))?, input, validates)
    }

    fn request(&self, items: Items) -> Result<String> {
        let list = protocol::request(items, self.config.as_ref())?;
        if !self.wishes.json_input {
            return Ok(emit::styled(&list));
        }
        let mut text = Vec::new();
        json::write(&list, &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned() + "\n")
    }

    /// Where the folder's files are on disk: in their own place, or else at `copy`. All of them count as read.
    fn real_folder(&self, copy: &Path) -> Result<PathBuf> {
        let shown = clean_text(&self.shown);
        self.tree.confined(self.folder.as_path()).materialize(&self.folder, &shown, copy).map_err(|error| {
            if !error.is(Code::OutsideRepository) {
                return error.or_at(self.span);
            }
            let message = error.message.replace("the repository", "the folder that the module may read");
            Code::OutsideFolder.error(message).at(self.span)
        })
    }

    fn judge_native(&self, (response, failed): (Response, bool), input: &[Node]) -> Result<(Vec<Node>, Node)> {
        if let Some(errors) = self.report(&response.results, input, failed).into_iter().reduce(Diagnostic::and) {
            return Err(errors);
        }
        Ok((response.items.map_err(|fault| self.error(&format!("made {fault}")))?, response.results))
    }

    /// The objects and the results in the output, once all that the function had to say has been passed on.
    fn judge(&self, exit: Exit, input: &[Node], validates: bool) -> Result<(Vec<Node>, Node)> {
        let is_blank = exit.stdout.trim_ascii().is_empty();
        let response = protocol::response(exit.stdout);
        let errors = self.report(&response.results, input, exit.failure.is_some());
        if let Some(failure) = &exit.failure {
            return Err(errors.into_iter().fold(self.failed(failure, &exit.stderr), Diagnostic::and));
        }
        print_to_stderr(&printable(&exit.stderr, ""));
        let items = response.items.map_err(|fault| {
            self.error(&format!("printed {fault}"))
                .help("standard output is for resources alone; log to standard error")
        })?;
        // What a validator leaves out stays in the build.
        if !input.is_empty() && !validates {
            self.check_dropped(exit.ignored_input, is_blank, &items)?;
        }
        Ok((items, response.results))
    }

    fn check_dropped(&self, ignored_input: bool, is_blank: bool, output: &[Node]) -> Result<()> {
        if ignored_input && output.is_empty() {
            let hint = "a transformer must read the resources from standard input, and print them again";
            return Err(self.error("never read its input, and printed no resources").help(hint));
        } else if ignored_input {
            self.warn("function-dropped-input", "never read its input, so its output replaces every resource");
        } else if is_blank {
            self.warn("function-dropped-input", "printed nothing, which removes every resource");
        }
        Ok(())
    }
}
