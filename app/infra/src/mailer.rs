//! Sends mail by SMTP at a set rate, or with no server, writes it to a folder.

use anyhow::Context;
use lettre::{
    AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{
        Mailbox,
        header::{ContentType, HeaderName, HeaderValue},
    },
};
use std::{path::PathBuf, time::Duration};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep_until, timeout},
};

use crate::{Error, Result, jobs::Next};

const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct MailOptions {
    pub smtp_url: Option<String>,
    /// Where mail is written as `.eml` files, when there is no server.
    pub folder: PathBuf,
    pub from: String,
    /// The most mails that each node sends in a second.
    pub per_second: f64,
}

pub struct Mail {
    /// This stays the same each time that one mail is tried, so that a receiver can discard a
    /// second copy.
    pub id: String,
    pub to: String,
    /// Replaces the sender's display name. The address stays the installation's.
    pub from_name: Option<String>,
    pub subject: String,
    pub body: String,
    pub unsubscribe_link: Option<String>,
}

pub struct Mailer {
    smtp: Option<AsyncSmtpTransport<Tokio1Executor>>,
    folder: PathBuf,
    from: Mailbox,
    /// The least time between two mails.
    gap: Duration,
    next_at: Mutex<Instant>,
}

impl Mailer {
    pub fn new(options: &MailOptions) -> anyhow::Result<Self> {
        let smtp = options.smtp_url.as_deref().map(AsyncSmtpTransport::<Tokio1Executor>::from_url);
        Ok(Self {
            smtp: smtp
                .transpose()
                .context("DIBS_SMTP_URL is not an SMTP URL; write it like smtps://user:password@host")?
                .map(|smtp| smtp.build()),
            folder: options.folder.clone(),
            from: options.from.parse().context("DIBS_MAIL_FROM is not an email address; write it like Coupons <coupons@example.com>")?,
            gap: Duration::try_from_secs_f64(options.per_second.recip())
                .context("DIBS_MAIL_RATE must be above 0")?,
            next_at: Mutex::new(Instant::now()),
        })
    }

    pub fn has_server(&self) -> bool {
        self.smtp.is_some()
    }

    /// Returns how long one node takes to send this many mails.
    pub fn time_for(&self, mails: u32) -> Duration {
        self.gap.saturating_mul(mails)
    }

    /// Sends a mail, on behalf of a job. A mail that can never be sent gives [`Next::Dead`]. An
    /// error means that a retry may succeed.
    pub async fn send(&self, mail: Mail) -> Result<Next> {
        let path = self.folder.join(format!("{}.eml", mail.id));
        let message = match self.compose(mail) {
            Ok(message) => message,
            Err(error) => return Ok(Next::Dead(format!("{error:#}"))),
        };
        let Some(smtp) = &self.smtp else {
            // They hold links that sign people in, and nobody should see half of one.
            tokio::fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.folder).await?;
            let draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            tokio::fs::write(&draft, message.formatted()).await?;
            draft.persist(path).map_err(Error::failed)?;
            return Ok(Next::Done);
        };
        {
            let mut next_at = self.next_at.lock().await;
            sleep_until(*next_at).await;
            *next_at = Instant::now() + self.gap;
        }
        match timeout(TIMEOUT, smtp.send(message)).await.context("the mail server is silent")? {
            Ok(_) => Ok(Next::Done),
            Err(error) if error.is_permanent() && !is_about_sign_in(&error) => {
                Ok(Next::Dead(error.to_string()))
            }
            Err(error) => Err(Error::failed(error)),
        }
    }

    fn compose(&self, mail: Mail) -> anyhow::Result<Message> {
        let mut message = Message::builder()
            .message_id(Some(format!("<{}@{}>", mail.id, self.from.email.domain())))
            .from(Mailbox::new(mail.from_name.or(self.from.name.clone()), self.from.email.clone()))
            .to(Mailbox::new(None, mail.to.parse()?))
            .subject(mail.subject)
            .header(ContentType::TEXT_PLAIN);
        if let Some(link) = mail.unsubscribe_link {
            let header =
                |name, value| HeaderValue::new(HeaderName::new_from_ascii_str(name), value);
            message = message
                .raw_header(header("List-Unsubscribe", format!("<{link}>")))
                .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".into()));
        }
        Ok(message.body(mail.body)?)
    }
}

/// Says whether the server refused the SMTP credentials. That is for the operator to mend, and says
/// nothing about this mail.
fn is_about_sign_in(error: &lettre::transport::smtp::Error) -> bool {
    error.status().is_some_and(|code| matches!(code.into(), 530_u16 | 534 | 535 | 538))
}
