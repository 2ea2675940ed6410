//! ConfigMaps and Secrets.

use std::collections::BTreeMap;

use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{data_key, decode_base64};

const MOST_BYTES: usize = 1 << 20;

pub fn config_map(object: Field) {
    let (data, binary) = (object.get("data"), object.get("binaryData"));
    let binary_keys: BTreeMap<_, _> = binary.entries().map(|(key, _)| (key.is(data_key).text(), key)).collect();
    let mut size = binary.entries().filter_map(|(_, value)| decode_base64(value.text())).map(|bytes| bytes.len()).sum();
    for (key, value) in data.entries() {
        size += value.text().len();
        if let Some(twin) = binary_keys.get(key.is(data_key).text()) {
            key.conflicts(*twin, "cannot be in `binaryData` too");
        }
    }
    limit_size(data.found().unwrap_or(binary), size);
}

fn limit_size(data: Field, size: usize) {
    if size > MOST_BYTES {
        data.invalid(format!("must hold at most {MOST_BYTES} bytes, not {size}"));
    }
}

/// What `data` and `stringData` come to together.
pub fn secret_values(object: Field<'_>) -> BTreeMap<&str, (Field<'_>, Vec<u8>)> {
    let encoded = object.get("data").entries().map(|(key, value)| (key, value, decode_base64(value.text())));
    let plain = object.get("stringData").entries().map(|(key, value)| (key, value, Some(value.text().into())));
    encoded.chain(plain).map(|(key, value, bytes)| (key.text(), (value, bytes.unwrap_or_default()))).collect()
}

pub fn secret(object: Field) {
    let (data, plain, sort) = (object.get("data"), object.get("stringData"), object.get("type"));
    data.entries().chain(plain.entries()).for_each(|(key, _)| _ = key.is(data_key));
    let values = secret_values(object);
    limit_size(data.found().unwrap_or(plain), values.values().map(|(_, bytes)| bytes.len()).sum());
    let need = |key| {
        if !values.contains_key(key) {
            let message = format!("is required, in `data` or `stringData`, when `type` is {}", sort.quoted());
            data.key(key).missing(message).given(plain).beside(sort);
        }
        values.get(key)
    };
    match sort.text() {
        "kubernetes.io/tls" => _ = ["tls.crt", "tls.key"].map(need),
        "kubernetes.io/basic-auth" if !values.contains_key("username") => _ = need("password"),
        "kubernetes.io/ssh-auth" => {
            if let Some((field, _)) = need("ssh-privatekey").filter(|(_, bytes)| bytes.is_empty()) {
                field.invalid("must not be empty");
            }
        }
        "kubernetes.io/dockercfg" => need(".dockercfg").into_iter().for_each(docker_config),
        "kubernetes.io/dockerconfigjson" => need(".dockerconfigjson").into_iter().for_each(docker_config),
        "kubernetes.io/service-account-token" => {
            let account = object.at("metadata.annotations").key("kubernetes.io/service-account.name");
            if account.needed_by(sort).is_present() && account.text().is_empty() {
                account.invalid("must not be empty");
            }
        }
        _ => {}
    }
}

fn docker_config((field, bytes): &(Field, Vec<u8>)) {
    let text = String::from_utf8_lossy(bytes);
    if serde_json::from_str::<Option<BTreeMap<String, serde::de::IgnoredAny>>>(&text).is_err() {
        let remark = field.invalid("must be a JSON object").given_text(&text);
        if decode_base64(&text).is_some_and(|inner| inner.starts_with(b"{")) {
            remark.hint("it has been encoded as base64 once too often");
        }
    }
}
