//! Who someone is: accounts, their email addresses and sessions, and signing in.
//!
//! It owns the tables `accounts`, `verified_emails`, `sessions` and `session_revocations`.

pub mod accounts;
pub(crate) mod addresses;
pub mod admin;
mod background;
pub mod confirmation;
mod context;
pub mod email;
mod erasing;
pub(crate) mod holders;
mod jobs;
mod mail;
pub(crate) mod mailboxes;
pub mod operator;
pub mod phone;
pub mod recovery;
pub mod rehearsal;
pub mod sessions;
pub mod verification;

pub use self::mail::AccountMail;
pub(crate) use self::{
    background::register,
    context::IdentityContext,
    erasing::{erase_account, is_erased},
    jobs::FillWallet,
    mail::mail_from_shop,
};
