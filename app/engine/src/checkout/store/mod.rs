//! The SQL for redemptions, coupon uses, refunds and their daily sums.

mod counts;
mod customers;
mod mailbox_uses;
pub(super) mod redemptions;
pub(super) mod refunds;
pub(super) mod uses;

pub(super) use self::{
    counts::UseCounts,
    customers::unspent_codes,
    mailbox_uses::MailboxUses,
    redemptions::{by_refs, get, lapsed, save, scan},
};
