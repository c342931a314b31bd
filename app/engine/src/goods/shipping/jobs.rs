//! The message that this feature queues.

use dibs_domain::id::{AccountId, OrderId};
use dibs_infra::jobs::Queue;
use serde::{Deserialize, Serialize};

use crate::notify::messages::{self, Message, Textable};

/// Tells a buyer that their order has shipped. It does not wait behind a shop's lists.
#[derive(Serialize, Deserialize)]
pub struct MailShipped {
    pub order: OrderId,
    /// The buyer, or the account that a guest who bought has joined.
    pub account: AccountId,
}

impl Message for MailShipped {
    const KIND: &str = "mail_shipped";
    const PRIORITY: Queue = messages::REMINDER;
}

impl Textable for MailShipped {
    const TEXT_KIND: &str = "text_shipped";
    const TEXT_PRIORITY: Queue = messages::REMINDER_TEXT;
}
