//! Templates, the coupons issued from them, and shoppers' wallets.
//!
//! This feature owns the tables `templates`, `coupons`, `coupon_refs`, `claim_refs`, `random_codes`,
//! `wallet_entries`, `coupon_lots`, `expired_lots`, `coupon_opt_outs`, `automatic_revisions` and
//! `issue_counts`, and those of [`own_codes`]. Every coupon is made through [`issuing`].

mod background;
mod context;
mod direct;
pub mod drops;
mod events;
mod expiry;
mod for_checkout;
mod giving;
pub(crate) mod issuing;
mod jobs;
mod listing;
mod mail;
pub mod own_codes;
mod revoking;
mod scheduled_lists;
mod store;
pub mod templates;
mod texting;
pub mod wallet;

pub(crate) use self::{
    background::register,
    context::{CouponCaches, CouponsContext},
    for_checkout::for_checkout,
    jobs::{MailCoupon, Remind},
    listing::with_usernames,
    revoking::revoke_unspent,
    scheduled_lists::{CancelList, DELIVERY},
    store::{
        codes::{CodeKey, CodeMatches},
        lots::time_new_expiry,
        opt_outs,
        refs::{claimed_under, record_claims},
        rows::{Source, by_ids, by_list_row, of_distribution},
        search::{heads, search_by_holders_or_code},
        spending::{CheckoutLock, lock_checkout, save_states},
        unspent::{unspent_codes, unspent_of},
        wallet_entries::in_wallets,
        wallets::release_from_wallet,
        winners,
    },
    texting::can_be_texted,
};
pub use self::{
    direct::{Gift, issue},
    giving::{GiftForm, give},
    listing::{Held, Search, find, find_of_template, of_template},
    mail::CouponMail,
    revoking::revoke,
    store::codes::start_new_code_key,
};
