//! The jobs and messages that this feature queues.

use dibs_domain::id::{AccountId, Campaign};
use dibs_infra::jobs::{Job, Queue};
use serde::{Deserialize, Serialize};

use crate::notify::messages::{self, Message};

/// Waits until shortly before an opening, then queues a mail for each reminder.
#[derive(Serialize, Deserialize)]
pub struct Remind {
    pub of: Campaign,
}

impl Job for Remind {
    const KIND: &str = "remind";
    const QUEUE: Queue = messages::REMINDER;
}

/// Mails one reminder.
#[derive(Serialize, Deserialize)]
pub struct MailReminder {
    pub of: Campaign,
    pub account: AccountId,
}

impl Message for MailReminder {
    const KIND: &str = "mail_reminder";
    const PRIORITY: Queue = messages::REMINDER;
}
