//! Lets a shop's own system use Dibs to keep its stock.

mod api;
mod batch;
mod presort;
mod queue;
mod request;
mod store;

pub use self::api::{deduct, get, give_back};
pub(super) use self::request::{Operation, Outcome};
