//! The catalog's `starlark` function. A script changes `ctx.resource_list`, and can reach nothing else.

mod evaluate;
mod library;
mod values;

use std::sync::LazyLock;
use std::time::Duration;

use starlark::environment::{Globals, LibraryExtension};

use crate::diagnostic::{Code, Result, SourceMap, printable};
use crate::function::Function;
use crate::function::budget::Budget;
use crate::function::protocol::Items;
use crate::function::sops::is_decrypted;
use crate::io::process::print_to_stderr;
use crate::yaml::{Node, json};
use evaluate::{Fault, Script};

const MAX_SCRIPT_BYTES: usize = 256 << 10;
/// Parsing recurses, and any byte may open another level.
const STACK_FOR_EACH_BYTE: usize = 16 << 10;
/// A script that is looping stops by itself in this time, and so can say where it was.
const GRACE: Duration = Duration::from_secs(1);
/// Anything shorter occurs in messages by chance.
const SHORTEST_HIDDEN: usize = 4;

/// Making them takes longer than most scripts, and fills tables that all scripts share. So it is done outside any
/// budget, which might stop the thread halfway.
static GLOBALS: LazyLock<Globals> =
    LazyLock::new(|| Globals::extended_by(&[LibraryExtension::Print, LibraryExtension::SetType]));

pub(super) fn run(function: &Function, config: &Node, request: &Node, items: Items) -> Result<Vec<Node>> {
    let source = source_in(config)?;
    let (sources, budget) = (&function.reporter.sources, function.budget());
    let script = Script {
        source: source.text().to_owned(),
        resource_list: json::to_value(request)?,
        environment: function.env.clone(),
        budget,
        max_printed: function.host.settings.limits.output,
    };
    let stack = budget.stack + source.text().len() * STACK_FOR_EACH_BYTE;
    let outer = Budget { time: budget.time.map(|time| time.saturating_add(GRACE)), stack, ..budget };
    let globals = LazyLock::force(&GLOBALS);
    let (outcome, printed) = outer.run(|_| script.evaluate(globals)).map_err(|overrun| function.overran(overrun))?;

    let safe = |text: &str| printable(&without_secrets(text, items, sources), "");
    if !printed.is_empty() {
        print_to_stderr(&safe(&printed));
    }
    outcome.or_else(|Fault { message, overrun, offset, callers }| {
        let text = sources.add_embedded(source.text(), source.span())?;
        let place = offset.map_or(source.span(), |offset| text.span(offset));
        Err(match overrun {
            Some(overrun) => function.overran(overrun).label(place, "it was here"),
            None => {
                let error = Code::FunctionFailed.error(format!("the script failed: {}", safe(&message))).at(place);
                callers.into_iter().fold(error, |error, offset| error.label(text.span(offset), "called from here"))
            }
        })
    })
}

fn source_in(config: &Node) -> Result<&Node> {
    let source = match config.text_of("kind") {
        "StarlarkRun" => config.get("source"),
        "ConfigMap" => config.get_path(&["data", "source"]),
        _ => {
            let error = Code::InvalidFunction.error("the config of a script must be a StarlarkRun or a ConfigMap");
            return Err(error.at(config.get("kind").unwrap_or(config).span()));
        }
    };
    match source.filter(|source| !source.non_null_text().is_empty()) {
        Some(source) if source.text().len() <= MAX_SCRIPT_BYTES => Ok(source),
        Some(source) => Err(Code::LimitExceeded
            .error(format!("this script is over {} KiB, which is the limit", MAX_SCRIPT_BYTES >> 10))
            .at(source.span())),
        None => Err(Code::MissingField.error("this config has no script in `source`").at(config.span())),
    }
}

/// The interpreter's errors quote the values that they are about.
fn without_secrets(text: &str, items: Items, sources: &SourceMap) -> String {
    fn collect<'a>(node: &'a Node, is_secret: bool, sources: &SourceMap, found: &mut Vec<&'a str>) {
        if node.text().len() >= SHORTEST_HIDDEN && (is_secret || is_decrypted(node.span(), sources)) {
            found.push(node.text());
        }
        node.items().iter().for_each(|item| collect(item, is_secret, sources, found));
        for entry in node.entries() {
            let holds_values = node.text_of("kind") == "Secret" && matches!(entry.key.text(), "data" | "stringData");
            collect(&entry.value, is_secret || holds_values, sources, found);
        }
    }
    let mut secrets = Vec::new();
    if let Items::Objects(objects) = items {
        objects.iter().for_each(|object| collect(object, false, sources, &mut secrets));
    }
    let mut forms: Vec<String> = secrets.into_iter().flat_map(values::spellings).collect();
    forms.retain(|form| form.len() >= SHORTEST_HIDDEN);
    forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
    forms.iter().fold(text.to_owned(), |text, form| text.replace(form, "****"))
}
