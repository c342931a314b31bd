//! Records what became of the guests of one mailbox, for the checks on joining.

use std::rc::Rc;

use tokio::time::Instant;

use super::history::Operation;

/// A person has one mailbox, and grabs from one drop in three browsers.
pub struct Person {
    /// This is the drop's limit.
    pub per_person: u64,
    /// The first two prove the same address, and the third a `+tag` of it.
    pub browsers: [Browser; 3],
}

/// A browser starts as a guest, and then signs in with a code.
pub struct Browser {
    pub address: String,
    /// This is the id of its guest.
    pub guest: String,
    /// This is the id of the account that the code opened.
    pub account: String,
    /// This is the cookie of that account's session.
    pub cookie: String,
    /// The sign-in was acknowledged at this time.
    pub signed_in_at: Instant,
    /// These are its claims from before and after the sign-in.
    pub claims: Vec<Rc<Operation>>,
}

impl Browser {
    /// Returns true if its guest joined an account that was there before, and did not become one.
    pub fn has_joined(&self) -> bool {
        self.account != self.guest
    }
}
