//! A Kustomization: Flux's edit of the folder's kustomization, or the one that it makes where there is none.

use super::ignore::Ignore;
use super::sources::{filled, from_root};
use super::spec::{Edits, KustomizationSpec};
use super::{Deployer, Surroundings, entry, group_of, post_build, secrets, text};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::gitops::source::{Piece, Place, Source};
use crate::io::disk::clean_text;
use crate::io::remote::RepoSpec;
use crate::io::tree::Tree;
use crate::kube::resource::Resources;
use crate::kustomize::build::{BuildOptions, Session};
use crate::kustomize::config::Kustomization;
use crate::kustomize::edit::ImageSpec;
use crate::yaml::decode::{Decode, Fields, Rules};
use crate::yaml::{Entry, Node, Text};

/// Each takes a pass over the kustomization. Any further one is an error, as it is to kustomize.
const MOST_SLIPS: usize = 1000;

pub fn render(owner: &Deployer, spec: &KustomizationSpec, around: &Surroundings) -> Result<Resources> {
    let (repo, source) = around.repository(&owner.source())?;
    let explain = |error: Diagnostic| match source.include.first() {
        Some(first) if error.is(Code::FileNotFound) => Code::Unsupported
            .error("krmfn does not follow a GitRepository's `include`")
            .at(first.span())
            .note(&error.message),
        _ if error.is(Code::HelmNotEnabled) || error.is(Code::ExecNotEnabled) => {
            let refusal = Code::InvalidKustomization.error("Flux runs neither `helmCharts` nor plugins");
            error.labels.iter().fold(refusal, |refusal, (span, _)| refusal.at(*span))
        }
        _ => error.or_at(spec.path.span),
    };
    let folder = from_root(filled(&spec.path)?);
    let place = repo.top.enter(&folder).map_err(explain)?;
    let mut ignore = Ignore::new(&repo.top, &source.ignore);
    let mut is_ignored = |path: &str, is_folder| ignore.covers(&from_root(&format!("{folder}/{path}")), is_folder);
    let mut document = match place.kustomization_file() {
        Some(file) => existing(&place, file, &mut is_ignored, around.session.reporter)?,
        None => generated(&place, &mut is_ignored, spec.path.span)?,
    };
    warn_of_replaced_images(&document, &spec.edits, around.session.reporter);
    edit(&mut document, spec, &place)?;
    let build = |tree: &Tree| {
        let source = Source::Kustomization { place: place.clone(), document: Some(document.clone()), input: None };
        let session = session_in(tree, around.session);
        Piece::resources(source.render(&session).map_err(explain)?, &session)
    };
    let mut resources = match spec.decryption {
        Some(_) => secrets::build_decrypted(&repo.top, build, around)?,
        None => build(&place.tree)?,
    };
    resources.retain(|resource| {
        (group_of(&resource.node), resource.id().kind.as_str()) != ("kustomize.config.k8s.io", "Kustomization")
    });
    post_build::substitute(&mut resources, &spec.post_build, owner, around)?;
    Ok(resources)
}

/// Flux's builds may read any file of the source, and start nothing, whatever the command line allows.
pub fn session_in<'a>(tree: &Tree, like: &Session<'a>) -> Session<'a> {
    let BuildOptions { offline, journal, .. } = like.settings;
    let options = BuildOptions { unrestricted: true, offline, journal, ..BuildOptions::default() };
    Session::new(like.workspace, tree.clone(), options, like.reporter)
}

type IsIgnored<'a> = &'a mut dyn FnMut(&str, bool) -> bool;

/// As Flux writes it back, having read it into its own types.
fn existing(place: &Place, file: &str, is_ignored: IsIgnored, reporter: &Reporter) -> Result<Node> {
    let written = Kustomization::parse(&*place.text(file, &reporter.sources)?)?;
    let mut names = Vec::new();
    Kustomization::field_names(&mut names);
    let mut document = Node::map([]).at(written.span());
    for Entry { key, value } in written.entries() {
        match names.iter().find(|name| name.eq_ignore_ascii_case(key.text())) {
            Some(name) => document.insert(name, value.clone()),
            None => reporter.warn(ignored_field(key)),
        }
    }
    Kustomization::decode(if written.is_map() { &document } else { &written }, Rules::LOOSE)?;
    for _ in 0..MOST_SLIPS {
        let Err(slip) = Kustomization::decode(&document, Rules::STRICT) else { break };
        forgive(&mut document, &slip, reporter);
    }
    if document.get("resources").is_none_or(Node::is_vacant) {
        // It is Flux's way round kustomize's refusal of an empty kustomization.
        document.insert("buildMetadata", Node::seq([Node::string("originAnnotations")]));
    }
    let mut is_left_out = |item: &Node| {
        let is_left_out = place.find(item.text()).is_ok_and(|found| is_ignored(item.text(), found.is_folder()));
        if is_left_out {
            let message =
                format!("Flux's source leaves out `{}`, so the cluster will not find it", place.show(item.text()));
            reporter.warn(Diagnostic::warning("ignored-by-source", message).at(item.span()));
        }
        is_left_out
    };
    for field in ["resources", "components", "crds"] {
        document
            .get_mut(field)
            .and_then(Node::item_list)
            .into_iter()
            .for_each(|list| list.retain(|item| !is_left_out(item)));
    }
    Ok(document)
}

fn ignored_field(key: &Node) -> Diagnostic {
    let message = format!("Flux ignores the unknown field `{}`, which kustomize refuses", key.text());
    Diagnostic::warning("unknown-field", message).at(key.span())
}

/// Drops the unknown field that `slip` is about, or makes text of its number or boolean.
fn forgive(node: &mut Node, slip: &Diagnostic, reporter: &Reporter) {
    if slip.is(Code::UnexpectedField) {
        if let Some(key) = node.entries().iter().map(|entry| &entry.key).find(|key| key.span() == slip.span()).cloned()
        {
            reporter.warn(ignored_field(&key).maybe_help(slip.helps.first().cloned()));
            node.remove(key.text());
        }
    } else if node.is_scalar() && node.span() == slip.span() {
        *node = Text::decode(node, Rules::LOOSE).map_or(node.clone(), |read| text(&read, node.span()));
    }
    node.items_mut().iter_mut().for_each(|item| forgive(item, slip, reporter));
    node.entries_mut().iter_mut().for_each(|entry| forgive(&mut entry.value, slip, reporter));
}

/// It lists every YAML file, but in place of those in a folder with a kustomization, that folder.
fn generated(place: &Place, is_ignored: IsIgnored, span: Span) -> Result<Node> {
    let entries = place.walk(|_, items| {
        items.retain_mut(|item| {
            if !item.is_folder {
                return (item.name.ends_with(".yaml") || item.name.ends_with(".yml")) && !is_ignored(&item.path, false);
            }
            let file = place.enter(&item.path).ok().and_then(|inner| inner.kustomization_file());
            item.is_folder = file.is_none_or(|file| is_ignored(&format!("{}/{file}", item.path), false));
            true
        });
    })?;
    Ok(Node::map([entry("resources", Node::seq(entries.iter().map(|path| text(&format!("./{path}"), span))))]).at(span))
}

fn edit(document: &mut Node, spec: &KustomizationSpec, place: &Place) -> Result<()> {
    let names = [
        ("namespace", &spec.shared.target_namespace),
        ("namePrefix", &spec.name_prefix),
        ("nameSuffix", &spec.name_suffix),
    ];
    for (field, value) in names.into_iter().filter(|(_, value)| !value.is_empty()) {
        document.insert(field, text(value, value.span));
    }
    for component in &spec.components {
        if component.starts_with('/') || (component.contains(':') && RepoSpec::parse(component).is_some()) {
            return Err(Code::InvalidValue.error("a component must be a relative path").at(component.span));
        }
        if !spec.ignores_missing_components || place.find_optional(&clean_text(component.as_str()))?.is_some() {
            list(document, "components").push(text(component, component.span));
        }
    }
    if !spec.build_metadata.is_empty() {
        document.insert("buildMetadata", Node::seq(spec.build_metadata.iter().map(|word| text(word, word.span))));
    }
    add_edits(document, &spec.edits);
    Ok(())
}

/// Patches are appended, and an image takes the place of the entry of its name.
pub fn add_edits(document: &mut Node, edits: &Edits) {
    for patch in &edits.patches {
        list(document, "patches").push(with_only(patch, &["patch", "target"]));
    }
    for image in &edits.images {
        let (images, image) = (list(document, "images"), with_only(image, &["name", "newName", "newTag", "digest"]));
        match images.items_mut().iter_mut().find(|old| old.text_of("name") == image.text_of("name")) {
            Some(old) => *old = image,
            None => images.push(image),
        }
    }
}

fn warn_of_replaced_images(document: &Node, edits: &Edits, reporter: &Reporter) {
    let own = document.get("images").map_or(&[][..], Node::items);
    for image in &edits.images {
        let [name, new_name, new_tag, digest] =
            ["name", "newName", "newTag", "digest"].map(|key| image.text_of(key).to_owned());
        let Some(old) = own.iter().find(|old| old.text_of("name") == name) else { continue };
        let spec = ImageSpec { name, new_name, new_tag, digest };
        let lost = spec.parts_lost_from(old).join("` and `");
        if !lost.is_empty() {
            let message = format!(
                "this takes the place of the kustomization's entry for `{}`, whose `{lost}` is lost",
                spec.name
            );
            let warning = Diagnostic::warning("options-dropped", message).at(image.span());
            reporter.warn(
                warning.label(old.span(), "not used").help("Flux does not merge the two: give the whole image here"),
            );
        }
    }
}

/// Flux's API has fewer fields than kustomize's.
fn with_only(map: &Node, fields: &[&str]) -> Node {
    let mut map = map.clone();
    map.entry_list().into_iter().for_each(|entries| entries.retain(|entry| fields.contains(&entry.key.text())));
    map
}

fn list<'a>(document: &'a mut Node, field: &str) -> &'a mut Node {
    if document.get(field).is_none_or(Node::is_null) {
        document.insert(field, Node::seq([]));
    }
    document.get_mut(field).expect("it has been inserted")
}
