//! Grabbing from a drop or an offer. A shopper first gets a ticket, then sends it in a claim.
//! Claims are decided and committed in batches.
//!
//! This feature owns no table: a win is written by `coupons` or `goods`. To follow a claim, read
//! `api`, `batch`, `screening` and `decide`, in that order. `group_commit` and `optimistic` are faster ways to
//! run `decide` for drops. `shop_api` and `on_behalf` are the path of a shop that grabs for a customer.

mod api;
mod background;
mod batch;
mod challenge;
mod claim;
mod claimable;
mod context;
mod decide;
mod drops;
pub(crate) mod eligibility;
mod forecast;
mod group_commit;
mod locked_drop;
mod offers;
mod on_behalf;
mod optimistic;
mod qualifications;
mod screening;
mod shop_api;
mod sold_out;
mod status;
mod ticket;
pub mod warm_up;

pub(crate) use self::{
    api::open_ticket,
    background::register,
    claim::{Claim, Win},
    claimable::{Claimable, LockedClaimable},
    context::{ClaimState, ClaimsContext},
    drops::ClaimableDrop,
    offers::{ClaimableOffer, with_sale_wording},
    ticket::Ticket,
};
pub use self::{
    api::{challenge, claim, place_order, ticket},
    challenge::{Challenge, Solution},
    shop_api::{CustomerClaim, claim_for_customer},
    status::{ClaimableStatus, status},
};
