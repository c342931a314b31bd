//! Sessions live in MySQL, with Redis and a local cache in front. A session never changes, so a
//! cached one can be wrong in only one way: it may have ended. Revocations cover that.

mod cache;
mod lifecycle;
mod lookup;
mod polling;
mod reconciling;
mod revocations;
mod store;

pub(crate) use self::{
    cache::SessionCache,
    lifecycle::{draft, open_all},
    polling::start_polling,
    reconciling::reconcile,
    store::{insert, revoke},
};
pub use self::{
    lifecycle::{GUEST_LIFETIME, LIFETIME, end, open},
    lookup::find,
    store::{Session, SessionId},
};
pub(super) use self::{
    lifecycle::{end_all, end_others},
    store::{SWEEP_REVOCATIONS, SWEEP_SESSIONS, delete_uncached},
};
