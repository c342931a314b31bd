//! Sends one mail. Each feature writes its own, in a job.

use std::time::Duration;

use dibs_infra::{
    Result,
    jobs::{Next, Queue},
    mailer::Mail,
};

use super::context::NotifyContext;

/// Says whether there is a mail server. Without one, mail is written to a folder and reaches
/// nobody.
pub fn is_set_up(cx: &NotifyContext) -> bool {
    cx.mailer.has_server()
}

/// The queue for mail that nobody is waiting for. A million of these delay no password reset.
pub(crate) const BULK_MAIL: Queue = Queue { name: "coupon_mail", concurrency: 3 };

#[derive(Clone)]
pub struct MailText {
    pub subject: String,
    pub body: String,
}

impl MailText {
    /// Makes a mail from the installation itself. `id` must be the same each time that it is tried.
    pub(crate) fn addressed(self, id: String, to: String) -> Mail {
        let Self { subject, body } = self;
        Mail { id, to, from_name: None, subject, body, unsubscribe_link: None }
    }
}

pub(crate) async fn send(cx: &NotifyContext, mail: Mail) -> Result<Next> {
    cx.mailer.send(mail).await
}

/// Returns how long one node takes to send this many mails.
pub(crate) fn time_to_send(cx: &NotifyContext, mails: u32) -> Duration {
    cx.mailer.time_for(mails)
}
