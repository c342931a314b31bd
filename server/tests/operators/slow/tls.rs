//! Tests of TLS to MySQL and Redis, with the operator's own certificate authority.

use std::{path::Path, process::Stdio};

use serde_json::json;
use tokio::process::{Child, Command};

use crate::support::{
    Authority, Client, Shop,
    binary::{Serving, dibs, run},
    eventually, free_port,
};

fn start(program: impl AsRef<std::ffi::OsStr>, folder: &Path, arguments: &str) -> Child {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(folder).kill_on_drop(true);
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[tokio::test]
async fn both_stores_are_reached_over_tls_and_only_with_the_right_authority() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, at) = (scratch.path(), scratch.path().display());
    let _authorities =
        [folder.to_owned(), folder.join("other")].map(|folder| Authority::new(&folder));
    // Let Dibs initialise MySQL's data folder, which is then served with TLS settings.
    drop(Serving::start(folder, &[]).await);
    let [mysql_port, redis_port] = [free_port(), free_port()];
    let _mysql = start(
        which::which("mysqld").or(which::which("mariadbd")).unwrap(),
        folder,
        &format!(
            "--no-defaults --user=root --datadir={at}/servers/mysql --socket={at}/tls.sock --loose-mysqlx=OFF \
         --bind-address=127.0.0.1 --port={mysql_port} --require-secure-transport=ON \
         --ssl-cert={at}/fullchain.pem --ssl-key={at}/key.pem"
        ),
    );
    let _redis = start(
        which::which("redis-server").or(which::which("valkey-server")).unwrap(),
        folder,
        &format!(
            "--bind 127.0.0.1 --port 0 --tls-port {redis_port} --tls-auth-clients no --requirepass s3cret \
         --tls-cert-file fullchain.pem --tls-key-file key.pem"
        ),
    );
    let database = |ca| {
        format!(
            "--database-url=mysql://root@127.0.0.1:{mysql_port}/dibs?ssl-mode=verify_identity&ssl-ca={at}/{ca}"
        )
    };
    let redis =
        |ca| format!("--redis-url=rediss://:s3cret@127.0.0.1:{redis_port}?ssl-ca={at}/{ca}");
    eventually("MySQL listens", async || {
        run(&mut dibs(folder, &["audit", &database("ca.pem")])).0 == 0
    })
    .await;
    let (code, printed) = run(&mut dibs(folder, &["audit", &database("other/ca.pem")]));
    assert!(code == 2 && printed.contains("certificate"), "{printed}");

    for (authority, is_up) in [("ca.pem", 1), ("other/ca.pem", 0)] {
        let node = Serving::start(
            folder,
            &[&database("ca.pem"), &redis(authority), "--metrics-listen=127.0.0.1:0"],
        )
        .await;
        let owner = node.visitor().register(&format!("owner-{is_up}")).await;
        Shop::open(owner.clone()).await.publish(json!({})).await.grab(&owner).await.expect(201);
        let (metrics, line) = (
            Client::new(&node.word_after("Metrics are at "), ""),
            format!(r#"dibs_server_up{{server="redis"}} {is_up}"#),
        );
        eventually(&line, async || metrics.page("").await.text.contains(&line)).await;
        assert_eq!(
            (node.printed().contains("certificate"), node.printed().contains("s3cret")),
            (is_up == 0, false)
        );
    }
}
