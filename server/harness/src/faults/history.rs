//! Sends the fault run's requests, and records each one with every answer that it got.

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

/// An operation's kind tells the checks what it should have done, and which answers are allowed.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The request must never be refused: a merchant's set-up call or a request for a ticket, say.
    MustSucceed,
    /// A shopper claims from a drop, or orders from an offer. `claimable` is the id of either.
    Claim {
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
    /// The shop releases a hold. The release is not final if an earlier attempt at that hold may
    /// still arrive, and hold the coupon again.
    Release {
        reference: String,
        is_final: bool,
    },
    Deduct {
        sku: String,
        reference: String,
    },
    /// A visitor loads a public page that both nodes have served before, so it must not fail.
    Page,
    /// The list that is fetched must contain this coupon. It is either the winner's wallet, at the
    /// node that has just reported the win, or the shop's list of coupons a little later.
    CouponList {
        coupon: String,
    },
    /// The request uses a session whose sign-out was acknowledged at least five seconds earlier, so
    /// it must be refused.
    EndedSession,
}

/// An operation is one logical request, with every attempt that was made to send it.
pub struct Operation {
    pub kind: Kind,
    pub call: Call,
    pub attempts: RefCell<Vec<Attempt>>,
}

/// An attempt is one sending of an operation to one node.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub node: usize,
    pub sent: Instant,
    pub ended: Instant,
    pub answer: Answer,
}

#[derive(Default)]
pub struct History(RefCell<Vec<Rc<Operation>>>);

impl Operation {
    /// Returns the body of the first successful answer.
    pub fn success(&self) -> Option<Value> {
        self.attempts.borrow().iter().find_map(|attempt| attempt.answer.body().cloned())
    }

    /// Returns true if the run may replay this operation, which must then change nothing. A hold is
    /// not repeatable: after a release, the same request would make a new hold.
    pub fn is_repeatable(&self) -> bool {
        !matches!(self.kind, Kind::MustSucceed | Kind::Hold | Kind::Page | Kind::CouponList { .. })
    }
}

impl History {
    pub fn add(&self, kind: Kind, call: Call) -> Rc<Operation> {
        let operation = Rc::new(Operation { kind, call, attempts: RefCell::default() });
        self.0.borrow_mut().push(operation.clone());
        operation
    }

    pub fn all(&self) -> Vec<Rc<Operation>> {
        self.0.borrow().clone()
    }

    /// Picks at random one of the latest `among` operations that satisfies `is_wanted`. It gives up
    /// after 50 tries.
    pub fn pick(
        &self,
        rng: &mut StdRng,
        among: usize,
        is_wanted: impl Fn(&Operation) -> bool,
    ) -> Option<Rc<Operation>> {
        let all = self.0.borrow();
        let draws =
            (0..50).map(|_| &all[rng.random_range(all.len().saturating_sub(among)..all.len())]);
        draws.into_iter().find(|operation| is_wanted(operation)).cloned()
    }
}

impl Run<'_> {
    /// Sends an operation once to one node, and records the answer.
    pub async fn attempt(&self, operation: &Operation, node: usize, rng: &mut StdRng) -> Answer {
        let (address, sent) = (self.cluster.address(node), Instant::now());
        let mut answer = Answer::NoResponse;
        if self.are_hanging_up.get() && rng.random_bool(0.4) {
            let missing = if rng.random_bool(0.25) { rng.random_range(1..40) } else { 0 };
            let wait = Duration::from_micros(rng.random_range(0..8_000));
            _ = client::hang_up(&address, &operation.call, missing, wait).await;
        } else {
            answer = self.client.send(&address, &operation.call).await;
        }
        // To save memory, the body of a page or a list is replaced by whether it was correct.
        match (&operation.kind, &mut answer) {
            (Kind::Page, Answer::Success(_, body)) => {
                let is_signed_out = body.as_str().is_none_or(|page| page.contains("/sign-in"));
                *body = (is_signed_out == operation.call.cookie.is_empty()).into();
            }
            (Kind::CouponList { coupon }, Answer::Success(_, body)) => {
                *body = body.to_string().contains(coupon).into()
            }
            _ => {}
        }
        let attempt = Attempt { node, sent, ended: Instant::now(), answer: answer.clone() };
        operation.attempts.borrow_mut().push(attempt);
        answer
    }

    /// Sends an operation as a shopper would: to either node, retrying a few times while the
    /// outcome is unknown, and then giving up.
    pub async fn send_with_retries(&self, operation: &Operation, rng: &mut StdRng) -> Answer {
        loop {
            let answer = self.attempt(operation, rng.random_range(0..2), rng).await;
            if answer.is_known() || rng.random_bool(0.3) {
                return answer;
            }
            sleep(PAUSE).await;
        }
    }

    /// Retries an operation until its outcome is known, at `node` or, with `None`, at either node.
    pub async fn send_until_known(
        &self,
        operation: &Operation,
        node: Option<usize>,
        rng: &mut StdRng,
    ) -> Result<Answer> {
        for _ in 0..MAX_TRIES {
            let answer = self.attempt(operation, node.unwrap_or(rng.random_range(0..2)), rng).await;
            if answer.is_known() {
                return Ok(answer);
            }
            sleep(PAUSE).await;
        }
        bail!("{} {} never got a known outcome", operation.call.method, operation.call.path)
    }

    /// Retries a call until its outcome is known, and returns the body. A refusal is an error.
    pub async fn expect_success(
        &self,
        call: Call,
        node: Option<usize>,
        rng: &mut StdRng,
    ) -> Result<Value> {
        let operation = self.history.add(Kind::MustSucceed, call);
        match self.send_until_known(&operation, node, rng).await? {
            Answer::Success(_, body) => Ok(body),
            other => bail!("{} {} answered {other:?}", operation.call.method, operation.call.path),
        }
    }
}
