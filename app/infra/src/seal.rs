//! AES-256-GCM for things that go out in a link or a form, and must come back unread and unchanged.

use aes_gcm::{
    Aes256Gcm,
    aead::{Aead, KeyInit},
};
use base64::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::secret::Secret;

const NONCE_BYTES: usize = 12;
const MAX_SEALED_CHARS: usize = 2_000;

/// What became of one kind of stored credential after the installation's secret changed.
#[derive(Default)]
pub struct Resealed {
    /// How many were sealed anew.
    pub count: usize,
    /// The names of the accounts or channels whose credentials none of the secrets could open.
    pub lost: Vec<String>,
}

/// Encrypts and authenticates tokens for one purpose.
pub struct Seal(Aes256Gcm);

impl Seal {
    /// Derives the key for a purpose. What is sealed for one purpose never opens for another.
    pub fn new(secret: &Secret, purpose: &str) -> Self {
        Self(Aes256Gcm::new(&secret.key::<32>(purpose).into()))
    }

    /// Encrypts bytes under a random nonce, into text that is safe in a URL.
    pub fn seal(&self, clear: &[u8]) -> String {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let sealed = self.0.encrypt(&nonce.into(), clear).expect("it fails only for gigabytes");
        BASE64_URL_SAFE_NO_PAD.encode([&nonce[..], &sealed].concat())
    }

    /// Decrypts a token. Returns `None` if it was altered, or sealed under another key.
    pub fn open(&self, text: &str) -> Option<Vec<u8>> {
        let text = Some(text).filter(|text| text.len() <= MAX_SEALED_CHARS)?;
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        self.0.decrypt(&(*nonce).into(), sealed).ok()
    }

    pub fn seal_json(&self, value: &impl Serialize) -> String {
        self.seal(serde_json::json!(value).to_string().as_bytes())
    }

    pub fn open_json<T: DeserializeOwned>(&self, text: &str) -> Option<T> {
        serde_json::from_slice(&self.open(text)?).ok()
    }
}
