//! One mail, shortly before a drop or a sale opens, to each shopper who asked for it.
//!
//! It owns the table `reminders`.

mod background;
mod context;
mod jobs;
mod opening;
mod requests;
mod sending;
mod store;

pub(crate) use self::{background::register, context::RemindersContext, store::remove_all_of};
pub use self::{
    opening::{Opening, find_opening},
    requests::{cancel, is_set, set},
    sending::ReminderMail,
};
