//! Functions that are part of the binary. They get the ResourceList that a program would, as a tree.

mod bundled;
mod secrets;
#[cfg(feature = "starlark")]
mod starlark;

use super::budget::{Budget, Overrun};
use super::catalog::Filter;
use super::failure::Abort;
use super::protocol::{self, Items};
use super::{Function, Response};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::kube::resource::{Cause, Context, open_lists};
use crate::kube::schema::Schema;
use crate::yaml::Node;
use crate::yaml::parse::MAX_DEPTH;
use bundled::Bundled;
use secrets::Generator;

const STACK: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Native {
    Bundled(Bundled),
    Secrets(Generator),
    Starlark,
    Filter(Filter),
    /// The build itself renders them.
    Charts,
}

/// By `apiVersion` and `kind`.
pub const KINDS: [(&str, &str, Native); 9] = [
    ("krmfn/v1", "ForEach", Native::Bundled(Bundled::ForEach)),
    ("krmfn/v1", "Require", Native::Bundled(Bundled::Require)),
    ("krmfn/v1", "SedTransformer", Native::Bundled(Bundled::SedTransformer)),
    ("krmfn/v1", "Substitute", Native::Bundled(Bundled::Substitute)),
    ("fn.kpt.dev/v1alpha1", "StarlarkRun", Native::Starlark),
    ("viaduct.ai/v1", "ksops", Native::Secrets(Generator::Ksops)),
    ("viaduct.ai/v1", "ksops-exec", Native::Secrets(Generator::Ksops)),
    ("goabout.com/v1beta1", "SopsSecretGenerator", Native::Secrets(Generator::SopsSecret)),
    ("goabout.com/v1beta1", "SopsSecret", Native::Secrets(Generator::SopsSecret)),
];

impl Native {
    /// What stands in for a program of this name, if that is not installed.
    pub fn for_program(name: &str) -> Option<Native> {
        KINDS.iter().find(|(_, kind, code)| *kind == name && code.needs_permission()).map(|(.., code)| *code)
    }

    /// It uses the keys of whoever runs the build, so it needs the leave that its program would.
    pub fn needs_permission(self) -> bool {
        matches!(self, Native::Secrets(_))
    }
}

impl Function<'_> {
    /// What it returns, and whether it failed.
    pub(super) fn run_native(&self, code: Native, items: Items) -> Result<(Response, bool)> {
        let config = || self.config.as_ref().map_or(Ok(Node::map([]).at(self.span)), protocol::as_received);
        let request = || protocol::request(items, self.config.as_ref());
        let output = match code {
            Native::Bundled(bundled) => return bundled.run(self, &request()?),
            Native::Secrets(generator) => generator.run(self, &config()?, items),
            #[cfg(feature = "starlark")]
            Native::Starlark => starlark::run(self, &config()?, &request()?, items),
            #[cfg(not(feature = "starlark"))]
            Native::Starlark => Err(Code::Unsupported
                .error("this krmfn was built without the `starlark` feature, so it cannot run scripts")
                .help("install it with its default features")),
            Native::Filter(filter) => {
                let (schema, cause) = (Schema::default(), Cause::new(self.name.as_str(), self.span));
                let context = Context { schema: &schema, reporter: self.reporter, cause, journal: false };
                (self.host.filters)(filter, &config()?, protocol::items_with_places(&request()?, items), &context)
            }
            Native::Charts => Err(Code::Unsupported
                .error(format!("`{}` runs only in a build", self.name))
                .help("list its config under `generators`")),
        };
        let items = output.map_err(|error| error.or_at(self.span))?;
        Ok((Response { items: objects(items), results: Node::null() }, false))
    }

    fn budget(&self) -> Budget {
        let limits = self.host.settings.limits;
        Budget { time: limits.sandbox_timeout(), memory: limits.memory, stack: STACK }
    }

    fn overran(&self, overrun: Overrun) -> Diagnostic {
        let budget = self.budget();
        self.aborted(match overrun {
            Overrun::Time => Abort::Time(budget.time.unwrap_or_default()),
            Overrun::Memory => Abort::Memory(budget.memory),
            Overrun::Stack => Abort::Other { what: "nests its calls or its values too deeply".to_owned(), hint: None },
            Overrun::Broken => Abort::Other { what: "could not be run to its end".to_owned(), hint: None },
        })
    }
}

/// Holds what a function made to the rules for what a program prints.
fn objects(items: Vec<Node>) -> Result<Vec<Node>, String> {
    open_lists(items).map_err(|error| format!("something that is not a resource: {}", error.message))
}

/// `None` if it is nested more deeply than a file may be.
fn to_node(value: &serde_json::Value) -> Option<Node> {
    fn fits(value: &serde_json::Value, room: usize) -> bool {
        let children = value.as_array().into_iter().flatten();
        let mut children = children.chain(value.as_object().into_iter().flat_map(serde_json::Map::values));
        room > 0 && children.all(|child| fits(child, room - 1))
    }
    fits(value, MAX_DEPTH).then(|| crate::yaml::json::from_value(value, Span::NONE))
}
