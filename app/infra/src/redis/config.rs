//! Where Redis is: one node, a master that Sentinels name, or a Cluster.

use std::{str::FromStr, time::Duration};

use anyhow::{Context, bail, ensure};
use redis::{
    Client, ConnectionAddr, ConnectionInfo, IntoConnectionInfo, RedisResult, TlsCertificates,
    TlsMode,
    cluster::ClusterClient,
    io::tcp::TcpSettings,
    sentinel::{SentinelClientBuilder, SentinelServerType},
};
use url::form_urlencoded;

use super::connection::RedisConnection;

const RETRY_WAIT_MS: u64 = 20;

#[derive(Clone)]
pub struct RedisConfig {
    /// The one node, the Sentinels, or some of the Cluster's nodes. Each entry carries the data
    /// nodes' password.
    pub nodes: Vec<ConnectionInfo>,
    topology: Topology,
    /// A CA certificate in PEM, which is trusted in place of the system's.
    authority: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Topology {
    Single,
    Sentinel { master: String, password: Option<String> },
    Cluster,
}

impl From<ConnectionInfo> for RedisConfig {
    fn from(node: ConnectionInfo) -> Self {
        Self { nodes: vec![node], topology: Topology::Single, authority: None }
    }
}

/// Parses a Redis URL. No error quotes the URL, which may hold a password.
impl FromStr for RedisConfig {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (scheme, rest) =
            text.trim().split_once("://").context("write it like redis://host:6379")?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let option = |name| {
            form_urlencoded::parse(query.as_bytes())
                .find(|(key, _)| key == name)
                .map(|(_, value)| value.into_owned())
        };
        let authority = option("ssl-ca")
            .map(|path| std::fs::read(&path).context(format!("could not read {path}")));
        let authority = authority.transpose()?;
        ensure!(
            authority.is_none() || scheme.starts_with("rediss") || scheme.starts_with("valkeys"),
            "ssl-ca needs rediss://"
        );

        let (hosts, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (scheme, topology, path) = match scheme.split_once('+') {
            Some((scheme, "cluster")) => (scheme, Topology::Cluster, path),
            Some((scheme, "sentinel")) => {
                let (master, database) = path.split_once('/').unwrap_or((path, ""));
                ensure!(
                    !master.is_empty(),
                    "name the master, as in redis+sentinel://a:26379,b:26379/mymaster"
                );
                (
                    scheme,
                    Topology::Sentinel {
                        master: master.into(),
                        password: option("sentinel-password"),
                    },
                    database,
                )
            }
            _ if hosts.rsplit('@').next().is_some_and(|hosts| hosts.contains(',')) => {
                bail!("several hosts need redis+sentinel:// or redis+cluster://")
            }
            _ => return Ok(Self { authority, ..text.trim().into_connection_info()?.into() }),
        };
        let (sign_in, hosts) = hosts.split_at(hosts.rfind('@').map_or(0, |at| at + 1));
        let node = |host: &str| {
            format!("{scheme}://{sign_in}{}/{path}", host.trim()).into_connection_info()
        };
        Ok(Self {
            nodes: hosts.split(',').map(node).collect::<RedisResult<_>>()?,
            topology,
            authority,
        })
    }
}

impl RedisConfig {
    /// Opens a connection. Sentinels are asked afresh each time, so a new connection follows a
    /// failover.
    pub(super) async fn connect(&self, timeout: Duration) -> RedisResult<RedisConnection> {
        let (first, tcp) = (&self.nodes[0], TcpSettings::default().set_nodelay(true));
        let certificates = self
            .authority
            .clone()
            .map(|pem| TlsCertificates { client_tls: None, root_cert: Some(pem) });
        let client = match &self.topology {
            Topology::Single => match (first.clone().set_tcp_settings(tcp), certificates) {
                (node, Some(certificates)) => Client::build_with_tls(node, certificates)?,
                (node, None) => Client::open(node)?,
            },
            Topology::Sentinel { master, password } => {
                let addresses = self.nodes.iter().map(|node| node.addr().clone());
                let mut sentinels =
                    SentinelClientBuilder::new(addresses, master, SentinelServerType::Master)?
                        .set_client_to_redis_tcp_settings(tcp)
                        .set_client_to_redis_db(first.redis_settings().db());
                if let Some(username) = first.redis_settings().username() {
                    sentinels = sentinels.set_client_to_redis_username(username);
                }
                if let Some(password) = first.redis_settings().password() {
                    sentinels = sentinels.set_client_to_redis_password(password);
                }
                if let Some(password) = password {
                    sentinels = sentinels.set_client_to_sentinel_password(password);
                }
                if matches!(first.addr(), ConnectionAddr::TcpTls { .. }) {
                    sentinels = sentinels
                        .set_client_to_redis_tls_mode(TlsMode::Secure)
                        .set_client_to_sentinel_tls_mode(TlsMode::Secure);
                }
                if let Some(certificates) = certificates {
                    sentinels = sentinels
                        .set_client_to_redis_certificates(certificates.clone())
                        .set_client_to_sentinel_certificates(certificates);
                }
                sentinels.build()?.async_get_client().await?
            }
            Topology::Cluster => {
                // Two retries are enough to follow a slot that has moved. A command that runs twice
                // can only make an estimate wrong.
                let mut cluster =
                    ClusterClient::builder(self.nodes.clone()).tcp_settings(tcp).retries(2);
                if let Some(certificates) = certificates {
                    cluster = cluster.certs(certificates);
                }
                // By default the client would pause for over a second before each retry.
                let cluster = cluster.min_retry_wait(1).max_retry_wait(RETRY_WAIT_MS);
                let cluster = cluster.connection_timeout(timeout).response_timeout(timeout);
                return Ok(RedisConnection::Cluster(
                    cluster.build()?.get_async_connection().await?,
                ));
            }
        };
        let config = redis::AsyncConnectionConfig::new()
            .set_connection_timeout(Some(timeout))
            .set_response_timeout(None);
        Ok(RedisConnection::Node(
            client.get_multiplexed_async_connection_with_config(&config).await?,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_names_the_hosts_the_password_and_the_shape() {
        let config: RedisConfig =
            "rediss+sentinel://:p%40ss@a:1, b:2/main/3?sentinel-password=s".parse().unwrap();
        assert_eq!(
            config.topology,
            Topology::Sentinel { master: "main".into(), password: Some("s".into()) }
        );
        let (second, settings) = (config.nodes[1].addr(), config.nodes[1].redis_settings());
        assert!(matches!(second, ConnectionAddr::TcpTls { host, port: 2, .. } if host == "b"));
        assert_eq!((settings.password(), settings.db()), (Some("p@ss"), 3));
        for (url, nodes) in
            [("redis+cluster://a,b,c", 3), ("valkey://:x,y@a/2", 1), ("redis+unix:///r.sock", 1)]
        {
            assert_eq!(url.parse::<RedisConfig>().unwrap().nodes.len(), nodes, "{url}");
        }
        for (url, advice) in [
            ("localhost:6379", "write it like"),
            ("redis://:secret@a,b", "several hosts"),
            ("redis+sentinel://:secret@a", "name the master"),
            ("redis://:secret@a?ssl-ca=Cargo.toml", "needs rediss"),
            ("rediss://:secret@a?ssl-ca=nowhere", "could not read"),
        ] {
            let error = format!("{:#}", url.parse::<RedisConfig>().err().unwrap());
            assert!(error.contains(advice) && !error.contains("secret"), "{error}");
        }
    }
}
