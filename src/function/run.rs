//! Runs a function over a list of objects.

use foldhash::HashMap;

use super::protocol::{self, IDENTITY, Items, NUMBER};
use super::{Exit, Function, Runtime, exec, spans};
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::io::process::print_to_stderr;
use crate::kube::resource::annotations;
use crate::yaml::Node;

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

    /// The objects that the function makes of `objects`, outside a build.
    pub fn apply(&self, objects: &[Node]) -> Result<Vec<Node>> {
        Ok(self.exchange(objects, None)?.into_iter().map(|returned| returned.node).collect())
    }

    /// As a step of a build. A generator gets no `objects`.
    pub fn apply_in_build(&self, objects: &[Node], role: Role) -> Result<Vec<Returned>> {
        let mut output = self.exchange(objects, Some(role))?;
        if matches!(self.code, Runtime::Exec(_) | Runtime::Wasm(_)) {
            output.iter_mut().for_each(|returned| protocol::assign_path(&mut returned.node));
        }
        Ok(output)
    }

    fn exchange(&self, objects: &[Node], role: Option<Role>) -> Result<Vec<Returned>> {
        let (config_is_input, validates) = (role.is_some() && objects.is_empty(), role == Some(Role::Validator));
        let input: Vec<Node> = objects.iter().map(protocol::with_identity).collect::<Result<_>>()?;
        let request = || {
            protocol::request(
                if config_is_input { Items::Config } else { Items::Objects(&input) },
                self.config.as_ref(),
            )
        };
        let exit = match &self.code {
            Runtime::Legacy(program) => {
                let config = protocol::stream(&self.config)?;
                exec::run_legacy(self, program, &config, &protocol::stream(&input)?)
            }
            Runtime::Exec(program) => exec::run_function(self, program, &request()?),
            Runtime::Wasm(module) => module.run(self, request()?),
            Runtime::Skipped(why) if validates => return Err(self.error(&format!("cannot validate: {why}"))),
            Runtime::Skipped(why) => {
                self.warn("function-skipped", &format!("was not run: {why}"));
                Ok(Exit { failure: None, stdout: request()?.into(), stderr: String::new(), ignored_input: false })
            }
        };
        let items = self.judge(exit.map_err(|abort| self.aborted(abort))?, objects, validates)?;
        let annotation =
            |object: &'_ Node, key| annotations::of(object).and_then(|map| map.get(key)).map(Node::to_text);
        let by_identity: HashMap<_, usize> =
            input.iter().filter_map(|object| annotation(object, IDENTITY)).zip(0..).collect();
        let unpack = |mut node: Node| {
            let by_number = annotation(&node, NUMBER).and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
            let source = by_number.or_else(|| by_identity.get(&annotation(&node, IDENTITY)?).copied());
            let source = source.filter(|index| *index < objects.len());
            spans::restore(&mut node, source.map(|index| &objects[index]), self.span);
            protocol::unpack(&mut node);
            Returned { node, source }
        };
        Ok(items.into_iter().map(unpack).collect())
    }

    /// The objects in the output, once all that the function had to say has been passed on.
    fn judge(&self, exit: Exit, input: &[Node], validates: bool) -> Result<Vec<Node>> {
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
        Ok(items)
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
