//! The library's front door.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Diagnostic, Error, Options, Rendering, Tree};
use crate::gitops::units::Home;
use crate::io::disk::absolute;
use crate::io::tree::Reads;
use crate::kustomize::build::{self, Job, Session};
use crate::sync::locked;

/// Every text that was read is kept for messages, so after this much a workspace starts over.
const MAX_TEXT_BYTES: usize = 512 << 20;

/// Renders kustomizations, and remembers what each one read: only what read a changed file is built again.
///
/// It may be shared by threads. What does not come from the tree, such as a remote base or a chart from a repository,
/// is fetched once for a workspace.
///
/// ```
/// use krmfn::{Options, Tree, Workspace};
///
/// let tree = Tree::empty().with_files([
///     ("app/kustomization.yaml", "{namePrefix: prod-, resources: [web.yaml]}"),
///     ("app/web.yaml", "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: NodePort}}"),
/// ]);
/// let rendering = Workspace::new().render(&tree, "app", &Options::default())?;
///
/// let service = &rendering.resources[0];
/// assert_eq!((service.kind.as_str(), service.name.as_str()), ("Service", "prod-web"));
/// assert_eq!(service.decode::<serde_json::Value>()?["spec"]["type"], "NodePort");
/// assert_eq!(rendering.files_read.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Workspace(Mutex<Arc<Kept>>);

#[derive(Default)]
struct Kept {
    builds: build::Workspace,
    renderings: Mutex<HashMap<Request, (Arc<Reads>, Rendering)>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Request {
    target: PathBuf,
    absolute_target: PathBuf,
    root: Option<PathBuf>,
    options: Options,
}

impl Workspace {
    /// It starts no thread and opens no file until it has to.
    pub fn new() -> Self {
        Workspace::default()
    }

    /// Renders the kustomization in a folder of the tree, or at a repository's URL. Nothing is printed.
    pub fn render(&self, tree: &Tree, target: impl AsRef<Path>, options: &Options) -> Result<Rendering, Error> {
        let (kept, target, tree) = (self.kept(), target.as_ref(), tree.0.afresh().recording());
        let root = tree.root().map(Path::to_owned);
        let request =
            Request { target: target.into(), absolute_target: absolute(target), root, options: options.clone() };
        let earlier = locked(&kept.renderings).get(&request).cloned();
        if let Some((_, rendering)) = earlier.filter(|(reads, _)| tree.would_repeat(reads)) {
            return Ok(rendering);
        }

        let reporter = kept.builds.reporter();
        kept.builds.pool.enter(|| {
            let built =
                Session::new(&kept.builds, tree.clone(), options.for_build(), &reporter).build(&Job::new(target));
            let built =
                built.and_then(|built| Ok((built, Diagnostic::warnings_of(&reporter, &Home::of(&tree, target))?)));
            let reads = tree.take_reads();
            let files_read = || reads.files().into_iter().map(Path::to_owned).collect();
            let rendering =
                built.and_then(|(built, warnings)| Rendering::new(&built, &reporter, warnings, files_read()));
            let rendering = rendering.map_err(|error| Error::new(&error, &reporter.sources, files_read()))?;
            locked(&kept.renderings).insert(request, (reads, rendering.clone()));
            Ok(rendering)
        })
    }

    fn kept(&self) -> Arc<Kept> {
        let mut kept = locked(&self.0);
        if kept.builds.reporter().sources.total_bytes() > MAX_TEXT_BYTES {
            *kept = Arc::default();
        }
        kept.clone()
    }

    /// The name of every text that was parsed, once for each time.
    #[cfg(test)]
    pub(super) fn texts_parsed(&self) -> Vec<String> {
        self.kept().builds.reporter().sources.names()
    }
}
