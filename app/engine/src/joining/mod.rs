//! Fills an account's wallet after it signs in or verifies an address. It moves in the coupons that
//! were sent to its addresses, numbers or customer id, and the coupons and reminders of a guest who
//! has joined it.
//!
//! It owns no table. Limits never wait for it, since they count by what `identity` has recorded. A
//! guest's orders are not moved: the account's lists of orders include its guests'.

mod api;
mod background;
mod context;
mod moving;

pub use self::api::{fill_wallet, join_guest, sign_in_by_code, sign_in_by_second_factor};
pub(crate) use self::{
    background::register,
    context::{JoiningContext, JoiningQueue},
};
