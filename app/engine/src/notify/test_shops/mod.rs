//! A test shop's mail and texts, which are kept for its staff to read in place of being sent.
//!
//! Only a message that was queued in a shop's name comes here. Those that prove who someone is
//! (login codes, and links that verify an address or reset a password) are queued in the
//! installation's name, and are really sent: whoever could read one could take over the account.

mod keeping;
pub(crate) mod store;

pub(super) use self::keeping::{keep_mail, keep_text};
pub(crate) use self::store::is_test;
pub use self::store::{Channel, Content, KEPT_DAYS, MAX_KEPT, TestMessage};
