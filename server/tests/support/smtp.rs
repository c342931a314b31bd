//! An SMTP server on loopback. It refuses `bounce…@`, defers `later@` and `locked@` once and `full@`
//! always, and never answers about `stall@`.

use std::sync::{Arc, Mutex};

use dibs_engine::MailOptions;
use mail_parser::MessageParser;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::{App, eventually};

#[derive(Clone, Debug)]
pub struct Mail {
    pub to: String,
    pub subject: String,
    /// The text part.
    pub body: String,
    pub html: String,
    pub raw: String,
}

#[derive(Clone, Default)]
pub struct Inbox {
    mails: Arc<Mutex<Vec<Mail>>>,
    tried: Arc<Mutex<Vec<String>>>,
    /// The start of a command, and the reply that it gets whoever the recipient is.
    objection: Arc<Mutex<Option<(&'static str, &'static str)>>>,
}

impl Inbox {
    /// Starts an inbox, and a node with workers that sends its mail there.
    pub async fn with_app(per_second: f64) -> (Self, App) {
        let (inbox, app) = Self::with_idle_app(|mail| mail.per_second = per_second).await;
        (inbox, app.with_workers())
    }

    /// Starts an inbox, and a node that sends its mail there once its workers are started.
    pub async fn with_idle_app(change: impl FnOnce(&mut MailOptions)) -> (Self, App) {
        let (inbox, listener) = (Self::default(), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let (url, server) = (format!("smtp://{}", listener.local_addr().unwrap()), inbox.clone());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(server.clone().talk(stream));
            }
        });
        let app = App::start_with(|options| {
            options.mail.smtp_url = Some(url);
            change(&mut options.mail);
        });
        (inbox, app.await)
    }

    pub fn object(&self, objection: Option<(&'static str, &'static str)>) {
        *self.objection.lock().unwrap() = objection;
    }

    /// Returns every recipient that was named, in order.
    pub fn tried(&self) -> Vec<String> {
        self.tried.lock().unwrap().clone()
    }

    async fn talk(self, stream: TcpStream) -> std::io::Result<()> {
        let (reader, mut writer) = stream.into_split();
        let (mut lines, mut to) = (BufReader::new(reader).lines(), String::new());
        writer.write_all(b"220 test\r\n").await?;
        while let Some(line) = lines.next_line().await? {
            let mut reply = "250 ok\r\n";
            let objection = *self.objection.lock().unwrap();
            if let Some((_, words)) = objection.filter(|(command, _)| line.starts_with(command)) {
                writer.write_all(format!("{words}\r\n").as_bytes()).await?;
                continue;
            }
            if let Some(address) = line.strip_prefix("RCPT TO:") {
                to = address.trim_matches(['<', '>']).to_owned();
                self.tried.lock().unwrap().push(to.clone());
                if to.starts_with("stall@") {
                    std::future::pending().await
                } else if to.starts_with("full@") {
                    reply = "452 4.2.2 the mailbox is full\r\n";
                } else if to.starts_with("bounce") {
                    writer.write_all(format!("550-<{to}>\r\n").as_bytes()).await?;
                    reply = "550 no such mailbox\r\n";
                } else if to.starts_with("later@") && self.tries(&to) == 1 {
                    reply = "451 not now\r\n";
                } else if to.starts_with("locked@") && self.tries(&to) == 1 {
                    reply = "530 sign in first\r\n";
                }
            } else if line == "STARTTLS" {
                reply = "454 TLS is not available\r\n";
            } else if line == "DATA" {
                writer.write_all(b"354 go on\r\n").await?;
                let mut raw = String::new();
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    raw += &format!("{}\r\n", line.strip_prefix('.').unwrap_or(&line));
                }
                let parsed = MessageParser::default().parse(&raw).unwrap();
                let (subject, body) =
                    (parsed.subject().unwrap().into(), parsed.body_text(0).unwrap().into());
                self.mails.lock().unwrap().push(Mail {
                    to: to.clone(),
                    subject,
                    body,
                    html: parsed.body_html(0).unwrap().into(),
                    raw: raw.clone(),
                });
            }
            writer.write_all(reply.as_bytes()).await?;
        }
        Ok(())
    }

    pub fn tries(&self, to: &str) -> usize {
        self.tried.lock().unwrap().iter().filter(|tried| *tried == to).count()
    }

    /// Waits for the next mail to an address, and removes it from the inbox.
    pub async fn take(&self, to: &str) -> Mail {
        let position = || self.mails.lock().unwrap().iter().position(|mail| mail.to == to);
        eventually(&format!("{to} got mail"), async || position().is_some()).await;
        let at = position().unwrap();
        self.mails.lock().unwrap().remove(at)
    }
}

impl Mail {
    /// Returns the path of the mail's link that begins with `start`.
    pub fn link(&self, start: &str) -> String {
        self.body[self.body.find(start).expect(&self.body)..]
            .split_whitespace()
            .next()
            .unwrap()
            .to_owned()
    }
}
