//! What Dibs does, as verbs. Each flow authorises, validates, and owns its transaction.

pub mod accounts;
pub mod audit;
pub mod claims;
pub mod demo;
pub mod drops;
mod issuing;
pub mod publishing;
pub mod shops;
pub mod wallet;
