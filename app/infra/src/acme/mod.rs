//! Orders a certificate from an ACME authority, such as Let's Encrypt, by the HTTP-01 challenge.
//! The caller stores the keys and serves the challenge's answer.

mod client;
mod failure;
mod order;

pub use self::{
    client::AcmeOptions,
    failure::{Cause, Failure},
    order::{Issued, Order, new_account_key},
};
