//! Takes payments on a provider's own page, and returns them. [`Provider`] is all that the engine
//! knows of one, and Stripe is the only one so far.

mod provider;
mod providers;
mod stripe;

pub use reqwest::header::HeaderMap;

pub use self::{
    provider::{
        Answer, Change, Credentials, Dispute, Endpoint, Event, Failure, NewPage, Page, PageState,
        Provider, Refund, RefundState,
    },
    providers::{PRETEND_KEY, Providers},
    stripe::{check_amount, check_currency, check_key, is_test_key},
};
