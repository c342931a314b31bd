//! Stripe's events: which of them Dibs asks for, their signature, and what they say.

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::Value;
use sha2::Sha256;

use crate::payments::provider::{Change, Event};

const COMPLETED: &str = "checkout.session.completed";
pub const ABOUT_PAGES: [&str; 2] = [COMPLETED, "checkout.session.expired"];
pub const ABOUT_PAYMENTS: [&str; 7] = [
    "charge.refunded",
    "refund.created",
    "refund.updated",
    "refund.failed",
    "charge.dispute.created",
    "charge.dispute.updated",
    "charge.dispute.closed",
];
const MAX_AGE_SECONDS: u64 = 300;

/// True if a `Stripe-Signature` header is recent, and any of its `v1` signatures is the body's.
pub fn is_signed(secret: &str, header: &str, body: &[u8], now: Timestamp) -> bool {
    let values = |name: &'static str| {
        header.split(',').filter_map(move |field| field.trim().strip_prefix(name))
    };
    let is_recent = |time: &&str| {
        time.parse().is_ok_and(|time: i64| time.abs_diff(now.as_second()) <= MAX_AGE_SECONDS)
    };
    let Some(time) = values("t=").next().filter(is_recent) else { return false };
    let mut mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("any length will do");
    mac.update(format!("{time}.").as_bytes());
    mac.update(body);
    let mut signatures = values("v1=").filter_map(|signature| hex::decode(signature).ok());
    signatures.any(|signature| mac.clone().verify_slice(&signature).is_ok())
}

pub fn read(event: &Value) -> Option<Event> {
    let (kind, object) = (event["type"].as_str()?, &event["data"]["object"]);
    if ABOUT_PAGES.contains(&kind) {
        let is_completed = kind == COMPLETED;
        return Some(Event::Page { id: object["id"].as_str()?.to_owned(), is_completed });
    }
    let reference = object["payment_intent"].as_str().filter(|_| ABOUT_PAYMENTS.contains(&kind))?;
    let status = object["status"].as_str().unwrap_or_default();
    let is_dispute = kind.starts_with("charge.dispute.");
    let is_failed_refund = kind == "refund.failed" || matches!(status, "failed" | "canceled");
    Some(Event::Payment(Change { reference: reference.to_owned(), is_dispute, is_failed_refund }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stripe_signature_counts_only_for_its_body_its_secret_and_five_minutes() {
        let signature = "c89214b5b5da833daed6f0b8c5bb6bd58cea9022bd80ccc78230f3942d632925";
        let header = format!("t=1700000000,v1=00,v0=11, v1={signature}");
        let check = |secret, body: &str, age: i64| {
            let now = Timestamp::from_second(1_700_000_000 + age).unwrap();
            is_signed(secret, &header, body.as_bytes(), now)
        };
        assert!(check("whsec_test", r#"{"id":"evt_1"}"#, 300));
        assert!(!check("whsec_test", r#"{"id":"evt_1"}"#, 301));
        assert!(!check("whsec_test", r#"{"id":"evt_2"}"#, 0));
        assert!(!check("test", r#"{"id":"evt_1"}"#, 0));
    }
}
