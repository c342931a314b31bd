//! The messages that this feature queues.

use dibs_domain::id::{AccountId, Campaign, ClaimableId};
use dibs_infra::jobs::Queue;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::notify::messages::{self, Message, Textable};

/// Sends one reminder.
#[derive(Serialize, Deserialize)]
pub struct MailReminder {
    pub of: Campaign,
    pub account: AccountId,
    /// The opening that it was queued for. A job that the first release queued has none.
    pub opens_at: Option<Timestamp>,
}

impl Message for MailReminder {
    const KIND: &str = "mail_reminder";
    const PRIORITY: Queue = messages::REMINDER;
}

impl Textable for MailReminder {
    const TEXT_KIND: &str = "text_reminder";
    const TEXT_PRIORITY: Queue = messages::REMINDER_TEXT;
}

/// Tells one shopper that what they waited for is available again.
#[derive(Serialize, Deserialize)]
pub struct MailStockAlert {
    pub claimable: ClaimableId,
    pub account: AccountId,
    /// The time of the request that it answers.
    pub asked_at: Timestamp,
}

impl Message for MailStockAlert {
    const KIND: &str = "mail_stock_alert";
    const PRIORITY: Queue = messages::REMINDER;
}

impl Textable for MailStockAlert {
    const TEXT_KIND: &str = "text_stock_alert";
    const TEXT_PRIORITY: Queue = messages::REMINDER_TEXT;
}
