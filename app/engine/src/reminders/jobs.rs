//! The jobs that this feature queues.

use dibs_domain::id::{AccountId, Campaign};
use dibs_infra::jobs::{Job, Queue};
use serde::{Deserialize, Serialize};

const REMINDERS: Queue = Queue { name: "reminders", concurrency: 3 };

/// Waits until shortly before an opening, then queues a mail for each reminder.
#[derive(Serialize, Deserialize)]
pub struct Remind {
    pub of: Campaign,
}

impl Job for Remind {
    const KIND: &str = "remind";
    const QUEUE: Queue = REMINDERS;
}

/// Mails one reminder.
#[derive(Serialize, Deserialize)]
pub struct MailReminder {
    pub of: Campaign,
    pub account: AccountId,
}

impl Job for MailReminder {
    const KIND: &str = "mail_reminder";
    const QUEUE: Queue = REMINDERS;
}
