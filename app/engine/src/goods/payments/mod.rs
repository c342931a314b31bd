//! Card payments for orders, taken on the provider's own page, and their refunds.
//!
//! It owns the tables `payment_accounts` and `payments`. Each payment has one job, which makes all
//! its calls to the provider. An event or a returning browser only wakes that job.

mod account;
mod background;
mod catching_up;
mod connecting;
mod context;
mod endpoints;
mod events;
mod failed_refunds;
mod following;
mod jobs;
mod matching;
mod pages;
mod paying;
mod payment;
mod prices;
mod refunds;
mod resealing;
mod steps;
mod store;
mod telling;

pub use self::{
    account::KEY_FIELD,
    connecting::{Connection, connect, connection, disconnect},
    events::{WEBHOOK_PATH, receive},
    failed_refunds::{Remedy, remedy},
    paying::{Progress, RETURN_PATH, confirm, of_order, start, takes_cards},
    payment::{Notice, Payment, RefundCause, State},
    resealing::{Resealed, reseal},
    telling::PaymentMail,
};
pub(crate) use self::{
    background::register,
    context::{PaymentsContext, PaymentsState},
};
pub(super) use self::{matching::Matching, prices::check_prices};
