//! Certificates that Go or git accept from a server, and rustls refuses for their form: those of version 1, those
//! marked as an authority's, and those that name the host in the common name alone.
//!
//! rustls is given a stand-in of the usual form, so all its other checks still apply. The issuer's signature is checked
//! on the original.

use std::net::IpAddr;

use rustls::pki_types::{AlgorithmIdentifier, CertificateDer, InvalidSignature, SignatureVerificationAlgorithm};

const OCTETS: u8 = 0x04;
const SEQUENCE: u8 = 0x30;
const DNS_NAME: u8 = 0x82;
const IP_ADDRESS: u8 = 0x87;
const VERSION: u8 = 0xA0;
const EXTENSIONS: u8 = 0xA3;
const VERSION_3: &[u8] = &[VERSION, 3, 2, 1, 2];
const COMMON_NAME: &[u8] = &[6, 3, 0x55, 4, 3];
const ALTERNATIVE_NAMES: &[u8] = &[6, 3, 0x55, 0x1D, 0x11];
const BASIC_CONSTRAINTS: &[u8] = &[6, 3, 0x55, 0x1D, 0x13];

pub struct StandIn<'a> {
    pub certificate: CertificateDer<'static>,
    /// The part of each that a signature is about.
    body: Vec<u8>,
    signed_body: &'a [u8],
}

impl<'a> StandIn<'a> {
    /// `None` if the certificate cannot be read.
    pub fn of(original: &'a [u8], allows_common_name: bool) -> Option<Self> {
        let [whole] = elements(original)?[..] else { return None };
        let [signed_body, algorithm, signature] = elements(whole.content)?[..] else { return None };
        let mut fields = elements(signed_body.content)?;
        fields.retain(|field| field.tag != VERSION);
        let mut extensions = match fields.pop_if(|field| field.tag == EXTENSIONS) {
            Some(wrapper) => elements(elements(wrapper.content)?.first()?.content)?,
            None => Vec::new(),
        };
        extensions.retain(|extension| !extension.content.starts_with(BASIC_CONSTRAINTS));
        let has_names = extensions.iter().any(|extension| extension.content.starts_with(ALTERNATIVE_NAMES));
        let mut extensions = joined(&extensions);
        if allows_common_name && !has_names {
            extensions.extend(names_from(fields.get(4)?).unwrap_or_default());
        }
        let extensions =
            if extensions.is_empty() { extensions } else { encode(EXTENSIONS, &encode(SEQUENCE, &extensions)) };
        let body = encode(SEQUENCE, &[VERSION_3, &joined(&fields), &extensions].concat());
        let certificate = encode(SEQUENCE, &[&body, algorithm.whole, signature.whole].concat()).into();
        Some(StandIn { certificate, body, signed_body: signed_body.whole })
    }

    pub fn signed_by(&'a self, algorithm: &'a dyn SignatureVerificationAlgorithm) -> OnOriginal<'a> {
        OnOriginal { algorithm, body: &self.body, signed_body: self.signed_body }
    }
}

/// The extension that would list the subject's last common name.
fn names_from(subject: &Element) -> Option<Vec<u8>> {
    let attributes = elements(subject.content)?.into_iter().filter_map(|set| elements(set.content)).flatten();
    let value = attributes.filter_map(|attribute| attribute.content.strip_prefix(COMMON_NAME)).next_back()?;
    let host = str::from_utf8(elements(value)?.first()?.content).ok()?;
    let name = match host.parse() {
        Ok(IpAddr::V4(address)) => encode(IP_ADDRESS, &address.octets()),
        Ok(IpAddr::V6(address)) => encode(IP_ADDRESS, &address.octets()),
        Err(_) => encode(DNS_NAME, host.as_bytes()),
    };
    Some(encode(SEQUENCE, &[ALTERNATIVE_NAMES, &encode(OCTETS, &encode(SEQUENCE, &name))].concat()))
}

#[derive(Debug)]
pub struct OnOriginal<'a> {
    algorithm: &'a dyn SignatureVerificationAlgorithm,
    body: &'a [u8],
    signed_body: &'a [u8],
}

impl SignatureVerificationAlgorithm for OnOriginal<'_> {
    fn verify_signature(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        self.algorithm.verify_signature(key, if message == self.body { self.signed_body } else { message }, signature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.public_key_alg_id()
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.signature_alg_id()
    }
}

/// A value in DER.
#[derive(Clone, Copy)]
struct Element<'a> {
    tag: u8,
    content: &'a [u8],
    whole: &'a [u8],
}

fn elements(mut bytes: &[u8]) -> Option<Vec<Element<'_>>> {
    let mut found = Vec::new();
    while !bytes.is_empty() {
        let (tag, start, length) = match *bytes {
            [tag, length @ ..=0x7F, ..] => (tag, 2, length.into()),
            [tag, 0x81, length, ..] => (tag, 3, length.into()),
            [tag, 0x82, high, low, ..] => (tag, 4, usize::from(u16::from_be_bytes([high, low]))),
            _ => return None,
        };
        let (whole, rest) = bytes.split_at_checked(start + length)?;
        found.push(Element { tag, content: &whole[start..], whole });
        bytes = rest;
    }
    Some(found)
}

fn joined(elements: &[Element]) -> Vec<u8> {
    elements.iter().flat_map(|element| element.whole).copied().collect()
}

fn encode(tag: u8, content: &[u8]) -> Vec<u8> {
    let digits: Vec<u8> = content.len().to_be_bytes().into_iter().skip_while(|digit| *digit == 0).collect();
    match content.len() {
        short @ ..=0x7F => [&[tag, short as u8], content].concat(),
        _ => [&[tag, 0x80 | digits.len() as u8], &digits[..], content].concat(),
    }
}
