//! Loads a file into a member list.
//!
//! Reading a file always gives the same rows, and each step commits with the number of its last
//! row. So a job that is cut off reads the file again and goes on from there, and two at once do no
//! harm. A file that replaces a list, or fills an empty one, is loaded as it is read, into a
//! generation that nobody sees until it is whole. Any other is first read to its end.

mod commands;
pub(super) mod ending;
mod reading;
mod reads;
pub(super) mod running;
mod upload;

pub use self::{
    commands::{NewUpload, cancel, choose, confirm, create},
    ending::{KEPT_DAYS, erase_old},
    reads::{failures, first_rows, get, list},
    upload::{MemberUpload, State},
};
