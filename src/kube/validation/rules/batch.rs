//! Jobs and CronJobs.

use super::selector::{is_met, label_selector, selects};
use super::{cron, pod};
use crate::diagnostic::did_you_mean;
use crate::kube::validation::field::{Field, distinct};
use crate::kube::validation::formats::{at_most, dns_label, domain_and_path, qualified_name};
use crate::kube::validation::schema::TABLE;

const MOST_INDEXES: i64 = 100_000;
const NAME_LABELS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
const UID_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];

pub fn job(object: Field) {
    let (name, spec) = (object.at("metadata.name"), object.need("spec"));
    job_spec(spec);
    let (selector, labels) = (spec.get("selector"), spec.at("template.metadata.labels"));
    label_selector(selector);
    if spec.get("manualSelector").is_true() {
        selects(selector.needed_by(spec.get("manualSelector")), labels);
    } else if !spec.get("manualSelector").is_unread() {
        generated_selector(name, selector, labels);
    }
    if let ("Indexed", Some(count @ 1..)) = (spec.text_of("completionMode"), spec.get("completions").int()) {
        name.is(|name| {
            let wanted = |wanted| format!("with an index after it becomes a host's name, which {wanted}").into();
            dns_label(&format!("{name}-{}", count - 1)).map_err(wanted)
        });
    }
}

fn generated_selector<'a>(name: Field<'a>, selector: Field<'a>, labels: Field<'a>) {
    name.is(|name| at_most(63, name));
    for label in NAME_LABELS.map(|key| labels.key(key)) {
        if label.is_present() && label.text() != name.text() {
            label.conflicts(name, "must be the Job's name");
        }
    }
    for label in UID_LABELS.into_iter().filter_map(|key| labels.key(key).found()) {
        label.invalid("is the server's to set");
    }
    let generated = |key: &str| match key {
        _ if NAME_LABELS.contains(&key) => Some(name.text()),
        _ => UID_LABELS.contains(&key).then_some("a UID"),
    };
    let fits = selector.get("matchLabels").entries().all(|(key, value)| generated(key.text()) == Some(value.text()))
        && selector.get("matchExpressions").items().all(|each| is_met(each, generated(each.text_of("key"))));
    if !fits {
        selector.invalid("is the server's to set").hint("remove it, or set `manualSelector: true`");
    }
}

pub fn cron_job(spec: Field) {
    spec.need("schedule").is(cron::schedule);
    spec.none_negative(&["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"]);
    let zone = spec.get("timeZone");
    // Servers that have the system's files know more spellings.
    let name = zone.text().trim_start_matches("posix/").trim_start_matches("right/");
    if zone.is_present() && !TABLE.time_zones().any(|known| known == name) {
        let hint =
            did_you_mean(name, TABLE.time_zones()).unwrap_or("write a name such as Europe/Paris or UTC".to_owned());
        zone.invalid(format!("{} is not a time zone", zone.quoted())).hint(hint);
    }
    let job = spec.need("jobTemplate").need("spec");
    job_spec(job);
    let manual = job.get("manualSelector").found().filter(|manual| manual.is_true());
    for field in job.get("selector").found().into_iter().chain(manual) {
        field.invalid("cannot be set in a CronJob, whose Jobs get a `selector` from the server");
    }
}

fn job_spec(spec: Field) {
    spec.none_negative(&["parallelism", "completions", "activeDeadlineSeconds", "backoffLimit"]);
    spec.none_negative(&["ttlSecondsAfterFinished", "backoffLimitPerIndex", "maxFailedIndexes"]);
    spec.get("managedBy").is(|name| domain_and_path(name).and(at_most(63, name)));
    let mode = spec.get("completionMode");
    if mode.text() == "Indexed" {
        indexed(spec);
    } else {
        for name in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] {
            spec.get(name).ruled_out_by(mode);
        }
    }
    let template = spec.need("template");
    pod::template(template);
    let restart = template.at("spec.restartPolicy").one_of(&["OnFailure", "Never"]);
    if let Some(policy) = spec.get("podFailurePolicy").found() {
        if restart.text() == "OnFailure" {
            restart.conflicts(policy, "must be `Never` with `podFailurePolicy`");
        }
        if spec.text_of("podReplacementPolicy") == "TerminatingOrFailed" {
            spec.get("podReplacementPolicy").conflicts(policy, "must be `Failed` with `podFailurePolicy`");
        }
        policy.get("rules").at_most_items(20).items().for_each(|rule| failure_rule(rule, spec));
    }
}

fn indexed(spec: Field) {
    let (completions, failed) = (spec.get("completions"), spec.get("maxFailedIndexes"));
    // Only a Job that stands by itself is given a number of completions.
    let is_given = !completions.is_defaulted() || spec.path() == "spec";
    if !completions.is_present() || !is_given {
        completions.missing("is required when `completionMode` is `Indexed`");
    }
    spec.get("parallelism").within(i64::MIN..=MOST_INDEXES);
    let count = completions.int().unwrap_or(i64::MAX);
    if failed.is_present() {
        spec.get("backoffLimitPerIndex").needed_by(failed);
        failed.within(0..=count.clamp(0, MOST_INDEXES));
    }
    if completions.int() > Some(MOST_INDEXES) && spec.has("backoffLimitPerIndex") {
        failed.needed_by(completions).within(0..=10_000);
        spec.get("parallelism").within(0..=10_000);
    }
    for rule in spec.get("successPolicy").need("rules").at_most_items(20).items() {
        if rule.count() == 0 {
            rule.missing("needs `succeededIndexes` or `succeededCount`");
        }
        let listed = rule.get("succeededIndexes").found().and_then(|indexes| {
            let listed = count_indexes(indexes.text(), count);
            if listed.is_none() {
                indexes.invalid("must be rising indexes and ranges below `completions`, such as 0,2-4");
            }
            listed
        });
        rule.get("succeededCount").within(0..=listed.unwrap_or(count));
    }
}

fn count_indexes(text: &str, completions: i64) -> Option<i64> {
    let (mut count, mut previous) = (0, -1);
    for range in text.split(',').filter(|_| !text.is_empty()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        if first <= previous || last >= completions || range.contains('-') && last <= first {
            return None;
        }
        (count, previous) = (count + last - first + 1, last);
    }
    Some(count)
}

fn failure_rule<'a>(rule: Field<'a>, spec: Field<'a>) {
    let action = rule.need("action");
    if action.text() == "FailIndex" {
        spec.get("backoffLimitPerIndex").needed_by(action);
    }
    rule.exactly_one(&["onExitCodes", "onPodConditions"]);
    for pattern in rule.get("onPodConditions").at_most_items(20).items() {
        pattern.need("type").is(qualified_name);
        pattern.get("status").one_of(&["True", "False", "Unknown"]);
    }
    let codes = rule.get("onExitCodes");
    let (operator, values) = (codes.need("operator"), codes.need("values").at_most_items(255));
    distinct(values.items());
    if !values.items().filter_map(Field::int).is_sorted() {
        values.invalid("must be in rising order");
    }
    if let Some(zero) = values.items().find(|value| value.int() == Some(0) && operator.text() == "In") {
        zero.conflicts(operator, "cannot be 0 when `operator` is `In`");
    }
    let names = pod::containers(spec.at("template.spec")).map(|container| container.get("name"));
    codes.get("containerName").is_among(names, "container");
}
