//! The one queue of messages to people.
//!
//! A message is a job that says only what it is about. When its turn comes, the feature that queued
//! it writes a [`Draft`], from the facts as they are then. This module sends that, tries again if
//! need be, and counts the result in the message's mailing.

mod queue;
mod sending;
pub(crate) mod store;

pub use self::store::{Cause, Channels, Counts, Unsent};
pub(crate) use self::{
    queue::{
        ACCOUNT, ACCOUNT_TEXT, BULK, BULK_TEXT, ByText, Mailing, Message, REMINDER, REMINDER_TEXT,
        Textable, WINNER, WINNER_TEXT, queue, queue_for_account, queue_for_accounts,
        queue_for_staff,
    },
    sending::{Draft, handle, register},
};
