//! The built-in kinds and their fields, from a table that is read when the first object is checked.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::KubeVersion;
use super::defaults::Defaults;

pub static TABLE: LazyLock<Table> = LazyLock::new(|| Table::read(include_str!("schemas.txt")));

pub struct Table {
    /// Sorted by name.
    pub kinds: Vec<Kind>,
    types: Vec<Type>,
    by_name: HashMap<&'static str, usize>,
    time_zones: &'static str,
}

pub struct Kind {
    pub name: &'static str,
    pub api_version: &'static str,
    pub type_name: &'static str,
    pub is_namespaced: bool,
    pub releases: RangeInclusive<u8>,
}

pub struct Type {
    /// Without its group and version.
    pub name: &'static str,
    /// Sorted by name. A field whose shape has changed is there once for each.
    pub fields: Vec<Member>,
    pub defaults: Defaults,
}

pub struct Member {
    pub name: &'static str,
    /// If not, Go cannot tell a zero value from none.
    pub is_pointer: bool,
    /// `[]` for each list and `{}` for each map around the shape, outermost first.
    pub around: &'static str,
    pub shape: Shape,
    pub releases: RangeInclusive<u8>,
    /// The first release that heeds the field unless told otherwise. Earlier ones read it and drop it.
    pub heeded_from: u8,
    values: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    String,
    Bool,
    Int32,
    Int64,
    Number,
    Bytes,
    Quantity,
    IntOrString,
    Time,
    Any,
    Struct(usize),
    /// In a CRD: a map is this type, and other values have meanings of their own.
    StructOrOther(usize),
}

/// Fields behind a feature gate that was off at first.
const GATED: &[(&str, &str, u8)] = &[
    ("Container", "resizePolicy", 33),
    ("Container", "restartPolicyRules", 35),
    ("EnvVarSource", "fileKeyRef", 35),
    ("HPAScalingRules", "tolerance", 35),
    ("JobSpec", "managedBy", 32),
    ("JobSpec", "successPolicy", 31),
    ("Lifecycle", "stopSignal", u8::MAX),
    ("LifecycleHandler", "sleep", 30),
    ("PersistentVolumeClaimSpec", "volumeAttributesClassName", 34),
    ("PersistentVolumeSpec", "volumeAttributesClassName", 34),
    ("PodAffinityTerm", "matchLabelKeys", 31),
    ("PodAffinityTerm", "mismatchLabelKeys", 31),
    ("PodSecurityContext", "seLinuxChangePolicy", 33),
    ("PodSecurityContext", "supplementalGroupsPolicy", 33),
    ("PodSpec", "hostUsers", 33),
    ("PodSpec", "hostnameOverride", 35),
    ("PodSpec", "resourceClaims", 34),
    ("PodSpec", "resources", 34),
    ("ResourceRequirements", "claims", 34),
    ("RollingUpdateStatefulSetStrategy", "maxUnavailable", u8::MAX),
    ("SecurityContext", "procMount", 33),
    ("ServiceSpec", "trafficDistribution", 31),
    ("VolumeMount", "recursiveReadOnly", 31),
    ("VolumeProjection", "clusterTrustBundle", 37),
    ("VolumeProjection", "podCertificate", 37),
];

impl Table {
    fn read(text: &'static str) -> Self {
        let names = text.lines().filter_map(|line| line.strip_prefix("type "));
        let by_name = names.enumerate().map(|(index, name)| (name, index)).collect();
        let mut table = Table { kinds: Vec::new(), types: Vec::new(), by_name, time_zones: "" };
        for (sort, rest) in text.lines().filter_map(|line| line.split_once(' ')) {
            match sort {
                "kind" => table.kinds.push(Kind::read(rest)),
                "type" => {
                    let name = rest.rsplit('.').next().unwrap_or(rest);
                    table.types.push(Type { name, fields: Vec::new(), defaults: Defaults::of(name) });
                }
                "" => table.read_member(rest),
                "zones" => table.time_zones = rest,
                _ => {}
            }
        }
        table
    }

    fn read_member(&mut self, line: &'static str) {
        let (line, values) = line.split_once('=').unwrap_or((line, ""));
        let mut words = line.split_ascii_whitespace();
        let (name, written) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let wrapped = written.trim_start_matches('*');
        let inner = wrapped.trim_start_matches(['[', ']', '{', '}']);
        let shape = match inner {
            "string" => Shape::String,
            "bool" => Shape::Bool,
            "int32" => Shape::Int32,
            "int64" => Shape::Int64,
            "number" => Shape::Number,
            "bytes" => Shape::Bytes,
            "quantity" => Shape::Quantity,
            "int-or-string" => Shape::IntOrString,
            "time" => Shape::Time,
            "any" => Shape::Any,
            _ if inner.starts_with("JSONSchemaPropsOr") => {
                Shape::StructOrOther(self.by_name["apiextensions.v1.JSONSchemaProps"])
            }
            _ => Shape::Struct(self.by_name[inner]),
        };
        let Some(owner) = self.types.last_mut() else { return };
        let gate = GATED.iter().find(|(of, field, _)| (*of, *field) == (owner.name, name));
        owner.fields.push(Member {
            name,
            is_pointer: wrapped != written,
            around: &wrapped[..wrapped.len() - inner.len()],
            shape,
            releases: releases(words.next()),
            heeded_from: gate.map_or(0, |gate| gate.2),
            values,
        });
    }

    pub fn kinds_named(&self, name: &str) -> &[Kind] {
        let rest = &self.kinds[self.kinds.partition_point(|kind| kind.name < name)..];
        &rest[..rest.partition_point(|kind| kind.name == name)]
    }

    pub fn type_named(&self, name: &str) -> &Type {
        self.type_at(self.by_name[name])
    }

    pub fn type_at(&self, index: usize) -> &Type {
        &self.types[index]
    }

    pub fn time_zones(&self) -> impl Iterator<Item = &'static str> {
        self.time_zones.split(' ')
    }
}

impl Kind {
    fn read(line: &'static str) -> Self {
        let mut words = line.split(' ');
        let [name, api_version, type_name, scope] = std::array::from_fn(|_| words.next().unwrap_or_default());
        Kind { name, api_version, type_name, is_namespaced: scope == "namespaced", releases: releases(words.next()) }
    }
}

impl Type {
    pub fn field(&self, name: &str, version: KubeVersion) -> Option<&Member> {
        let rest = &self.fields[self.fields.partition_point(|field| field.name < name)..];
        rest.iter().take_while(|field| field.name == name).find(|field| field.releases.contains(&version.minor()))
    }
}

impl Member {
    pub fn is_enum(&self) -> bool {
        !self.values.is_empty()
    }

    /// Each with the first release that has it.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, u8)> {
        let dated =
            |value: &'static str| value.split_once('@').and_then(|(name, from)| Some((name, from.parse().ok()?)));
        self.values.split(',').map(move |value| dated(value).unwrap_or((value, 0)))
    }
}

fn releases(written: Option<&str>) -> RangeInclusive<u8> {
    let read = |(first, last): (&str, &str)| Some(first.parse().ok()?..=last.parse().ok()?);
    written.and_then(|text| text.split_once('-')).and_then(read).unwrap_or(0..=u8::MAX)
}

#[test]
fn the_table_fits_the_code() {
    let range = format!("Kubernetes {} to {}.", KubeVersion::OLDEST, KubeVersion::NEWEST);
    assert!(include_str!("schemas.txt").lines().next().unwrap().ends_with(&range));
    assert!(TABLE.kinds.is_sorted_by_key(|kind| kind.name));
    assert!(TABLE.types.iter().all(|owner| owner.fields.is_sorted_by_key(|field| field.name)));
    let constants = super::defaults::CONSTANT.iter().map(|(owner, name, _)| (owner, name));
    for (owner, name) in GATED.iter().map(|(owner, name, _)| (owner, name)).chain(constants) {
        let mut fields = TABLE.types.iter().filter(|each| each.name == *owner).flat_map(|each| &each.fields);
        assert!(fields.any(|field| field.name == *name), "{owner}.{name}");
    }
}
