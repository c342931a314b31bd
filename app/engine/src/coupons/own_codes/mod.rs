//! Own codes: the codes that a shop's web store or till made, of which each coupon gets one.
//!
//! A template's codes are numbered from 1, and its nth coupon gets code n. The count of coupons ever
//! issued, which only rises under the stock row's lock, is therefore the cursor. The stock that is
//! left always equals the codes past it.

mod adding;
mod background;
mod commands;
mod marking;
mod reads;
mod running;
pub(super) mod store;
mod upload;

pub(super) use self::background::register;
pub(crate) use self::{commands::load_at_once, store::codes::known_among};
pub use self::{
    commands::{NewUpload, cancel, create},
    reads::{failures, get, list},
    store::failures::{Failure, KEPT_DAYS},
    upload::{OwnCodeUpload, State},
};
