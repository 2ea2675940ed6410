//! The functions of Go templates in an ApplicationSet: Go's own, sprig's and Argo CD's.

mod builtin;
mod collections;
mod encoding;
mod math;
mod patterns;
mod strings;
mod words;

use std::rc::Rc;

pub use words::{normalize, slugify};

use super::{Dict, Error, Miss, Value};
use crate::diagnostic::did_you_mean;

/// The offset of a key that `index` did not find, until [`call`] fills it in.
const AT_THE_CALL: usize = usize::MAX;

type Outcome = Result<Value, String>;

/// A name, a signature and the code. The signature has a letter for each argument: `s`tring, `i`nt, `f`loat, `b`ool,
/// `l`ist, `d`ict or `a`ny. After the last, `*` means that it may be left out or repeated.
type Function = (&'static str, &'static str, fn(Args) -> Outcome);

const TABLES: [&[Function]; 7] = [
    builtin::FUNCTIONS,
    collections::FUNCTIONS,
    encoding::FUNCTIONS,
    math::FUNCTIONS,
    patterns::FUNCTIONS,
    strings::FUNCTIONS,
    words::FUNCTIONS,
];

/// Sprig's names for functions that have another. Its `must` forms differ only in how Go reports an error.
const ALIASES: &str = "biggest=max trimall=trimAll tuple=list push=append mustPush=append mustAppend=append \
    osBase=base osDir=dir osClean=clean osExt=ext osIsAbs=isAbs mustCompact=compact mustToJson=toJson \
    mustToPrettyJson=toPrettyJson mustToRawJson=toRawJson mustDeepCopy=deepCopy mustMerge=merge \
    mustMergeOverwrite=mergeOverwrite mustPrepend=prepend mustFirst=first mustRest=rest mustLast=last \
    mustInitial=initial mustReverse=reverse mustUniq=uniq mustWithout=without mustHas=has mustSlice=slice \
    mustChunk=chunk mustRegexFindAll=regexFindAll mustRegexFind=regexFind mustRegexReplaceAll=regexReplaceAll \
    mustRegexReplaceAllLiteral=regexReplaceAllLiteral mustRegexSplit=regexSplit typeIsLike=typeIs";

/// Argo CD has these. They deal in dates, chance and keys.
const UNSUPPORTED: &str = "ago date date_in_zone date_modify dateInZone dateModify duration durationRound htmlDate \
    htmlDateInZone must_date_modify mustDateModify mustToDate now toDate unixEpoch randAlphaNum randAlpha randAscii \
    randNumeric randBytes randInt shuffle uuidv4 bcrypt htpasswd genPrivateKey derivePassword buildCustomCert genCA \
    genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey encryptAES decryptAES \
    call hello";

fn all() -> impl Iterator<Item = &'static Function> {
    TABLES.into_iter().flatten()
}

fn find(name: &str) -> Option<&'static Function> {
    let named = |name: &str| all().find(|function| function.0 == name);
    named(name).or_else(|| named(ALIASES.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?))
}

fn is_unsupported(name: &str) -> bool {
    UNSUPPORTED.split(' ').any(|known| known == name)
}

pub fn is_in_argo_cd(name: &str) -> bool {
    matches!(name, "and" | "or") || find(name).is_some() || is_unsupported(name)
}

pub fn unknown(name: &str, offset: usize) -> Error {
    let (message, help) = if is_unsupported(name) {
        let help = "Argo CD has it, but krmfn leaves out sprig's date, random and cryptographic functions";
        (format!("krmfn lacks the template function `{name}`"), help.to_owned())
    } else if matches!(name, "env" | "expandenv" | "getHostByName") {
        (format!("there is no template function `{name}`"), "Argo CD removes it from sprig".to_owned())
    } else {
        let dot = format!("if it is a parameter, `goTemplate: true` needs a dot before it: `.{name}`");
        let near = did_you_mean(name, all().map(|function| function.0));
        let help = near.map_or(dot.clone(), |near| format!("{near} Or, {dot}"));
        (format!("there is no template function `{name}`"), help)
    };
    Error::Other { message, help: Some(help), offset }
}

pub fn call(name: &str, arguments: &[Value], offset: usize) -> Result<Value, Error> {
    let (_, signature, code) = find(name).ok_or_else(|| unknown(name, offset))?;
    check(name, signature, arguments, offset)?;
    let message = match code(Args(arguments)) {
        Ok(Value::Missing(miss)) if miss.offset == AT_THE_CALL => {
            return Ok(Value::Missing(Rc::new(Miss { offset, ..Miss::clone(&miss) })));
        }
        Ok(value) => return Ok(value),
        Err(message) => message,
    };
    Err(missing_among(arguments).unwrap_or_else(|| Error::new(offset, format!("`{name}` failed: {message}"))))
}

/// The likely cause when a function refuses its arguments.
fn missing_among(arguments: &[Value]) -> Option<Error> {
    arguments.iter().find_map(|argument| match argument {
        Value::Missing(miss) => Some(Error::Missing(Miss::clone(miss))),
        _ => None,
    })
}

fn check(name: &str, signature: &str, arguments: &[Value], offset: usize) -> Result<(), Error> {
    let (letters, repeats) = (signature.trim_end_matches('*').as_bytes(), signature.ends_with('*'));
    let (needed, given) = (letters.len() - usize::from(repeats), arguments.len());
    if given < needed || (given > needed && !repeats) {
        let (at_least, plural) = (if repeats { "at least " } else { "" }, if needed == 1 { "" } else { "s" });
        return Err(Error::new(offset, format!("`{name}` takes {at_least}{needed} argument{plural}, not {given}")));
    }
    for (at, argument) in arguments.iter().enumerate() {
        let (wanted, help) = match (letters[at.min(letters.len() - 1)], argument) {
            (b'a', _) | (b's', Value::Str(_)) | (b'i', Value::Int(_)) | (b'f', Value::Float(_) | Value::Int(_)) => {
                continue;
            }
            (b'b', Value::Bool(_)) | (b'l', Value::List(_)) | (b'd', Value::Nil | Value::Missing(_)) => continue,
            (b'd', Value::Dict(dict)) if !dict.holds_only_text => continue,
            (b'd', Value::Dict(_)) => ("a dict", Some("Go keeps labels, annotations and `values` apart: use `index`")),
            (b'd', _) => ("a dict", None),
            (b's', _) => ("text", Some("convert it with `toString`")),
            (b'i', _) => ("an int", Some("convert it with `int`")),
            (b'f', _) => ("a float", Some("convert it with `float64`")),
            (b'b', _) => ("a boolean", None),
            _ => ("a list", None),
        };
        let message = format!("argument {} of `{name}` must be {wanted}, not {}", at + 1, argument.describe());
        let other = Error::Other { message, help: help.map(str::to_owned), offset };
        return Err(missing_among(&arguments[at..=at]).unwrap_or(other));
    }
    Ok(())
}

/// Arguments that fit the signature.
#[derive(Clone, Copy)]
struct Args<'a>(&'a [Value]);

impl<'a> Args<'a> {
    fn any(self, at: usize) -> &'a Value {
        &self.0[at]
    }

    fn from(self, at: usize) -> &'a [Value] {
        &self.0[at..]
    }

    fn str(self, at: usize) -> &'a str {
        if let Value::Str(text) = self.any(at) { text } else { "" }
    }

    fn int(self, at: usize) -> i64 {
        self.any(at).as_int().unwrap_or(0)
    }

    fn list(self, at: usize) -> &'a [Value] {
        if let Value::List(items) = self.any(at) { items } else { &[] }
    }

    fn dict(self, at: usize) -> Dict {
        if let Value::Dict(dict) = self.any(at) { dict.clone() } else { Dict::default() }
    }

    fn dicts(self, from: usize) -> impl Iterator<Item = Dict> {
        (from..self.0.len()).map(move |at| self.dict(at))
    }
}

fn ok(value: impl Into<Value>) -> Outcome {
    Ok(value.into())
}
