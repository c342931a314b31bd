//! The SQL for issued coupons.

pub(super) mod codes;
mod counts;
pub(super) mod filling;
pub(super) mod filtering;
pub(super) mod lots;
pub(crate) mod opt_outs;
pub(super) mod refs;
pub(super) mod rows;
pub(super) mod search;
pub(super) mod spending;
pub(super) mod unspent;
pub(super) mod wallet_entries;
pub(super) mod wallets;
pub(crate) mod winners;

pub(super) use self::{
    counts::IssueCounts,
    rows::{
        NewCoupon, Source, WalletKey, by_code, by_ids, insert, most_held, of_holder, of_template,
    },
};
