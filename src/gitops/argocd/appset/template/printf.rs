//! Go's `printf`. gotmpl formats each single value; the rules about types are kept here.

use std::fmt::Write;
use std::sync::Arc;

use super::Value;
use super::limits::check_size;

pub fn printf(mut format: &str, arguments: &[Value]) -> Result<String, String> {
    let (mut output, mut next, mut is_reordered) = (String::new(), 0, false);
    while let Some(start) = format.find('%') {
        output.push_str(&format[..start]);
        let rest = &format[start + 1..];
        let Some((end, verb)) = rest.char_indices().find(|(_, c)| !"+-# .*[]0123456789".contains(*c)) else {
            return Ok(output + "%!(NOVERB)");
        };
        format = &rest[end + verb.len_utf8()..];
        let mut flags = rest[..end].to_owned();
        if let Some((before, (number, after))) = flags.split_once('[').and_then(|(a, b)| Some((a, b.split_once(']')?)))
        {
            next =
                number.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).ok_or("`%[n]` counts from 1")?;
            (flags, is_reordered) = (format!("{before}{after}"), true);
        }
        while flags.contains('*') {
            let width = arguments.get(next).and_then(Value::as_int).ok_or("`%*` needs an int")?;
            (flags, next) = (flags.replacen('*', &width.to_string(), 1), next + 1);
        }
        match arguments.get(next) {
            _ if verb == '%' => output.push('%'),
            Some(argument) => {
                output.push_str(&format_value(&flags, verb, argument)?);
                check_size(1, output.len())?;
                next += 1;
            }
            None => drop(write!(output, "%!{verb}(MISSING)")),
        }
    }
    output.push_str(format);
    if next < arguments.len() && !is_reordered {
        let extra: Vec<_> = arguments[next..].iter().map(with_type).collect();
        let _ = write!(output, "%!(EXTRA {})", extra.join(", "));
    }
    Ok(output)
}

pub fn format_value(flags: &str, verb: char, value: &Value) -> Result<String, String> {
    let text = |text: &str| gotmpl::Value::String(Arc::from(text));
    let inner = |item: &Value| if item.is_nil() { Ok(item.to_string()) } else { format_value(flags, verb, item) };
    let (verb, single) = match (verb, value) {
        ('T', _) => ('s', text(value.go_type())),
        (_, Value::List(items)) => return Ok(format!("[{}]", spaced(items.iter().map(inner))?)),
        (_, Value::Dict(dict)) => {
            let entry = |(key, value): (&crate::yaml::Text, &Value)| -> Result<String, String> {
                Ok(format!("{}:{}", inner(&key.clone().into())?, inner(value)?))
            };
            return Ok(format!("map[{}]", spaced(dict.entries().iter().map(entry))?));
        }
        ('v' | 'd' | 'b' | 'o' | 'x' | 'X' | 'c' | 'q' | 'U', Value::Int(number) | Value::Int64(number)) => {
            (if verb == 'v' { 'd' } else { verb }, gotmpl::Value::Int(*number))
        }
        ('v', _) | ('t', Value::Bool(_)) => ('s', text(&value.to_text())),
        ('s' | 'q' | 'x' | 'X', Value::Str(_) | Value::Version(_)) => (verb, text(&value.to_text())),
        ('e' | 'E' | 'f' | 'F' | 'g' | 'G', Value::Float(number)) => (verb, gotmpl::Value::Float(*number)),
        _ => return Ok(format!("%!{verb}({})", with_type(value))),
    };
    if let (gotmpl::Value::String(plain), "", 's') = (&single, flags, verb) {
        return Ok(plain.to_string());
    }
    let pair = gotmpl::Value::List(Arc::from([text(&format!("%{flags}{verb}")), single]));
    let template = gotmpl::Template::new("").parse("{{printf (index . 0) (index . 1)}}");
    template.and_then(|template| template.execute_to_string(&pair)).map_err(|error| error.to_string())
}

/// A width applies to each item, so the total is checked on the way.
fn spaced(items: impl Iterator<Item = Result<String, String>>) -> Result<String, String> {
    let mut output = String::new();
    for (at, item) in items.enumerate() {
        output.extend([if at == 0 { "" } else { " " }, &item?]);
        check_size(1, output.len())?;
    }
    Ok(output)
}

fn with_type(value: &Value) -> String {
    if value.is_nil() { value.to_string() } else { format!("{}={value}", value.go_type()) }
}
