//! One list of everything that a shop offers, whichever feature keeps it.
//!
//! A new kind of offer needs a variant of [`OfferKind`] and, if it has a table of its own, an entry
//! in `sources`.

mod listing;
mod sources;
mod summary;

pub use self::{
    listing::list,
    summary::{OfferFilter, OfferKind, OfferRecord, OfferState, OfferSummary, Outcome},
};
