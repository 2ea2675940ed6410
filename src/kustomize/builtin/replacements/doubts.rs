//! What a replacement leaves for the end of the build to judge.

use super::Path;
use crate::kube::doubt::{Doubt, MAX_DOUBTS, NamedObject};
use crate::kube::field::FieldPath;
use crate::kube::resource::Resource;
use crate::kube::resource::annotations::{self, LOCAL_CONFIG};
use crate::kustomize::config::ReplacementSource;
use crate::yaml::{Node, Text};

/// The object whose name or namespace is the `value` that was read from `holder`: the holder itself, or one that it refers to.
pub fn named_by(source: &ReplacementSource, holder: &Resource, value: &Node) -> Option<NamedObject> {
    let id = holder.id();
    let path = FieldPath::dotted(if source.field_path.is_empty() { "metadata.name" } else { &source.field_path });
    let kind = match path.parts.iter().map(Text::as_str).collect::<Vec<_>>()[..] {
        ["metadata", "name"] => id.kind.clone(),
        ["metadata", "namespace"] => {
            return Some(NamedObject {
                kind: id.kind.clone(),
                name: id.name.clone(),
                scope: value.to_text(),
                by_namespace: true,
            });
        }
        [.., "secretName"] | [.., "secret" | "secretRef" | "secretKeyRef", "name"] => "Secret".into(),
        [.., "imagePullSecrets", _, "name"] => "Secret".into(),
        [.., "configMap" | "configMapRef" | "configMapKeyRef", "name"] => "ConfigMap".into(),
        _ => return None,
    };
    Some(NamedObject { kind, name: value.to_text(), scope: id.scope().into(), by_namespace: false })
}

/// Before `value`, which may be the name of an `object`, is written to `target`.
pub fn note(target: &mut Resource, path: &Path, value: &Node, object: Option<&NamedObject>) {
    let (doubts, span) = (&mut target.history.doubts, path.written.span);
    let lacks_the_mark = || annotations::of(&target.node).is_none_or(|own| own.get(LOCAL_CONFIG).is_none());
    if value.get(LOCAL_CONFIG).is_some() && doubts.len() < MAX_DOUBTS && lacks_the_mark() {
        doubts.push(Doubt::InheritedLocalConfig { copied_by: span });
    }
    if doubts.is_empty() && object.is_none() {
        return;
    }
    // With a delimiter, or in a file that the resource holds, a write keeps what an earlier one put in the field.
    let field = match &path.parsed.parts[..] {
        [files, name, ..] if files == "data" || files == "stringData" => name,
        _ => &path.written.value,
    };
    for doubt in doubts.make_mut() {
        if let Doubt::CopiedName { field: earlier, place, .. } = doubt
            && earlier == field
        {
            *place = span;
        }
    }
    if let Some(object) = object.filter(|_| doubts.len() < MAX_DOUBTS) {
        doubts.push(Doubt::CopiedName { object: object.clone(), field: field.clone(), copied_by: span, place: span });
    }
}
