//! A draw's own row: its seed, its state and its counts.
//!
//! It owns the table `draws`. Publishing or ending a drop or a sale changes that row in the same
//! transaction, so it lies here, where `coupons` and `goods` can reach it. The `draws` feature does
//! the rest: entries, ranks and prizes.

mod events;
mod jobs;
mod lifecycle;
mod store;
mod sweeping;

pub(crate) use self::{
    events::announce_end,
    jobs::{AdvanceDraw, TellEntrants},
    lifecycle::{cancel, reopen, start, wake},
    store::{Draw, DrawKey, LockedDraw, State, get, lock, lock_many, many, save},
    sweeping::{finish_sweep, start_sweep},
};
