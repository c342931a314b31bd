//! Stripe Checkout, as a payment provider.

mod amounts;
mod calls;
mod events;
mod http;
mod keys;

pub use self::{
    amounts::{check_amount, check_currency},
    keys::{check_key, is_test_key},
};
pub(super) use self::{
    calls::Stripe,
    http::{Http, URL},
    keys::gap_between_calls,
};
