//! Sends the operator's test message, past the queue.

use dibs_domain::{contact::Contact, text_kind::TextKind};
use dibs_infra::{Result, TestAnswer, rate_counters, sms::Sms};

use super::applying;
use crate::notify::{context::NotifyContext, mail::MailText, texts};

/// The most tests in a rate counter's window. The daily caps on texts do not count them.
const MAX_TESTS: u32 = 20;
const COUNTER: &str = "test messages";

/// Mails `text` to an address, or texts its subject to a number. Calls to this node with the same
/// `key` share one message.
pub async fn test(
    cx: &NotifyContext,
    to: Contact,
    text: MailText,
    key: Option<&str>,
) -> Result<TestAnswer> {
    applying::refresh(cx).await?;
    let id = format!("test-{:016x}", rand::random::<u64>());
    let key = (to.clone(), key.unwrap_or(&id).to_owned());
    cx.providers.answers.get(key, Box::pin(send(cx, id, to, text))).await
}

async fn send(cx: &NotifyContext, id: String, to: Contact, text: MailText) -> Result<TestAnswer> {
    let counters = &cx.infra.rate_counters;
    if counters.counts(&[COUNTER]).await.into_iter().any(|count| count >= MAX_TESTS) {
        return Err(rate_counters::refusal().into());
    }
    counters.add(COUNTER).await;
    match to {
        Contact::Email(to) => cx.mailer.test(text.addressed(id, to)).await,
        Contact::Phone(to) => {
            // There may be no shop yet, so only the operator's own list of countries limits a test.
            texts::check_number(cx, &to, dibs_lists::mobile_country(&to)).await?;
            // A sign-in code is the one kind of text that every provider can send.
            let code: u32 = rand::random_range(100_000..1_000_000);
            let variables = vec![("code", code.to_string())];
            cx.sms.test(&Sms { id, to, kind: TextKind::Code, body: text.subject, variables }).await
        }
    }
}
