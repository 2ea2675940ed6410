//! One run of a script, on a thread of its own.

use std::cell::RefCell;
use std::time::Instant;

use starlark::environment::{Globals, Module};
use starlark::eval::Evaluator;
use starlark::syntax::{AstModule, Dialect};
use starlark::values::Value;
use starlark::values::dict::{AllocDict, DictRef};
use starlark::values::structs::AllocStruct;
use starlark::{ErrorKind, PrintHandler};

use super::library::Library;
use super::values::{failure, to_json};
use crate::function::budget::{Budget, Overrun};
use crate::function::native::to_node;
use crate::yaml::Node;

const MAX_CALL_DEPTH: usize = 600;
const CALLERS_SHOWN: usize = 3;

pub struct Script {
    pub source: String,
    pub resource_list: serde_json::Value,
    pub environment: Vec<(String, String)>,
    pub budget: Budget,
    pub max_printed: usize,
}

/// Offsets are into the script.
pub struct Fault {
    pub message: String,
    pub overrun: Option<Overrun>,
    pub offset: Option<usize>,
    pub callers: Vec<usize>,
}

struct Printed {
    text: RefCell<String>,
    limit: usize,
}

impl PrintHandler for Printed {
    fn println(&self, line: &str) -> starlark::Result<()> {
        let mut text = self.text.borrow_mut();
        if text.len() + line.len() >= self.limit {
            return Err(failure("it printed more than the limit on output"));
        }
        text.extend([line, "\n"]);
        Ok(())
    }
}

impl Script {
    /// The items that it leaves, and what it printed.
    pub fn evaluate(self, globals: &Globals) -> (Result<Vec<Node>, Fault>, String) {
        let printed = Printed { text: RefCell::default(), limit: self.max_printed };
        let (started, time) = (Instant::now(), self.budget.time);
        let is_late = move || time.is_some_and(|limit| started.elapsed() > limit);
        let outcome = Module::with_temp_heap(|module| {
            let dialect =
                Dialect { enable_top_level_stmt: true, enable_keyword_only_arguments: true, ..Dialect::Standard };
            let syntax = AstModule::parse("script", self.source, &dialect)?;
            let heap = module.heap();
            let list = heap.alloc(&self.resource_list);
            let environment = heap.alloc(AllocDict(self.environment));
            module.set("ctx", heap.alloc(AllocStruct([("resource_list", list), ("environment", environment)])));

            let mut evaluator = Evaluator::new(&module);
            // A collection would move `list`.
            evaluator.disable_gc();
            evaluator.set_loader(&Library);
            evaluator.set_print_handler(&printed);
            evaluator.set_check_cancelled(Box::new(is_late));
            evaluator.set_max_callstack_size(MAX_CALL_DEPTH)?;
            evaluator.set_max_heap_size(self.budget.memory.max(1))?;
            evaluator.eval_module(syntax, globals)?;
            items_in(list)
        });
        (outcome.map_err(|error| fault(&error, is_late())), printed.text.into_inner())
    }
}

fn items_in(list: Value) -> starlark::Result<Vec<Node>> {
    let items = DictRef::from_value(list).and_then(|list| list.get_str("items")).unwrap_or(Value::new_none());
    match to_json(items)? {
        serde_json::Value::Array(items) => Ok(items.iter().filter_map(to_node).collect()),
        serde_json::Value::Null => Ok(Vec::new()),
        _ => Err(failure("`ctx.resource_list[\"items\"]` is no longer a list")),
    }
}

fn fault(error: &starlark::Error, is_late: bool) -> Fault {
    let offset_of = |place: &starlark::codemap::FileSpan| place.span.begin().get() as usize;
    let offset = error.span().map(offset_of);
    let message = error.without_diagnostic().to_string();
    let message = match error.kind() {
        ErrorKind::Fail(words) => words.to_string().trim().to_owned(),
        _ if error.span().is_some_and(|place| place.source_span() == "while") => {
            "there is no `while`: loop with `for` over a `range`, and `break`".to_owned()
        }
        _ => message,
    };
    let calls = error.call_stack().frames.iter().rev().filter_map(|frame| frame.location.as_ref().map(offset_of));
    let callers = calls.filter(|call| Some(*call) != offset).take(CALLERS_SHOWN).collect();
    Fault { message, overrun: is_late.then_some(Overrun::Time), offset, callers }
}
