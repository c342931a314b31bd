//! A template's life: draft, published, paused, ended, and what may change along the way.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::{
    claim::Stock,
    id::{ShopId, TemplateId},
    refusal::{Code, Reason, Refusal},
    spec::{Audience, Spec},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Draft,
    Published,
    Paused,
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    Publish,
    Pause,
    Resume,
    End,
}

/// The state and the clock together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumIter, IntoStaticStr)]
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
    pub published_at: Option<Timestamp>,
}

impl State {
    /// The state after `step`. Repeating a step changes nothing, so a retry is safe.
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
    /// Whether a shopper may grab.
    pub fn admits(self) -> Result<(), Code> {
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

    /// Whether shoppers can see it.
    pub fn is_drop(&self) -> bool {
        self.state != State::Draft && self.spec.audience == Audience::Drop
    }

    pub fn opens_at(&self) -> Option<Timestamp> {
        self.spec.opens_at.or(self.published_at)
    }

    /// Refuses an edit that would change a coupon under its holder, or break a limit after the
    /// fact. Each coupon has its own expiry, so a new validity reaches only later ones.
    pub fn check_edit(&self, stock: Stock, new: &Spec, new_total: u32) -> Result<(), Refusal> {
        let conflict = |reason, field| Err(Code::Conflict.because(reason).at(field));
        if self.state == State::Ended {
            return Err(Code::Conflict.because(Reason::AlreadyEnded));
        }
        if self.state != State::Draft && new.audience != self.spec.audience {
            return conflict(Reason::FixedOncePublished, "audience");
        }
        if stock.issued == 0 {
            return Ok(());
        }
        let (was, now) = (&self.spec.value, &new.value);
        let changes = [
            (was.discount != now.discount, "discount"),
            (was.min_spend != now.min_spend, "min_spend"),
            (was.skus != now.skus, "skus"),
            (was.terms != now.terms, "terms"),
        ];
        if let Some((_, field)) = changes.into_iter().find(|(changed, _)| *changed) {
            return conflict(Reason::FixedOnceIssued, field);
        }
        if new.per_person < self.spec.per_person {
            let min = self.spec.per_person.into();
            return conflict(Reason::BelowIssuedLimit { min }, "per_person");
        }
        if new_total < stock.issued {
            return conflict(Reason::BelowIssuedStock { min: stock.issued.into() }, "stock");
        }
        Ok(())
    }
}
