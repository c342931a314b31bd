//! Detects an edit that would undo changes which its author has not seen.
//!
//! A thing's version is a hash of the fields that an edit can change, so nothing is stored for it.
//! A form or an API client sends back the version that it read, and the edit compares that with the
//! current one under the thing's lock.

use dibs_domain::refusal::{Code, Reason};
use dibs_infra::Result;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// The name of the field that carries a version, in a form and in JSON.
pub const FIELD: &str = "version";

pub(crate) fn of(fields: &impl Serialize) -> String {
    hex::encode(&Sha256::digest(serde_json::json!(fields).to_string())[..8])
}

/// Refuses an edit of a version other than the `current` one. An edit that names no version passes.
/// So does one that changes nothing, such as the second of a double click.
pub(crate) fn check(seen: Option<&str>, current: &str, is_change: bool) -> Result<()> {
    match is_change && seen.is_some_and(|seen| seen != current) {
        true => Err(Code::Conflict.because(Reason::ChangedMeanwhile).at(FIELD).into()),
        false => Ok(()),
    }
}
