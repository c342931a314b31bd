//! Tests against Mailpit, a real SMTP server, with TLS and a password.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

use crate::support::{App, Authority, PASSWORD, eventually, free_port};

pub struct Mailpit {
    process: Child,
    pub port: u16,
    api: String,
}

impl Mailpit {
    /// Starts a server that offers STARTTLS, with a certificate from the folder's own authority.
    pub async fn start(folder: &Path, arguments: &[&str]) -> Self {
        let (port, api) = (free_port(), format!("127.0.0.1:{}", free_port()));
        let process = Command::new("mailpit")
            .current_dir(folder)
            .args(["--smtp", &format!("127.0.0.1:{port}"), "--listen", &api])
            .args(["--smtp-tls-cert", "fullchain.pem", "--smtp-tls-key", "key.pem"])
            .args(["--disable-version-check", "--smtp-disable-rdns"])
            .args(arguments)
            .stdout(Stdio::null())
            .spawn()
            .expect("this test needs `mailpit`, which conda-forge and Homebrew have");
        let mailpit = Self { process, port, api: api.clone() };
        let is_up = async |address| tokio::net::TcpStream::connect(address).await.is_ok();
        let smtp = format!("127.0.0.1:{port}");
        eventually("Mailpit started", async || is_up(&api).await && is_up(&smtp).await).await;
        mailpit
    }

    async fn get(&self, path: &str) -> Value {
        dibs_engine::use_ring_for_tls();
        reqwest::get(format!("http://{}/api/v1{path}", self.api))
            .await
            .unwrap()
            .json()
            .await
            .unwrap()
    }

    pub async fn messages(&self) -> Vec<Value> {
        self.get("/messages").await["messages"].as_array().unwrap().clone()
    }

    /// Starts a node that sends here, and has it mail an address in an international domain. In the
    /// URL, `HOST` stands for this server, and `CA` for its authority's file.
    async fn be_mailed(&self, folder: &Path, url: &str) -> App {
        let url = url.replace("HOST", &format!("127.0.0.1:{}", self.port));
        let url = url.replace("CA", folder.join("ca.pem").to_str().unwrap());
        let app = App::start_with(|options| options.mail.smtp_url = Some(url)).await;
        let body =
            json!({ "username": "ana", "password": PASSWORD, "email": "ana@bücher.example" });
        app.visitor().post("/accounts", body).await.expect(201);
        app.with_workers()
    }
}

impl Drop for Mailpit {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

pub fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Authority::new(folder.path());
    fs::write(folder.path().join("passwords"), "dibs:p@ss/word\n").unwrap();
    folder
}

#[tokio::test]
async fn mail_reaches_a_server_that_takes_passwords_only_over_tls() {
    let folder = folder();
    for (arguments, url) in [
        (&["--smtp-auth-file", "passwords"][..], "smtp://dibs:p%40ss%2Fword@HOST?ssl-ca=CA"),
        (
            &["--smtp-auth-file", "passwords", "--smtp-require-tls"],
            "smtps://dibs:p%40ss%2Fword@HOST?ssl-ca=CA",
        ),
        (&["--smtp-require-starttls"], "smtp://HOST"),
    ] {
        let mailpit = Mailpit::start(folder.path(), arguments).await;
        mailpit.be_mailed(folder.path(), url).await.finish_jobs().await;
        let message = mailpit.messages().await.remove(0);
        assert_eq!(message["To"][0]["Address"], "ana@xn--bcher-kva.example", "{url}");
        let id = message["ID"].as_str().unwrap();
        let headers = mailpit.get(&format!("/message/{id}/headers")).await;
        assert_eq!(headers["Mime-Version"][0], "1.0");
    }
}

#[tokio::test]
async fn an_unknown_authority_or_a_wrong_password_pauses_mail() {
    let folder = folder();
    let mailpit = Mailpit::start(folder.path(), &["--smtp-auth-file", "passwords"]).await;
    for (url, words) in [
        ("smtp://dibs:p%40ss%2Fword@HOST", "UnknownIssuer"),
        ("smtp://dibs:wrong@HOST?tls=required&ssl-ca=CA", "535"),
    ] {
        let app = mailpit.be_mailed(folder.path(), url).await;
        let boss = app.operator().await;
        eventually(words, async || {
            let page = boss.page("/operator").await.text;
            page.split_once("Mail is paused")
                .is_some_and(|(_, rest)| rest.split('<').next().unwrap().contains(words))
        })
        .await;
        assert_eq!(app.count("SELECT COUNT(*) FROM jobs WHERE run_at IS NOT NULL").await, 1);
    }
    assert_eq!(mailpit.messages().await, Vec::<Value>::new());
}
