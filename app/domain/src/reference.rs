//! References: ids that a caller chooses, which serve as idempotency keys.

use serde::{Deserialize, Serialize};

use crate::refusal::{Reason, Refusal};

pub const MAX_CHARS: usize = 128;

/// Taken exactly as it was sent: case and spaces count.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Reference(String);

impl Reference {
    pub fn parse(sent: &str, field: &str) -> Result<Self, Refusal> {
        match sent.chars().count() {
            0 => Err(Reason::Required.at(field)),
            1..=MAX_CHARS => Ok(Self(sent.to_owned())),
            _ => Err(Reason::TooLong { max: MAX_CHARS as i64 }.at(field)),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
