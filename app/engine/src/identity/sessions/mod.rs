//! Sessions live in MySQL, with Redis and a local cache in front. What is cached of a session never
//! changes, so a copy can be wrong in only one way: it may have ended. Revocations cover that.

mod cache;
mod last_seen;
mod lifecycle;
mod lifetimes;
mod listing;
mod lookup;
mod opening;
mod polling;
mod reconciling;
mod revocations;
mod store;

pub(crate) use self::{
    cache::SessionCache,
    listing::details,
    opening::{NewSession, insert, make_room},
    polling::start_polling,
    reconciling::reconcile,
    store::revoke,
};
pub use self::{
    lifecycle::end,
    lifetimes::{GUEST_LIFETIME, LIFETIME},
    listing::{SessionDetails, end_all_but, end_listed, list},
    lookup::find,
    opening::{MAX_PER_ACCOUNT, open},
    store::{Session, SessionId},
};
pub(super) use self::{
    lifecycle::{end_all, end_others},
    store::{SWEEP_REVOCATIONS, SWEEP_SESSIONS, delete_uncached, stored},
};
