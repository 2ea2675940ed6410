//! A script's values as data.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;
use starlark::values::Value;
use starlark::values::dict::DictRef;
use starlark::values::list::ListRef;
use starlark::values::tuple::TupleRef;

use crate::yaml::parse::MAX_DEPTH;

pub fn failure(message: impl Into<String>) -> starlark::Error {
    starlark::Error::new_native(std::io::Error::other(message.into()))
}

pub fn to_json(value: Value) -> starlark::Result<Json> {
    convert(value, MAX_DEPTH)
}

fn convert(value: Value, room: usize) -> starlark::Result<Json> {
    let room = room.checked_sub(1).ok_or_else(|| failure("a value holds itself, or is nested too deeply"))?;
    let items = ListRef::from_value(value).map(ListRef::content).or(TupleRef::from_value(value).map(TupleRef::content));
    if let Some(items) = items {
        return items.iter().map(|item| convert(*item, room)).collect();
    }
    if let Some(dict) = DictRef::from_value(value) {
        return dict.iter().map(|(key, value)| Ok((key.to_str(), convert(value, room)?))).collect();
    }
    let unfit = || failure(format!("a value of type `{}` cannot be written as data", value.get_type()));
    match value.get_type() {
        "string" => Ok(value.to_str().into()),
        "NoneType" => Ok(Json::Null),
        "bool" | "int" | "float" => value.to_json_value().ok().filter(|json| !json.is_null()).ok_or_else(unfit),
        _ => Err(unfit()),
    }
}

/// The ways in which a message may hold a Secret's value: as it is or decoded, and whole or in the pieces that
/// escapes would leave.
pub fn spellings(secret: &str) -> Vec<String> {
    let decoded = BASE64_STANDARD.decode(secret).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let texts = [secret].into_iter().chain(decoded.as_deref());
    let pieces = texts.flat_map(|text| [text].into_iter().chain(text.split(|next: char| !is_spelt_plainly(next))));
    pieces.map(str::to_owned).collect()
}

fn is_spelt_plainly(character: char) -> bool {
    matches!(character, ' '..='~') && !matches!(character, '"' | '\\')
}
