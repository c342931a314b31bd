//! Real Redis processes on loopback: one alone, a pair under three Sentinels, or a Cluster of six.

use std::{cell::RefCell, fs, net::TcpListener, path::PathBuf, process::Stdio};

use anyhow::{Context, Result};
use redis::{AsyncConnectionConfig, Value};
use rustix::process::Signal;
use tokio::process::{Child, Command};

use super::{Setup, cluster::until};
use crate::node::send;

const MASTER: &str = "main";
const SLOTS: [&str; 3] = ["0 5460", "5461 10922", "10923 16383"];

pub struct Fleet {
    setup: Setup,
    pub servers: Vec<Server>,
    sentinels: Vec<Server>,
}

pub struct Server {
    pub folder: PathBuf,
    port: u16,
    bus_port: u16,
    child: RefCell<Option<Child>>,
}

impl Server {
    fn new(parent: PathBuf, settings: &str) -> Result<Self> {
        // Below the ports that the system hands out, so that no connection takes one meanwhile.
        let free = || {
            (0..1_000)
                .map(|_| rand::random_range(10_000..30_000))
                .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
        };
        let (port, bus_port) = free().zip(free()).context("no port is free")?;
        let (folder, settings) =
            (parent.join(format!("redis-{port}")), settings.replace("BUS", &bus_port.to_string()));
        fs::create_dir(&folder)?;
        fs::write(folder.join("conf"), format!("bind 127.0.0.1\nport {port}\n{settings}\n"))?;
        Ok(Self { folder, port, bus_port, child: RefCell::default() })
    }

    /// It loads what the last `SAVE` left, if that is still there.
    pub async fn start(&self) -> Result<()> {
        let mut redis =
            Command::new(which::which("redis-server").or(which::which("valkey-server"))?);
        let is_sentinel =
            fs::read_to_string(self.folder.join("conf"))?.contains("sentinel monitor");
        redis.arg("./conf").args(is_sentinel.then_some("--sentinel")).current_dir(&self.folder);
        self.child.replace(Some(redis.stdout(Stdio::null()).kill_on_drop(true).spawn()?));
        until("Redis answers", async || self.ask("PING").await.is_ok()).await
    }

    /// The answer, in its debug form.
    pub async fn ask(&self, words: &str) -> Result<String> {
        let (client, mut command) =
            (redis::Client::open(("127.0.0.1", self.port))?, redis::Cmd::new());
        let config = AsyncConnectionConfig::new().set_response_timeout(None);
        let mut conn = client.get_multiplexed_async_connection_with_config(&config).await?;
        let answer: Value =
            command.arg(Vec::from_iter(words.split(' '))).query_async(&mut conn).await?;
        Ok(format!("{answer:?}"))
    }

    async fn says(&self, words: &str, part: &str) -> bool {
        self.ask(words).await.is_ok_and(|answer| answer.contains(part))
    }

    pub async fn is_master(&self) -> bool {
        self.says("INFO replication", "role:master").await
    }

    pub fn signal(&self, signal: Signal) -> Result<()> {
        send(self.child.borrow().as_ref().and_then(Child::id), signal)
    }
}

impl Fleet {
    pub async fn start(setup: Setup, folder: PathBuf) -> Result<Self> {
        let server = |more: &str| {
            Server::new(folder.clone(), &format!("save \"\"\nrepl-diskless-sync-delay 0\n{more}"))
        };
        let mut fleet = Self { setup, servers: Vec::new(), sentinels: Vec::new() };
        match setup {
            Setup::Single => fleet.servers.push(server("")?),
            Setup::Sentinel => {
                fleet.servers.push(server("")?);
                let port = fleet.servers[0].port;
                fleet.servers.push(server(&format!("replicaof 127.0.0.1 {port}"))?);
                let watch = format!(
                    "sentinel monitor {MASTER} 127.0.0.1 {port} 2\nsentinel down-after-milliseconds {MASTER} 2000\n\
                     sentinel failover-timeout {MASTER} 4000"
                );
                fleet.sentinels =
                    (0..3).map(|_| Server::new(folder.clone(), &watch)).collect::<Result<_>>()?;
            }
            Setup::Cluster => {
                let member = |_| {
                    server(
                        "cluster-enabled yes\ncluster-port BUS\ncluster-node-timeout 2000\ncluster-replica-validity-factor 0",
                    )
                };
                fleet.servers = (0..2 * SLOTS.len()).map(member).collect::<Result<_>>()?;
            }
        }
        for server in &fleet.servers {
            server.start().await?;
        }
        if setup == Setup::Cluster {
            fleet.form_cluster().await?;
        }
        if let Some(replica) = fleet.servers.get(1).filter(|_| setup == Setup::Sentinel) {
            // Or the Sentinels would learn of it only ten seconds later.
            until("the replica follows", async || {
                replica.says("INFO replication", "master_link_status:up").await
            })
            .await?;
        }
        for sentinel in &fleet.sentinels {
            sentinel.start().await?;
        }
        fleet.settle().await.map(|()| fleet)
    }

    async fn form_cluster(&self) -> Result<()> {
        let (masters, replicas) = self.servers.split_at(SLOTS.len());
        for (number, (master, slots)) in masters.iter().zip(SLOTS).enumerate() {
            master.ask(&format!("CLUSTER SET-CONFIG-EPOCH {}", number + 1)).await?;
            master.ask(&format!("CLUSTER ADDSLOTSRANGE {slots}")).await?;
        }
        for Server { port, bus_port, .. } in &self.servers[1..] {
            masters[0].ask(&format!("CLUSTER MEET 127.0.0.1 {port} {bus_port}")).await?;
        }
        for (master, replica) in masters.iter().zip(replicas) {
            let id = master.ask("CLUSTER MYID").await?;
            let follow = format!("CLUSTER REPLICATE {}", id.split('"').nth(1).context("no id")?);
            until("a replica knows its master", async || replica.ask(&follow).await.is_ok())
                .await?;
        }
        Ok(())
    }

    pub fn url(&self) -> String {
        let hosts = |all: &[Server]| {
            Vec::from_iter(all.iter().map(|it| format!("127.0.0.1:{}", it.port))).join(",")
        };
        match self.setup {
            Setup::Single => format!("redis://{}", hosts(&self.servers)),
            Setup::Sentinel => format!("redis+sentinel://{}/{MASTER}", hosts(&self.sentinels)),
            Setup::Cluster => format!("redis+cluster://{}", hosts(&self.servers)),
        }
    }

    pub async fn masters(&self) -> Vec<&Server> {
        let mut masters = Vec::new();
        for server in &self.servers {
            masters.extend(server.is_master().await.then_some(server));
        }
        masters
    }

    /// With the master still alive, so that nodes must notice that it has become a replica.
    pub async fn switch_master(&self) -> Result<()> {
        let old = *self.masters().await.first().context("no master")?;
        until("a failover starts", async || {
            self.sentinels[0].ask(&format!("SENTINEL FAILOVER {MASTER}")).await.is_ok()
        })
        .await?;
        until("the old master steps down", async || !old.is_master().await).await
    }

    /// Waits until every master has a replica that could take over.
    pub async fn settle(&self) -> Result<()> {
        let is_settled = async || {
            let (mut replicas, mut is_agreed) = (0, true);
            for server in &self.servers {
                replicas +=
                    usize::from(server.says("INFO replication", "master_link_status:up").await);
                if self.setup == Setup::Cluster {
                    let view = server.ask("CLUSTER NODES").await.unwrap_or_default();
                    is_agreed &= server.says("CLUSTER INFO", "cluster_state:ok").await;
                    is_agreed &=
                        view.matches("slave").count() == SLOTS.len() && !view.contains("fail");
                }
            }
            for sentinel in &self.sentinels {
                is_agreed &= sentinel.says("INFO sentinel", "slaves=1,sentinels=3").await;
                is_agreed &=
                    sentinel.says(&format!("SENTINEL REPLICAS {MASTER}"), "\"slave\"").await;
            }
            is_agreed && replicas == self.servers.len() / 2
        };
        until("Redis has settled", is_settled).await
    }
}
