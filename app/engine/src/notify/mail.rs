//! The mail channel: whether it is set up or paused, and the sending of one mail.

use std::time::Duration;

use dibs_infra::{
    Result,
    db::Conn,
    mailer::{Mail, Outcome},
};
use jiff::Timestamp;

use super::{context::NotifyContext, pauses};

/// Says whether there is a mail server. Without one, mail is written to a folder and reaches
/// nobody.
pub fn is_set_up(cx: &NotifyContext) -> bool {
    cx.mailer.has_server()
}

#[derive(Clone)]
pub struct MailText {
    pub subject: String,
    pub body: String,
    pub html: String,
}

impl MailText {
    /// Makes a mail from the installation itself. `id` must be the same each time that it is tried.
    pub(crate) fn addressed(self, id: String, to: String) -> Mail {
        let Self { subject, body, html } = self;
        Mail { id, to, from_name: None, subject, body, html, unsubscribe_link: None }
    }
}

/// Sends a mail without the queue and without MySQL, even while mail is paused.
pub(crate) async fn send_now(cx: &NotifyContext, mail: Mail) -> Result<Outcome> {
    cx.mailer.send(mail).await
}

/// Sends a queued mail, and makes it known if that pauses or resumes mail.
pub(super) async fn send(cx: &NotifyContext, mail: Mail) -> Result<Outcome> {
    let outcome = cx.mailer.send(mail).await?;
    if let Outcome::Blocked(why) = &outcome {
        tracing::error!("mail is paused, and none is lost. The mail server: {why}");
        cx.mail_pause.mark(&cx.infra, why).await?;
    } else if outcome == Outcome::Sent {
        cx.mail_pause.clear(&cx.infra).await;
    }
    Ok(outcome)
}

/// Returns the mail server's words, if a node has paused its mail because of them.
pub(crate) async fn pause(conn: &mut Conn, now: Timestamp) -> Result<Option<String>> {
    pauses::read(conn, pauses::MAIL, now).await
}

/// Returns how long one node takes to send this many mails.
pub fn time_to_send(cx: &NotifyContext, mails: u32) -> Duration {
    cx.mailer.time_for(mails)
}
