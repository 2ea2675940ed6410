//! What Go and OpenSSL have and `ring` lacks: the curve P-521, and ECDSA with SHA-512.

use std::sync::LazyLock;

use p521::ecdsa::signature::hazmat::PrehashVerifier;
use p521::elliptic_curve::sec1::ToSec1Point;
use ring::digest::{self, SHA256, SHA384, SHA512};
use rustls::crypto::{ActiveKeyExchange, CryptoProvider, SharedSecret, SupportedKxGroup, WebPkiSupportedAlgorithms};
use rustls::pki_types::alg_id::{ECDSA_P256, ECDSA_P384, ECDSA_P521, ECDSA_SHA256, ECDSA_SHA384, ECDSA_SHA512};
use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};
use rustls::{Error, NamedGroup, PeerMisbehaved, SignatureScheme};

type Algorithm = &'static dyn SignatureVerificationAlgorithm;

pub fn provider() -> CryptoProvider {
    static ALGORITHMS: LazyLock<WebPkiSupportedAlgorithms> = LazyLock::new(algorithms);
    let mut provider = of_ring();
    provider.signature_verification_algorithms = *ALGORITHMS;
    // Under TLS 1.2 a server may use a key only on a curve that the client lists here.
    provider.kx_groups.push(&P521);
    provider
}

#[expect(deprecated, reason = "the other provider takes minutes to build, for post-quantum key exchange")]
fn of_ring() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn algorithms() -> WebPkiSupportedAlgorithms {
    let ring = of_ring().signature_verification_algorithms;
    let added = |hash: AlgorithmIdentifier| {
        ADDED.iter().filter(move |ecdsa| ecdsa.hash_name == hash).map(|ecdsa| ecdsa as Algorithm)
    };
    let schemes = ring.mapping.iter().copied().chain([(SignatureScheme::ECDSA_NISTP521_SHA512, &[][..])]);
    // TLS 1.3 takes the first of a scheme's algorithms, and TLS 1.2 any.
    let extend = |(scheme, known): (SignatureScheme, &[Algorithm])| {
        let hash = match scheme {
            SignatureScheme::ECDSA_NISTP256_SHA256 => Some(ECDSA_SHA256),
            SignatureScheme::ECDSA_NISTP384_SHA384 => Some(ECDSA_SHA384),
            SignatureScheme::ECDSA_NISTP521_SHA512 => Some(ECDSA_SHA512),
            _ => None,
        };
        (scheme, &*known.iter().copied().chain(hash.into_iter().flat_map(added)).collect::<Vec<_>>().leak())
    };
    WebPkiSupportedAlgorithms {
        all: ring.all.iter().copied().chain(ADDED.iter().map(|ecdsa| ecdsa as Algorithm)).collect::<Vec<_>>().leak(),
        mapping: schemes.map(extend).collect::<Vec<_>>().leak(),
    }
}

#[derive(Debug)]
struct Ecdsa {
    curve: AlgorithmIdentifier,
    hash_name: AlgorithmIdentifier,
    hash: &'static digest::Algorithm,
}

static ADDED: [Ecdsa; 5] = [
    Ecdsa { curve: ECDSA_P521, hash_name: ECDSA_SHA512, hash: &SHA512 },
    Ecdsa { curve: ECDSA_P521, hash_name: ECDSA_SHA384, hash: &SHA384 },
    Ecdsa { curve: ECDSA_P521, hash_name: ECDSA_SHA256, hash: &SHA256 },
    Ecdsa { curve: ECDSA_P384, hash_name: ECDSA_SHA512, hash: &SHA512 },
    Ecdsa { curve: ECDSA_P256, hash_name: ECDSA_SHA512, hash: &SHA512 },
];

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        let hash = digest::digest(self.hash, message);
        macro_rules! verify_on {
            ($curve:ident) => {
                $curve::ecdsa::VerifyingKey::from_sec1_bytes(key)
                    .and_then(|key| key.verify_prehash(hash.as_ref(), &$curve::ecdsa::Signature::from_der(signature)?))
            };
        }
        let verdict = match self.curve {
            curve if curve == ECDSA_P256 => verify_on!(p256),
            curve if curve == ECDSA_P384 => verify_on!(p384),
            _ => verify_on!(p521),
        };
        verdict.map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.curve
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.hash_name
    }
}

#[derive(Debug)]
struct P521;

struct Exchange {
    secret: p521::SecretKey,
    public: Vec<u8>,
}

impl SupportedKxGroup for P521 {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let mut bytes = [0; 66];
        of_ring().secure_random.fill(&mut bytes)?;
        // 521 random bits are a valid key, but for a chance of 2^-260.
        bytes[0] &= 1;
        let secret = p521::SecretKey::from_slice(&bytes).map_err(|_| Error::FailedToGetRandomBytes)?;
        let public = secret.public_key().to_sec1_point(false).as_bytes().to_vec();
        Ok(Box::new(Exchange { secret, public }))
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}

impl ActiveKeyExchange for Exchange {
    fn complete(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, Error> {
        let peer = p521::PublicKey::from_sec1_bytes(peer).map_err(|_| PeerMisbehaved::InvalidKeyShare)?;
        let shared = p521::ecdh::diffie_hellman(self.secret.to_nonzero_scalar(), peer.as_affine());
        Ok(SharedSecret::from(&shared.raw_secret_bytes()[..]))
    }

    fn pub_key(&self) -> &[u8] {
        &self.public
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::secp521r1
    }
}
