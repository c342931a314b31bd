//! Runs pebble, which is Let's Encrypt's authority for tests, and the DNS server that it asks.

use std::{fs, path::Path, process::Stdio};

use serde_json::json;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::support::{Authority, Client, eventually, free_port};

pub struct Pebble {
    /// The port on which it looks for a challenge's answer, in place of 80.
    pub http_port: u16,
    /// The root of the certificates that it issues.
    pub root: String,
    /// The flags that make a node use it.
    pub flags: [String; 2],
    dns: Client,
    _processes: [Child; 2],
    _folder: TempDir,
}

impl Pebble {
    /// Starts an authority whose certificates last so many seconds. Its DNS knows no name yet.
    pub async fn start(life_seconds: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, own) = (folder.path(), Authority::new(folder.path()));
        let [acme, management, dns, dns_management] =
            [(); 4].map(|()| format!("127.0.0.1:{}", free_port()));
        let http_port = free_port();
        let settings = json!({ "pebble": {
            "listenAddress": acme,
            "managementListenAddress": management,
            "certificate": "fullchain.pem",
            "privateKey": "key.pem",
            "httpPort": http_port,
            "certificateValidityPeriod": life_seconds,
        } });
        fs::write(path.join("pebble.json"), settings.to_string()).unwrap();
        let only_dns = "-defaultIPv4= -defaultIPv6= -http01= -https01= -tlsalpn01=";
        let dns_flags = format!("-dns01={dns} -management={dns_management} {only_dns}");
        let processes = [
            spawn(path, "pebble-challtestsrv", &dns_flags),
            spawn(path, "pebble", &format!("-config=pebble.json -dnsserver={dns}")),
        ];
        eventually("pebble listens", async || {
            let all = [&acme, &management, &dns, &dns_management];
            all.iter().all(|address| std::net::TcpStream::connect(address.as_str()).is_ok())
        })
        .await;
        let manager = Client::trusting(&format!("https://{management}"), &own.pem);
        let root = manager.page("/roots/0").await.expect(200).text;
        let flags = [
            format!("--acme-url=https://{acme}/dir"),
            format!("--acme-ca={}", path.join("ca.pem").display()),
        ];
        let dns = Client::new(&format!("http://{dns_management}"), "");
        Self { http_port, root, flags, dns, _processes: processes, _folder: folder }
    }

    /// Points every name at loopback.
    pub async fn add_dns_record(&self) {
        let request = self.dns.request(reqwest::Method::POST, "/set-default-ipv4");
        let response = request.json(&json!({ "ip": "127.0.0.1" })).send().await.unwrap();
        assert!(response.status().is_success());
    }
}

fn spawn(folder: &Path, program: &str, flags: &str) -> Child {
    let mut command = Command::new(program);
    command.args(flags.split(' ')).current_dir(folder).kill_on_drop(true);
    command.env("PEBBLE_VA_NOSLEEP", "1").env("PEBBLE_WFE_NONCEREJECT", "0");
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    child.expect("these tests need pebble and pebble-challtestsrv on PATH")
}
