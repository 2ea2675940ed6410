//! `search-replace`. What it would only report, and `put-comment`, leave no trace in a build.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;

use super::annotation;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::kube::field::{child_map, expect_kind};
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::kustomize::builtin::{Transformer, as_printed};
use crate::kustomize::config::SpannedText;
use crate::yaml::decode::{Decode, Rules, decodable};
use crate::yaml::parse::MAX_DEPTH;
use crate::yaml::{Kind, Node, Style, Tag, scalar};

/// Of all the values that it writes.
const MAX_BYTES: usize = 64 << 20;

decodable! {
    struct Settings {
        "by-value" => value: SpannedText,
        "by-value-regex" => regex: SpannedText,
        "by-path" => path: SpannedText,
        "by-file-path" => file: SpannedText,
        "put-value" => put: SpannedText,
        "put-comment" => _comment: SpannedText,
    }
}

pub struct SearchReplace {
    settings: Settings,
    regex: Option<Regex>,
    file: Option<GlobMatcher>,
    bytes_written: AtomicUsize,
}

impl SearchReplace {
    pub fn new(config: &Node) -> Result<Self> {
        let data = as_printed(&config.get("data").cloned().unwrap_or_default())?;
        let settings = Settings::decode(&data, Rules { allow_unknown_fields: false, ..Rules::LOOSE })?;
        let Settings { value, regex, path, file, .. } = &settings;
        if !value.is_empty() && !regex.is_empty() {
            return Err(Code::ConflictingFields.error("give `by-value` or `by-value-regex`, not both").at(regex.span));
        } else if path.matches('.').count() >= MAX_DEPTH {
            let message = format!("this path has more than {MAX_DEPTH} steps, which is the limit");
            return Err(Code::LimitExceeded.error(message).at(path.span));
        }
        let invalid =
            |written: &SpannedText| Code::InvalidPattern.error("this is not a valid pattern").at(written.span);
        let glob = || GlobBuilder::new(file).literal_separator(true).build().map_err(|_| invalid(file));
        Ok(SearchReplace {
            regex: (!regex.is_empty()).then(|| Regex::new(regex).map_err(|_| invalid(regex))).transpose()?,
            file: (!file.is_empty()).then(glob).transpose()?.map(|glob| glob.compile_matcher()),
            settings,
            bytes_written: AtomicUsize::new(0),
        })
    }

    fn has_value_test(&self) -> bool {
        !self.settings.value.is_empty() || self.regex.is_some()
    }

    fn change(&self, object: &mut Node) -> Result<()> {
        let Settings { path, put, .. } = &self.settings;
        let steps: Vec<&str> = path.split('.').collect();
        let is_plain = steps.iter().all(|step| !step.is_empty() && !step.contains(['*', '[']));
        match steps.split_last() {
            Some((last, parents)) if is_plain && !self.has_value_test() => {
                let mut map = object;
                for step in parents {
                    map.get(step).map_or(Ok(()), |child| expect_kind(child, Kind::Map))?;
                    map = child_map(map, step);
                }
                let style = map.get(last).filter(|old| old.is_scalar()).map_or(Style::Plain, Node::style);
                map.insert(last, self.written(put, style)?);
                Ok(())
            }
            _ => self.search(object, &mut String::new(), &steps),
        }
    }

    fn search(&self, node: &mut Node, path: &mut String, steps: &[&str]) -> Result<()> {
        let outer = path.len();
        for entry in node.entries_mut() {
            path.extend([".", entry.key.text()]);
            self.search(&mut entry.value, path, steps)?;
            path.truncate(outer);
        }
        for (index, item) in node.items_mut().iter_mut().enumerate() {
            path.push_str(&format!("[{index}]"));
            self.search(item, path, steps)?;
            path.truncate(outer);
        }
        let Settings { value, path: wanted, put, .. } = &self.settings;
        let fits_value = || match &self.regex {
            Some(regex) => regex.is_match(node.text()),
            None if value.is_empty() => !wanted.is_empty(),
            None => value.value == node.text(),
        };
        if node.is_scalar() && fits_value() && (wanted.is_empty() || fits(&path[1..], steps)) {
            let text = self.regex.as_ref().map_or(Ok(put.to_string()), |regex| self.filled(regex, node.text()))?;
            *node = self.written(&text, node.style())?;
        }
        Ok(())
    }

    /// The whole value is replaced, not only what the pattern matches.
    fn filled(&self, regex: &Regex, old: &str) -> Result<String> {
        let (put, groups) = (&self.settings.put, regex.captures(old));
        let (mut text, mut rest) = (String::new(), put.as_str());
        while let Some((before, after)) = rest.split_once("${") {
            let number = after.split_once('}').and_then(|(digits, after)| Some((digits.parse::<usize>().ok()?, after)));
            let (piece, following) = match number {
                Some((number, _)) if number == 0 || number >= regex.captures_len() => {
                    return Err(no_group(put, number));
                }
                Some((number, following)) => (
                    groups.as_ref().and_then(|groups| groups.get(number)).map_or("", |group| group.as_str()),
                    following,
                ),
                None => ("${", after),
            };
            text.extend([before, piece]);
            rest = following;
            if text.len() > MAX_BYTES {
                return Err(too_much(put));
            }
        }
        Ok(text + rest)
    }

    /// The old value's quotes stay, and without any the new text decides the type.
    fn written(&self, text: &str, style: Style) -> Result<Node> {
        if self.bytes_written.fetch_add(text.len(), Relaxed) + text.len() > MAX_BYTES {
            return Err(too_much(&self.settings.put));
        }
        let tag = if style == Style::Plain { scalar::resolve(text) } else { Tag::Str };
        Ok(Node::scalar(text, tag, style, self.settings.put.span))
    }
}

fn too_much(put: &SpannedText) -> Diagnostic {
    Code::LimitExceeded.error(format!("this writes over {} MiB, which is the limit", MAX_BYTES >> 20)).at(put.span)
}

fn no_group(put: &SpannedText, number: usize) -> Diagnostic {
    Code::InvalidValue.error(format!("`by-value-regex` has no group {number}")).at(put.span)
}

/// `*` stands for one step, `**` for any number, and `[*]` for any index.
fn fits(path: &str, steps: &[&str]) -> bool {
    let fits_step = |part: &str, step: &str| match (part.split_once('['), step.split_once('[')) {
        _ if step == "*" || part == step => true,
        (Some((key, index)), Some((wanted_key, wanted_index))) => {
            (wanted_key == "*" || wanted_key == key) && (wanted_index == "*]" || wanted_index == index)
        }
        _ => false,
    };
    let parts: Vec<&str> = path.split('.').collect();
    // Whether the steps so far match the first so many parts.
    let mut matched: Vec<bool> = (0..=parts.len()).map(|count| count == 0).collect();
    for step in steps {
        let shortest = matched.iter().position(|is_match| *is_match);
        for count in (0..=parts.len()).rev() {
            matched[count] = match *step {
                "**" => shortest.is_some_and(|shortest| shortest <= count),
                _ => count > 0 && matched[count - 1] && fits_step(parts[count - 1], step),
            };
        }
    }
    matched[parts.len()]
}

impl Transformer for SearchReplace {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let is_wanted = |resource: &Resource| {
            let path = annotation(&resource.node, "config.kubernetes.io/path");
            !self.settings.put.is_empty() && self.file.as_ref().is_none_or(|glob| glob.is_match(path))
        };
        resources.change_each(context, is_wanted, |resource| self.change(&mut resource.node))
    }
}

#[test]
fn paths_match_by_step() {
    let fit = |pattern: &str| fits("spec.containers[1].image", &pattern.split('.').collect::<Vec<_>>());
    for pattern in ["**", "**.image", "spec.**.containers[*].image", "*.*.image", "spec.*[1].**"] {
        assert!(fit(pattern), "{pattern}");
    }
    for pattern in ["image", "*.image", "spec.containers.image", "spec.containers[0].image", "**.spec"] {
        assert!(!fit(pattern), "{pattern}");
    }
}
