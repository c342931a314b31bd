//! Runs pebble, Let's Encrypt's authority for tests, so that a node can serve its own HTTPS.

use std::{fs, process::Stdio, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use serde_json::json;
use tempfile::TempDir;
use tokio::{
    process::{Child, Command},
    time::{sleep, timeout},
};
use tokio_rustls::{
    TlsConnector,
    rustls::{
        ClientConfig, RootCertStore,
        client::Resumption,
        crypto::ring,
        pki_types::{CertificateDer, pem::PemObject},
    },
};

use crate::{
    crowd_client::{CrowdConnection, DOMAIN},
    node, ports,
};

const TIMEOUT: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(100);

pub struct Pebble {
    /// The address on which a node with these settings serves HTTPS.
    pub https_address: String,
    settings: [(&'static str, String); 4],
    /// It trusts pebble's certificates. It resumes no session, since each shopper has a browser of
    /// their own.
    pub tls: TlsConnector,
    _process: Child,
    _folder: TempDir,
}

impl Pebble {
    #[allow(deprecated, reason = "Dibs uses ring too, and the other provider is a large C build")]
    pub async fn start() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let address = || anyhow::Ok(format!("127.0.0.1:{}", ports::free_port()?));
        let (acme, management, https_address) = (address()?, address()?, address()?);
        let own = rcgen::generate_simple_self_signed(["127.0.0.1".into()])?;
        let config = json!({ "pebble": {
            "listenAddress": acme,
            "managementListenAddress": management,
            "certificate": "own.pem",
            "privateKey": "key.pem",
        } });
        let own_path = folder.path().join("own.pem");
        fs::write(&own_path, own.cert.pem())?;
        fs::write(folder.path().join("key.pem"), own.signing_key.serialize_pem())?;
        fs::write(folder.path().join("pebble.json"), config.to_string())?;
        let mut pebble = Command::new("pebble");
        pebble.arg("-config=pebble.json").current_dir(folder.path()).kill_on_drop(true);
        pebble.envs([("PEBBLE_VA_ALWAYS_VALID", "1"), ("PEBBLE_VA_NOSLEEP", "1")]);
        pebble.env("PEBBLE_WFE_NONCEREJECT", "0").stdout(Stdio::null()).stderr(Stdio::null());
        let process = pebble.spawn().context("this benchmark needs pebble on PATH")?;

        let mut curl = Command::new("curl");
        curl.args(["--silent", "--fail", "--noproxy", "*", "--retry", "10", "--retry-connrefused"]);
        curl.arg("--cacert").arg(&own_path).arg(format!("https://{management}/roots/0"));
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_slice(node::output(&mut curl).await?.as_bytes())?)?;
        let client = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
        let client = client.with_safe_default_protocol_versions()?.with_root_certificates(roots);
        let mut client = client.with_no_client_auth();
        client.resumption = Resumption::disabled();

        let settings = [
            ("DIBS_DOMAIN", DOMAIN.to_owned()),
            ("DIBS_ACME_URL", format!("https://{acme}/dir")),
            ("DIBS_ACME_CA", own_path.display().to_string()),
            ("DIBS_HTTP_LISTEN", address()?),
        ];
        let tls = Arc::new(client).into();
        Ok(Self { https_address, settings, tls, _process: process, _folder: folder })
    }

    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let settings = self.settings.iter().map(|(name, value)| (*name, value.as_str()));
        settings.chain([("DIBS_HTTPS_LISTEN", self.https_address.as_str())])
    }

    /// Waits until the node has its certificate.
    pub async fn wait_for_certificate(&self) -> Result<()> {
        let wait = async {
            while CrowdConnection::open(&self.https_address, Some(&self.tls)).await.is_err() {
                sleep(PAUSE).await;
            }
        };
        timeout(TIMEOUT, wait).await.context("the node got no certificate")
    }
}
