//! Bot protection: what a drop or a sale requires of a shopper before it gives a ticket.

use serde::{Deserialize, Serialize};

use crate::draw::Allocation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Guards {
    /// Only for accounts with a verified email address.
    pub verified_only: bool,
    /// Each ticket takes a solved challenge.
    pub proof_of_work: bool,
}

impl Guards {
    pub fn new(verified_only: Option<bool>, proof_of_work: Option<bool>) -> Self {
        Self {
            verified_only: verified_only == Some(true),
            proof_of_work: proof_of_work == Some(true),
        }
    }

    /// Turns on `verified_only` for a draw, whose winners must be reachable by email.
    pub fn under(self, allocation: Allocation) -> Self {
        Self { verified_only: self.verified_only || allocation == Allocation::Draw, ..self }
    }

    /// Returns the names of the guards that are on, which are also the names of their checkboxes.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let all = [("verified_only", self.verified_only), ("proof_of_work", self.proof_of_work)];
        all.into_iter().filter_map(|(name, is_on)| is_on.then_some(name))
    }
}
