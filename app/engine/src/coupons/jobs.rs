//! The jobs that this feature queues.

use dibs_domain::id::CouponId;
use dibs_infra::jobs::{Job, Queue};
use serde::{Deserialize, Serialize};

use crate::notify::mail;

/// Mails a coupon that a distribution issued.
#[derive(Serialize, Deserialize)]
pub struct MailCoupon {
    pub coupon: CouponId,
}

impl Job for MailCoupon {
    const KIND: &str = "mail_coupon";
    const QUEUE: Queue = mail::BULK_MAIL;
}

/// Tells the holder of a coupon that it will soon expire.
#[derive(Serialize, Deserialize)]
pub struct MailExpiry {
    pub coupon: CouponId,
}

impl Job for MailExpiry {
    const KIND: &str = "mail_expiry";
    const QUEUE: Queue = mail::BULK_MAIL;
}
