//! Sends mail by SMTP at a set rate, or with no server, writes it to a folder.

mod message;
mod replies;
mod server;
mod smtp;

use std::{path::PathBuf, time::Duration};

use anyhow::Context;
use futures_util::future::BoxFuture;
use lettre::message::Mailbox;

pub use self::{
    message::Mail,
    replies::{Outcome, without_addresses},
};
use self::{server::Server, smtp::Client};
use crate::{Result, folder, jobs::Throttle, pace::Pace};

#[derive(Clone)]
pub struct MailOptions {
    pub smtp_url: Option<String>,
    /// Where mail is written as `.eml` files, when there is no server.
    pub folder: PathBuf,
    pub from: String,
    /// The most mails that each node sends in a second.
    pub per_second: f64,
    /// How long the server may take to accept a sender, and again to accept one mail.
    pub timeout: Duration,
}

pub struct Mailer {
    smtp: Option<Client>,
    folder: PathBuf,
    from: Mailbox,
    pace: Pace,
}

impl Mailer {
    pub fn new(options: &MailOptions) -> anyhow::Result<Self> {
        let server = options.smtp_url.as_deref().map(Server::parse).transpose().context(
            "DIBS_SMTP_URL is not an SMTP URL; write it like smtps://user:password@host",
        )?;
        let from = message::sender(&options.from).context(
            "DIBS_MAIL_FROM is not an email address; write it like Name <name@example.com>",
        )?;
        let gap = Duration::try_from_secs_f64(options.per_second.recip())
            .context("DIBS_MAIL_RATE must be above 0")?;
        Ok(Self {
            smtp: server.map(|server| Client::new(server, options.timeout)),
            folder: options.folder.clone(),
            from,
            pace: Pace::new(gap),
        })
    }

    pub fn has_server(&self) -> bool {
        self.smtp.is_some()
    }

    /// Returns how long one node takes to send this many mails.
    pub fn time_for(&self, mails: u32) -> Duration {
        self.pace.gap.saturating_mul(mails)
    }

    /// Returns how long this node's current pause lasts in all, or `None` if the server last
    /// accepted the sender.
    pub fn pause(&self) -> Option<Duration> {
        self.pace.pause()
    }

    /// Sends a mail, within the rate but whether or not mail is paused. The only error is a failure
    /// to write to the folder.
    pub async fn send(&self, mail: Mail) -> Result<Outcome> {
        let id = mail.id.clone();
        let message = match message::compose(&self.from, mail) {
            Ok(message) => message,
            Err(error) => return Ok(Outcome::Refused(format!("{error:#}"))),
        };
        let Some(smtp) = &self.smtp else {
            let (name, content) = (format!("{id}.eml"), message.formatted());
            return folder::write(&self.folder, &name, content).await.map(|()| Outcome::Sent);
        };
        self.pace.take_turn().await;
        let outcome = smtp.send(&id, &message).await;
        match outcome {
            Outcome::Blocked(_) => self.pace.back_off(),
            Outcome::Sent => self.pace.resume(),
            Outcome::Refused(_) | Outcome::Deferred(_) => {}
        }
        Ok(outcome)
    }
}

impl Throttle for Mailer {
    fn ready(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.pace.ready())
    }
}
