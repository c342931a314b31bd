//! The mail channel: whether it is set up or paused, and the sending of one mail.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use dibs_infra::{
    Result,
    db::Conn,
    mailer::{Mail, Outcome},
    settings,
};
use jiff::{SignedDuration, Timestamp};

use super::context::NotifyContext;

/// The setting in which a node that has paused its mail tells the others. It holds a time and the
/// server's words.
const PAUSE: &str = "mail_pause";
/// A paused node renews the setting at each try, so one that is older than this is out of date.
const PAUSE_KNOWN_FOR: SignedDuration = SignedDuration::from_mins(3);
const MAX_REASON_CHARS: usize = 220;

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
        cx.may_be_marked_paused.store(true, Relaxed);
        let why = String::from_iter(why.chars().take(MAX_REASON_CHARS));
        let pause = format!("{} {why}", cx.infra.now().as_second());
        settings::replace(&mut *cx.infra.db.conn().await?, PAUSE, &pause).await?;
    } else if outcome == Outcome::Sent && cx.may_be_marked_paused.swap(false, Relaxed) {
        // The mail has gone, so a failure here must not have it sent again.
        _ = async { settings::remove(&mut *cx.infra.db.conn().await?, PAUSE).await }.await;
    }
    Ok(outcome)
}

/// Returns the mail server's words, if a node has paused its mail because of them.
pub(crate) async fn pause(conn: &mut Conn, now: Timestamp) -> Result<Option<String>> {
    let read = |pause: String| {
        let (second, why) = pause.split_once(' ')?;
        let time = Timestamp::from_second(second.parse().ok()?).ok()?;
        (now < time + PAUSE_KNOWN_FOR).then(|| why.to_owned())
    };
    Ok(settings::get(conn, PAUSE).await?.and_then(read))
}

/// Returns how long one node takes to send this many mails.
pub fn time_to_send(cx: &NotifyContext, mails: u32) -> Duration {
    cx.mailer.time_for(mails)
}
