//! Starts `dibs serve` in a temporary folder, and sets up a merchant and a shop through its API.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::http::Connection;

const DATABASE_URL: &str = "DIBS_DATABASE_URL";

/// A node is a running `dibs serve`, with its private MySQL and Redis.
pub struct Node {
    dibs: PathBuf,
    pub folder: TempDir,
    pub child: Child,
    pub address: String,
    /// This is set if the node has no private MySQL. Its commands need it too.
    database_url: Option<String>,
}

/// A merchant is an API client that is signed in as the owner of one shop.
pub struct Merchant {
    pub connection: Connection,
    pub cookie: String,
    /// The shop's path is `/api/v1/shops/{id}`.
    pub shop: String,
}

impl Node {
    /// Starts a node in a new folder inside `parent`, with `settings` as environment variables.
    pub async fn start(dibs: &Path, parent: &Path, settings: &[(&str, &str)]) -> Result<Self> {
        Self::start_in(dibs, tempfile::tempdir_in(parent)?, settings).await
    }

    /// Starts a node in `folder`, which may hold an earlier node's data.
    pub async fn start_in(dibs: &Path, folder: TempDir, settings: &[(&str, &str)]) -> Result<Self> {
        let arguments = ["serve", "--listen", "127.0.0.1:0", "--open-shops", "true"];
        let has_domain = settings.iter().any(|(name, _)| *name == "DIBS_DOMAIN");
        let (child, [address]) = serve(
            command(dibs, folder.path()).args(arguments).envs(settings.iter().copied()),
            [if has_domain { "also answers at" } else { "running at" }],
        )
        .await?;
        let database_url = settings.iter().find(|(name, _)| *name == DATABASE_URL);
        let database_url = database_url.map(|(_, url)| (*url).to_owned());
        Ok(Self { dibs: dibs.to_owned(), folder, child, address, database_url })
    }

    /// Starts a node with the benchmarks' settings and `more`. `limit_by_address` turns on the rate
    /// limit by network address, which most benchmarks leave off because all their load comes from one.
    pub async fn for_benchmarks(
        dibs: &Path,
        limit_by_address: bool,
        more: &[(&str, &str)],
    ) -> Result<Self> {
        let limit_by_address = limit_by_address.to_string();
        let settings = [
            // The merchant's connection is idle for whole rounds, and must stay open.
            ("DIBS_IDLE_SECONDS", "3600"),
            ("DIBS_ADDRESS_LIMITS", limit_by_address.as_str()),
            ("DIBS_METRICS_LISTEN", "127.0.0.1:0"),
        ];
        let settings = [&settings[..], more].concat();
        // The data goes beside the binary, since /tmp may be in memory, where a commit is free.
        Self::start(dibs, dibs.parent().context("the binary has no folder")?, &settings).await
    }

    pub async fn stop(self) -> Result<()> {
        self.stop_and_keep_folder().await.map(drop)
    }

    pub async fn stop_and_keep_folder(mut self) -> Result<TempDir> {
        // A fault may have left MySQL frozen, and a frozen process cannot shut down.
        _ = self.signal("mysql", Signal::CONT);
        send_signal(self.child.id(), Signal::TERM)?;
        self.child.wait().await?;
        Ok(self.folder)
    }

    /// Runs another `dibs` command on this node's data folder, and returns what it printed.
    pub async fn run(&self, arguments: &[&str]) -> Result<String> {
        output(self.command().args(arguments)).await
    }

    pub fn command(&self) -> Command {
        let mut command = command(&self.dibs, self.folder.path());
        command.envs(self.database_url.as_ref().map(|url| (DATABASE_URL, url)));
        command
    }

    /// Returns the path of the private MySQL's Unix socket.
    pub fn socket(&self) -> PathBuf {
        self.folder.path().join("servers/mysql.sock")
    }

    pub fn database(&self) -> MySqlConnectOptions {
        MySqlConnectOptions::new()
            .socket(self.socket())
            .ssl_mode(MySqlSslMode::Disabled)
            .username("root")
            .database("dibs")
    }

    pub fn database_url(&self, name: &str) -> String {
        format!("mysql://root@localhost/{name}?socket={}", self.socket().display())
    }

    pub fn redis_url(&self) -> String {
        format!("unix://{}/servers/redis.sock", self.folder.path().display())
    }

    pub fn redis(&self) -> Result<redis::Client> {
        Ok(redis::Client::open(self.redis_url())?)
    }

    /// Sends a signal to one of the node's private servers, `mysql` or `redis`.
    pub fn signal(&self, server: &str, signal: Signal) -> Result<()> {
        let id = fs::read_to_string(self.folder.path().join(format!("servers/{server}.lock")))?;
        send_signal(id.trim().parse().ok(), signal)
    }

    /// Returns which database server the node runs: `MySQL` or `MariaDB`.
    pub fn flavour(&self) -> Result<String> {
        Ok(fs::read_to_string(self.folder.path().join("servers/flavour"))?.trim().to_owned())
    }

    /// Creates an account and a shop that it owns.
    pub async fn merchant(&self) -> Result<Merchant> {
        let cookie = self.run(&["seed-shoppers", "1"]).await?.trim().to_owned();
        let mut connection = Connection::open(&self.address).await?;
        let shop =
            json!({ "name": "Bench", "currency": "USD", "time_zone": "UTC", "country": "US" });
        let shop = connection.json("POST", "/api/v1/shops", &cookie, &shop).await?;
        Ok(Merchant { connection, cookie, shop: format!("/api/v1/shops/{}", text(&shop["id"])?) })
    }
}

impl Merchant {
    /// Sends a JSON request to `path`, which is relative to the shop's path.
    pub async fn call(&mut self, method: &str, path: &str, body: Value) -> Result<Value> {
        self.connection.json(method, &format!("{}{path}", self.shop), &self.cookie, &body).await
    }

    /// Creates an API key with the checkout scope, and returns its `Authorization` header value.
    pub async fn create_key(&mut self) -> Result<String> {
        let created =
            self.call("POST", "/api-keys", json!({ "name": "Bench", "scope": "checkout" })).await?;
        Ok(format!("Bearer {}", text(&created["key"])?))
    }

    /// Fetches every page of a list. `path` must end in `?` or `&`, since the paging parameters are
    /// appended to it.
    pub async fn list_all(&mut self, path: &str) -> Result<Vec<Value>> {
        let (mut items, mut after) = (Vec::new(), Some(String::new()));
        while let Some(key) = after {
            let mut page =
                self.call("GET", &format!("{path}limit=1000&after={key}"), json!({})).await?;
            items.append(page["items"].as_array_mut().context("no list")?);
            after = text(&page["next"]).ok();
        }
        Ok(items)
    }

    /// Returns the codes of all the coupons issued from a template.
    pub async fn codes(&mut self, template: &str) -> Result<Vec<String>> {
        self.list_all(&format!("/templates/{template}/coupons?"))
            .await?
            .iter()
            .map(|coupon| text(&coupon["code"]))
            .collect()
    }

    /// Publishes a template limited to one coupon a person, and returns its id. `fields` adds to
    /// the default fields or overrides them.
    pub async fn publish(&mut self, stock: usize, mut fields: Value) -> Result<String> {
        let discount = json!({ "kind": "amount", "amount": 300 });
        let mut template =
            json!({ "name": "Bench", "discount": discount, "stock": stock, "per_person": 1 });
        template
            .as_object_mut()
            .zip(fields.as_object_mut())
            .context("no fields")
            .map(|(all, more)| all.append(more))?;
        let id = text(&self.call("POST", "/templates", template).await?["id"])?;
        self.call("POST", &format!("/templates/{id}/publish"), json!({})).await?;
        Ok(id)
    }
}

pub fn text(value: &Value) -> Result<String> {
    Ok(value.as_str().with_context(|| format!("{value} is not text"))?.to_owned())
}

/// Spawns a server, and waits until it has printed a URL after each of `phrases`. Returns the
/// process and the host and port of each URL.
pub async fn serve<const COUNT: usize>(
    command: &mut Command,
    phrases: [&str; COUNT],
) -> Result<(Child, [String; COUNT])> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
    let mut addresses = phrases.map(|phrase| format!("{phrase} http://"));
    for address in &mut addresses {
        *address = loop {
            let line = lines.next_line().await?.context("dibs did not start")?;
            if let Some((_, url)) = line.split_once(&*address) {
                break url.trim_end_matches("/metrics").to_owned();
            }
        };
    }
    Ok((child, addresses))
}

pub fn send_signal(process: Option<u32>, signal: Signal) -> Result<()> {
    let process = process.filter(|id| *id > 1).and_then(|id| Pid::from_raw(id.try_into().ok()?));
    Ok(kill_process(process.context("that process has ended")?, signal)?)
}

/// Runs a command and returns its standard output. An unsuccessful exit is an error.
pub async fn output(command: &mut Command) -> Result<String> {
    let output = command.output().await?;
    let (printed, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    ensure!(output.status.success(), "{:?} failed: {printed}{errors}", command.as_std().get_args());
    Ok(printed)
}

/// Builds a `dibs` command for the data folder `folder`. The caller's own `DIBS_` variables are
/// removed, since they could point it at a real installation.
fn command(dibs: &Path, folder: &Path) -> Command {
    let mut command = Command::new(dibs);
    command.env_clear().envs(std::env::vars().filter(|(name, _)| !name.starts_with("DIBS_")));
    command.env("DIBS_DATA_DIR", folder).env("DIBS_LOG", "warn");
    command
}
