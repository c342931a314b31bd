//! The command line.

mod admin;
mod backups;
mod check_list;
mod https;
mod pretend_stripe;
mod resealing;
mod serve;
mod stores;
mod tools;
mod verify_draw;

use std::{
    io::{Write, stdout},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, value_parser};

use dibs_engine::list_reader;
use futures_util::future::LocalBoxFuture;

use self::stores::RequiredStores;
use crate::{
    config::{self, Config},
    private::Sockets,
    telemetry::log,
};

const GETTING_STARTED: &str =
    "To try it, put MySQL's mysqld (or mariadbd) and redis-server on PATH, and run:
  dibs serve --demo
It prints its address, how to sign in, and a link that makes you the operator.
To go live, set DIBS_DOMAIN to a name that points at this machine.
To use servers of your own, set DIBS_DATABASE_URL and DIBS_REDIS_URL.";

/// Self-hosted coupons and flash sales
#[derive(Parser)]
#[command(name = "dibs", version, after_help = GETTING_STARTED)]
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
        /// Add a café with offers, sales, staff and customers, and print how to sign in
        #[arg(long, env = "DIBS_DEMO")]
        demo: bool,
        /// web answers all requests; grab only those for drops and sales; worker runs distributions, mail and other jobs
        #[arg(long, env = "DIBS_ROLES", value_delimiter = ',', default_value = "web,worker")]
        roles: Vec<serve::Role>,
    },
    /// Recount the books. Exit 0 if they balance, 1 with each mismatch named
    Audit,
    /// Write everything, the secret included, to one new file. It is safe while serving
    Backup { file: PathBuf },
    /// Load a backup into an installation that has no accounts
    Restore { file: PathBuf },
    /// Change the secret: to DIBS_SECRET if that is set, or else to a new one. Coupons stay valid, and everyone signs in again
    RotateSecret {
        /// The secret until now, if it is not in the data folder. Without it, sealed credentials must be entered again
        #[arg(long, env = "DIBS_OLD_SECRET", hide_env_values = true)]
        old_secret: Option<String>,
    },
    /// Recover, disable or enable an account, or remove its second factor
    #[command(subcommand)]
    Account(admin::Account),
    /// List, suspend or resume shops
    #[command(subcommand)]
    Shop(admin::Shop),
    /// For load rehearsals: make signed-in accounts, and print one Cookie header value a line
    SeedShoppers {
        #[arg(value_name = "N", value_parser = value_parser!(u32).range(..=10_000_000))]
        count: u32,
    },
    /// Print each recipient in a list once, and each failed row to standard error
    CheckList(check_list::CheckList),
    /// Recompute a draw from its public data. Exit 0 if the published result follows, 1 if not
    VerifyDraw(verify_draw::VerifyDraw),
    #[command(hide = true)]
    PretendStripe,
    #[command(name = list_reader::CHILD_COMMAND, hide = true)]
    ReadList { country: String, choice: String, file: PathBuf },
    #[command(name = list_reader::NAMES_COMMAND, hide = true)]
    ReadNames { country: String, file: PathBuf },
    #[command(name = list_reader::CODES_COMMAND, hide = true)]
    ReadCodes { country: String, file: PathBuf },
    #[command(name = list_reader::TRACKING_COMMAND, hide = true)]
    ReadTracking { country: String, file: PathBuf },
}

impl Cli {
    /// Parses the process's arguments, and exits with a message if they are wrong.
    pub fn from_arguments() -> Self {
        Self::try_parse()
            .unwrap_or_else(|error| config::advice::with_variable(error, &Self::command()).exit())
    }

    /// Runs the command. The future is boxed so that it is compiled here, and not in `main.rs`.
    pub fn run(self) -> LocalBoxFuture<'static, ExitCode> {
        Box::pin(self.run_and_report())
    }

    async fn run_and_report(self) -> ExitCode {
        let format = self.config.log_format;
        log::start(format, &self.config.alerts);
        self.dispatch().await.unwrap_or_else(|error| {
            match format {
                log::Format::Text => eprintln!("dibs: {error:#}"),
                log::Format::Json => tracing::error!("{error:#}"),
            }
            ExitCode::from(2)
        })
    }

    async fn dispatch(self) -> Result<ExitCode> {
        let config = &self.config.with_domain()?;
        match self.command {
            Command::Serve { demo, roles } => {
                config::advice::warn_of_unknown(&Self::command());
                serve::run(config, demo, &roles).await.map(|()| ExitCode::SUCCESS)
            }
            Command::CheckList(command) => command.run().await,
            Command::PretendStripe => pretend_stripe::run().await,
            Command::VerifyDraw(command) => command.run().await,
            Command::ReadList { country, choice, file } => {
                Ok(list_reader::run_child(&country, &choice, &file).map(|()| ExitCode::SUCCESS)?)
            }
            Command::ReadNames { country, file } => {
                Ok(list_reader::run_names_child(&country, &file).map(|()| ExitCode::SUCCESS)?)
            }
            Command::ReadCodes { country, file } => {
                list_reader::run_codes_child(&country, &file);
                Ok(ExitCode::SUCCESS)
            }
            Command::ReadTracking { country, file } => {
                Ok(list_reader::run_tracking_child(&country, &file).map(|()| ExitCode::SUCCESS)?)
            }
            Command::Backup { file } => {
                let backup =
                    async |sockets: &Sockets| backups::backup(config, sockets, &file).await;
                tell(stores::with(config, RequiredStores::Database, backup).await)
            }
            Command::Restore { file } => {
                let backup = backups::open(&file)?;
                let restore =
                    async |sockets: &Sockets| backups::restore(config, sockets, backup).await;
                tell(stores::with(config, RequiredStores::AnyDatabase, restore).await)
            }
            Command::RotateSecret { old_secret } => {
                let rotate = async |sockets: &Sockets| {
                    backups::rotate(config, sockets, old_secret.as_deref()).await
                };
                tell(stores::with(config, RequiredStores::Database, rotate).await)
            }
            Command::Account(command) => {
                let run = async |sockets: &Sockets| command.run(config, sockets).await;
                tell(stores::with(config, RequiredStores::DatabaseAndRedis, run).await)
            }
            Command::Shop(command) => {
                let run = async |sockets: &Sockets| command.run(config, sockets).await;
                tell(stores::with(config, RequiredStores::DatabaseAndRedis, run).await)
            }
            Command::Audit => {
                let audit = async |sockets: &Sockets| tools::audit(config, sockets).await;
                stores::with(config, RequiredStores::Database, audit).await
            }
            Command::SeedShoppers { count } => tools::seed_shoppers(config, count).await,
        }
    }
}

fn tell(outcome: Result<String>) -> Result<ExitCode> {
    writeln!(stdout(), "{}", outcome?)?;
    Ok(ExitCode::SUCCESS)
}
