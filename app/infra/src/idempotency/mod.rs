//! Makes a command happen once for a caller's idempotency key. The key's row is written in the
//! command's own transaction, so a refusal is not remembered and a concurrent repeat waits for the
//! first.

mod batch;
mod single;

pub(crate) use self::single::SWEEP;
pub use self::{
    batch::Keys,
    single::{Put, earlier},
};
