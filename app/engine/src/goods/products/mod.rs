//! A shop's products, their sizes and their stock.

mod adjustments;
mod creating;
mod manage;
mod pictures;
mod reads;
mod store;

pub use self::{
    adjustments::{Adjustment, restock, write_off},
    creating::{add_size, create, create_with_pictures},
    manage::{ProductChange, edit, version},
    pictures::{add_pictures, picture, set_picture},
    reads::{ProductWithStock, by_sku, called_by, get, history, list, list_with_sizes, sizes},
};
pub(super) use self::{
    creating::add,
    store::{by_skus, by_skus_in_any_case, called, from_row},
};
