//! A parsed Go template, and what can be told about it without running it.

use std::collections::HashMap;
use std::ops::Range;

use gotmpl::TemplateError;
use gotmpl::parse::{Expr, ListNode, Node, Parser, PipeNode, SmolStr};

use super::{Error, actions, functions};

pub struct Program {
    pub body: ListNode,
    pub definitions: HashMap<SmolStr, ListNode>,
}

impl Program {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let parsed = Parser::new(text, "{{", "}}").and_then(Parser::parse);
        let (body, definitions) = parsed.map_err(|error| syntax_error(text, error))?;
        let mut unknown = None;
        // Go refuses an unknown function even in a branch that is not taken.
        for list in std::iter::once(&body).chain(definitions.iter().map(|definition| &definition.body)) {
            visit_list(list, &mut |expression| match expression {
                Expr::Identifier(at, name) if unknown.is_none() && !functions::is_in_argo_cd(name) => {
                    unknown = Some(functions::unknown(name, at.offset));
                }
                _ => {}
            });
        }
        let definitions = definitions.into_iter().map(|definition| (definition.name, definition.body)).collect();
        unknown.map_or(Ok(Program { body, definitions }), Err)
    }
}

fn syntax_error(text: &str, error: TemplateError) -> Error {
    let (TemplateError::Parse { line, col, message, .. } | TemplateError::Lex { line, col, message, .. }) = error
    else {
        return Error::new(0, format!("the template is not valid: {error}"));
    };
    let line_start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let in_line = text[line_start..].char_indices().nth(col.saturating_sub(1));
    let offset = in_line.map_or(text.rfind("{{").unwrap_or(0), |(at, _)| line_start + at);
    let is_odd_key = text[offset..].starts_with(['-', '[', '/']);
    let help = is_odd_key.then(|| "reach an item, or a key with punctuation, as `index .map \"some-key\"`".to_owned());
    Error::Other { message: format!("the template is not valid: {message}"), help, offset }
}

/// Each action that stands by itself, with the parameters that it names.
pub fn parameter_actions(text: &str) -> Vec<(Range<usize>, Vec<String>)> {
    let names_in = |action: &str| {
        let mut names = Vec::new();
        if let Ok((body, _)) = Parser::new(action, "{{", "}}").and_then(Parser::parse) {
            visit_list(&body, &mut |expression| {
                if let Expr::Field(_, fields) = expression {
                    names.push(fields.join("."));
                }
            });
        }
        names
    };
    actions(text).map(|action| (action.clone(), names_in(&text[action]))).collect()
}

fn visit_list(list: &ListNode, visit: &mut impl FnMut(&Expr)) {
    for node in &list.nodes {
        match node {
            Node::Action(action) => visit_pipe(&action.pipe, visit),
            Node::If(branch) | Node::Range(branch) | Node::With(branch) => {
                visit_pipe(&branch.pipe, visit);
                std::iter::once(&branch.body).chain(&branch.else_body).for_each(|list| visit_list(list, visit));
            }
            Node::Template(call) => call.pipe.iter().for_each(|pipe| visit_pipe(pipe, visit)),
            Node::List(list) => visit_list(list, visit),
            Node::Text(_) | Node::Define(_) | Node::Break(_) | Node::Continue(_) => {}
        }
    }
}

fn visit_pipe(pipe: &PipeNode, visit: &mut impl FnMut(&Expr)) {
    for mut expression in pipe.commands.iter().flat_map(|command| &command.args) {
        while let Expr::Chain(_, inner, _) = expression {
            expression = inner;
        }
        match expression {
            Expr::Pipe(_, inner) => visit_pipe(inner, visit),
            other => visit(other),
        }
    }
}
