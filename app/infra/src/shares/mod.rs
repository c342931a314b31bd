//! Shares a bounded number of places among parties, so that none can keep another out. A party is
//! a number, usually a shop's id. Requests use [`Shares`], and the job worker applies the same rule
//! to each of its queues.

mod party;
mod pool;
mod resources;
mod rule;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    party::{current_party, on_behalf_of},
    rule::{NO_PARTY, Places, RoundRobin},
};
pub use self::{
    pool::{Place, Shares},
    resources::Resources,
};
