//! Drafts the mail or the text that carries a code, when its turn comes.

use std::sync::Arc;

use dibs_domain::{contact::Contact, locale::Locale};
use dibs_infra::{Result, db, jobs::Registry, mailer::Mail};

use super::{
    code,
    jobs::{Delivery, MailCode, TextCode},
    requests::CodeSender,
    store,
};
use crate::{
    identity::context::IdentityContext,
    notify::{
        mail::MailText,
        messages::{self, Draft},
        texts::Text,
    },
};

/// What a code's message says. It is the same whether or not the recipient has an account.
pub struct CodeMessage<'a> {
    pub language: Locale,
    pub shop: Option<&'a CodeSender>,
    pub digits: &'a str,
    /// How long the code still works, since it may have waited in the queue.
    pub minutes: i64,
}

/// Writes the messages that carry a code. The code must be the only run of six digits in the mail's
/// subject, and in the text.
pub trait CodeMail: Send + Sync {
    fn code_mail(&self, message: &CodeMessage) -> MailText;
    fn code_text(&self, message: &CodeMessage) -> String;
}

pub fn register(registry: &mut Registry, cx: &Arc<IdentityContext>, texts: Arc<dyn CodeMail>) {
    let writing = &(cx.clone(), texts);
    messages::handle(registry, &cx.notify, writing, |(cx, texts), job: MailCode| async move {
        draft(&cx, &*texts, job.delivery).await
    });
    messages::handle(registry, &cx.notify, writing, |(cx, texts), job: TextCode| async move {
        draft(&cx, &*texts, job.delivery).await
    });
    registry.sweep(store::SWEEP_CODES);
}

/// Drafts the message, unless the code no longer works or would expire before it could be typed.
async fn draft(cx: &IdentityContext, texts: &dyn CodeMail, delivery: Delivery) -> Result<Draft> {
    let Delivery { code: row, number: sending, language, shop } = delivery;
    let mut conn = cx.infra.db.conn().await?;
    let (found, now) = (store::among(&mut conn, &[row]).await?.pop(), db::now(&mut conn).await?);
    let Some(found) = found.filter(|it| it.is_live(now)) else { return Ok(Draft::Needless) };
    let minutes = (found.time_left(now).as_secs() + 30) / 60;
    if minutes == 0 {
        return Ok(Draft::Needless);
    }
    let (id, digits) =
        (format!("code-{row}-{sending}"), code::digits(&cx.infra.secret, &found.seed));
    let message = CodeMessage { language, shop: shop.as_ref(), digits: &digits, minutes };
    let holder = found.to.holder();
    Ok(match found.to {
        Contact::Email(address) => {
            let mail = texts.code_mail(&message).addressed(id, address);
            let from_name = shop.map(|shop| shop.name);
            Draft::Mail(holder, Box::new(Mail { from_name, ..mail }))
        }
        Contact::Phone(number) => {
            let body = texts.code_text(&message);
            let text = Text::code(id, number, body, digits, shop.map(|shop| shop.id));
            Draft::Text(holder, Box::new(text))
        }
    })
}
