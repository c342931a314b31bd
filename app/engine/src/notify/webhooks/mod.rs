//! Tells a shop's own systems what happened: at least once, in any order, and signed.

mod announcing;
pub mod deliveries;
pub mod items;
mod jobs;
mod parcels;
mod sending;
mod store;
mod testing;
mod topics;

pub(crate) use self::{
    announcing::{announce, enqueue_messages, is_wanted},
    sending::{check_url, dispatch, fan_out},
    store::{IS_FAILING, delete, get, insert, of_shop, wants},
    testing::{count_test, queue_test, wait_for_answer},
};
pub use self::{
    jobs::Message,
    store::Webhook,
    topics::{Payload, Topic},
};
pub(super) use self::{jobs::PostWebhook, sending::post};
