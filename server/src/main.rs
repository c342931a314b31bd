use std::{io::IsTerminal, process::ExitCode};

use clap::Parser;
use tracing_subscriber::EnvFilter;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// tower-sessions warns of every stale cookie, which is no news.
const LOG_FILTER: &str = "info,sqlx=warn,tower_sessions=off,tower_sessions_core=off";

#[tokio::main]
async fn main() -> ExitCode {
    let filter = EnvFilter::try_from_env("DIBS_LOG").unwrap_or_else(|_| LOG_FILTER.into());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
    // Reporting a failed write would panic once the terminal is closed.
    log.log_internal_errors(false)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .init();
    dibs::Cli::parse().run().await.unwrap_or_else(|error| {
        eprintln!("dibs: {error:#}");
        ExitCode::from(2)
    })
}
