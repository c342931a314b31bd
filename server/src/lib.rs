//! The `dibs` binary: its commands, its settings and its router.

mod commands;
mod config;
mod data_dir;
pub mod http;
mod private;
mod telemetry;

pub use commands::Cli;
pub use config::limits::LimitsConfig;
