//! MySQL: the pool, connections and transactions. Nothing that is taken from the pool can wait, or
//! hold a lock, for ever.

mod breaker;
mod columns;
mod conn;
mod direct;
pub mod durability;
pub(crate) mod health_check;
mod invalidation;
mod locked;
mod pool;
mod pool_options;
mod pulse;
pub(crate) mod readiness;
pub mod replica;
pub(crate) mod requirements;
mod server;
mod session;
mod tx;
pub(crate) mod write_check;
mod write_health;

pub(crate) use self::conn::SEND_BYTES;
pub use self::{
    breaker::CircuitBreaker,
    columns::{Columns, Utc},
    conn::Conn,
    direct::connect,
    invalidation::Invalidation,
    locked::Locked,
    pool::{Db, now},
    tx::Tx,
    write_health::WriteFailure,
};
