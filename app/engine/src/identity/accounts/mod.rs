//! Accounts and their passwords.

mod cache;
mod changing;
mod credentials;
mod grant;
mod registering;
mod signing_in;
mod store;
mod throttle;

pub use self::{
    cache::get,
    grant::Grant,
    registering::{register, register_from_page},
    signing_in::{PasswordChange, change_password, sign_in},
    store::Account,
};
pub(super) use self::{
    changing::{lock, set_pending_email},
    credentials::{Credentials, hold_password_version},
    registering::prepare,
    signing_in::replace_password,
    store::{erase, insert, insert_rehearsal, make_operator, set_disabled, set_email},
    throttle::Throttle,
};
pub(crate) use self::{
    credentials::find_credentials,
    signing_in::verify_password,
    store::{
        AccountKey, disabled_among, fresh, hold_unless_erased, named, operators_emails, usernames,
    },
};
