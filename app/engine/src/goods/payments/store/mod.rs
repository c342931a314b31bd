//! The SQL for payments and for shops' accounts with the provider.

pub mod accounts;
pub mod rows;
