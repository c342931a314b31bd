//! One Stripe account, and the steps in the life of its payments, each with its events.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    delivery::Message,
    error::{Error, Result},
    ledger::{Payment, Refund, Session, new_id, now},
    limits::{IdempotencyKeys, RateLimit},
    params::Metadata,
};

/// The only version of the API that the stand-in speaks.
pub const VERSION: &str = "2026-12-16.endive";

/// Its sessions are never removed, so the index of one stays good.
#[derive(Default, Serialize, Deserialize)]
pub struct Account {
    pub name: String,
    pub is_live: bool,
    pub sessions: Vec<Session>,
    pub endpoints: Vec<Endpoint>,
    pub events: Vec<Value>,
    /// The messages that the latest change has caused, which are yet to be sent.
    #[serde(skip)]
    pub outbox: Vec<Message>,
    #[serde(skip)]
    pub idempotency_keys: IdempotencyKeys,
    #[serde(skip)]
    pub rate_limit: RateLimit,
}

#[derive(Serialize, Deserialize)]
pub struct Endpoint {
    pub id: String,
    pub url: String,
    pub secret: String,
    pub kinds: Vec<String>,
}

impl Account {
    /// Returns the index of a session, which it first expires if its time is up.
    pub fn find(&mut self, id: &str) -> Result<usize> {
        let index = self.sessions.iter().rposition(|session| session.id == id);
        let index = index.ok_or_else(|| Error::missing(id))?;
        if self.sessions[index].expires_at <= now() {
            _ = self.expire(index);
        }
        Ok(index)
    }

    /// Returns the index of the session that a PaymentIntent has paid.
    pub fn find_payment(&self, id: &str) -> Result<usize> {
        let is_it = |session: &Session| session.payment.as_ref().is_some_and(|it| it.id == id);
        let index = self.sessions.iter().rposition(is_it);
        index.ok_or_else(|| Error::invalid("payment_intent", "not found").code("resource_missing"))
    }

    pub fn pay(&mut self, index: usize) -> Result<()> {
        let payment = Payment { id: new_id("pi"), refunds: Vec::new(), disputes: Vec::new() };
        self.open_session(index)?.payment = Some(payment);
        self.announce("checkout.session.completed", self.sessions[index].json());
        Ok(())
    }

    pub fn expire(&mut self, index: usize) -> Result<()> {
        self.open_session(index)?.is_expired = true;
        self.announce("checkout.session.expired", self.sessions[index].json());
        Ok(())
    }

    /// Refunds an amount, or else all that is left, and returns the refund as Stripe shows it.
    pub fn refund(
        &mut self,
        index: usize,
        amount: Option<i64>,
        status: &str,
        metadata: Metadata,
    ) -> Result<Value> {
        let session = &self.sessions[index];
        let amount = amount.unwrap_or(session.kept());
        if session.kept() == 0 {
            return Err(Error::new(400, "It has been refunded.").code("charge_already_refunded"));
        } else if session.disputes().iter().any(|it| it != "won" && !it.starts_with("warning_")) {
            return Err(Error::new(400, "It has been charged back.").code("charge_disputed"));
        } else if amount > session.kept() {
            return Err(Error::invalid("amount", "more than is left").code("amount_too_large"));
        }
        let refund =
            Refund { id: new_id("re"), amount, status: status.into(), metadata, created: now() };
        let shown = session.refund_json(&refund);
        self.payment(index)?.refunds.push(refund);
        self.announce("refund.created", shown.clone());
        self.announce("charge.refunded", self.sessions[index].charge_json());
        Ok(shown)
    }

    /// Gives a payment's latest refund a new status. One that has succeeded can still fail.
    pub fn update_refund(&mut self, index: usize, status: &str) -> Result<()> {
        let refund = self.payment(index)?.refunds.last_mut();
        let refund = refund.ok_or_else(|| Error::missing("refund"))?;
        refund.status = status.into();
        let refund = refund.clone();
        let shown = self.sessions[index].refund_json(&refund);
        if status == "failed" {
            self.announce("refund.failed", shown.clone());
        }
        self.announce("refund.updated", shown);
        Ok(())
    }

    /// Gives the dispute that is open a new status, or else opens another.
    pub fn dispute(&mut self, index: usize, status: &str) -> Result<()> {
        let is_closed = |status: &str| ["won", "lost", "warning_closed"].contains(&status);
        let disputes = &mut self.payment(index)?.disputes;
        let kind = match disputes.pop_if(|last| !is_closed(last.as_str())) {
            None => "charge.dispute.created",
            Some(_) if is_closed(status) => "charge.dispute.closed",
            Some(_) => "charge.dispute.updated",
        };
        disputes.push(status.into());
        let shown = self.sessions[index].disputes_json().pop().unwrap_or_default();
        self.announce(kind, shown);
        Ok(())
    }

    fn open_session(&mut self, index: usize) -> Result<&mut Session> {
        let open = self.sessions.get_mut(index).filter(|session| session.status() == "open");
        open.ok_or_else(|| Error::new(400, "The Checkout Session is not open."))
    }

    fn payment(&mut self, index: usize) -> Result<&mut Payment> {
        self.sessions[index].payment.as_mut().ok_or_else(|| Error::missing("payment"))
    }

    fn announce(&mut self, kind: &str, object: Value) {
        let event = json!({
            "id": new_id("evt"), "object": "event", "type": kind, "api_version": VERSION,
            "created": now(), "livemode": self.is_live, "data": { "object": object },
        });
        for Endpoint { url, secret, kinds, .. } in &self.endpoints {
            if kinds.iter().any(|wanted| wanted == kind || wanted == "*") {
                let (url, secret, event) = (url.clone(), secret.clone(), event.clone());
                self.outbox.push(Message { url, secret, event });
            }
        }
        self.events.push(event);
    }
}
