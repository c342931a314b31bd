//! The commands and quotes that wait in the queues, and their results.

use dibs_domain::{
    cart::Cart,
    holder::Actor,
    redemption::{Redemption, Refund, ReturnedLine},
    reference::Reference,
};
use serde::Serialize;

use super::guesses::Guesser;

/// A change to one redemption, as it waits in its shop's queue.
#[derive(Clone)]
pub struct Command {
    /// The redemption's reference.
    pub reference: Reference,
    pub verb: Verb,
    pub actor: Actor,
    /// The request's `Idempotency-Key`, if it had one.
    pub key: Option<String>,
    pub attempt: Attempt,
}

/// Says whether a request has already waited for the shop's due holds to be expired.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    First,
    Last,
}

impl Command {
    /// Returns the command that expires a hold whose time is up.
    pub fn lapse(reference: Reference) -> Self {
        Self {
            reference,
            verb: Verb::Lapse,
            actor: Actor::System,
            key: None,
            attempt: Attempt::Last,
        }
    }

    /// Says what must be loaded to decide this command.
    pub fn lookup(&self) -> Lookup<'_> {
        let (cart, may_free) =
            (self.verb.cart().map(|(cart, _)| cart), !matches!(self.verb, Verb::Confirm { .. }));
        Lookup { reference: Some(&self.reference), cart, may_free }
    }

    /// Returns the idempotency key, and the parts of the request that a repeat must match.
    pub fn keyed(&self) -> (Option<&str>, impl Serialize) {
        let total = if let Verb::Confirm { total } = self.verb { Some([total]) } else { None };
        (self.key.as_deref(), ("redemption", &self.reference, total))
    }
}

/// What a command does to its redemption.
#[derive(Clone)]
pub enum Verb {
    /// Holds the cart's coupons for `seconds`.
    Hold {
        cart: Cart,
        guesser: Guesser,
        seconds: u32,
    },
    /// Holds and confirms in one step, at the till.
    Redeem {
        cart: Cart,
        guesser: Guesser,
    },
    /// Confirms a hold. If `total` is given, it must equal the hold's.
    Confirm {
        total: Option<i64>,
    },
    Release,
    /// Stores the expiry of a hold whose time is already up.
    Lapse,
    /// Refunds lines. `reference` is the refund's own.
    Refund {
        reference: Reference,
        lines: Vec<ReturnedLine>,
    },
    /// Undoes a redemption made at the till.
    Undo,
}

/// The result of a command.
pub struct Outcome {
    pub redemption: Redemption,
    /// The refund, if the command was one.
    pub refund: Option<Refund>,
    /// Whether the command created the redemption or, for a refund, the refund.
    pub is_new: bool,
}

impl Verb {
    /// Returns the cart of a command that has one, and whom its wrong codes count against.
    pub fn cart(&self) -> Option<(&Cart, &Guesser)> {
        match self {
            Self::Hold { cart, guesser, .. } | Self::Redeem { cart, guesser } => {
                Some((cart, guesser))
            }
            _ => None,
        }
    }
}

/// Names what must be loaded into the working set for one command or quote.
pub struct Lookup<'a> {
    pub reference: Option<&'a Reference>,
    pub cart: Option<&'a Cart>,
    /// Whether the redemption's uses of public codes and automatic offers may be given back, in which
    /// case their counts are needed too.
    pub may_free: bool,
}

/// A request for a price, as it waits in its shop's queue.
#[derive(Clone)]
pub struct QuoteRequest {
    pub cart: Cart,
    /// The caller's own redemption. The coupons that it holds count as free.
    pub own: Option<Reference>,
    pub guesser: Guesser,
}
