//! A person's rights over their data: a copy of it, and the deletion of their account.
//!
//! It owns no table. It spans the features that hold personal data.

mod context;
mod deletion;
mod export;
mod queries;

pub(crate) use self::context::{ExportPermits, PrivacyContext};
pub use self::{
    deletion::{delete_account, delete_guest, deletion_receipt, is_deleted},
    export::export_account,
};
