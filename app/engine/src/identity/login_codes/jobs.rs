//! The messages that carry a code. Neither holds its digits or its recipient.

use dibs_domain::locale::Locale;
use dibs_infra::jobs::Queue;
use serde::{Deserialize, Serialize};

use super::requests::CodeSender;
use crate::notify::messages::{self, Message};

/// One sending of a code.
#[derive(Serialize, Deserialize)]
pub struct Delivery {
    /// The code's row.
    pub code: u64,
    /// Which of the code's sendings this is, so that each message has an id of its own.
    pub number: u32,
    pub language: Locale,
    pub shop: Option<CodeSender>,
}

#[derive(Serialize, Deserialize)]
pub struct MailCode {
    pub delivery: Delivery,
}

impl Message for MailCode {
    const KIND: &str = "mail_login_code";
    const PRIORITY: Queue = messages::ACCOUNT;
}

#[derive(Serialize, Deserialize)]
pub struct TextCode {
    pub delivery: Delivery,
}

impl Message for TextCode {
    const KIND: &str = "text_login_code";
    const PRIORITY: Queue = messages::ACCOUNT_TEXT;
}
