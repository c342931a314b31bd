//! The idempotency key of one command.

use crate::{Error, Result, db::Tx, inserted};
use dibs_domain::refusal::{Code, Reason};
use serde::Serialize;
use sha2::{Digest, Sha256};

pub(super) type Hash = [u8; 32];

/// Records that `key` stands for `request`, which makes or changes `subject`. If it already did,
/// returns the subject of that first time, and the command must not run. A key that was used for a
/// different request is refused. Keys are unique within a `scope`.
pub async fn earlier(
    tx: &mut Tx,
    scope: u64,
    key: Option<&str>,
    request: &(impl Serialize + Sync),
    subject: u64,
) -> Result<Option<u64>> {
    let Some(key) = key else { return Ok(None) };
    let (key_hash, request_hash) = hashes(key, request)?;
    let insert = sqlx::query(
        "INSERT INTO idempotency_keys (scope_id, key_hash, request_hash, subject_id, created_at) \
         VALUES (?, ?, ?, ?, UTC_TIMESTAMP(3))",
    );
    let insert = insert.bind(scope).bind(&key_hash[..]).bind(&request_hash[..]).bind(subject);
    if inserted(insert.execute(&mut **tx).await)? {
        return Ok(None);
    }
    let select = sqlx::query_as(
        "SELECT request_hash, subject_id FROM idempotency_keys WHERE scope_id = ? AND key_hash = ?",
    );
    let (first_hash, first_subject): (Vec<u8>, u64) = select
        .bind(scope)
        .bind(&key_hash[..])
        .fetch_optional(&mut **tx)
        .await?
        .ok_or(Code::Busy)?;
    if first_hash != request_hash {
        return Err(reused());
    }
    Ok(Some(first_subject))
}

/// Hashes a key and its request, in that order.
pub(super) fn hashes(key: &str, request: &impl Serialize) -> Result<(Hash, Hash)> {
    let request = serde_json::to_vec(request).map_err(Error::failed)?;
    Ok((Sha256::digest(key).into(), Sha256::digest(request).into()))
}

/// Returns the refusal of a key that was already used for a different request.
pub(super) fn reused() -> Error {
    Code::Conflict.because(Reason::KeyReused).into()
}

pub const SWEEP: &str = "DELETE FROM idempotency_keys \
    WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL 24 HOUR ORDER BY created_at LIMIT ?";

/// The result of a `PUT` under the caller's own reference.
pub struct Put<T> {
    pub value: T,
    /// This is `false` for a repeat, which found the value already made.
    pub is_new: bool,
}
