//! The command line.

mod serve;
mod tools;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand, value_parser};

use crate::config::Config;

/// Self-hosted coupons and flash sales. To try it: dibs serve --demo
#[derive(Parser)]
#[command(name = "dibs", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    config: Config,
}

#[derive(Subcommand)]
enum Command {
    /// Migrate, then serve. With no database or Redis URL, run private servers in the data folder
    Serve {
        /// Add a shop, two drops, a merchant and a shopper, and print how to sign in
        #[arg(long, env = "DIBS_DEMO")]
        demo: bool,
    },
    /// Recount the books. Exit 0 if they balance, 1 with each mismatch named
    Audit,
    /// For load rehearsals: make signed-in accounts, and print one Cookie header value a line
    SeedShoppers {
        #[arg(value_name = "N", value_parser = value_parser!(u32).range(..=10_000_000))]
        count: u32,
    },
}

impl Cli {
    pub async fn run(self) -> Result<ExitCode> {
        let config = &self.config;
        match self.command {
            Command::Serve { demo } => serve::run(config, demo).await.map(|()| ExitCode::SUCCESS),
            Command::Audit => tools::attached(config, tools::audit).await,
            Command::SeedShoppers { count } => {
                tools::attached(config, async |engine| tools::seed_shoppers(engine, count).await)
                    .await
            }
        }
    }
}
