//! Flow schemas and priority levels.

use super::admission::wildcard_alone;
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{absolute_path, dns_label, dns_subdomain};

const SUBJECTS: [(&str, &str); 3] = [("ServiceAccount", "serviceAccount"), ("User", "user"), ("Group", "group")];
const VERBS: [&str; 10] =
    ["*", "get", "list", "create", "update", "delete", "deletecollection", "patch", "watch", "proxy"];

pub fn flow_schema(spec: Field) {
    spec.get("matchingPrecedence").within(1..=10000);
    spec.get("distinguisherMethod").need("type").one_of(&["ByUser", "ByNamespace"]);
    spec.need("priorityLevelConfiguration").need("name").is(dns_subdomain);
    for rule in spec.get("rules").items() {
        rule.need("subjects").items().for_each(subject);
        let (resources, others) = (rule.get("resourceRules"), rule.get("nonResourceRules"));
        if !others.is_present() {
            resources.needed_by(others);
        }
        for each in resources.items().chain(others.items()) {
            wildcard_alone(each.need("verbs")).items().for_each(|verb| _ = verb.one_of(&VERBS));
        }
        for each in resources.items() {
            wildcard_alone(each.need("apiGroups"));
            wildcard_alone(each.need("resources"));
            if !each.get("namespaces").all_are(|name| if name == "*" { Ok(()) } else { dns_label(name) }).is_present() {
                each.get("clusterScope").needed_by(each.get("namespaces"));
            }
        }
        for each in others.items() {
            wildcard_alone(each.need("nonResourceURLs"))
                .all_are(|url| if url == "*" { Ok(()) } else { absolute_path(url) });
        }
    }
}

fn subject(subject: Field) {
    let kind = subject.need("kind").one_of(&SUBJECTS.map(|(kind, _)| kind));
    for (known, name) in SUBJECTS {
        if known == kind.text() {
            subject.get(name).needed_by(kind).need("name");
        } else {
            subject.get(name).ruled_out_by(kind);
        }
    }
    let account = subject.get("serviceAccount");
    account.need("namespace").is(dns_label);
    account.get("name").is(|name| if name == "*" { Ok(()) } else { dns_subdomain(name) });
}

pub fn priority_level(object: Field) {
    let spec = object.need("spec");
    let is_exempt = object.at("metadata.name").text() == "exempt";
    let sort = spec.need("type").one_of(if is_exempt { &["Exempt"] } else { &["Limited"] });
    spec.get(if is_exempt { "limited" } else { "exempt" }).ruled_out_by(sort);
    let level = if is_exempt { spec.get("exempt") } else { spec.need("limited") };
    level.none_negative(&["nominalConcurrencyShares", "borrowingLimitPercent"]);
    level.get("lendablePercent").within(0..=100);
    let response = spec.get("limited").need("limitResponse");
    let (sort, queuing) = (response.need("type").one_of(&["Queue", "Reject"]), response.get("queuing"));
    if sort.text() != "Queue" {
        return queuing.ruled_out_by(sort);
    }
    queuing.needed_by(sort).none_negative(&["queues", "handSize", "queueLengthLimit"]);
    let (hand, queues) = (queuing.get("handSize"), queuing.get("queues"));
    if hand.int().unwrap_or(8) > queues.int().unwrap_or(64) {
        hand.conflicts(queues, "must be at most `queues`; they are 8 and 64 unless they are set");
    }
}
