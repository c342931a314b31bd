//! The `dibs` binary: its commands, its settings, its router and the JSON API.

mod api;
mod commands;
mod config;
mod data_dir;
pub mod http;
mod private;
mod telemetry;

pub use commands::Cli;
pub use config::limits::LimitsConfig;
