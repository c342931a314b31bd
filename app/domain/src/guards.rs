//! What a drop or a sale requires of a shopper before it gives a ticket.

use serde::{Deserialize, Serialize};

use crate::{
    account::AccountKind,
    draw::Allocation,
    id::MemberListId,
    refusal::{Reason, Refusal},
    who::Who,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guards {
    // Stored versions are hashes of guards that were written without this field and the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub who: Who,
    /// The list that a shopper must be on. Checked guards have one exactly if `who` is `members`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member_list: Option<MemberListId>,
    /// Asks for a verified email address besides what `who` asks for.
    pub verified_only: bool,
    /// Each ticket takes a solved challenge.
    pub proof_of_work: bool,
}

fn is_default(who: &Who) -> bool {
    *who == Who::default()
}

impl Guards {
    /// Makes guards from the API's optional fields. [`Self::check`] validates them.
    pub fn new(
        who: Option<Who>,
        member_list: Option<MemberListId>,
        verified_only: Option<bool>,
        proof_of_work: Option<bool>,
    ) -> Self {
        Self {
            who: who.unwrap_or_default(),
            member_list,
            verified_only: verified_only == Some(true),
            proof_of_work: proof_of_work == Some(true),
        }
    }

    /// Turns on `verified_only` for a draw that could not otherwise know its winners.
    pub fn under(self, allocation: Allocation) -> Self {
        let is_implied = self.who.implies_verified_only(allocation);
        Self { verified_only: self.verified_only || is_implied, ..self }
    }

    /// Checks that a list goes with `members` and with nothing else, and returns the guards as they
    /// are [under](Self::under) `allocation`.
    pub fn check(self, allocation: Allocation) -> Result<Self, Refusal> {
        match (self.who == Who::Members, self.member_list) {
            (true, None) => Err(Reason::NeedsMemberList.at("member_list_id")),
            (false, Some(_)) => Err(Reason::OnlyForMembers.at("member_list_id")),
            _ => Ok(self.under(allocation)),
        }
    }

    /// Returns guards that admit the same people, with `verified_only` folded into `who` wherever
    /// `email` says the same.
    pub fn simplified(self) -> Self {
        match self.who {
            Who::Anyone | Who::Account | Who::Email if self.verified_only => {
                Self { who: Who::Email, verified_only: false, ..self }
            }
            _ => self,
        }
    }

    /// True if a shopper must have a verified email address.
    pub fn needs_email(self) -> bool {
        self.who == Who::Email || self.verified_only
    }

    /// Returns what a shopper must still prove, or `None` if they have proved enough. `has_email`
    /// and `has_phone` are about verified ones. The caller checks the member list itself.
    pub fn needs(self, kind: AccountKind, has_email: bool, has_phone: bool) -> Option<Who> {
        let is_full = kind == AccountKind::Full;
        let (has_email, has_phone) = (is_full && has_email, is_full && has_phone);
        let who = self.simplified().who;
        let is_met = match who {
            Who::Anyone => true,
            Who::Account => kind != AccountKind::Guest,
            Who::Email => has_email,
            Who::Phone => has_phone,
            Who::Members => has_email || has_phone || matches!(kind, AccountKind::Customer(_)),
        };
        match is_met {
            true => (self.verified_only && !has_email).then_some(Who::Email),
            false => Some(who),
        }
    }

    /// Returns the names of what shoppers are told about these guards, such as `who-phone`.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let simplified = self.simplified();
        let who = match simplified.who {
            Who::Anyone => "who-anyone",
            Who::Account => "who-account",
            Who::Email => "who-email",
            Who::Phone => "who-phone",
            Who::Members => "who-members",
        };
        std::iter::once(who).chain(simplified.switches())
    }

    /// Returns the names of the switches that are on, which are also the names of their checkboxes.
    pub fn switches(self) -> impl Iterator<Item = &'static str> {
        let all = [("verified_only", self.verified_only), ("proof_of_work", self.proof_of_work)];
        all.into_iter().filter_map(|(name, is_on)| is_on.then_some(name))
    }
}
