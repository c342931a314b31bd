//! Hands mail to an SMTP server.
//!
//! lettre's own pool takes back a connection that timed out in the middle of a mail, and its errors
//! do not say which step failed. So the steps are taken here, and a connection is used again only
//! after its mail was accepted.

use std::{
    error::Error as _,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use lettre::{
    Message,
    transport::smtp::{
        Error,
        client::AsyncSmtpConnection,
        commands::{Data, Mail, Rcpt},
        extension::{Extension, MailParameter},
        response::Response,
    },
};
use tokio::time::timeout;

use super::{
    replies::{Failures, Outcome},
    server::Server,
};
use crate::TestAnswer;

/// An idle connection is used again only for this long, since routers forget them silently.
const MAX_IDLE: Duration = Duration::from_secs(20);
/// Somebody is waiting for a test, so it is given up sooner than other mail.
const TEST_TIMEOUT: Duration = Duration::from_secs(20);
const NO_ANSWER: &str = "the mail server does not answer";

pub struct Client {
    server: Server,
    timeout: Duration,
    idle: Mutex<Vec<(AsyncSmtpConnection, Instant)>>,
    failures: Mutex<Failures>,
}

impl Client {
    pub fn new(server: Server, timeout: Duration) -> Self {
        Self { server, timeout, idle: Mutex::default(), failures: Mutex::default() }
    }

    pub async fn send(&self, id: &str, message: &Message) -> Outcome {
        let mut connection = match timeout(self.timeout, self.begin(message)).await {
            Ok(Ok(connection)) => connection,
            Ok(Err(error)) => return Outcome::Blocked(words(&error)),
            Err(_) => return Outcome::Blocked(NO_ANSWER.into()),
        };
        if needs_utf8(message) && !offers_utf8(&connection) {
            return Outcome::Refused("the mail server takes only ASCII addresses".into());
        }
        match timeout(self.timeout, finish(&mut connection, message)).await {
            Ok(Ok(_)) => {
                lock(&self.failures).clear();
                lock(&self.idle).push((connection, Instant::now()));
                Outcome::Sent
            }
            Ok(Err(error)) => match reply(&error) {
                Some((code, text)) => lock(&self.failures).classify(id, code, &text),
                None => Outcome::Deferred(error.to_string()),
            },
            Err(_) => Outcome::Deferred("the mail server went silent over this mail".into()),
        }
    }

    /// Sends a mail on a new connection, so that signing in is tried too.
    pub async fn test(&self, message: &Message) -> TestAnswer {
        let exchange = async {
            let mut connection = self.server.connect().await?;
            name_sender(&mut connection, message).await?;
            finish(&mut connection, message).await
        };
        match timeout(TEST_TIMEOUT, Box::pin(exchange)).await {
            Ok(Ok(response)) => {
                let text = Vec::from_iter(response.message()).join(" ");
                TestAnswer::new(true, &format!("{} {text}", response.code()))
            }
            Ok(Err(error)) => TestAnswer::new(false, &words(&error)),
            Err(_) => TestAnswer::new(false, NO_ANSWER),
        }
    }

    /// Returns a connection on which the server has accepted the sender.
    async fn begin(&self, message: &Message) -> Result<AsyncSmtpConnection, Error> {
        let idle = {
            let mut idle = lock(&self.idle);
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
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the server the recipient and the text, and returns its last reply.
async fn finish(
    connection: &mut AsyncSmtpConnection,
    message: &Message,
) -> Result<Response, Error> {
    for recipient in message.envelope().to() {
        connection.command(Rcpt::new(recipient.clone(), Vec::new())).await?;
    }
    connection.command(Data).await?;
    connection.message(&message.formatted()).await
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
