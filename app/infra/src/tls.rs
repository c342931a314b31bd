//! Reads a certificate and its key into what a TLS server needs.

use std::sync::Arc;

use anyhow::{Context, Result};
use der::{
    AnyRef, Reader, SliceReader, Tag, Tagged,
    asn1::{GeneralizedTime, UtcTime},
};
use jiff::Timestamp;
pub use rustls::ServerConfig;
use rustls::{
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use crate::http_client::use_ring_for_tls;

#[derive(Clone)]
pub struct Certificate {
    pub valid_from: Timestamp,
    pub expires_at: Timestamp,
    pub config: Arc<ServerConfig>,
}

impl Certificate {
    /// Reads a chain whose first certificate is the server's. Fails if the key is not its own.
    pub fn from_pem(chain: &str, key: &str) -> Result<Self> {
        let chain = CertificateDer::pem_slice_iter(chain.as_bytes());
        let chain = chain.collect::<Result<Vec<_>, _>>()?;
        let (valid_from, expires_at) = validity(chain.first().context("the chain is empty")?)?;
        use_ring_for_tls();
        let provider = CryptoProvider::get_default().context("there is no TLS provider")?;
        let mut config = ServerConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, PrivateKeyDer::from_pem_slice(key.as_bytes())?)?;
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(Self { valid_from, expires_at, config: Arc::new(config) })
    }
}

/// Reads the two times of an X.509 certificate. They are the third sequence of its signed part,
/// after the algorithm and the issuer (RFC 5280, section 4.1).
fn validity(certificate: &[u8]) -> Result<(Timestamp, Timestamp)> {
    let signed = nth_sequence(nth_sequence(certificate, 0)?, 0)?;
    let mut times = SliceReader::new(nth_sequence(signed, 2)?)?;
    Ok((timestamp(times.decode::<AnyRef>()?)?, timestamp(times.decode::<AnyRef>()?)?))
}

/// Returns the content of one of the sequences among some DER values, counting from 0.
fn nth_sequence(values: &[u8], mut index: u8) -> der::Result<&[u8]> {
    let mut reader = SliceReader::new(values)?;
    loop {
        let value = reader.decode::<AnyRef>()?;
        match (value.tag(), index) {
            (Tag::Sequence, 0) => return Ok(value.value()),
            (Tag::Sequence, _) => index -= 1,
            _ => {}
        }
    }
}

fn timestamp(value: AnyRef<'_>) -> Result<Timestamp> {
    let since_1970 = match value.tag() {
        Tag::UtcTime => value.decode_as::<UtcTime>()?.to_unix_duration(),
        _ => value.decode_as::<GeneralizedTime>()?.to_unix_duration(),
    };
    Ok(Timestamp::from_second(since_1970.as_secs() as i64)?)
}
