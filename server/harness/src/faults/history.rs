//! Records each request of the fault run with every answer that it got.

use std::{cell::RefCell, rc::Rc};

use rand::{RngExt, rngs::StdRng};
use serde_json::Value;
use tokio::time::Instant;

use super::client::{Answer, Call};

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
    /// The request uses a session whose end, by a sign-out or a guest's sign-in, was acknowledged at
    /// least five seconds earlier, so it must be refused.
    EndedSession,
    /// A guest asks for a sign-in code. Each attempt that arrives makes another.
    CodeRequest,
    /// A guest signs in with the right code. Only the first attempt that arrives succeeds.
    SignIn,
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
    pub fn new(kind: Kind, call: Call) -> Self {
        Self { kind, call, attempts: RefCell::default() }
    }

    /// Returns the body of the first successful answer.
    pub fn success(&self) -> Option<Value> {
        self.attempts.borrow().iter().find_map(|attempt| attempt.answer.body().cloned())
    }

    /// Returns true if the run may replay this operation, which must then change nothing. A hold is
    /// not repeatable: after a release, the same request would make a new hold.
    pub fn is_repeatable(&self) -> bool {
        !matches!(
            self.kind,
            Kind::MustSucceed
                | Kind::Hold
                | Kind::Page
                | Kind::CouponList { .. }
                | Kind::CodeRequest
                | Kind::SignIn
        )
    }
}

impl History {
    pub fn add(&self, kind: Kind, call: Call) -> Rc<Operation> {
        self.record(Operation::new(kind, call))
    }

    /// Adds an operation with the attempts that it has had so far.
    pub fn record(&self, operation: Operation) -> Rc<Operation> {
        let operation = Rc::new(operation);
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
