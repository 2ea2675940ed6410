//! What a deployment is made from, and the one renderer of it. Argo CD's and Flux's objects translate into a [`Source`].

mod piece;
mod place;
mod printed;
mod repos;

use std::sync::Arc;

pub use piece::{Piece, documents, opened, retyped};
pub use place::{Item, Place};
pub use printed::{Excerpt, Printed};
pub use repos::{Listing, Repo, Repos, identity};

use crate::diagnostic::{Diagnostic, Result, SourceFile, Span};
use crate::helm::{Chart, Release};
use crate::kube::resource::{Cause, Context, Resource};
use crate::kube::schema::Schema;
use crate::kustomize::build::{Input, Job, Session};
use crate::kustomize::postrender::{self, USUAL_FILE_NAME};
use crate::yaml::Node;

pub enum Source {
    /// `document` takes the place of the folder's own file. What `input` renders joins its resources.
    Kustomization {
        place: Place,
        document: Option<Node>,
        input: Option<Box<Source>>,
    },
    Chart {
        place: Place,
        release: Box<Release>,
    },
    /// `read` says what each of the files contributes.
    Folder {
        place: Place,
        files: Vec<String>,
        read: fn(Arc<SourceFile>) -> Result<Piece>,
    },
    /// What another program has rendered.
    Output(Piece),
}

impl Source {
    /// A kustomization is built in the session's tree, which must hold its place.
    pub fn render(self, session: &Session) -> Result<Vec<Piece>> {
        let sources = &session.reporter.sources;
        let piece = match self {
            Source::Kustomization { place, document, input } => {
                let job = Job { kustomization: document, shown: &place.shown, ..Job::new(&place.path) };
                let Some(input) = input else { return Ok(vec![Piece::Built(session.build(&job)?)]) };
                let mut resources = Vec::new();
                for piece in input.render(session)? {
                    resources.extend(postrender::read(piece.name(), piece.text()?.into_bytes(), session.reporter)?);
                }
                if session.settings.journal {
                    start_journals(&mut resources, session)?;
                }
                let input = Input { file_name: USUAL_FILE_NAME.to_owned(), resources };
                Piece::Built(postrender::apply(session, job, input)?)
            }
            Source::Chart { place, mut release } => {
                let chart = Chart { shown: place.show("."), folder: place.path, tree: place.tree };
                release.skips_cache = session.settings.helm.skips_cache;
                let manifests = session.helm.render(&chart, &release, session.reporter)?;
                Piece::release(&format!("chart `{}`", chart.shown), manifests, sources)?
            }
            Source::Folder { place, files, read } => {
                return Diagnostic::gather(files.iter().map(|file| read(place.text(file, sources)?)));
            }
            Source::Output(piece) => piece,
        };
        Ok(vec![piece])
    }
}

/// Without a first revision, what a patch does could not be told from what a chart has printed.
fn start_journals(resources: &mut [Resource], session: &Session) -> Result<()> {
    let (schema, cause) = (&Schema::default(), Cause::new("resources", Span::NONE));
    let context = Context { schema, reporter: session.reporter, cause, journal: true };
    resources.iter_mut().try_for_each(|resource| resource.change(&context, |_| Ok(())).map(drop))
}
