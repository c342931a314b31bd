//! The JSON records that the API's answers and webhook messages share. Fields may be added here, but
//! never changed or removed.

mod checkout;
mod coupons;
mod orders;

pub use self::{
    checkout::{Price, Redemption},
    coupons::Coupon,
    orders::Order,
};
