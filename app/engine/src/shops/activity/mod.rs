//! A shop's log of who changed what.

mod event;
mod reads;
mod store;

pub(crate) use self::store::{SWEEP, record, record_as};
pub use self::{event::Event, reads::list, store::Activity};
