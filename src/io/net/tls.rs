//! Whom to trust, and how to identify ourselves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, SignatureVerificationAlgorithm, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use super::curves;
use super::stand_in::StandIn;

/// By default, the system's authorities or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`.
#[derive(Clone, Debug, Default)]
pub struct Tls {
    /// PEM files, or folders of them, with further authorities.
    pub authorities: Vec<PathBuf>,
    /// PEM files with a client certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
    pub skip_verification: bool,
    /// Whether a certificate that lists no hosts stands for its common name, as for git and not for Go.
    pub allows_common_name: bool,
}

impl Tls {
    pub(super) fn load(&self) -> Result<ClientConfig, String> {
        let provider = Arc::new(curves::provider());
        let trusted = self.trusted()?;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        if roots.is_empty() {
            // A bare container image has no authorities of its own.
            roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        }
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Arc::new(Verifier { roots, trusted, algorithms, settings: self.clone() });
        let builder = ClientConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions();
        let builder =
            builder.map_err(|error| error.to_string())?.dangerous().with_custom_certificate_verifier(verifier);
        let Some((certificate, key)) = &self.identity else { return Ok(builder.with_no_client_auth()) };
        let unusable = || format!("{} holds no unencrypted key for {}", key.display(), certificate.display());
        let key = PrivateKeyDer::from_pem_file(key).map_err(|_| unusable())?;
        let key = provider.key_provider.load_private_key(key).map_err(|_| unusable())?;
        let identity = CertifiedKey::new(certificates(certificate)?, key);
        // Any other error is about the certificate's form, which is for the server to judge.
        if identity.keys_match() == Err(rustls::InconsistentKeys::KeyMismatch.into()) {
            return Err(unusable());
        }
        Ok(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))))
    }

    fn trusted(&self) -> Result<Vec<CertificateDer<'static>>, String> {
        let mut trusted = rustls_native_certs::load_native_certs().certs;
        for path in &self.authorities {
            if path.is_dir() {
                trusted.extend(rustls_native_certs::load_certs_from_paths(None, Some(path)).certs);
            } else {
                trusted.extend(certificates(path)?);
            }
        }
        Ok(trusted)
    }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(format!("{} holds no PEM certificate", path.display())),
        outcome => outcome.map_err(|error| format!("cannot read the certificates in {}: {error}", path.display())),
    }
}

/// The standard checks, on a [`StandIn`] for the server's certificate.
#[derive(Debug)]
struct Verifier {
    roots: RootCertStore,
    trusted: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
    settings: Tls,
}

impl Verifier {
    fn stand_in<'a>(&self, certificate: &'a CertificateDer) -> Result<StandIn<'a>, Error> {
        StandIn::of(certificate, self.settings.allows_common_name).ok_or(CertificateError::BadEncoding.into())
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.settings.skip_verification {
            return Ok(ServerCertVerified::assertion());
        }
        let stand_in = self.stand_in(certificate)?;
        let parsed = ParsedCertificate::try_from(&stand_in.certificate)?;
        let algorithms: Vec<_> = self.algorithms.all.iter().map(|algorithm| stand_in.signed_by(*algorithm)).collect();
        let algorithms: Vec<_> = algorithms.iter().map(|each| each as &dyn SignatureVerificationAlgorithm).collect();
        match verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, intermediates, now, &algorithms) {
            // It is trusted by itself. This error is raised only after the dates have passed their check.
            Err(Error::InvalidCertificate(CertificateError::UnknownIssuer)) if self.trusted.contains(certificate) => {}
            outcome => outcome?,
        }
        verify_server_name(&parsed, name).map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, &self.stand_in(certificate)?.certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, &self.stand_in(certificate)?.certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
