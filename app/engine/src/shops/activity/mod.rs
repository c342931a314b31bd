//! A shop's log of who changed what.

mod event;
mod reads;
mod store;

pub(crate) use self::store::record;
pub use self::{event::Event, reads::list, store::Activity};
