//! Runs a Go template.

use std::rc::Rc;

use gotmpl::parse::{BranchNode, Expr, ListNode, Node, Number, PipeNode, SmolStr, TemplateNode};

use super::limits::{MAX_BLOCKS, MAX_DEPTH, MAX_SIZE, MAX_WORK, TOO_LARGE, weight};
use super::{Dict, Error, Miss, MissingKey, Program, Rendered, Value, functions};
use crate::yaml::Text;

type Result<T> = std::result::Result<T, Error>;

pub fn run(program: &Program, params: &Dict, missing_key: MissingKey) -> Result<Rendered> {
    let dot = Value::Dict(params.clone());
    let (variables, output) = (vec![("$".into(), dot.clone())], Rendered { text: Text::new(), misses: Vec::new() });
    let mut run =
        Evaluation { program, missing_key, variables, output, blocks: 0, work: 0, depth: 0, changed: Vec::new() };
    let outcome = run.list(&program.body, &dot);
    if !run.changed.is_empty() && weight(&dot).is_none() {
        // Messages list the parameters, so these must not stay as they are.
        run.changed.iter().for_each(Dict::clear);
        return Err(Error::new(0, TOO_LARGE));
    }
    outcome.map(|_| run.output)
}

fn runs_away(offset: usize) -> Error {
    Error::new(offset, "the template loops or calls itself too many times")
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

struct Evaluation<'a> {
    program: &'a Program,
    missing_key: MissingKey,
    variables: Vec<(SmolStr, Value)>,
    output: Rendered,
    blocks: usize,
    work: usize,
    depth: usize,
    /// The dicts that grew in place, and so made all that hold them grow unseen. Dropping them last, and in this
    /// order, keeps a long chain of them from overflowing the stack.
    changed: Vec<Dict>,
}

impl Evaluation<'_> {
    fn list(&mut self, list: &ListNode, dot: &Value) -> Result<Flow> {
        self.blocks += 1;
        self.depth += 1;
        self.work += list.nodes.len();
        if self.blocks > MAX_BLOCKS || self.depth > MAX_DEPTH || self.work > MAX_WORK {
            return Err(runs_away(list.pos.offset));
        }
        let mut flow = Flow::Next;
        for node in &list.nodes {
            flow = self.node(node, dot)?;
            if self.output.text.len() > MAX_SIZE {
                return Err(Error::new(list.pos.offset, TOO_LARGE));
            }
            if flow != Flow::Next {
                break;
            }
        }
        self.depth -= 1;
        Ok(flow)
    }

    fn node(&mut self, node: &Node, dot: &Value) -> Result<Flow> {
        match node {
            Node::Text(text) => self.output.text.push_str(&text.text),
            Node::Action(action) => {
                let value = self.pipe(&action.pipe, dot)?;
                if action.pipe.decl.is_empty() {
                    self.spend_on(&value, action.pipe.pos.offset)?;
                    self.print(&value, &action.pipe);
                }
            }
            Node::If(branch) => return self.scoped(|run| run.choose(branch, dot, false)),
            Node::With(branch) => return self.scoped(|run| run.choose(branch, dot, true)),
            Node::Range(branch) => return self.scoped(|run| run.range(branch, dot)),
            Node::Template(call) => self.template(call, dot)?,
            Node::List(list) => return self.list(list, dot),
            Node::Define(_) => {}
            Node::Break(_) => return Ok(Flow::Break),
            Node::Continue(_) => return Ok(Flow::Continue),
        }
        Ok(Flow::Next)
    }

    fn spend_on(&mut self, value: &Value, offset: usize) -> Result<()> {
        self.work += weight(value).ok_or_else(|| Error::new(offset, TOO_LARGE))?;
        if self.work > MAX_WORK { Err(runs_away(offset)) } else { Ok(()) }
    }

    fn print(&mut self, value: &Value, pipe: &PipeNode) {
        match value {
            Value::Missing(miss) => self.output.misses.push(Miss::clone(miss)),
            Value::Nil => self.output.misses.push(Miss { name: String::new(), offset: pipe.pos.offset, is_null: true }),
            _ => return self.output.text.push_str(&value.to_text()),
        }
        self.output.text.push_str("<no value>");
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self) -> Result<Flow>) -> Result<Flow> {
        let outer = self.variables.len();
        let flow = body(self);
        self.variables.truncate(outer);
        flow
    }

    fn choose(&mut self, branch: &BranchNode, dot: &Value, moves_dot: bool) -> Result<Flow> {
        let value = self.pipe(&branch.pipe, dot)?;
        if value.is_true() {
            self.list(&branch.body, if moves_dot { &value } else { dot })
        } else {
            self.otherwise(branch, dot)
        }
    }

    fn otherwise(&mut self, branch: &BranchNode, dot: &Value) -> Result<Flow> {
        branch.else_body.as_ref().map_or(Ok(Flow::Next), |body| self.list(body, dot))
    }

    fn range(&mut self, branch: &BranchNode, dot: &Value) -> Result<Flow> {
        let subject = self.commands(&branch.pipe, dot)?;
        let items: Box<dyn Iterator<Item = (Value, Value)>> = match &subject {
            Value::List(items) => Box::new((0..).map(Value::Int).zip(items.iter().cloned())),
            Value::Dict(dict) => {
                let entries = dict.entries().clone();
                self.work += entries.len();
                Box::new(entries.into_iter().map(|(key, item)| (key.into(), item)))
            }
            Value::Int(count) | Value::Int64(count) => Box::new((0..*count).map(|at| (Value::Int(at), Value::Int(at)))),
            Value::Nil | Value::Missing(_) => Box::new(std::iter::empty()),
            other => return Err(Error::new(branch.pipe.pos.offset, format!("cannot range over {}", other.describe()))),
        };
        let mut items = items.peekable();
        if items.peek().is_none() {
            return self.otherwise(branch, dot);
        }
        for (key, item) in items {
            let flow = self.scoped(|run| {
                for (name, value) in branch.pipe.decl.iter().rev().zip([item.clone(), key]) {
                    run.bind(&branch.pipe, name, value)?;
                }
                run.list(&branch.body, &item)
            })?;
            if flow == Flow::Break {
                break;
            }
        }
        Ok(Flow::Next)
    }

    fn template(&mut self, call: &TemplateNode, dot: &Value) -> Result<()> {
        let Some(body) = self.program.definitions.get(&call.name) else {
            let message = format!("no template named `{}` is defined in this string", call.name);
            return Err(Error::new(call.pos.offset, message));
        };
        let dot = call.pipe.as_ref().map_or(Ok(Value::Nil), |pipe| self.pipe(pipe, dot))?;
        let outer = std::mem::replace(&mut self.variables, vec![("$".into(), dot.clone())]);
        self.list(body, &dot)?;
        self.variables = outer;
        Ok(())
    }

    fn variable(&mut self, name: &str, offset: usize) -> Result<&mut Value> {
        let found = self.variables.iter_mut().rev().find(|(known, _)| known == name);
        found.map(|(_, value)| value).ok_or_else(|| Error::new(offset, format!("the variable `{name}` is not defined")))
    }

    fn bind(&mut self, pipe: &PipeNode, name: &SmolStr, value: Value) -> Result<()> {
        if pipe.is_assign {
            *self.variable(name, pipe.pos.offset)? = value;
        } else {
            self.variables.push((name.clone(), value));
        }
        Ok(())
    }

    fn pipe(&mut self, pipe: &PipeNode, dot: &Value) -> Result<Value> {
        let value = self.commands(pipe, dot)?;
        pipe.decl.iter().try_for_each(|name| self.bind(pipe, name, value.clone()))?;
        Ok(value)
    }

    fn commands(&mut self, pipe: &PipeNode, dot: &Value) -> Result<Value> {
        let mut piped = None;
        for (first, rest) in pipe.commands.iter().filter_map(|command| command.args.split_first()) {
            piped = Some(self.command(first, rest, piped, dot)?);
        }
        Ok(piped.unwrap_or(Value::Nil))
    }

    fn arguments(&mut self, written: &[Expr], piped: Option<Value>, dot: &Value) -> Result<Vec<Value>> {
        written.iter().map(|argument| self.command(argument, &[], None, dot)).chain(piped.map(Ok)).collect()
    }

    fn command(&mut self, first: &Expr, rest: &[Expr], piped: Option<Value>, dot: &Value) -> Result<Value> {
        let offset = first.pos().offset;
        let (mut value, fields): (Value, &[SmolStr]) = match first {
            Expr::Identifier(_, name) => return self.call(name, offset, rest, piped, dot),
            Expr::Dot(_) => (dot.clone(), &[]),
            Expr::Field(_, fields) => (dot.clone(), fields),
            Expr::Variable(_, name, fields) => (self.variable(name, offset)?.clone(), fields),
            Expr::Chain(_, inner, fields) => (self.command(inner, &[], None, dot)?, fields),
            Expr::Pipe(_, pipe) => (self.pipe(pipe, dot)?, &[]),
            Expr::String(_, text) => (Value::text(&**text), &[]),
            Expr::Number(_, Number::Int(value)) => (Value::Int(*value), &[]),
            Expr::Number(_, Number::Float(value)) => (Value::Float(*value), &[]),
            Expr::Number(_, Number::Uint(_)) => return Err(Error::new(offset, "this number is too large")),
            Expr::Bool(_, value) => (Value::Bool(*value), &[]),
            Expr::Nil(_) => (Value::Nil, &[]),
        };
        let mut arguments = self.arguments(rest, piped, dot)?;
        for end in 1..=fields.len() {
            value = if let Value::Version(version) = &value {
                let given = if end == fields.len() { std::mem::take(&mut arguments) } else { Vec::new() };
                version.method(&fields[end - 1], &given).map_err(|message| Error::new(offset, message))?
            } else {
                self.field(&value, &fields[..end], offset)?
            };
        }
        if arguments.is_empty() { Ok(value) } else { Err(Error::new(offset, "only a function can take arguments")) }
    }

    /// Looks up the last key of `path`.
    fn field(&self, owner: &Value, path: &[SmolStr], offset: usize) -> Result<Value> {
        let miss = |is_null| Miss { name: path.join("."), offset, is_null };
        let key = path.last().map_or("", SmolStr::as_str);
        match owner {
            Value::Dict(dict) => match (dict.get(key), self.missing_key) {
                (Some(Value::Nil), _) => Ok(Value::Missing(Rc::new(miss(true)))),
                (Some(value), _) => Ok(value),
                (None, MissingKey::Error) => Err(Error::Missing(miss(false))),
                (None, MissingKey::Zero) if dict.holds_only_text => Ok(Value::text("")),
                (None, _) => Ok(Value::Missing(Rc::new(miss(false)))),
            },
            Value::Missing(earlier) => {
                // Go can follow a path through an absent key, but not through a nil.
                let is_nil = path.len() > 1 && (earlier.is_null || self.missing_key == MissingKey::Zero);
                if is_nil || self.missing_key == MissingKey::Error {
                    return Err(Error::Missing(Miss::clone(earlier)));
                }
                Ok(owner.clone())
            }
            Value::Encoded(json) if key == "Raw" => Ok(json.to_string().into()),
            Value::Nil if self.missing_key != MissingKey::Error => Ok(Value::Nil),
            other => Err(Error::new(offset, format!("cannot look up `{key}` in {}", other.describe()))),
        }
    }

    fn call(&mut self, name: &str, offset: usize, rest: &[Expr], piped: Option<Value>, dot: &Value) -> Result<Value> {
        if let "and" | "or" = name {
            let mut last = None;
            for argument in rest {
                let value = self.command(argument, &[], None, dot)?;
                if value.is_true() == (name == "or") {
                    return Ok(value);
                }
                last = Some(value);
            }
            return piped.or(last).ok_or_else(|| Error::new(offset, format!("`{name}` needs an argument")));
        }
        let arguments = self.arguments(rest, piped, dot)?;
        if matches!(name, "print" | "printf" | "println" | "toString") {
            // These spell it `<nil>`, which is no more use than `<no value>`.
            self.output.misses.extend(arguments.iter().filter_map(|argument| match argument {
                Value::Missing(miss) if !miss.is_null => Some(Miss::clone(miss)),
                _ => None,
            }));
        }
        // A look-up costs the same however large its subject is.
        if !matches!(name, "index" | "get" | "hasKey" | "dig" | "len") {
            arguments.iter().try_for_each(|argument| self.spend_on(argument, offset))?;
        }
        if let ("set" | "merge" | "mergeOverwrite" | "mustMerge" | "mustMergeOverwrite", [Value::Dict(dict), ..]) =
            (name, &arguments[..])
        {
            self.changed.push(dict.clone());
        }
        let value = functions::call(name, &arguments, offset)?;
        self.spend_on(&value, offset).map(|()| value)
    }
}
