//! Settings. Each is a flag and an environment variable.

pub mod advice;
pub mod https;
pub mod limits;
mod sms;
mod upkeep;
mod values;

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result};
use clap::{ArgAction, Args, builder::BoolishValueParser};
use dibs_domain::account::Email;
use dibs_engine::{Alerts, Clock, MailOptions, Options};
use dibs_web::Settings;
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use jiff::SignedDuration;
use sqlx::mysql::MySqlConnectOptions;
use url::Url;

use self::values::{Ranges, email, mysql, origin, ranges, stripe_url};
use crate::{data_dir::DataDir, http::assets, private::Sockets, telemetry::log};

#[derive(Args, Clone)]
#[command(next_help_heading = "Settings")]
pub struct Config {
    /// The address and port to serve on
    #[arg(long, env = "DIBS_LISTEN", global = true, default_value = "127.0.0.1:3000")]
    pub listen: String,

    /// The address in links; https makes cookies Secure [default: from the domain, or else the listen address]
    #[arg(long, env = "DIBS_PUBLIC_URL", global = true, value_parser = origin)]
    public_url: Option<String>,

    /// Holds the private servers and the generated secret [default: the platform's data folder]
    #[arg(long, env = "DIBS_DATA_DIR", global = true)]
    data_dir: Option<PathBuf>,

    /// mysql://user:password@host/database; add ?ssl-mode=verify_identity for TLS [default: a private server]
    #[arg(long, env = "DIBS_DATABASE_URL", global = true, hide_env_values = true)]
    pub database_url: Option<String>,

    /// A replica of that database, for merchants' long lists
    #[arg(long, env = "DIBS_REPLICA_URL", global = true, hide_env_values = true)]
    replica_url: Option<String>,

    /// redis://host:port, redis+sentinel://a:26379,b:26379/master or redis+cluster://a:6379,b:6379; rediss for TLS [default: a private server]
    #[arg(long, env = "DIBS_REDIS_URL", global = true, hide_env_values = true)]
    pub redis_url: Option<String>,

    /// Starts every Redis key
    #[arg(long, env = "DIBS_REDIS_PREFIX", global = true, default_value = "dibs:")]
    redis_prefix: String,

    /// 32 characters or more, the same on all nodes [default: generated once, in the data folder]
    #[arg(long, env = "DIBS_SECRET", global = true, hide_env_values = true)]
    pub secret: Option<String>,

    /// smtps://user:password@host, or smtp://host:587?tls=required [default: the server on the operator's page, or else .eml files in mail/ in the data folder]
    #[arg(long, env = "DIBS_SMTP_URL", global = true, hide_env_values = true)]
    smtp_url: Option<String>,

    /// The sender of mail [default: the sender on the operator's page, or else dibs@ the public URL's host]
    #[arg(long, env = "DIBS_MAIL_FROM", global = true)]
    mail_from: Option<String>,

    /// The most mails a second that this node sends by SMTP
    #[arg(long, env = "DIBS_MAIL_RATE", global = true, default_value = "10")]
    mail_rate: f64,

    /// Who is emailed about errors [default: the operator's address]
    #[arg(long, env = "DIBS_ALERT_EMAIL", global = true, value_parser = email)]
    alert_email: Option<Email>,

    /// An address and port that serves Prometheus metrics at /metrics, to anyone who reaches it
    #[arg(long, env = "DIBS_METRICS_LISTEN", global = true)]
    pub metrics_listen: Option<String>,

    /// How the log is written, on standard error
    #[arg(
        long,
        env = "DIBS_LOG_FORMAT",
        global = true,
        default_value = "text",
        ignore_case = true
    )]
    pub log_format: log::Format,

    /// For fault runs: act as if this machine's clock were ahead by so many seconds
    #[arg(long, global = true, hide = true, default_value = "0", allow_negative_numbers = true)]
    clock_error: i16,

    /// Any account may open a shop, not only the operator
    #[arg(long, env = "DIBS_OPEN_SHOPS", global = true, default_value = "false")]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    open_shops: bool,

    /// Address ranges whose X-Forwarded-For is believed, with commas between
    #[arg(long, env = "DIBS_TRUSTED_PROXIES", global = true, value_parser = ranges)]
    trusted_proxies: Option<Ranges>,

    /// Private or loopback address ranges that webhooks may reach, with commas between
    #[arg(long, env = "DIBS_WEBHOOK_NETWORKS", global = true, value_parser = ranges)]
    webhook_networks: Option<Ranges>,

    /// Replaces Stripe's address, for tests
    #[arg(long, env = "DIBS_STRIPE_URL", global = true, value_parser = stripe_url)]
    pub stripe_url: Option<String>,

    /// false turns off rate limits by network address, for rehearsals
    #[arg(long, env = "DIBS_ADDRESS_LIMITS", global = true, default_value = "true")]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    address_limits: bool,

    #[command(flatten)]
    pub https: https::HttpsConfig,

    #[command(flatten)]
    pub limits: limits::LimitsConfig,

    #[command(flatten)]
    sms: sms::SmsConfig,

    #[command(flatten)]
    pub upkeep: upkeep::UpkeepConfig,

    #[arg(skip)]
    pub alerts: Alerts,
}

impl Config {
    /// Fills in the public URL from the domain, if there is one.
    pub fn with_domain(mut self) -> Result<Self> {
        self.public_url = self.https.public_url(self.public_url.take())?;
        Ok(self)
    }

    pub fn data_dir(&self) -> Result<DataDir> {
        let platform = || Some(choose_native_strategy().ok()?.data_dir().join("dibs"));
        DataDir::new(&self.data_dir.clone().or_else(platform).context("set DIBS_DATA_DIR")?)
    }

    /// Returns the options for connecting to MySQL: from its URL, or else the private server's
    /// socket.
    pub fn database(&self, sockets: &Sockets) -> Result<MySqlConnectOptions> {
        match &self.database_url {
            Some(url) => mysql(url).context("DIBS_DATABASE_URL is not a MySQL URL; write it like mysql://user:password@host/database"),
            None => sockets.database(),
        }
    }

    pub fn secret(&self) -> Result<String> {
        self.secret.clone().map_or_else(|| self.data_dir()?.secret(), Ok)
    }

    pub fn engine(&self, sockets: &Sockets) -> Result<Options> {
        Ok(Options {
            database: self.database(sockets)?,
            replica: self
                .replica_url
                .as_deref()
                .map(mysql)
                .transpose()
                .context("DIBS_REPLICA_URL is not a MySQL URL; write it like mysql://user:password@host/database")?,
            redis: match &self.redis_url {
                Some(url) => url.parse().context("DIBS_REDIS_URL is not a Redis URL; write it like redis://host:6379")?,
                None => sockets.redis()?.into(),
            },
            redis_prefix: self.redis_prefix.clone(),
            secret: self.secret()?.parse().context("DIBS_SECRET")?,
            open_shops: self.open_shops,
            acme: self.https.options()?,
            clock: Clock::wrong_by(SignedDuration::from_secs(self.clock_error.into())),
            disks: self.upkeep.disks(self.data_dir()?.path()),
            nightly: self.upkeep.nightly(self.data_dir()?.path())?,
            mail: self.mail()?,
            sms: self.sms.options(self.data_dir()?.path().join("sms"), self.public_url.as_deref()),
            stripe_url: self.stripe_url.clone(),
            alerts: self.alerts.clone(),
            alert_email: self.alert_email.clone(),
            webhook_networks: self.webhook_networks.clone().unwrap_or_default().0,
            program: std::env::current_exe()?,
// Only `serve` writes links. It replaces this once it knows the port that it listens on.
messages: dibs_web::Texts::new(self.public_url.as_deref().unwrap_or_default()),
        })
    }

    fn mail(&self) -> Result<MailOptions> {
        let url = self.public_url.as_deref().and_then(|url| Url::parse(url).ok());
        let host = url.as_ref().and_then(Url::domain).unwrap_or("localhost");
        Ok(MailOptions {
            smtp_url: self.smtp_url.clone(),
            folder: self.data_dir()?.path().join("mail"),
            from: self.mail_from.clone().unwrap_or_else(|| format!("Dibs <dibs@{host}>")),
            is_from_set: self.mail_from.is_some(),
            per_second: self.mail_rate,
            timeout: std::time::Duration::from_secs(60),
        })
    }

    pub fn site(&self, mut bound: SocketAddr) -> Settings {
        if bound.ip().is_unspecified() {
            bound.set_ip([127, 0, 0, 1].into());
        }
        Settings {
            public_url: self.public_url.clone().unwrap_or_else(|| format!("http://{bound}")),
            assets_path: assets::PATH,
            trusted_proxies: self.trusted_proxies.clone().unwrap_or_default().0,
            address_limits: self.address_limits,
        }
    }
}
