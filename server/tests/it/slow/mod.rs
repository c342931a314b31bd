//! Tests that take more than a few seconds.

mod killed_workers;
mod private_servers;
mod race;
