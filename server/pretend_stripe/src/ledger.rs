//! What the stand-in remembers of each payment page and its money, and how Stripe shows that.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::params::Metadata;

/// A Checkout Session, which is one payment page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Session {
    pub id: String,
    pub url: String,
    pub is_live: bool,
    /// The amount is in Stripe's minor units, and the currency in lower case.
    pub amount: i64,
    pub currency: String,
    /// The name of what is bought.
    pub name: String,
    pub reference: Option<String>,
    pub locale: Option<String>,
    pub metadata: Metadata,
    pub payment_metadata: Metadata,
    pub success_url: String,
    pub cancel_url: Option<String>,
    pub created: i64,
    pub expires_at: i64,
    pub is_expired: bool,
    pub payment: Option<Payment>,
}

/// A PaymentIntent with its one Charge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Payment {
    pub id: String,
    pub refunds: Vec<Refund>,
    /// The status of each of its disputes, oldest first, such as `needs_response`, `won` or `lost`.
    /// That of an inquiry starts with `warning_`.
    #[serde(default)]
    pub disputes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refund {
    pub id: String,
    pub amount: i64,
    /// It is `pending`, `succeeded` or `failed`.
    pub status: String,
    pub metadata: Metadata,
    pub created: i64,
}

pub fn new_id(prefix: &str) -> String {
    format!("{prefix}_{:032x}", rand::random::<u128>())
}

pub fn now() -> i64 {
    Timestamp::now().as_second()
}

impl Session {
    pub fn status(&self) -> &'static str {
        match (&self.payment, self.is_expired) {
            (Some(_), _) => "complete",
            (None, true) => "expired",
            (None, false) => "open",
        }
    }

    pub fn refunds(&self) -> &[Refund] {
        self.payment.as_ref().map(|payment| payment.refunds.as_slice()).unwrap_or_default()
    }

    /// Returns what has gone back to the buyer, or is on its way.
    pub fn refunded(&self) -> i64 {
        self.refunds().iter().filter(|it| it.status != "failed").map(|it| it.amount).sum()
    }

    /// Returns what the buyer has paid and has not been refunded.
    pub fn kept(&self) -> i64 {
        if self.payment.is_some() { self.amount - self.refunded() } else { 0 }
    }

    /// Returns the address to which a buyer who has paid is sent.
    pub fn return_url(&self) -> String {
        self.success_url.replace("{CHECKOUT_SESSION_ID}", &self.id)
    }

    pub(crate) fn disputes(&self) -> &[String] {
        self.payment.as_ref().map(|payment| payment.disputes.as_slice()).unwrap_or_default()
    }

    /// Returns the id of the payment's PaymentIntent (`pi`), Charge (`ch`) or Dispute (`dp`).
    pub(crate) fn id_of(&self, prefix: &str) -> Option<String> {
        Some(self.payment.as_ref()?.id.replacen("pi", prefix, 1))
    }

    pub(crate) fn json(&self) -> Value {
        json!({
            "id": self.id, "object": "checkout.session", "mode": "payment", "livemode": self.is_live,
            "status": self.status(), "url": (self.status() == "open").then_some(&self.url),
            "payment_status": if self.payment.is_some() { "paid" } else { "unpaid" },
            "payment_intent": self.id_of("pi"), "amount_total": self.amount, "currency": self.currency,
            "client_reference_id": self.reference, "metadata": self.metadata, "locale": self.locale,
            "success_url": self.success_url, "cancel_url": self.cancel_url,
            "created": self.created, "expires_at": self.expires_at,
        })
    }

    pub(crate) fn charge_json(&self) -> Value {
        json!({
            "id": self.id_of("ch"), "object": "charge", "livemode": self.is_live, "status": "succeeded",
            "payment_intent": self.id_of("pi"), "amount": self.amount, "currency": self.currency,
            "paid": true, "amount_refunded": self.refunded(), "refunded": self.kept() == 0,
            "disputed": !self.disputes().is_empty(), "metadata": self.payment_metadata,
        })
    }

    pub(crate) fn disputes_json(&self) -> Vec<Value> {
        let show = |(index, status): (usize, &String)| {
            json!({
                "id": self.id_of("dp").map(|id| format!("{id}{index}")), "object": "dispute",
                "livemode": self.is_live, "reason": "general", "status": status, "amount": self.amount,
                "currency": self.currency, "charge": self.id_of("ch"), "payment_intent": self.id_of("pi"),
            })
        };
        self.disputes().iter().enumerate().map(show).collect()
    }

    pub(crate) fn refund_json(&self, refund: &Refund) -> Value {
        json!({
            "id": refund.id, "object": "refund", "status": refund.status, "amount": refund.amount,
            "currency": self.currency, "charge": self.id_of("ch"), "payment_intent": self.id_of("pi"),
            "metadata": refund.metadata, "created": refund.created,
        })
    }
}
