//! A shop's customers: whoever has had one of its coupons, used one of its codes or ordered from it.
//!
//! No table lists them, since that would add to the cost of every claim. Everything here passes
//! through `summary`, which knows nobody whom the shop has not dealt with.

mod matching;
mod profile;
mod recent;
mod summary;

pub use self::{
    matching::{matching, named},
    profile::{Profile, profile},
    recent::recent,
    summary::Customer,
};
