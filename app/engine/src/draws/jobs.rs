//! The messages that this feature queues.

use dibs_domain::id::{ClaimableId, EntryId};
use dibs_infra::jobs::Queue;
use serde::{Deserialize, Serialize};

use crate::notify::messages::{self, Message, Textable};

/// Tells an entrant whose turn has come what they got.
#[derive(Serialize, Deserialize)]
pub struct MailAward {
    #[serde(rename = "stall")]
    pub claimable: ClaimableId,
    pub entry: EntryId,
}

impl Message for MailAward {
    const KIND: &str = "mail_award";
    const PRIORITY: Queue = messages::WINNER;
}

impl Textable for MailAward {
    const TEXT_KIND: &str = "text_award";
    const TEXT_PRIORITY: Queue = messages::WINNER_TEXT;
}

/// Tells an entrant their place in line, or that the draw was cancelled.
#[derive(Serialize, Deserialize)]
pub struct MailEntrant {
    #[serde(rename = "stall")]
    pub claimable: ClaimableId,
    pub entry: EntryId,
}

impl Message for MailEntrant {
    const KIND: &str = "mail_entrant";
    const PRIORITY: Queue = messages::BULK;
}

impl Textable for MailEntrant {
    const TEXT_KIND: &str = "text_entrant";
    const TEXT_PRIORITY: Queue = messages::BULK_TEXT;
}
