//! What a source has rendered. Text stays text for as long as it can, since Argo CD reads scalars by their spelling.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, SourceFile, SourceMap, Span};
use crate::function::stream;
use crate::helm::rendered_source;
use crate::kube::resource::{Cause, Context, Resource, Resources, check_object};
use crate::kube::schema::Schema;
use crate::kustomize::build::{Built, Session};
use crate::yaml::{Node, copy_spans, json, parse};

pub enum Piece {
    /// A file, or what a program printed.
    Text(Arc<SourceFile>),
    /// What helm printed.
    Release(Arc<SourceFile>),
    Built(Built),
    Objects(Vec<Node>),
}

impl Piece {
    /// `what` is the chart or the helmfile, as messages call it.
    pub fn release(what: &str, output: Vec<u8>, sources: &SourceMap) -> Result<Self> {
        rendered_source(&format!("the output of {what}"), output, sources).map(Piece::Release)
    }

    pub fn printed(what: &str, output: Vec<u8>, sources: &SourceMap) -> Result<Self> {
        rendered_source(&format!("the output of {what}"), output, sources).map(Piece::Text)
    }

    pub(super) fn name(&self) -> &str {
        if let Piece::Text(file) | Piece::Release(file) = self { &file.name } else { "the rendered objects" }
    }

    pub fn text(&self) -> Result<String> {
        match self {
            Piece::Text(file) | Piece::Release(file) => Ok(file.text.clone()),
            Piece::Built(built) => Ok(String::from_utf8_lossy(&built.print()?.concat()).into_owned()),
            Piece::Objects(objects) => stream(objects),
        }
    }

    /// As they are written. Unlike kustomize, this takes an object that has only a `generateName`.
    pub fn objects(&self) -> Result<Vec<Node>> {
        let check = |object: Node| match object.text_of("kind") {
            "" => check_object(&object).map(|()| object),
            _ => Ok(object),
        };
        match self {
            Piece::Text(file) | Piece::Release(file) => documents(file)?.into_iter().map(check).collect(),
            Piece::Built(built) => Ok(built.resources.iter().map(|one| one.node.clone().at(one.span)).collect()),
            Piece::Objects(objects) => Ok(objects.clone()),
        }
    }

    /// With the types that Kubernetes' YAML 1.1 gives their scalars, so that printing them changes nothing.
    pub fn typed_objects(&self) -> Result<Vec<Node>> {
        let retype = |written: &Node| retyped(written, written, &Node::span);
        match self {
            Piece::Text(_) | Piece::Release(_) => self.objects()?.iter().map(retype).collect(),
            _ => self.objects(),
        }
    }

    pub fn resources(pieces: Vec<Piece>, session: &Session) -> Result<Resources> {
        let (schema, cause) = (&Schema::default(), Cause::new("resources", Span::NONE));
        let context = Context { schema, reporter: session.reporter, cause, journal: session.settings.journal };
        let of_piece = |piece| match piece {
            Piece::Built(built) => Ok(built.resources),
            _ => Ok(piece.typed_objects()?.into_iter().map(|node| Box::new(Resource::new(node, &context))).collect()),
        };
        Ok(Diagnostic::gather(pieces.into_iter().map(of_piece))?.into_iter().flatten().collect())
    }
}

/// Every document that holds anything, with lists of objects opened where they stand.
pub fn documents(file: &SourceFile) -> Result<Vec<Node>> {
    parse::documents(file).map(opened)
}

pub fn opened(documents: Vec<Node>) -> Vec<Node> {
    let (mut opened, mut waiting) = (Vec::new(), documents);
    waiting.reverse();
    while let Some(document) = waiting.pop() {
        let is_list = |items: &&Node| items.is_seq() || (items.is_null() && document.text_of("kind").ends_with("List"));
        match document.get("items").filter(is_list) {
            Some(items) => waiting.extend(items.items().iter().rev().cloned()),
            None => opened.extend(Some(document).filter(|document| !document.is_vacant())),
        }
    }
    opened
}

/// The node as YAML 1.1 reads it. Each part is placed where `place_of` puts the part of `like` at the same path.
pub fn retyped(node: &Node, like: &Node, place_of: &dyn Fn(&Node) -> Span) -> Result<Node> {
    let mut typed = json::from_value(&json::to_value_yaml11(node)?, like.span());
    copy_spans(like, &mut typed, place_of);
    Ok(typed)
}
