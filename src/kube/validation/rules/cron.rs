//! Schedules, as the server's cron library reads them.

use crate::kube::validation::formats::{Verdict, demand};
use crate::yaml::scalar::go_nanoseconds;

const MACROS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

/// What each field means, its bounds, and the names of its values from the lowest on.
const FIELDS: [(&str, u64, u64, &str); 5] = [
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
];

pub fn schedule(text: &str) -> Verdict {
    demand(!text.contains("TZ"), "cannot hold a time zone, which belongs in `timeZone`")?;
    if let Some(interval) = text.strip_prefix("@every ") {
        return demand(go_nanoseconds(interval).is_some(), "must have a duration after `@every`, such as 1h30m");
    } else if text.starts_with('@') {
        return demand(MACROS.contains(&text), "must be @yearly, @monthly, @weekly, @daily, @hourly or @every");
    }
    let fields: Vec<_> = text.split_whitespace().collect();
    demand(fields.len() == 5, "must have five fields: minute, hour, day of the month, month and day of the week")?;
    for (field, (meaning, least, most, names)) in fields.into_iter().zip(FIELDS) {
        let value = |word: &str| {
            let named = names.split_whitespace().position(|name| name.eq_ignore_ascii_case(word));
            named.map(|index| least + index as u64).or(word.parse().ok()).filter(|value| (least..=most).contains(value))
        };
        let is_range = |part: &str| {
            let (range, step) = part.split_once('/').unwrap_or((part, "1"));
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            step.parse::<u64>().is_ok_and(|step| step > 0)
                && (matches!(first, "*" | "?") || value(first).zip(value(last)).is_some_and(|(a, b)| a <= b))
        };
        if !field.split(',').filter(|part| !part.is_empty()).all(is_range) {
            return Err(format!("must have values or rising ranges from {least} to {most} for the {meaning}").into());
        }
    }
    Ok(())
}
