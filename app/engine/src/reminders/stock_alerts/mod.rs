//! One mail or text to each shopper who asked to hear when a sold-out drop or offer has a unit again.
//!
//! A timer looks at the stock rows that anyone waits for. So it does not matter how a unit came
//! back, and nothing that frees one needs to know of this.

mod requests;
mod sending;
mod store;
mod subject;
mod watching;

pub use self::{
    requests::{cancel, is_set, is_texted, set, set_before_verifying},
    subject::Subject,
};
pub(crate) use self::{
    sending::draft,
    store::{SWEEP, remove_all_of},
    watching::queue_due,
};
