//! Reads the session cookie, which nearly every request does.
//!
//! The cookie library would expand its key and copy the value several times for each request. This
//! reads the same format with a cipher that is made once: the nonce, the text and the tag in
//! Base64, with the cookie's name as the associated data.

use std::borrow::Cow;

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};
use axum::http::{HeaderMap, header::COOKIE};
use base64::prelude::*;
use cookie::Key;
use percent_encoding::percent_decode;
use tower_sessions::session::Id;

pub(crate) const COOKIE_NAME: &str = "dibs_session";
const NONCE_BYTES: usize = 12;
const TAG_BYTES: usize = 16;
/// A session's cookie holds 50 bytes.
const MAX_BYTES: usize = 64;

pub(crate) struct CookieReader(Aes256Gcm);

impl CookieReader {
    pub fn new(key: &Key) -> Self {
        Self(Aes256Gcm::new_from_slice(key.encryption()).expect("a cookie's key has 256 bits"))
    }

    /// Returns the id in a request's last session cookie, unless this site did not make that.
    pub fn id_in(&self, headers: &HeaderMap) -> Option<Id> {
        let lines = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
        let pairs = lines.flat_map(|line| line.split(';')).filter_map(|pair| pair.split_once('='));
        let (_, value) = pairs.rev().find(|(name, _)| name.trim() == COOKIE_NAME)?;
        let encoded = Cow::from(percent_decode(value.trim().as_bytes()));

        let mut buffer = [0; MAX_BYTES];
        let length = BASE64_STANDARD.decode_slice(encoded, &mut buffer).ok()?;
        let (nonce, rest) = buffer[..length].split_first_chunk_mut::<NONCE_BYTES>()?;
        let (text, tag) = rest.split_last_chunk_mut::<TAG_BYTES>()?;
        let (nonce, name, tag) = ((*nonce).into(), COOKIE_NAME.as_bytes(), (*tag).into());
        self.0.decrypt_inout_detached(&nonce, name, (&mut *text).into(), &tag).ok()?;
        str::from_utf8(text).ok()?.parse().ok()
    }
}
