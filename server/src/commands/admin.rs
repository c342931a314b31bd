//! `dibs account` and `dibs shop`.

use anyhow::{Result, anyhow};
use clap::Subcommand;
use dibs_domain::{id::ShopId, locale::Locale};
use dibs_engine::{Engine, Error, Page, check_schema, identity::admin, shops};
use dibs_web::Language;

use crate::{config::Config, private::Sockets};

#[derive(Subcommand)]
pub enum Account {
    /// Give it a new password, print that, and end its sessions
    Recover {
        /// A username, or a verified email address or phone number
        login: String,
        /// Also make it an operator
        #[arg(long)]
        operator: bool,
    },
    /// Remove a second factor that its owner has lost, and end its sessions
    RemoveSecondFactor { login: String },
    /// Sign it out, and keep it from signing in
    Disable { login: String },
    /// Undo a disabling
    Enable { login: String },
}

#[derive(Subcommand)]
pub enum Shop {
    /// Print each shop's id, state and name
    List,
    /// Close its public pages, its till and its API, and stop its mail. Nothing is deleted
    Suspend { id: ShopId },
    /// Undo a suspension
    Resume { id: ShopId },
}

impl Account {
    pub async fn run(self, config: &Config, sockets: &Sockets) -> Result<String> {
        with_engine(config, sockets, async |engine| match &self {
            Self::Recover { login, operator } => {
                let (password, is_disabled) =
                    admin::recover(&engine.identity, login, *operator).await?;
                let first = if is_disabled {
                    "It is disabled: run `dibs account enable` first. "
                } else {
                    ""
                };
                let factor = if admin::has_second_factor(&engine.identity, login).await? {
                    "Its second factor stays: `dibs account remove-second-factor` removes that. "
                } else {
                    ""
                };
                Ok(format!(
                    "{first}{factor}Sign in as {login}, and then change this password: {password}"
                ))
            }
            Self::RemoveSecondFactor { login } => {
                let had_one = admin::remove_second_factor(&engine.identity, login).await?;
                Ok(match had_one {
                    true => format!("{login} no longer has a second factor, and is signed out."),
                    false => format!("{login} has no second factor."),
                })
            }
            Self::Disable { login } => admin::set_disabled(&engine.identity, login, true)
                .await
                .map(|()| format!("{login} is disabled.")),
            Self::Enable { login } => admin::set_disabled(&engine.identity, login, false)
                .await
                .map(|()| format!("{login} is enabled.")),
        })
        .await
    }
}

impl Shop {
    pub async fn run(self, config: &Config, sockets: &Sockets) -> Result<String> {
        let line = |shop: dibs_domain::shop::Shop| {
            format!(
                "{}  {:<9}  {}{}",
                shop.id,
                if shop.is_suspended { "suspended" } else { "active" },
                shop.name,
                if shop.is_test { " (test shop)" } else { "" }
            )
        };
        with_engine(config, sockets, async |engine| match self {
            Self::Suspend { id } => {
                shops::admin::set_suspended(&engine.shops, id, true).await.map(line)
            }
            Self::Resume { id } => {
                shops::admin::set_suspended(&engine.shops, id, false).await.map(line)
            }
            Self::List => {
                let (mut lines, mut after) = (Vec::new(), Some(u64::MAX));
                while after.is_some() {
                    let shops = shops::admin::list(&engine.shops, "", Page::new(after, None)?)
                        .await?
                        .map(line);
                    after = shops.next;
                    lines.extend(shops.items);
                }
                Ok(if lines.is_empty() { "There are no shops.".into() } else { lines.join("\n") })
            }
        })
        .await
    }
}

async fn with_engine(
    config: &Config,
    sockets: &Sockets,
    work: impl AsyncFnOnce(&Engine) -> dibs_engine::Result<String>,
) -> Result<String> {
    check_schema(&config.database(sockets)?).await?;
    let engine = Engine::start(config.engine(sockets)?).await?;
    let outcome = Box::pin(work(&engine)).await;
    engine.stop().await;
    outcome.map_err(|error| match error {
        Error::Refused(refusal) => anyhow!(Language(Locale::English).explain(&refusal)),
        failure => failure.into(),
    })
}
