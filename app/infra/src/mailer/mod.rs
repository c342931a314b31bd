//! Sends mail by SMTP at a set rate, or with no server, writes it to a folder.

mod message;
mod options;
mod replies;
mod route;
mod server;
mod smtp;

use std::time::Duration;

use anyhow::Context;
use dibs_domain::refusal::{Code, Reason};
use futures_util::future::BoxFuture;

use self::route::Route;
pub use self::{
    message::Mail,
    options::MailOptions,
    replies::{Outcome, without_addresses},
    route::MailSettings,
};
use crate::{Result, TestAnswer, folder, jobs::Throttle, pace::Pace, replaceable::Replaceable};

pub struct Mailer {
    options: MailOptions,
    route: Replaceable<Route>,
    pace: Pace,
}

impl Mailer {
    pub fn new(options: &MailOptions) -> anyhow::Result<Self> {
        let route = Replaceable::new(Route::of(options)?);
        let gap = Duration::try_from_secs_f64(options.per_second.recip())
            .context("DIBS_MAIL_RATE must be above 0")?;
        Ok(Self { options: options.clone(), route, pace: Pace::new(gap) })
    }

    pub fn has_server(&self) -> bool {
        self.route.get().smtp.is_some()
    }

    /// True if the options name a server, which nothing replaces.
    pub fn is_fixed(&self) -> bool {
        self.options.smtp_url.is_some()
    }

    /// Returns the sender that the options give in place of any other, if they do.
    pub fn fixed_sender(&self) -> Option<&str> {
        self.options.is_from_set.then_some(self.options.from.as_str())
    }

    /// Fails if [`Self::configure`] could not use these settings. It connects to nothing.
    pub fn check(&self, settings: &MailSettings) -> anyhow::Result<()> {
        Route::with(&self.options, settings).map(drop)
    }

    /// Sends later mail by these settings, or with none, by the options. It ends any pause.
    pub fn configure(&self, settings: Option<&MailSettings>) -> anyhow::Result<()> {
        self.route.replace(match settings.filter(|_| !self.is_fixed()) {
            Some(settings) => Route::with(&self.options, settings)?,
            None => Route::of(&self.options)?,
        });
        self.pace.resume();
        Ok(())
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
        let (id, route) = (mail.id.clone(), self.route.get());
        let message = match message::compose(&route.from, mail) {
            Ok(message) => message,
            Err(error) => return Ok(Outcome::Refused(format!("{error:#}"))),
        };
        let Some(smtp) = &route.smtp else {
            let (name, content) = (format!("{id}.eml"), message.formatted());
            let written = folder::write(&self.options.folder, &name, content).await;
            return written.map(|()| Outcome::Sent);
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

    /// Sends a mail at once, and returns what the server said. A failure pauses nothing.
    pub async fn test(&self, mail: Mail) -> Result<TestAnswer> {
        let route = self.route.get();
        let smtp = route.smtp.as_ref().ok_or(Code::Conflict.because(Reason::NothingToTest))?;
        let message = message::compose(&route.from, mail).map_err(|_| Reason::NotEmail.at("to"))?;
        Ok(Box::pin(smtp.test(&message)).await)
    }
}

impl Throttle for Mailer {
    fn ready(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.pace.ready())
    }
}
