//! What pages, the API and messages share about card payments.

use std::time::Duration;

use dibs_domain::{refusal::Code, text_kind::TextKind};
use dibs_engine::{
    Result,
    goods::{
        orders::OrderDetails,
        payments::{self, Notice, Payment, PaymentMail, Progress, State},
    },
    identity::confirmation::{self, Confirmation},
    notify::{mail::MailText, texts::Wording},
};

use crate::{Language, RequestContext, Texts, mail_html::Brand, sms};

impl RequestContext {
    /// Has a payment page made for the caller's own order, and waits up to `patience` for it.
    pub async fn start_payment(
        &self,
        placed: &OrderDetails,
        patience: Duration,
    ) -> Result<Progress> {
        let order_url = format!("{}/orders/{}", self.site.settings.public_url, placed.order.id);
        payments::start(&self.engine().payments, placed, (self.language.0, order_url), patience)
            .await
    }

    /// Returns proof that the caller owns their account, if they have only just signed in to it.
    pub async fn recent_sign_in(&self) -> Result<Option<Confirmation>> {
        let session = self.session_id().ok_or(Code::Unauthenticated)?;
        confirmation::by_recent_sign_in(&self.engine().identity, session).await
    }
}

impl Language {
    /// Returns the facts of a payment, each with its label's message key.
    pub fn payment_facts(
        self,
        placed: &OrderDetails,
        payment: &Payment,
    ) -> Vec<(&'static str, Option<String>)> {
        let money = |amount| payment.request.currency.exact(amount);
        let paid = placed.order.payment.as_ref();
        let paid =
            paid.filter(|paid| Some(paid.reference.as_str()) == payment.reference.as_deref());
        vec![
            ("paying-for", Some(payment.request.description.clone())),
            ("paying-to", Some(placed.shop.name.clone())),
            ("paying-amount", Some(money(payment.amount))),
            ("paying-refunded", (payment.refunded > 0).then(|| money(payment.refunded))),
            ("paying-time", paid.map(|paid| self.time(paid.time, &placed.shop))),
            ("paying-reference", payment.reference.clone()),
        ]
    }

    /// Tells a buyer why their payment is being refunded and how far that has come, if it is.
    pub fn refund_news(self, payment: &Payment) -> Option<String> {
        let key = match payment.state {
            State::Refunded => "paying-refund-sent",
            State::RefundFailed if payment.is_disputed() => "paying-refund-disputed",
            State::RefundFailed => "paying-refund-failed",
            State::RefundedByHand => "paying-refund-by-hand",
            _ if payment.is_refund_unanswered() => "paying-refund-asking",
            _ => "paying-refund-due",
        };
        self.refund_cause(payment).map(|why| self.fill(key, &[("why", why.into())]))
    }

    fn refund_cause(self, payment: &Payment) -> Option<String> {
        payment.refund_cause.map(|cause| self.say(&format!("paying-cause-{}", <&str>::from(cause))))
    }
}

impl PaymentMail for Texts {
    fn payment(&self, placed: &OrderDetails, payment: &Payment, notice: Notice) -> MailText {
        let (request, language) = (&payment.request, Language(payment.request.language));
        let values = vec![
            ("shop", placed.shop.name.clone()),
            ("name", request.description.clone()),
            ("amount", marked_amount(language, payment)),
            ("code", placed.order.code.spaced()),
            ("reference", payment.reference.clone().unwrap_or_default()),
            ("why", language.refund_cause(payment).unwrap_or_default()),
            ("link", request.order_url.clone()),
        ];
        let key = match notice {
            Notice::Receipt => "card-receipt",
            Notice::Refund => "card-refund",
            Notice::Failure => "card-refund-failed",
        };
        self.write_as(request.language, Some(Brand::of(&placed.shop)), key, values)
    }

    fn refund_text(&self, placed: &OrderDetails, payment: &Payment, notice: Notice) -> Wording {
        let language = Language(payment.request.language);
        let variables = vec![
            ("shop", sms::short(&placed.shop.name)),
            ("name", sms::short(&placed.offer().product.title())),
            ("amount", marked_amount(language, payment)),
        ];
        let links = vec![("link", payment.request.order_url.clone())];
        let message = match notice {
            Notice::Failure => (TextKind::RefundFailed, "sms-refund-failed"),
            _ => (TextKind::Refund, "sms-refund"),
        };
        sms::write(language, message, variables, links)
    }
}

/// Formats a payment's amount, and says so if it was only a test.
fn marked_amount(language: Language, payment: &Payment) -> String {
    let amount = payment.request.currency.exact(payment.amount);
    match payment.is_test {
        true => language.fill("paying-test-amount", &[("amount", amount.into())]),
        false => amount,
    }
}
