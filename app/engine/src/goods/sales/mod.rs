//! Flash sales and their offers.

mod cache;
mod commands;
mod drafts;
mod ending;
mod naming;
mod reads;
mod restocking;
mod sale_stock;
mod store;
mod view;

pub(crate) use self::{
    cache::{lock_mutex, published, published_offer, reconcile},
    ending::end_if_drawn,
    store::note_change,
    view::PublishedOffer,
};
pub use self::{
    commands::{cancel, publish},
    drafts::{create, create_named, edit},
    naming::Naming,
    reads::{another_like, get, list, listed, nearest_offer, of_offer, public},
    restocking::{OfferRestock, restock},
    view::SaleView,
};
pub(super) use self::{
    ending::end_due,
    sale_stock::SaleStock,
    store::{LockedSale, SaleKey, invalidate_offering, lock},
    view::PublishedSale,
};
