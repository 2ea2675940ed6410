//! Kubernetes objects under construction, and sets of them.

pub mod annotations;
mod hints;
mod history;
mod id;
mod index;
mod indexed_value;
mod journal;
mod label_selector;
mod links;
pub mod many;
mod read;
mod selector;
mod set;

pub use hints::{HINTED_WARNINGS, Sought, defined_twice};
pub use history::{Behavior, History, Renamings};
pub use id::{CLUSTER_SCOPE, Id, Identity, effective_namespace};
pub use index::Index;
pub use indexed_value::{IdPart, IndexedValue, Texts};
pub use journal::{Change, Journal};
pub use label_selector::LabelSelector;
pub use links::unlinked;
pub use read::{check_object, objects, open_lists};
pub use selector::{Selector, WrittenSelector};
pub use set::{ResourceSet, Resources, Slot, check_count};

use crate::diagnostic::{Reporter, Result, Span};
use crate::kube::field::{child_map, set_field};
use crate::kube::patch::Streak;
use crate::kube::schema::Schema;
use crate::yaml::{Link, Node, Text};

/// The instruction that is being carried out.
#[derive(Clone, Debug)]
pub struct Cause {
    /// A kustomization's field or a plugin's kind, such as `patches` or `SedTransformer`.
    pub what: Text,
    pub span: Span,
    /// The kustomization's entry for it, which stays when `span` moves on into a patch's file.
    pub entry: Span,
}

impl Cause {
    pub fn new(what: impl Into<Text>, span: Span) -> Self {
        Cause { what: what.into(), span, entry: span }
    }
}

/// What every change to a resource needs.
#[derive(Clone)]
pub struct Context<'a> {
    pub schema: &'a Schema,
    pub reporter: &'a Reporter,
    pub cause: Cause,
    /// Whether resources keep a [`Resource::journal`].
    pub journal: bool,
}

impl Context<'_> {
    /// The same, for a more exact place in the instruction.
    #[must_use]
    pub fn at(&self, span: Span) -> Self {
        Context { cause: Cause { span: span.or(self.cause.span), ..self.cause.clone() }, ..*self }
    }
}

#[derive(Clone, Debug)]
pub struct Resource {
    /// A step of a build writes to it only inside [`Resource::change`], which keeps the rest in step.
    pub node: Node,
    id: Id,
    pub history: History,
    /// Where the object was first written or generated.
    pub span: Span,
    pub journal: Journal,
    pub streak: Streak,
    links: links::Links,
}

impl Resource {
    /// Takes over any history that the object carries as annotations.
    pub fn new(mut node: Node, context: &Context) -> Self {
        annotations::join_repeats(&mut node, "annotations", context.reporter);
        let mut resource = Resource {
            id: Id::of(&node, context.schema),
            span: node.span().or(context.cause.span),
            node,
            history: History::default(),
            journal: Journal::default(),
            streak: Streak::default(),
            links: links::Links::default(),
        };
        if resource.id.kind.ends_with("List") && resource.node.get("metadata").is_none() {
            // Only such a kind may lack it, and kustomize adds it as it looks for annotations.
            child_map(&mut resource.node, "metadata");
        }
        resource.read_history();
        resource.record(context);
        resource
    }

    pub fn id(&self) -> &Id {
        &self.id
    }

    /// For writing to the tree while looking at the rest.
    pub fn parts(&mut self) -> (&Id, &History, &mut Node) {
        (&self.id, &self.history, &mut self.node)
    }

    /// How a step writes to a resource. Until it returns, [`Resource::id`] is the old one. Says whether that changed.
    pub fn change(&mut self, context: &Context, write: impl FnOnce(&mut Resource) -> Result<()>) -> Result<bool> {
        let link_writes = Link::writes_on_this_thread();
        write(self).map_err(|error| {
            error.or_at(context.cause.span).note(format!("while applying `{}` to {}", context.cause.what, self.id))
        })?;
        self.streak.end_unless_patched();
        self.settle_links(link_writes);
        self.record(context);
        Ok(self.id.catch_up(&self.node, context.schema))
    }

    fn record(&mut self, context: &Context) {
        if context.journal {
            self.journal.record(&context.cause, &self.node, &self.streak.written_in(&self.node));
        }
    }

    /// Makes this resource, fresh from a generator or a plugin, the next revision of `earlier`.
    pub fn succeed(&mut self, earlier: &Resource) {
        self.span = earlier.span;
        self.history.vars = earlier.history.vars.clone();
        self.history.copy_number = earlier.history.copy_number;
        let own = std::mem::replace(&mut self.journal, earlier.journal.clone());
        self.journal.continue_with(&own);
    }

    /// Oldest first, ending with the current one.
    pub fn identities(&self) -> impl Iterator<Item = Identity<'_>> + Clone {
        self.history.earlier_identities().chain([self.id.identity()])
    }

    pub fn original(&self) -> Identity<'_> {
        self.history.earlier_identities().next().unwrap_or_else(|| self.id.identity())
    }

    /// Lets patches and references go on finding the resource by its present name.
    pub fn remember_id(&mut self) {
        self.history.remember(&self.id);
    }

    pub fn set_name(&mut self, name: impl Into<Text>, span: Span) {
        set_name(&mut self.node, name.into(), span);
    }

    /// Copies writes to linked scalars over to their other places, as [`Resource::change`] does at its end.
    /// `writes_before` is [`Link::writes_on_this_thread`] from the start of the change.
    pub fn settle_links(&mut self, writes_before: usize) {
        if Link::writes_on_this_thread() != writes_before {
            self.links.settle(&mut self.node);
            self.streak = Streak::default();
        }
    }

    /// A group for scalars that must change together; see [`Link`].
    pub fn new_link_group(&mut self) -> u32 {
        self.links.new_group()
    }
}

pub fn set_name(object: &mut Node, name: Text, span: Span) {
    set_field(child_map(object, "metadata"), "name", Node::untyped(name).at(span));
}

/// An empty namespace removes the field.
pub fn set_namespace(object: &mut Node, namespace: Text, span: Span) {
    let metadata = child_map(object, "metadata");
    if namespace.is_empty() {
        metadata.remove("namespace");
    } else {
        set_field(metadata, "namespace", Node::untyped(namespace).at(span));
    }
}

/// The span of one of the object's `metadata` fields.
pub fn metadata_span(object: &Node, key: &str) -> Span {
    object.get_path(&["metadata", key]).map_or(object.span(), Node::span)
}
