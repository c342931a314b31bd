//! These benchmarks measure the first seconds of a flash sale, and compare Dibs with the usual
//! designs.

pub mod comparison;
mod demanding;
mod designs;
pub mod opening;
pub mod read_only;
pub mod spread;
pub mod stored;
mod stored_coupons;
