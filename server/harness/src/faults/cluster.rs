//! Runs the two Dibs nodes under test, with skewed clocks, on a database and a Redis of their own.

use std::{cell::RefCell, fs::File, path::PathBuf};

use anyhow::Result;
use dibs_pretend_stripe::{Config, PretendStripe};
use futures_util::future::OptionFuture;
use rustix::process::Signal;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, mysql::MySqlConnectOptions};
use tokio::process::{Child, Command};

use super::{
    Setup,
    client::{Answer, Call, Client},
    poll::wait_until,
    proxy::Proxy,
    redis::RedisDeployment,
    replica::Replica,
};
use crate::node::{self, Node, send_signal};

const CLOCK_ERRORS: [&str; 2] = ["--clock-error=4", "--clock-error=-4"];

pub struct Cluster<'a> {
    /// The host is a third Dibs, which takes no load and only keeps MySQL running.
    pub host: &'a Node,
    database: String,
    /// Each node reaches MySQL through its own proxy.
    pub proxies: [Proxy; 2],
    processes: [RefCell<Option<NodeProcess>>; 2],
    pub redis: RedisDeployment,
    pub replica: Option<Replica<'a>>,
    pub stripe: PretendStripe,
}

struct NodeProcess {
    child: Child,
    address: String,
    metrics: String,
}

impl<'a> Cluster<'a> {
    pub async fn start(setup: Setup, host: &'a Node, replica: Option<&'a Node>) -> Result<Self> {
        let database = format!("faults_{setup}");
        let replica = OptionFuture::from(replica.map(|node| Replica::start(host, node, &database)))
            .await
            .transpose()?;
        host.database()
            .connect()
            .await?
            .execute(AssertSqlSafe(format!("CREATE DATABASE {database}")))
            .await?;
        let proxies = [Proxy::start(host.socket()).await?, Proxy::start(host.socket()).await?];
        let redis = RedisDeployment::start(setup, host.folder.path().into()).await?;
        let stripe = PretendStripe::start(Config::default()).await?;
        let cluster =
            Self { host, database, proxies, processes: Default::default(), redis, replica, stripe };
        // Both start at once on an empty database, which tests concurrent migration.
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
        self.processes[node]
            .borrow()
            .as_ref()
            .map(|process| process.address.clone())
            .unwrap_or_default()
    }

    /// Builds a `dibs` command that has this node's MySQL and Redis settings.
    fn dibs(&self, node: usize) -> Command {
        let (mut command, port) = (self.host.command(), self.proxies[node].port);
        command.env(
            "DIBS_DATABASE_URL",
            format!("mysql://root@127.0.0.1:{port}/{}?ssl-mode=disabled", self.database),
        );
        command.env("DIBS_REDIS_URL", self.redis.url());
        command.env("DIBS_STRIPE_URL", self.stripe.url());
        command.envs(self.replica.as_ref().map(|replica| ("DIBS_REPLICA_URL", replica.url())));
        command.kill_on_drop(true);
        command
    }

    /// Runs a `dibs` command on the cluster's database, and returns what it printed.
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
        self.processes[node].replace(Some(NodeProcess { child, address, metrics }));
        // The stand-in plays the load balancer too, since a node comes back on another port.
        self.stripe
            .send_events_to((0..2).filter_map(|node| self.address(node).parse().ok()).collect());
        Ok(())
    }

    pub fn signal_node(&self, node: usize, signal: Signal) -> Result<()> {
        send_signal(
            self.processes[node].borrow().as_ref().and_then(|process| process.child.id()),
            signal,
        )
    }

    /// Reads one metric from each node. A node that does not report it gives `None`.
    pub async fn metric(&self, client: &Client, name: &str) -> Vec<Option<u64>> {
        let mut values = Vec::new();
        for slot in &self.processes {
            let address =
                slot.borrow().as_ref().map(|process| process.metrics.clone()).unwrap_or_default();
            let answer: Answer = client.send(&address, &Call::get("/metrics", "")).await;
            let mut lines =
                answer.body().and_then(|text| text.as_str()).unwrap_or_default().lines();
            values.push(lines.find_map(|line| line.strip_prefix(name)?.trim().parse().ok()));
        }
        values
    }

    /// Waits until both nodes report `server` (`mysql`, `redis` or `replica`) as up, or as down.
    pub async fn wait_for_server(&self, client: &Client, server: &str, is_up: bool) -> Result<()> {
        let name = format!("dibs_server_up{{server=\"{server}\"}}");
        wait_until(&format!("{name} is {is_up}"), async || {
            self.metric(client, &name).await == [Some(is_up.into()); 2]
        })
        .await
    }

    /// Waits until both nodes have reconnected to every server by themselves.
    pub async fn wait_for_recovery(&self, client: &Client) -> Result<()> {
        self.redis.wait_until_stable().await?;
        for server in ["mysql", "redis"].into_iter().chain(self.replica.as_ref().map(|_| "replica"))
        {
            self.wait_for_server(client, server, true).await?;
        }
        Ok(())
    }
}
