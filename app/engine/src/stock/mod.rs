//! The stock of each template, product and offer: how many units there are, and how many are gone.
//!
//! This feature owns the tables `stock` and `movements`, and the gates, which are estimates of the
//! same counts in Redis. A template has no lock of its own: its stock row's lock guards it.

mod availability;
mod cache;
mod context;
pub(crate) mod gate;
pub(crate) mod late_updates;
mod locked_rows;
pub mod movements;
mod store;

pub(crate) use self::{
    availability::{Availability, TicketId},
    cache::{recent, recent_many},
    context::{StockContext, new_cache},
    locked_rows::LockedStockRows,
    store::{
        StockChange, StockLock, delete, ever_issued, from_row, insert, lock, lock_all_deferred,
        lock_deferred, lock_skip_locked, many, save, save_issues, take,
    },
};
