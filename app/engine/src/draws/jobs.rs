//! The jobs that this feature queues.

use dibs_domain::id::{ClaimableId, EntryId};
use dibs_infra::jobs::{Job, Queue};
use serde::{Deserialize, Serialize};

use crate::notify::mail;

/// Winners have only a limited time to pay, so their mail has a queue of its own.
pub const WINNER_MAIL: Queue = Queue { name: "winner_mail", concurrency: 3 };

/// Tells an entrant whose turn has come what they got.
#[derive(Serialize, Deserialize)]
pub struct MailAward {
    #[serde(rename = "stall")]
    pub claimable: ClaimableId,
    pub entry: EntryId,
}

impl Job for MailAward {
    const KIND: &str = "mail_award";
    const QUEUE: Queue = WINNER_MAIL;
}

/// Tells an entrant their place in line, or that the draw was cancelled.
#[derive(Serialize, Deserialize)]
pub struct MailEntrant {
    #[serde(rename = "stall")]
    pub claimable: ClaimableId,
    pub entry: EntryId,
}

impl Job for MailEntrant {
    const KIND: &str = "mail_entrant";
    const QUEUE: Queue = mail::BULK_MAIL;
}
