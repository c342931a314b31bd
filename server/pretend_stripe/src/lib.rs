//! A stand-in for Stripe on loopback, which the demo, the tests and the fault run pay through.
//!
//! It has the part of Stripe's API that Dibs uses, and keeps that part's documented rules. It shares
//! no code with Dibs's client, so that a mistake in one shows against the other.
//!
//! A key such as `sk_test_abc` opens the account `abc`, and so does `sk_test_abc_rolled`.

mod account;
mod api;
mod delivery;
mod error;
mod faults;
mod handlers;
mod ledger;
mod limits;
mod operation;
mod page;
mod params;
mod stand_in;
mod state;

pub use self::{
    account::VERSION,
    delivery::{Message, signature},
    faults::{Events, Faults, Moment, Pause},
    ledger::{Payment, Refund, Session},
    operation::Operation,
    stand_in::PretendStripe,
    state::Config,
};
