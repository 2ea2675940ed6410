//! Whom to trust, and how to identify ourselves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use ureq::tls::{Certificate, ClientCert, PrivateKey, RootCerts, TlsConfig};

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
    pub(super) fn load(&self) -> Result<TlsConfig, String> {
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut roots = rustls_native_certs::load_native_certs().certs;
        for path in &self.authorities {
            if path.is_dir() {
                roots.extend(rustls_native_certs::load_certs_from_paths(None, Some(path)).certs);
            } else {
                roots.extend(certificates(path)?);
            }
        }
        // A bare container image has no authorities of its own.
        let roots = if roots.is_empty() { RootCerts::WebPki } else { RootCerts::new_with_certs(&for_ureq(&roots)) };
        let identity = self.identity.as_ref().map(|(certificate, key)| {
            let unusable = || format!("{} holds no unencrypted key for {}", key.display(), certificate.display());
            let (chain, pem) = (certificates(certificate)?, std::fs::read(key).map_err(|_| unusable())?);
            let der = PrivateKeyDer::from_pem_slice(&pem).map_err(|_| unusable())?;
            CertifiedKey::from_der(chain.clone(), der, &provider).map_err(|_| unusable())?;
            let key = PrivateKey::from_pem(&pem).map_err(|_| unusable())?;
            Ok::<_, String>(ClientCert::new_with_certs(&for_ureq(&chain), key))
        });
        let config = TlsConfig::builder().root_certs(roots).client_cert(identity.transpose()?);
        Ok(config.disable_verification(self.skip_verification).unversioned_rustls_crypto_provider(provider).build())
    }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(format!("{} holds no PEM certificate", path.display())),
        outcome => outcome.map_err(|error| format!("cannot read the certificates in {}: {error}", path.display())),
    }
}

fn for_ureq(certificates: &[CertificateDer]) -> Vec<Certificate<'static>> {
    certificates.iter().map(|der| Certificate::from_der(der).to_owned()).collect()
}
