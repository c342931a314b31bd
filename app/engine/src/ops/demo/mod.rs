//! Seeds something to try Dibs on: a café that has been using it for two months.
//!
//! The seeding turns its engine's clock back, and simulates each day with the functions that pages
//! call. So it writes no table itself, and every sum and log agrees with the rows.

mod cafe;
mod members;
mod offers;
mod parcels;
mod paying;
mod programme;
mod seeding;
mod store_codes;
mod trade;

pub use self::cafe::{Demo, SignIn};
pub(crate) use self::{
    paying::connect,
    seeding::{is_seeded, seed},
};
