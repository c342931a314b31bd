//! Who someone is: accounts, their email addresses and sessions, and signing in.
//!
//! It owns the tables `accounts`, `verified_emails`, `sessions`, `session_revocations` and
//! `provisional_guests`. What makes several holders one person is in `verified_phones`, `mailboxes`,
//! `shared_mailboxes`, `joined_guests`, `released_contacts` and `linked_accounts`, which it owns too.

pub mod accounts;
pub(crate) mod addresses;
pub mod admin;
mod background;
pub mod confirmation;
pub mod contacts;
mod context;
pub mod email;
mod erasing;
pub mod guests;
pub(crate) mod holders;
mod jobs;
pub(crate) mod joins;
pub(crate) mod links;
pub mod login_codes;
mod mail;
mod mailbox_accounts;
pub(crate) mod mailboxes;
pub mod operator;
pub(crate) mod people;
pub mod phone;
pub mod proof;
pub mod recovery;
pub mod rehearsal;
pub mod second_factor;
pub mod sessions;
pub(crate) mod texting;
pub mod verification;
pub(crate) mod wallet_jobs;

pub(crate) use self::{
    background::register,
    context::IdentityContext,
    erasing::{erase_account, erase_guest, is_erased},
    jobs::FillWallet,
    mail::mail_from_shop,
};
pub use self::{jobs::FactorEvent, mail::AccountMail};
