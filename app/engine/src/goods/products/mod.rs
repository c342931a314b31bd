//! A shop's products and their stock.

mod manage;
mod store;

pub use self::manage::{
    Adjustment, ProductChange, ProductWithStock, by_sku, called_by, create, edit, get, history,
    list, picture, restock, set_picture, version, write_off,
};
pub(super) use self::{
    manage::add,
    store::{by_skus, by_skus_in_any_case, called, from_row},
};
