//! From deprecated fields to those that replace them.

use super::tree::{Fields, entry, fold, fold_list, text_map};
use super::{Draft, GeneratorKind};
use crate::diagnostic::{Code, Result};
use crate::kustomize::config::DEPRECATED;
use crate::yaml::Node;

const OLD_CHARTS: &str = "helmChartInflationGenerator";

/// The fields of an old chart that a build uses, and their names in `helmCharts`.
const CHART_FIELDS: [(&str, &str); 7] = [
    ("chartName", "name"),
    ("chartVersion", "version"),
    ("chartRepoUrl", "repo"),
    ("values", "valuesFile"),
    ("valuesLocal", "valuesInline"),
    ("valuesMerge", "valuesMerge"),
    ("releaseName", "releaseName"),
];

impl Draft<'_> {
    /// Gives each field that was there, with its successor. `is_file` tells a path in `patchesStrategicMerge` from a
    /// patch's text.
    pub fn fix(&mut self, is_file: impl Fn(&str) -> bool) -> Result<Vec<(&'static str, &'static str)>> {
        let known = DEPRECATED.into_iter().filter(|(old, _)| *old != "vars").chain([(OLD_CHARTS, "helmCharts")]);
        let mut fixed: Vec<_> = known.filter(|(old, _)| self.root.field_index(old).is_some()).collect();
        let fields = [GeneratorKind::ConfigMap, GeneratorKind::Secret].map(|kind| kind.field());
        let mut generators = fields.iter().flat_map(|field| self.root.field_items(field));
        fixed.extend(generators.any(|generator| generator.field_index("env").is_some()).then_some(("env", "envs")));

        self.name_type();
        fold_list(&mut self.root, "bases", "resources");
        fold_list(&mut self.root, "imageTags", "images");
        for field in fields {
            self.root.field_mut(field).into_iter().flat_map(Node::items_mut).for_each(fold_env);
        }
        self.fix_charts();

        let as_entry = |patch: &Node| {
            let field = if is_file(patch.text()) { "path" } else { "patch" };
            Node::map([entry(field, patch.clone())]).at(patch.span())
        };
        let merges = self.root.field_items("patchesStrategicMerge").len();
        fold(&mut self.root, "patchesStrategicMerge", "patches", |list| list.items().iter().map(as_entry).collect());
        // They ran before `patches`, and the JSON patches after.
        self.root.field_mut("patches").into_iter().for_each(|patches| patches.items_mut().rotate_right(merges));
        fold_list(&mut self.root, "patchesJson6902", "patches");

        self.refuse_labels_in_both_fields()?;
        fold(&mut self.root, "commonLabels", "labels", |pairs| {
            let group = Node::map([entry("pairs", pairs.clone()), entry("includeSelectors", Node::bool(true))]);
            if pairs.is_vacant() { Vec::new() } else { vec![group] }
        });
        Ok(fixed)
    }

    fn refuse_labels_in_both_fields(&self) -> Result<()> {
        let Some(common) = self.root.field("commonLabels") else { return Ok(()) };
        let groups = self.root.field_items("labels").iter().filter_map(|group| group.field("pairs"));
        for pair in groups.flat_map(Node::entries) {
            if let Some(other) = common.entry(pair.key.text()) {
                return Err(Code::CannotEdit
                    .error(format!("`{}` is in both `commonLabels` and `labels`", pair.key.text()))
                    .label(other.key.span(), "here")
                    .label(pair.key.span(), "and here")
                    .help("remove one of them"));
            }
        }
        Ok(())
    }

    fn fix_charts(&mut self) {
        let charts = self.root.field_items(OLD_CHARTS);
        let last = |name: &str| charts.iter().map(|chart| chart.field_text(name)).rfind(|value| !value.is_empty());
        let homes = [("chartHome", last("chartHome")), ("configHome", last("helmHome"))];
        let globals = text_map(homes.map(|(name, value)| (name, value.unwrap_or_default())));
        if self.root.field("helmGlobals").is_none() && !globals.is_vacant() {
            *self.root.ensure("helmGlobals", globals.kind()) = globals.clone();
        }
        fold(&mut self.root, OLD_CHARTS, "helmCharts", |list| list.items().iter().map(current_chart).collect());
    }
}

fn current_chart(old: &Node) -> Node {
    let renamed = old.entries().iter().filter_map(|field| {
        let (_, name) = CHART_FIELDS.iter().find(|(old_name, _)| old_name.eq_ignore_ascii_case(field.key.text()))?;
        let mut field = field.clone();
        field.key.set_text(*name);
        Some(field)
    });
    Node::map(renamed).at(old.span())
}

pub(super) fn fold_env(generator: &mut Node) {
    fold(
        generator,
        "env",
        "envs",
        |path| if path.non_null_text().is_empty() { Vec::new() } else { vec![path.clone()] },
    );
}
