//! One mail or text, shortly before a drop or a sale opens, to each shopper who asked for it. If
//! the opening then moves, they get another. [`stock_alerts`] does the same when a unit comes back.
//!
//! It owns the tables `reminders`, `reminder_openings` and `stock_alerts`.

mod background;
mod context;
mod guests;
mod jobs;
mod opening;
mod requests;
mod scheduling;
mod sending;
pub mod stock_alerts;
mod store;

pub(crate) use self::{
    background::register, context::RemindersContext, guests::take_from_guests, store::remove_all_of,
};
pub use self::{
    opening::{Opening, find_opening},
    requests::{cancel, is_set, is_texted, set, set_before_verifying},
    sending::ReminderMail,
};
