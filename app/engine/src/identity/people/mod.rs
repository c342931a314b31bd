//! Tells which holders are one person, and which persons share a mailbox.
//!
//! A person is an account, or a holder that belongs to none. An account's aliases are the addresses
//! and numbers that it has verified, the guests who have joined it, and a shop's id for it.

mod person;
mod reading;

pub(crate) use self::{person::People, reading::Folding};
