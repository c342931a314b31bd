//! A template's life cycle (draft, published, paused, ended), and which edits each stage allows.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::{
    claim::Stock,
    id::{PictureId, ShopId, TemplateId},
    refusal::{Code, Reason, Refusal},
    spec::{Audience, Spec},
};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    utoipa::ToSchema,
)]
#[schema(as = TemplateState)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Draft,
    Published,
    Paused,
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    Publish,
    Pause,
    Resume,
    End,
}

/// The state and the clock together.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumIter, IntoStaticStr, utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Draft,
    Upcoming,
    Open,
    Paused,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Template {
    pub id: TemplateId,
    pub shop: ShopId,
    pub state: State,
    pub spec: Spec,
    #[serde(default)]
    pub photo: Option<PictureId>,
    pub published_at: Option<Timestamp>,
    /// When it last changed. `None` stands for the time at which it was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<Timestamp>,
}

impl State {
    /// Returns the state after `step`. Repeating a step changes nothing, so a retry is safe.
    pub fn after(self, step: Step) -> Result<Self, Refusal> {
        match (self, step) {
            (Self::Draft, Step::Publish) | (Self::Paused, Step::Resume) => Ok(Self::Published),
            (Self::Draft, _) => Err(Code::Conflict.because(Reason::NotPublished)),
            (_, Step::End) => Ok(Self::Ended),
            (Self::Ended, _) => Err(Code::Conflict.because(Reason::AlreadyEnded)),
            (_, Step::Pause) => Ok(Self::Paused),
            (_, Step::Publish | Step::Resume) => Ok(self),
        }
    }
}

impl Phase {
    /// Checks that a shopper may claim in this phase.
    pub fn require_open(self) -> Result<(), Code> {
        match self {
            Self::Open => Ok(()),
            Self::Draft => Err(Code::NotFound),
            Self::Upcoming => Err(Code::NotOpen),
            Self::Paused => Err(Code::Paused),
            Self::Closed => Err(Code::Closed),
        }
    }
}

impl Template {
    pub fn phase(&self, now: Timestamp) -> Phase {
        match self.state {
            State::Draft => Phase::Draft,
            State::Ended => Phase::Closed,
            _ if self.spec.ends_at().is_some_and(|end| now >= end) => Phase::Closed,
            State::Paused => Phase::Paused,
            _ if self.spec.opens_at.is_some_and(|start| now < start) => Phase::Upcoming,
            State::Published => Phase::Open,
        }
    }

    /// True if the template is a drop that shoppers can see.
    pub fn is_drop(&self) -> bool {
        self.state != State::Draft && self.spec.audience == Audience::Drop
    }

    /// True if the template's audience and state let the shop hand it out. A private draft
    /// qualifies, since sending publishes it.
    pub fn may_be_given(&self) -> bool {
        match (self.state, self.spec.audience) {
            _ if self.spec.is_draw() => false,
            (State::Ended, _)
            | (_, Audience::Code | Audience::Automatic)
            | (State::Draft, Audience::Drop) => false,
            (State::Published | State::Paused | State::Draft, _) => true,
        }
    }

    /// True if the shop can send the template at `time`. The claim window and a pause restrict only
    /// shoppers' claims.
    pub fn can_be_sent(&self, time: Timestamp) -> bool {
        self.state != State::Ended && self.spec.validity.until.is_none_or(|until| time < until)
    }

    pub fn opens_at(&self) -> Option<Timestamp> {
        self.spec.opens_at.or(self.published_at)
    }

    /// True if the template has not ended, and its opening is still to come.
    pub fn is_unopened(&self, now: Timestamp) -> bool {
        self.state != State::Ended && self.opens_at() > Some(now)
    }

    /// True for a draw that has opened, which owes its entrants the prizes that it showed.
    pub fn is_promised(&self, now: Timestamp) -> bool {
        self.spec.is_draw()
            && self.state != State::Draft
            && self.spec.opens_at.is_none_or(|time| time <= now)
    }

    /// Refuses an edit that would change coupons already issued, or put a limit below what was
    /// already given. Each coupon stores its own expiry, so a new validity affects only later ones.
    pub fn check_edit(
        &self,
        stock: Stock,
        most_held: u32,
        new: &Spec,
        new_total: u32,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        let conflict = |reason, field| Err(Code::Conflict.because(reason).at(field));
        if self.state == State::Ended {
            return Err(Code::Conflict.because(Reason::AlreadyEnded));
        }
        if self.state != State::Draft && new.audience != self.spec.audience {
            return conflict(Reason::FixedOncePublished, "audience");
        }
        if self.state != State::Draft && new.public_code != self.spec.public_code {
            return conflict(Reason::FixedOncePublished, "public_code");
        }
        if self.state != State::Draft && new.allocation != self.spec.allocation {
            return conflict(Reason::FixedOncePublished, "allocation");
        }
        if self.spec.is_draw() && self.phase(now) == Phase::Closed {
            let cuts_short = |until| self.spec.validity.until.is_none_or(|was| until < was);
            // Who may take part is checked again for each prize, so a change would pick the winners.
            let (was, wanted) = (self.spec.guards, new.guards);
            let changes = [
                (wanted.who != was.who, "who"),
                (wanted.member_list != was.member_list, "member_list_id"),
                (wanted.verified_only != was.verified_only, "verified_only"),
                (new.closes_at != self.spec.closes_at, "closes_at"),
                (new.validity.until.is_some_and(cuts_short), "valid_until"),
            ];
            if let Some((_, field)) = changes.into_iter().find(|(changed, _)| *changed) {
                return conflict(Reason::FixedOnceClosed, field);
            }
        }
        let is_promised = self.is_promised(now);
        if is_promised && new_total < stock.total {
            return conflict(Reason::FixedOnceEntered, "stock");
        }
        if is_promised && new.opens_at.is_some_and(|time| time > now) {
            return conflict(Reason::FixedOnceEntered, "opens_at");
        }
        // A template with no opening time opened when it was published.
        let opened = new.opens_at.or(self.published_at);
        for (end, field) in [(new.closes_at, "closes_at"), (new.validity.until, "valid_until")] {
            if opened.zip(end).is_some_and(|(opened, end)| end <= opened) {
                return Err(Reason::BeforeOpening.at(field));
            }
        }
        if self.state != State::Draft && new.is_draw() {
            // A closing in the past would draw the winners at once, which cannot be undone.
            if new.closes_at != self.spec.closes_at && new.closes_at <= Some(now) {
                return Err(Reason::InThePast.at("closes_at"));
            }
            if new_total != stock.total && new_total == 0 {
                return Err(Reason::DrawNeedsStock.at("stock"));
            }
        }
        if stock.issued == 0 && !is_promised {
            return Ok(());
        }
        let (was, now) = (&self.spec.value, &new.value);
        let changes = [
            (was.discount != now.discount, "discount"),
            (was.min_spend != now.min_spend, "min_spend"),
            (was.skus != now.skus, "skus"),
            (was.conditions.tags != now.conditions.tags, "tags"),
            (was.conditions.except_skus != now.conditions.except_skus, "except_skus"),
            (was.conditions.except_tags != now.conditions.except_tags, "except_tags"),
            (was.conditions.min_quantity != now.conditions.min_quantity, "min_quantity"),
            (
                was.conditions.first_order_only != now.conditions.first_order_only,
                "first_order_only",
            ),
            (
                was.conditions.min_spend_counts != now.conditions.min_spend_counts,
                "min_spend_counts",
            ),
            (was.terms != now.terms, "terms"),
            (was.rules.applies_to != now.rules.applies_to, "applies_to"),
            (was.rules.stackable != now.rules.stackable, "stackable"),
            (was.rules.holder_only != now.rules.holder_only, "holder_only"),
            (was.rules.restore_on_refund != now.rules.restore_on_refund, "restore_on_refund"),
            (was.rules.weekdays != now.rules.weekdays, "weekdays"),
            (was.rules.hours != now.rules.hours, "hours"),
            (was.rules.branches != now.rules.branches, "branches"),
        ];
        if let Some((_, field)) = changes.into_iter().find(|(changed, _)| *changed) {
            return conflict(
                if is_promised { Reason::FixedOnceEntered } else { Reason::FixedOnceIssued },
                field,
            );
        }
        if new.per_person < most_held {
            let min = most_held.into();
            return conflict(Reason::BelowIssuedLimit { min }, "per_person");
        }
        if new_total < stock.issued {
            return conflict(Reason::BelowIssuedStock { min: stock.issued.into() }, "stock");
        }
        Ok(())
    }
}
