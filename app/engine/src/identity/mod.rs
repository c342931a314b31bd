//! Who someone is: accounts, their email addresses and sessions, and signing in.
//!
//! It owns the tables `accounts`, `verified_emails`, `sessions` and `session_revocations`.

pub mod accounts;
pub(crate) mod addresses;
pub mod admin;
mod background;
mod context;
pub mod email;
mod erasing;
pub(crate) mod holders;
mod jobs;
mod mail;
pub(crate) mod mailboxes;
pub mod operator;
pub mod recovery;
pub mod rehearsal;
pub mod sessions;
pub(crate) mod texting;

pub use self::mail::AccountMail;
pub(crate) use self::{
    background::register, context::IdentityContext, erasing::erase_account, jobs::FillWallet,
    mail::mail_from_shop,
};
