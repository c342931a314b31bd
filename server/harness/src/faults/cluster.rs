//! Two nodes with wrong clocks, on a database and a Redis that only they use.

use std::{
    cell::RefCell,
    fs::{self, File},
    path::PathBuf,
    process::Stdio,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use sqlx::{ConnectOptions, Executor, mysql::MySqlConnectOptions};
use tokio::{
    process::{Child, Command},
    time::sleep,
};

use super::{
    client::{Answer, Call, Client},
    proxy::Proxy,
};
use crate::node::{self, Node};

const CLOCK_ERRORS: [&str; 2] = ["--clock-error=4", "--clock-error=-4"];
const POLL: Duration = Duration::from_millis(50);
const MAX_POLLS: usize = 2_400;

pub struct Cluster<'a> {
    host: &'a Node,
    pub proxies: [Proxy; 2],
    members: [RefCell<Option<Member>>; 2],
    redis: RefCell<Option<Child>>,
}

struct Member {
    child: Child,
    address: String,
    metrics: String,
}

impl<'a> Cluster<'a> {
    pub async fn start(host: &'a Node) -> Result<Self> {
        host.database().connect().await?.execute("CREATE DATABASE faults").await?;
        let proxies = [Proxy::start(host.socket()).await?, Proxy::start(host.socket()).await?];
        let cluster =
            Self { host, proxies, members: Default::default(), redis: RefCell::default() };
        cluster.start_redis().await?;
        // Together, on an empty database.
        tokio::try_join!(cluster.start_node(0), cluster.start_node(1))?;
        Ok(cluster)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.host.folder.path().join(name)
    }

    pub fn log(&self, node: usize) -> PathBuf {
        self.path(&format!("node-{node}.log"))
    }

    pub fn database(&self) -> MySqlConnectOptions {
        self.host.database().database("faults")
    }

    pub fn address(&self, node: usize) -> String {
        self.members[node].borrow().as_ref().map(|it| it.address.clone()).unwrap_or_default()
    }

    fn dibs(&self, node: usize) -> Command {
        let (mut command, port) = (self.host.command(), self.proxies[node].port);
        command.env("DIBS_DATABASE_URL", format!("mysql://root@127.0.0.1:{port}/faults"));
        command.env("DIBS_REDIS_URL", format!("unix://{}", self.path("redis.sock").display()));
        command.kill_on_drop(true);
        command
    }

    pub async fn command(&self, arguments: &[&str]) -> Result<String> {
        node::output(self.dibs(0).args(arguments)).await
    }

    pub async fn start_node(&self, node: usize) -> Result<()> {
        let (mut serve, log) =
            (self.dibs(node), File::options().create(true).append(true).open(self.log(node))?);
        serve.args(["serve", "--open-shops", "--address-limits=false", CLOCK_ERRORS[node]]);
        serve.args(["--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", "--log-format=json"]);
        let (child, [address, metrics]) = node::serve(
            serve.env("DIBS_LOG", "info").stderr(log),
            ["running at", "Metrics are at"],
        )
        .await?;
        self.members[node].replace(Some(Member { child, address, metrics }));
        Ok(())
    }

    pub fn signal_node(&self, node: usize, signal: Signal) -> Result<()> {
        send(self.members[node].borrow().as_ref().and_then(|it| it.child.id()), signal)
    }

    /// It loads what the last `SAVE` left, if that is still there.
    pub async fn start_redis(&self) -> Result<()> {
        let mut redis =
            Command::new(which::which("redis-server").or(which::which("valkey-server"))?);
        redis.args(["--port", "0", "--save", "", "--unixsocket", "redis.sock"]);
        let child =
            redis.current_dir(self.path("")).stdout(Stdio::null()).kill_on_drop(true).spawn()?;
        self.redis.replace(Some(child));
        until("Redis answers", async || self.redis("PING").await.is_ok()).await
    }

    pub async fn redis(&self, command: &str) -> Result<()> {
        let client = redis::Client::open(format!("unix://{}", self.path("redis.sock").display()))?;
        let config = redis::AsyncConnectionConfig::new().set_response_timeout(None);
        let mut conn = client.get_multiplexed_async_connection_with_config(&config).await?;
        Ok(redis::cmd(command).exec_async(&mut conn).await?)
    }

    pub fn signal_redis(&self, signal: Signal) -> Result<()> {
        send(self.redis.borrow().as_ref().and_then(Child::id), signal)
    }

    pub fn signal_mysql(&self, signal: Signal) -> Result<()> {
        send(fs::read_to_string(self.path("servers/mysql.lock"))?.trim().parse().ok(), signal)
    }

    /// Whether both nodes' metrics say so of `mysql` or `redis`.
    pub async fn sees(&self, client: &Client, server: &str, is_up: bool) -> bool {
        let line = format!("dibs_server_up{{server=\"{server}\"}} {}", u8::from(is_up));
        for member in &self.members {
            let address = member.borrow().as_ref().map(|it| it.metrics.clone()).unwrap_or_default();
            match client.send(&address, &Call::get("/metrics", "")).await {
                Answer::Success(_, text) if text.as_str().is_some_and(|it| it.contains(&line)) => {}
                _ => return false,
            }
        }
        true
    }

    /// Waits until both nodes use both servers, with nobody's help.
    pub async fn recover(&self, client: &Client) -> Result<()> {
        until("MySQL is used again", async || self.sees(client, "mysql", true).await).await?;
        until("Redis is used again", async || self.sees(client, "redis", true).await).await
    }
}

/// A MySQL that was left frozen could not be stopped.
impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        _ = self.signal_mysql(Signal::CONT);
    }
}

fn send(process: Option<u32>, signal: Signal) -> Result<()> {
    let process = process.filter(|id| *id > 1).and_then(|id| Pid::from_raw(id.try_into().ok()?));
    Ok(kill_process(process.context("that process has ended")?, signal)?)
}

pub async fn until(what: &str, is_true: impl AsyncFn() -> bool) -> Result<()> {
    let mut polls = 0;
    while !is_true().await {
        polls += 1;
        ensure!(polls < MAX_POLLS, "it never came true that {what}");
        sleep(POLL).await;
    }
    Ok(())
}
