//! The jobs that this feature queues.

use dibs_domain::id::{AccountId, Campaign};
use dibs_infra::jobs::{Job, Queue};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::coupons::Remind;

/// Mails one reminder.
#[derive(Serialize, Deserialize)]
pub struct MailReminder {
    pub of: Campaign,
    pub account: AccountId,
    /// The opening that it was queued for. A job that the first release queued has none.
    pub opens_at: Option<Timestamp>,
}

impl Job for MailReminder {
    const KIND: &str = "mail_reminder";
    const QUEUE: Queue = Remind::QUEUE;
}
