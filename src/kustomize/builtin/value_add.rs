//! `ValueAddTransformer`: puts a value, by default the folder's name, into fields or into paths.

use super::{Namespace, Transformer};
use crate::diagnostic::{Code, Result};
use crate::kube::field::{FieldPath, FieldSpecs, set_scalar};
use crate::kube::resource::{Context, Resource, ResourceSet, Selector, WrittenSelector};
use crate::kustomize::config::SpannedText;
use crate::kustomize::loader::Loader;
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Tag, parse};

decodable! {
    pub struct Target {
        "selector" => selector: Spanned<WrittenSelector>,
        "fieldPath" => field_path: SpannedText,
        "filePathPosition" => position: i64,
    }
}

decodable! {
    pub struct ValueAdd {
        "value" => value: SpannedText,
        "targets" => targets: Vec<Spanned<Target>>,
        "targetFilePath" => target_file: SpannedText,
    }
}

impl ValueAdd {
    pub fn load(mut self, loader: &Loader) -> Result<Self> {
        self.value.value = match self.value.trim() {
            "" => loader.folder.path.file_name().map_or("/".into(), |name| name.to_string_lossy().into()),
            value => value.into(),
        };
        if !self.target_file.is_empty() {
            let document = parse::document(&*loader.text(&self.target_file)?)?.unwrap_or_default();
            self.targets.extend(ValueAdd::decode(&document, Rules::LOOSE)?.targets);
        }
        if self.targets.is_empty() {
            return Err(Code::MissingField.error("a ValueAddTransformer needs `targets`"));
        }
        match self.targets.iter().find(|target| target.field_path.is_empty() || target.position < 0) {
            Some(target) => Err(Code::MissingField
                .error("a target needs a `fieldPath`, and no `filePathPosition` below 0")
                .at(target.span)),
            None => Ok(self),
        }
    }

    fn add(&self, target: &Spanned<Target>, resource: &mut Resource) -> Result<()> {
        if target.field_path.value == "metadata/namespace" {
            return Namespace::new(&SpannedText::new(self.value.value.clone(), target.span), FieldSpecs::default())
                .place(resource);
        }
        let path = FieldPath::slashed(&target.field_path);
        let Some(field) = path.find_or_create(&mut resource.node, target.span)? else { return Ok(()) };
        let value = match target.position {
            0 => self.value.to_string(),
            position => insert_into_path(field.text(), position as usize - 1, &self.value),
        };
        set_scalar(field, value, Tag::Untyped, target.span)
    }
}

impl Transformer for ValueAdd {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        for target in &self.targets {
            for slot in Selector::new(&target.selector)?.select(resources)? {
                resources.change(slot, &context.at(target.span), |resource| self.add(target, resource))?;
            }
        }
        Ok(())
    }
}

fn insert_into_path(path: &str, position: usize, part: &str) -> String {
    let (root, relative) = path.strip_prefix('/').map_or(("", path), |relative| ("/", relative));
    let mut parts: Vec<&str> = relative.split('/').collect();
    parts.insert(position.min(parts.len()), part);
    parts.retain(|part| !part.is_empty());
    crate::io::disk::clean([root, &parts.join("/")].concat().as_ref()).to_string_lossy().into_owned()
}
