//! Image overrides, for whatever a sub-application has rendered.

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::kube::field::FieldTables;
use crate::kube::resource::{Cause, Context, Resource, ResourceSet};
use crate::kube::schema::Schema;
use crate::kustomize::builtin::{Images, Transformer};
use crate::kustomize::config::{Image, SpannedText};
use crate::kustomize::edit::ImageSpec;
use crate::yaml::decode::Spanned;
use crate::yaml::{Node, Text};

/// The overrides that one sub-application was given, and the warnings about those that it had no use for.
#[derive(Default)]
pub struct Report {
    overrides: Vec<String>,
    unused: Vec<Diagnostic>,
}

fn rule(written: &String) -> Result<Spanned<Image>> {
    let spec: ImageSpec = written
        .parse()
        .map_err(|why| Code::InvalidSetting.error(format!("`{written}` is no image override: {why}")))?;
    let part = |text: String| if text == "*" { Text::new() } else { text.into() };
    let image = Image {
        name: SpannedText::new(spec.name.into(), Span::NONE),
        new_name: part(spec.new_name),
        new_tag: part(spec.new_tag),
        digest: part(spec.digest),
        ..Image::default()
    };
    Ok(Spanned::new(image, Span::NONE))
}

pub fn apply(overrides: Vec<String>, objects: Vec<Node>) -> Result<(Vec<Node>, Report)> {
    let rules = Diagnostic::gather(overrides.iter().map(rule))?;
    let (schema, reporter) = (Schema::default(), Reporter::default());
    let context =
        Context { schema: &schema, reporter: &reporter, cause: Cause::new("images", Span::NONE), journal: false };
    let mut resources = ResourceSet::default();
    objects.into_iter().for_each(|object| resources.push(Resource::new(object, &context)));
    Images::new(&rules, FieldTables::built_in().images.clone(), &reporter).transform(&mut resources, &context)?;
    let objects = resources.into_resources().map(|resource| resource.node).collect();
    Ok((objects, Report { overrides, unused: reporter.take_warnings() }))
}

/// An override is unused only if it is so in every sub-application that was given it.
pub fn warn_of_unused_images(reports: &[Report], reporter: &Reporter) {
    let mut unused: HashMap<&[String], Vec<&Diagnostic>> = HashMap::default();
    for report in reports {
        let so_far = unused.entry(&report.overrides).or_insert_with(|| report.unused.iter().collect());
        so_far.retain(|warning| report.unused.iter().any(|own| own.message == warning.message));
    }
    unused.into_values().flatten().for_each(|warning| reporter.warn(warning.clone()));
}
