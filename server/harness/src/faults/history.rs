//! Everything that was asked, and every answer.

use std::{cell::RefCell, rc::Rc, time::Duration};

use anyhow::{Result, bail};
use rand::{RngExt, rngs::StdRng};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{
    Run,
    client::{self, Answer, Call},
};

const PAUSE: Duration = Duration::from_millis(200);
const MAX_TRIES: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// By the merchant, and tickets: these must simply succeed.
    Plain,
    /// A claim on a drop, or an order on an offer.
    Grab {
        claimable: String,
        is_order: bool,
        quantity: u64,
    },
    Pay {
        order: String,
    },
    Cancel {
        order: String,
    },
    Hold,
    Confirm {
        reference: String,
        code: String,
    },
    /// It is not final if an earlier try of its hold may still arrive, and hold the coupon anew.
    Release {
        reference: String,
        is_final: bool,
    },
    Deduct {
        sku: String,
        reference: String,
    },
    /// A public page that both nodes have shown.
    Page,
    /// A list that must have this coupon: a wallet at the node that has just told of it, or later the shop's.
    Wallet {
        coupon: String,
    },
    /// With a session whose end was acknowledged five seconds or more before.
    Ended,
}

/// One thing that somebody wants, asked for any number of times.
pub struct Intent {
    pub kind: Kind,
    pub call: Call,
    pub attempts: RefCell<Vec<Attempt>>,
}

#[derive(Clone, Debug)]
pub struct Attempt {
    pub node: usize,
    pub sent: Instant,
    pub ended: Instant,
    pub answer: Answer,
}

#[derive(Default)]
pub struct History(RefCell<Vec<Rc<Intent>>>);

impl Intent {
    /// What the first success said.
    pub fn success(&self) -> Option<Value> {
        self.attempts.borrow().iter().find_map(|attempt| attempt.answer.body().cloned())
    }

    /// Whether asking again must change nothing. A hold that was released would be made anew.
    pub fn is_repeatable(&self) -> bool {
        !matches!(self.kind, Kind::Plain | Kind::Hold | Kind::Page | Kind::Wallet { .. })
    }
}

impl History {
    pub fn add(&self, kind: Kind, call: Call) -> Rc<Intent> {
        let intent = Rc::new(Intent { kind, call, attempts: RefCell::default() });
        self.0.borrow_mut().push(intent.clone());
        intent
    }

    pub fn all(&self) -> Vec<Rc<Intent>> {
        self.0.borrow().clone()
    }

    /// One of the latest `among` that `is_wanted`, if a few draws find one.
    pub fn pick(
        &self,
        rng: &mut StdRng,
        among: usize,
        is_wanted: impl Fn(&Intent) -> bool,
    ) -> Option<Rc<Intent>> {
        let all = self.0.borrow();
        let draws =
            (0..50).map(|_| &all[rng.random_range(all.len().saturating_sub(among)..all.len())]);
        draws.into_iter().find(|intent| is_wanted(intent)).cloned()
    }
}

impl Run<'_> {
    pub async fn attempt(&self, intent: &Intent, node: usize, rng: &mut StdRng) -> Answer {
        let (address, sent) = (self.cluster.address(node), Instant::now());
        let mut answer = Answer::Silence;
        if self.are_hanging_up.get() && rng.random_bool(0.4) {
            let missing = if rng.random_bool(0.25) { rng.random_range(1..40) } else { 0 };
            let wait = Duration::from_micros(rng.random_range(0..8_000));
            _ = client::hang_up(&address, &intent.call, missing, wait).await;
        } else {
            answer = self.client.send(&address, &intent.call).await;
        }
        // Of a page or a wallet, only whether it was right is worth the memory.
        match (&intent.kind, &mut answer) {
            (Kind::Page, Answer::Success(_, body)) => {
                let is_signed_out = body.as_str().is_none_or(|page| page.contains("/sign-in"));
                *body = (is_signed_out == intent.call.cookie.is_empty()).into();
            }
            (Kind::Wallet { coupon }, Answer::Success(_, body)) => {
                *body = body.to_string().contains(coupon).into()
            }
            _ => {}
        }
        let attempt = Attempt { node, sent, ended: Instant::now(), answer: answer.clone() };
        intent.attempts.borrow_mut().push(attempt);
        answer
    }

    /// As a shopper would: at either node, and a few times before giving up.
    pub async fn ask(&self, intent: &Intent, rng: &mut StdRng) -> Answer {
        loop {
            let answer = self.attempt(intent, rng.random_range(0..2), rng).await;
            if answer.is_known() || rng.random_bool(0.3) {
                return answer;
            }
            sleep(PAUSE).await;
        }
    }

    /// Until the outcome is known, at one node or at either.
    pub async fn insist(
        &self,
        intent: &Intent,
        node: Option<usize>,
        rng: &mut StdRng,
    ) -> Result<Answer> {
        for _ in 0..MAX_TRIES {
            let answer = self.attempt(intent, node.unwrap_or(rng.random_range(0..2)), rng).await;
            if answer.is_known() {
                return Ok(answer);
            }
            sleep(PAUSE).await;
        }
        bail!("{} {} never got a known outcome", intent.call.method, intent.call.path)
    }

    /// For what must succeed.
    pub async fn must(&self, call: Call, node: Option<usize>, rng: &mut StdRng) -> Result<Value> {
        let intent = self.history.add(Kind::Plain, call);
        match self.insist(&intent, node, rng).await? {
            Answer::Success(_, body) => Ok(body),
            other => bail!("{} {} answered {other:?}", intent.call.method, intent.call.path),
        }
    }
}
