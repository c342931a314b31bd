//! Tests that take more than a few seconds.

mod private_servers;
mod race;
