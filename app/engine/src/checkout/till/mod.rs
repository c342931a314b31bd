//! Serves the till, which takes one coupon or automatic offer at a time: it scans the code, works out
//! the charge, redeems it, and may undo that.

mod receipts;
mod sale;
mod scanning;

pub use self::{
    receipts::{Receipt, receipt, undo},
    sale::{Sale, charge, redeem},
    scanning::{Scanned, automatic_offers, branch, pick, scan},
};
