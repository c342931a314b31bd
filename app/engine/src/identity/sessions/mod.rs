//! Sessions live in MySQL, with Redis and a local cache in front. A session never changes, so a
//! cached one can be wrong in only one way: it may have ended. Revocations cover that.

mod cache;
mod lifecycle;
mod lookup;
mod polling;
mod reconciling;
mod revocations;
mod store;

pub(crate) use self::{cache::SessionCache, polling::start_polling, reconciling::reconcile};
pub(super) use self::{
    lifecycle::end_all,
    store::{SWEEP_REVOCATIONS, SWEEP_SESSIONS, Session, insert, of_account, revoke},
};
pub use self::{
    lifecycle::{LIFETIME, end, open},
    lookup::find,
    store::SessionId,
};
