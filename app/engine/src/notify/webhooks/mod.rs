//! Tells a shop's own systems what happened: at least once, in any order, and signed.

mod announcing;
pub mod deliveries;
mod jobs;
mod parcels;
mod sending;
mod store;

pub use self::store::Webhook;
pub(crate) use self::{
    announcing::{announce, enqueue_messages, is_wanted},
    sending::{check_url, dispatch},
    store::{Topic, delete, get, insert, of_shop},
};
pub(super) use self::{
    jobs::{Message, PostWebhook},
    sending::{fan_out, post},
};
