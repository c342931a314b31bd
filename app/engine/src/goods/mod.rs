//! Physical goods: products, the flash sales that offer them, orders, and stock deductions.
//!
//! It owns the tables `products`, `flash_sales`, `offers`, `orders`, `order_addresses`, `shipments`,
//! `deductions` and `returns`.

mod background;
mod context;
pub mod deductions;
pub mod orders;
pub mod payments;
pub mod products;
pub mod sales;
pub mod shipping;

pub(crate) use self::{
    background::register,
    context::{GoodsContext, GoodsState},
};
