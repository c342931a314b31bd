//! Hands mail to an SMTP server.
//!
//! lettre's own pool takes back a connection that timed out in the middle of a mail, and its errors
//! do not say which step failed. So the steps are taken here, and a connection is used again only
//! after its mail was accepted.

use std::{
    error::Error as _,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use lettre::{
    Message,
    transport::smtp::{
        Error,
        client::AsyncSmtpConnection,
        commands::{Data, Mail, Rcpt},
        extension::{Extension, MailParameter},
    },
};
use tokio::time::timeout;

use super::{
    replies::{Outcome, classify},
    server::Server,
};

/// An idle connection is used again only for this long, since routers forget them silently.
const MAX_IDLE: Duration = Duration::from_secs(20);
/// When a server has refused the text of this many mails in a row, the sender must be the cause,
/// whatever its words are.
const MAX_REFUSED_TEXTS: u32 = 10;

pub struct Client {
    server: Server,
    timeout: Duration,
    idle: Mutex<Vec<(AsyncSmtpConnection, Instant)>>,
    refused_texts: AtomicU32,
}

impl Client {
    pub fn new(server: Server, timeout: Duration) -> Self {
        Self { server, timeout, idle: Mutex::default(), refused_texts: AtomicU32::new(0) }
    }

    pub async fn send(&self, message: &Message) -> Outcome {
        let mut connection = match timeout(self.timeout, self.begin(message)).await {
            Ok(Ok(connection)) => connection,
            Ok(Err(error)) => return Outcome::Blocked(words(&error)),
            Err(_) => return Outcome::Blocked("the mail server does not answer".into()),
        };
        match timeout(self.timeout, self.finish(&mut connection, message)).await {
            Ok(Ok(())) => {
                self.refused_texts.store(0, Relaxed);
                self.idle().push((connection, Instant::now()));
                Outcome::Sent
            }
            Ok(Err(outcome)) => outcome,
            Err(_) => Outcome::Deferred("the mail server went silent over this mail".into()),
        }
    }

    /// Returns a connection on which the server has accepted the sender.
    async fn begin(&self, message: &Message) -> Result<AsyncSmtpConnection, Error> {
        let idle = {
            let mut idle = self.idle();
            idle.retain(|(_, since)| since.elapsed() < MAX_IDLE);
            idle.pop()
        };
        // A failure here may only mean that the server has had enough of this connection.
        if let Some((mut connection, _)) = idle
            && name_sender(&mut connection, message).await.is_ok()
        {
            return Ok(connection);
        }
        let mut connection = self.server.connect().await?;
        name_sender(&mut connection, message).await.map(|()| connection)
    }

    /// Gives the server the recipient and the text.
    async fn finish(
        &self,
        connection: &mut AsyncSmtpConnection,
        message: &Message,
    ) -> Result<(), Outcome> {
        if needs_utf8(message) && !offers_utf8(connection) {
            return Err(Outcome::Refused("the mail server takes only ASCII addresses".into()));
        }
        for recipient in message.envelope().to() {
            connection.command(Rcpt::new(recipient.clone(), Vec::new())).await.map_err(outcome)?;
        }
        let text = async {
            connection.command(Data).await?;
            connection.message(&message.formatted()).await
        };
        text.await.map(drop).map_err(|error| match outcome(error) {
            Outcome::Refused(why)
                if self.refused_texts.fetch_add(1, Relaxed) >= MAX_REFUSED_TEXTS =>
            {
                Outcome::Blocked(why)
            }
            outcome => outcome,
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(AsyncSmtpConnection, Instant)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn name_sender(connection: &mut AsyncSmtpConnection, message: &Message) -> Result<(), Error> {
    let utf8 =
        (needs_utf8(message) && offers_utf8(connection)).then_some(MailParameter::SmtpUtfEight);
    let sender = Mail::new(message.envelope().from().cloned(), Vec::from_iter(utf8));
    connection.command(sender).await.map(drop)
}

/// True if an address has other characters than ASCII before its `@`.
fn needs_utf8(message: &Message) -> bool {
    let envelope = message.envelope();
    envelope.to().iter().chain(envelope.from()).any(|address| !address.user().is_ascii())
}

fn offers_utf8(connection: &AsyncSmtpConnection) -> bool {
    connection.server_info().supports_feature(Extension::SmtpUtfEight)
}

/// Returns the code and the text of the server's reply, if the error is one.
fn reply(error: &Error) -> Option<(u16, String)> {
    Some((error.status()?.into(), error.source().map(ToString::to_string).unwrap_or_default()))
}

fn words(error: &Error) -> String {
    reply(error).map_or_else(|| error.to_string(), |(code, text)| format!("{code} {text}"))
}

fn outcome(error: Error) -> Outcome {
    match reply(&error) {
        Some((code, text)) => classify(code, &text),
        None => Outcome::Deferred(error.to_string()),
    }
}
