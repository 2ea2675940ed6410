//! Whom to trust, and how to identify ourselves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

/// By default, the system's authorities or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`.
#[derive(Clone, Debug, Default)]
pub struct Tls {
    /// PEM files, or folders of them, with further authorities.
    pub authorities: Vec<PathBuf>,
    /// PEM files with a client certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
    pub skip_verification: bool,
}

impl Tls {
    pub(super) fn load(&self) -> Result<ClientConfig, String> {
        #[expect(deprecated, reason = "the other provider takes minutes to build, for post-quantum key exchange")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let trusted = self.trusted()?;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        if roots.is_empty() {
            // A bare container image has no authorities of its own.
            roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        }
        let standard = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build();
        let standard = standard.map_err(|error| error.to_string())?;
        let verifier = Arc::new(Verifier { standard, trusted, accepts_any: self.skip_verification });
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder =
            builder.map_err(|error| error.to_string())?.dangerous().with_custom_certificate_verifier(verifier);
        let Some((certificate, key)) = &self.identity else { return Ok(builder.with_no_client_auth()) };
        let unusable = || format!("{} holds no unencrypted key for {}", key.display(), certificate.display());
        let key = PrivateKeyDer::from_pem_file(key).map_err(|_| unusable())?;
        builder.with_client_auth_cert(certificates(certificate)?, key).map_err(|_| unusable())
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

/// The standard checks, except that a server may present a trusted authority's own certificate. That is what
/// `openssl req -x509` makes, and git and Go accept it.
#[derive(Debug)]
struct Verifier {
    standard: Arc<WebPkiServerVerifier>,
    trusted: Vec<CertificateDer<'static>>,
    accepts_any: bool,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.standard.verify_server_cert(certificate, intermediates, name, ocsp, now) {
            _ if self.accepts_any => Ok(ServerCertVerified::assertion()),
            // rustls has no name for this error. It is raised only after the dates have passed their check.
            Err(Error::InvalidCertificate(CertificateError::Other(why))) if why.to_string() == "CaUsedAsEndEntity" => {
                if !self.trusted.contains(certificate) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
                verify_server_name(&certificate.try_into()?, name).map(|()| ServerCertVerified::assertion())
            }
            outcome => outcome,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.standard.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.standard.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.standard.supported_verify_schemes()
    }
}
