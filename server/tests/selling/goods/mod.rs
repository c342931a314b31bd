//! Tests of products, stock, flash sales and orders.

mod deductions;
mod handing_over;
mod model;
mod orders;
mod products;
mod races;
mod sales;
mod sizes;
mod warm_up;
