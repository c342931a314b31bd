//! What is stored about a certificate, and the seal on its keys.

use dibs_infra::{
    acme::{AcmeOptions, Failure},
    seal::Seal,
    secret::Secret,
    tls::Certificate,
};
use serde::{Deserialize, Serialize};

use super::schedule::Schedule;

/// Names a row. Another authority gets another row, so that a test authority's certificate is not
/// served after a switch to the real one.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub domain: String,
    pub authority: String,
}

impl Subject {
    pub fn of(options: &AcmeOptions) -> Self {
        Self { domain: options.domain.clone(), authority: options.authority.clone() }
    }
}

pub struct Row {
    pub subject: Subject,
    pub sealed_account_key: Option<String>,
    pub sealed_key: Option<String>,
    pub chain: Option<String>,
    pub key_authorization: Option<String>,
    pub failure: Option<Failure>,
    pub schedule: Schedule,
}

impl Row {
    /// Returns the certificate, unless there is none or its key was sealed under another secret.
    pub fn certificate(&self, secret: &Secret) -> Option<Certificate> {
        let key = seal(secret).open(self.sealed_key.as_deref()?)?;
        Certificate::from_pem(self.chain.as_deref()?, str::from_utf8(&key).ok()?).ok()
    }
}

pub fn seal(secret: &Secret) -> Seal {
    Seal::new(secret, "certificate keys")
}
