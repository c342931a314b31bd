//! The second factor: an authenticator app's codes, and recovery codes for when the app is lost.
//!
//! It owns the table `second_factors`. A full session can be opened only with a [`Cleared`], which
//! `gate` gives for an account without a factor, and `signing_in` for a right code. Any other
//! sign-in is refused with the token of `pending`, with which the code is then sent.

mod changing;
mod factor;
mod gate;
mod pending;
mod rechecking;
mod recovery_codes;
mod resealing;
mod setup;
mod signing_in;
mod status;
mod store;

pub(crate) use self::signing_in::sign_in;
pub(super) use self::{
    changing::remove_locked,
    gate::{Access, Cleared, hold_accounts, lock_account},
    store::delete,
};
pub use self::{
    changing::{add, remove, renew_recovery_codes},
    gate::check_grant,
    pending::SIGN_IN_LIFETIME,
    rechecking::Recheck,
    resealing::reseal,
    setup::Setup,
    status::{SecondFactorStatus, status_of},
};
