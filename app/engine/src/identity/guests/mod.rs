//! Guests: accounts that a tap on Grab makes, and that only one browser's session reaches.
//!
//! A new guest is listed in `provisional_guests`. Once it has been idle for a day, the sweep takes
//! it off that list, and deletes it if it has won nothing.

mod creating;
mod queue;
mod store;
mod sweeping;

pub(crate) use self::queue::GuestQueue;
pub use self::{creating::create, queue::MAX_PER_ADDRESS, sweeping::sweep};
pub(super) use self::{store::mark_seen, sweeping::SWEEP_EVERY};
