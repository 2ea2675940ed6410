//! Base64, digests, JSON and YAML.

use data_encoding::{BASE32, BASE64, Encoding, HEXLOWER};
use ring::digest::{self, Algorithm};

use super::{Args, Dict, Function, Outcome, Value, ok};
use crate::diagnostic::{Result, SourceFile, SourceMap};
use crate::gitops::argocd::appset::document;

pub const FUNCTIONS: &[Function] = &[
    ("b64enc", "s", |a| ok(BASE64.encode(a.str(0).as_bytes()))),
    ("b32enc", "s", |a| ok(BASE32.encode(a.str(0).as_bytes()))),
    ("b64dec", "s", |a| decode(a, &BASE64, "base64")),
    ("b32dec", "s", |a| decode(a, &BASE32, "base32")),
    ("sha1sum", "s", |a| hash(a, &digest::SHA1_FOR_LEGACY_USE_ONLY)),
    ("sha256sum", "s", |a| hash(a, &digest::SHA256)),
    ("sha512sum", "s", |a| hash(a, &digest::SHA512)),
    ("adler32sum", "s", |a| ok(adler2::adler32_slice(a.str(0).as_bytes()).to_string())),
    ("toRawJson", "a", |a| ok(a.any(0).to_json().to_string())),
    ("toJson", "a", |a| ok(escape_html(&a.any(0).to_json().to_string()))),
    ("toPrettyJson", "a", |a| ok(escape_html(&format!("{:#}", a.any(0).to_json())))),
    ("fromJson", "s", |a| ok(from_json(a).unwrap_or(Value::Nil))),
    ("mustFromJson", "s", from_json),
    ("toYaml", "a", to_yaml),
    ("fromYaml", "s", |a| from_yaml(a, Dict::default().into())),
    ("fromYamlArray", "s", |a| from_yaml(a, Value::List([].into()))),
];

/// Sprig gives the error's text as the result.
fn decode(arguments: Args, encoding: &Encoding, name: &str) -> Outcome {
    let text = arguments.str(0).replace(['\r', '\n'], "");
    let mut lenient = encoding.specification();
    lenient.check_trailing_bits = false;
    match lenient.encoding().map_err(|error| error.to_string())?.decode(text.as_bytes()) {
        Ok(bytes) => ok(&*String::from_utf8_lossy(&bytes)),
        Err(error) => {
            let position = text.find(|c| c != '=' && !lenient.symbols.contains(c)).unwrap_or(error.position);
            ok(format!("illegal {name} data at input byte {position}"))
        }
    }
}

fn hash(arguments: Args, algorithm: &'static Algorithm) -> Outcome {
    ok(HEXLOWER.encode(digest::digest(algorithm, arguments.str(0).as_bytes()).as_ref()))
}

fn escape_html(json: &str) -> String {
    let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", c as u32));
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json.to_owned(), escape)
}

fn from_json(arguments: Args) -> Outcome {
    crate::yaml::json::parse_value(arguments.str(0))
        .map(|json| Value::from_json(&json))
        .map_err(|error| format!("the text is not JSON: {error}"))
}

fn to_yaml(arguments: Args) -> Outcome {
    let text = document::to_yaml(&arguments.any(0).to_json()).map_err(|error| error.message.clone())?;
    ok(text.strip_suffix('\n').unwrap_or(&text))
}

fn parse_yaml(source: &SourceFile) -> Result<Value> {
    Ok(Value::from_json(&document::to_json(&document::first(source)?)?))
}

fn from_yaml(arguments: Args, empty: Value) -> Outcome {
    let parsed = SourceMap::default().add("", arguments.str(0).to_owned()).and_then(|source| parse_yaml(&source));
    match parsed.map_err(|error| format!("the text is not YAML: {}", error.message))? {
        Value::Nil => ok(empty),
        value if value.go_type() == empty.go_type() => ok(value),
        other => Err(format!("the YAML holds {}, not {}", other.describe(), empty.describe())),
    }
}
