//! The test app: a Dibs node with a database and a Redis prefix of its own.

#![allow(dead_code, unused_imports, reason = "each suite uses only some of the helpers")]

pub mod binary;
mod card_sale;
mod checkout;
mod client;
mod codes;
pub mod conformance;
mod goods;
mod lists;
mod proxy;
mod receiver;
mod schema;
mod sessions;
mod shop;
mod smtp;
mod stripe;
mod texts;
mod tls;

use std::{path::PathBuf, time::Duration};

pub use card_sale::{CardSale, Winner};
pub use checkout::{Checkout, cart, lines};
use clap::Parser;
pub use client::{Answer, Client};
use dibs::LimitsConfig;
use dibs_engine::{
    Clock, Disks, Engine, MailOptions, Options,
    identity::rehearsal,
    ops::{audit, nightly::NightlyOptions},
};
use dibs_web::{Settings, Site, Texts, sessions::cookie_headers};
pub use goods::SaleUnderTest;
use jiff::{SignedDuration, Timestamp};
pub use lists::Sent;
pub use receiver::Receiver;
use redis::{ConnectionAddr, IntoConnectionInfo};
pub use shop::{DropUnderTest, Shop};
pub use smtp::Inbox;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Executor, MySqlConnection,
    mysql::{MySqlConnectOptions, MySqlSslMode},
};
pub use tls::{Authority, free_port};
use tokio_util::sync::CancellationToken;

pub const SECRET: &str = "a secret that only these tests know";
pub const PASSWORD: &str = "correct horse";

pub struct App {
    pub url: String,
    pub engine: Engine,

    pub options: Options,
}

impl App {
    pub async fn start() -> Self {
        Self::start_with(|_| {}).await
    }

    pub async fn start_with(change: impl FnOnce(&mut Options)) -> Self {
        // A test that fails then shows why the server did.
        _ = tracing_subscriber::fmt()
            .with_env_filter("warn,sqlx=error")
            .with_ansi(false)
            .with_test_writer()
            .try_init();
        let sockets = std::env::var_os("DIBS_TEST_SOCKETS").map(PathBuf::from);
        let sockets = sockets.expect("these tests need servers: run `make quick` or `make test`");
        let name = format!("test_{}", rand::random::<u64>());
        let server = MySqlConnectOptions::new().socket(sockets.join("mysql.sock")).username("root");
        let server = server.ssl_mode(MySqlSslMode::Disabled);
        schema::create(&server, &name).await;
        let mut options = Options {
            database: server.database(&name),
            redis: ConnectionAddr::Unix(sockets.join("redis.sock"))
                .into_connection_info()
                .unwrap()
                .into(),
            replica: None,
            redis_prefix: format!("{name}:"),
            secret: SECRET.parse().unwrap(),
            open_shops: true,
            acme: None,
            clock: Clock::default(),
            // The smallest reserve, so that no test depends on how full this machine is.
            disks: Disks {
                data_folder: sockets.clone(),
                reserve_bytes: Some(0),
                warning_bytes: None,
            },
            nightly: NightlyOptions {
                folder: sockets.join(format!("{name}-backups")),
                ..NightlyOptions::default()
            },
            mail: MailOptions {
                smtp_url: None,
                folder: sockets.join(&name),
                from: "dibs@shop.example".into(),
                is_from_set: false,
                per_second: 1_000.0,
                timeout: Duration::from_secs(600),
            },
            sms: texts::options(&sockets.join(format!("{name}-sms"))),
            alerts: Default::default(),
            alert_email: None,
            stripe_url: None,
            webhook_networks: Vec::new(),
            program: env!("CARGO_BIN_EXE_dibs").into(),
            messages: Texts::new(""),
        };
        change(&mut options);
        Self::serve(options, dibs::http::routes()).await
    }

    /// Starts another node on the same servers, with a clock that is wrong by `skew_minutes`.
    pub async fn node(&self, skew_minutes: i64) -> Self {
        let clock = Clock::skewed(SignedDuration::from_mins(skew_minutes));
        Self::serve(Options { clock, ..self.options.clone() }, dibs::http::routes()).await
    }

    pub async fn serve(options: Options, routes: axum::Router<Site>) -> Self {
        let listener = dibs::http::listen("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let options = Options { messages: Texts::new(&url), ..options };
        let engine = Engine::start(options.clone()).await.unwrap();
        let settings = Settings {
            public_url: url.clone(),
            assets_path: dibs::http::assets::PATH,
            trusted_proxies: vec!["127.0.0.1/32".parse().unwrap()],
            address_limits: true,
        };
        let site = Site::new(engine.clone(), settings);
        let limits = LimitsConfig::parse_from(["dibs"]);
        let router = dibs::http::with_layers(&site, routes, limits.requests()).unwrap();

        tokio::spawn(async move {
            dibs::http::serve(
                listener,
                router,
                limits.connections(),
                &site,
                &CancellationToken::new(),
            )
            .await
        });
        Self { url, engine, options }
    }

    /// Starts this node's job workers.
    pub fn with_workers(self) -> Self {
        self.engine.start_workers();
        self
    }

    pub fn visitor(&self) -> Client {
        Client::new(&self.url, "")
    }

    pub async fn shoppers(&self, count: usize) -> Vec<Client> {
        let ids = rehearsal::seed(&self.engine.identity, count).await.unwrap();
        let visitor = self.visitor();
        cookie_headers(&self.engine, &ids).iter().map(|c| visitor.with_cookie(c)).collect()
    }

    pub async fn people<const COUNT: usize>(&self) -> [Client; COUNT] {
        self.shoppers(COUNT).await.try_into().ok().unwrap()
    }

    pub async fn shopper(&self) -> Client {
        self.shoppers(1).await.remove(0)
    }

    /// Runs the `dibs` binary on this test's servers, and returns its exit code and all that it
    /// printed.
    pub async fn command(&self, arguments: &[&str]) -> (i32, String) {
        let folder = tempfile::tempdir().unwrap();
        let mut command = binary::dibs(folder.path(), arguments);
        command.args(self.settings());
        tokio::task::spawn_blocking(move || binary::run(&mut command)).await.unwrap()
    }

    /// Makes the operator's account, whose address is `boss@x.example`.
    pub async fn operator(&self) -> Client {
        let boss = self.visitor().register("boss").await;
        self.sql("UPDATE accounts SET is_operator = TRUE, email = 'boss@x.example' WHERE username = 'boss'").await;
        eventually("boss is the operator", async || boss.page("/operator").await.status == 200)
            .await;
        boss
    }

    pub async fn email_of(&self, shopper: &Client) -> String {
        shopper.at(&self.url).get("/account").await.field("email")
    }

    pub async fn shop(&self) -> Shop {
        Shop::open(self.shopper().await).await
    }

    pub async fn mysql(&self) -> MySqlConnection {
        self.options.database.connect().await.unwrap()
    }

    pub async fn sql(&self, statement: &str) {
        self.mysql().await.execute(AssertSqlSafe(statement)).await.unwrap();
    }

    pub async fn count(&self, query: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut self.mysql().await).await.unwrap()
    }

    /// Runs a Redis command, in which `~` stands for this test's key prefix.
    pub async fn redis<T: redis::FromRedisValue>(&self, words: &[&str]) -> T {
        let client = redis::Client::open(self.options.redis.nodes[0].clone()).unwrap();
        let mut command = redis::Cmd::new();
        words
            .iter()
            .for_each(|word| _ = command.arg(word.replace('~', &self.options.redis_prefix)));
        let patient = redis::AsyncConnectionConfig::new()
            .set_response_timeout(None)
            .set_connection_timeout(None);
        let mut conn = client.get_multiplexed_async_connection_with_config(&patient).await.unwrap();
        command.query_async(&mut conn).await.unwrap()
    }

    /// Waits until only dead jobs are left.
    pub async fn finish_jobs(&self) {
        let alive = "SELECT COUNT(*) FROM jobs WHERE run_at IS NOT NULL";
        eventually("the jobs were done", async || self.count(alive).await == 0).await;
    }

    /// Spares a test the half minute that these jobs wait after a sign-in.
    pub async fn make_wallet_jobs_due(&self) {
        self.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE queue = 'wallets'").await;
    }

    pub async fn mismatches(&self) -> Vec<String> {
        audit::run(&self.options.database).await.unwrap().mismatches
    }

    pub async fn assert_books_balance(&self) {
        assert_eq!(self.mismatches().await, Vec::<String>::new());
    }
}

pub fn in_minutes(minutes: i64) -> String {
    (Timestamp::now() + SignedDuration::from_mins(minutes)).to_string()
}

/// Polls until a condition is true. It waits at least two minutes before it fails, to allow for a
/// slow machine.
pub async fn eventually(what: &str, is_true: impl AsyncFn() -> bool) {
    for _ in 0..2_400 {
        if is_true().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("it never came true that {what}");
}
