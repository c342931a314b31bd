//! A shop's products and their stock.

mod adjustments;
mod manage;
mod reads;
mod store;

pub use self::{
    adjustments::{Adjustment, restock, write_off},
    manage::{ProductChange, create, edit, picture, set_picture, version},
    reads::{ProductWithStock, by_sku, called_by, get, history, list},
};
pub(super) use self::{
    manage::add,
    store::{by_skus, by_skus_in_any_case, called, from_row},
};
