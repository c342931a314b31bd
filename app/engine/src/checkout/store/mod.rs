//! The SQL for redemptions, coupon uses, refunds, budgets and the daily sums.

pub(super) mod budgets;
mod counts;
mod mailbox_uses;
pub(super) mod redemptions;
pub(super) mod refunds;
pub(super) mod uses;

pub(super) use self::{
    budgets::Budgets,
    counts::UseCounts,
    mailbox_uses::MailboxUses,
    redemptions::{by_refs, changes, get, lapsed, save, scan},
};
