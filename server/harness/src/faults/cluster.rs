//! Two nodes with wrong clocks, on a database and a Redis that only they use.

use std::{cell::RefCell, fs::File, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use futures_util::future::OptionFuture;
use rustix::process::Signal;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, mysql::MySqlConnectOptions};
use tokio::{
    process::{Child, Command},
    time::sleep,
};

use super::{
    Setup,
    client::{Answer, Call, Client},
    proxy::Proxy,
    redis::Fleet,
    replica::Replica,
};
use crate::node::{self, Node, send};

const CLOCK_ERRORS: [&str; 2] = ["--clock-error=4", "--clock-error=-4"];
const POLL: Duration = Duration::from_millis(50);
const MAX_POLLS: usize = 2_400;

pub struct Cluster<'a> {
    pub host: &'a Node,
    database: String,
    pub proxies: [Proxy; 2],
    members: [RefCell<Option<Member>>; 2],
    pub redis: Fleet,
    pub replica: Option<Replica<'a>>,
}

struct Member {
    child: Child,
    address: String,
    metrics: String,
}

impl<'a> Cluster<'a> {
    pub async fn start(setup: Setup, host: &'a Node, replica: Option<&'a Node>) -> Result<Self> {
        let database = format!("faults_{setup}");
        let replica = OptionFuture::from(replica.map(|it| Replica::start(host, it, &database)))
            .await
            .transpose()?;
        host.database()
            .connect()
            .await?
            .execute(AssertSqlSafe(format!("CREATE DATABASE {database}")))
            .await?;
        let proxies = [Proxy::start(host.socket()).await?, Proxy::start(host.socket()).await?];
        let redis = Fleet::start(setup, host.folder.path().into()).await?;
        let cluster = Self { host, database, proxies, members: Default::default(), redis, replica };
        // Together, on an empty database.
        tokio::try_join!(cluster.start_node(0), cluster.start_node(1))?;
        Ok(cluster)
    }

    pub fn log(&self, node: usize) -> PathBuf {
        self.host.folder.path().join(format!("{}-{node}.log", self.database))
    }

    pub fn database(&self) -> MySqlConnectOptions {
        self.host.database().database(&self.database)
    }

    pub fn address(&self, node: usize) -> String {
        self.members[node].borrow().as_ref().map(|it| it.address.clone()).unwrap_or_default()
    }

    fn dibs(&self, node: usize) -> Command {
        let (mut command, port) = (self.host.command(), self.proxies[node].port);
        command.env(
            "DIBS_DATABASE_URL",
            format!("mysql://root@127.0.0.1:{port}/{}?ssl-mode=disabled", self.database),
        );
        command.env("DIBS_REDIS_URL", self.redis.url());
        command.envs(self.replica.as_ref().map(|replica| ("DIBS_REPLICA_URL", replica.url())));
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

    /// A line's value in each node's metrics.
    pub async fn metric(&self, client: &Client, name: &str) -> Vec<Option<u64>> {
        let mut values = Vec::new();
        for member in &self.members {
            let address = member.borrow().as_ref().map(|it| it.metrics.clone()).unwrap_or_default();
            let answer: Answer = client.send(&address, &Call::get("/metrics", "")).await;
            let mut lines =
                answer.body().and_then(|text| text.as_str()).unwrap_or_default().lines();
            values.push(lines.find_map(|line| line.strip_prefix(name)?.trim().parse().ok()));
        }
        values
    }

    /// Waits until both nodes say so of `mysql`, `redis` or `replica`.
    pub async fn seen(&self, client: &Client, server: &str, is_up: bool) -> Result<()> {
        let name = format!("dibs_server_up{{server=\"{server}\"}}");
        until(&format!("{name} is {is_up}"), async || {
            self.metric(client, &name).await == [Some(is_up.into()); 2]
        })
        .await
    }

    /// Waits until both nodes use every server, with nobody's help.
    pub async fn recover(&self, client: &Client) -> Result<()> {
        self.redis.settle().await?;
        for server in ["mysql", "redis"].into_iter().chain(self.replica.as_ref().map(|_| "replica"))
        {
            self.seen(client, server, true).await?;
        }
        Ok(())
    }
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
