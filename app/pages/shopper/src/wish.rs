//! What a shopper can ask to be told of: an opening, or a unit that comes back after a sell-out.

use axum::{extract::FromRequestParts, http::request::Parts};
use dibs_domain::{
    id::{AccountId, Campaign, ClaimableId, StockId},
    refusal::Code,
    shop::Shop,
    text_kind::TextKind,
};
use dibs_engine::{
    Result,
    identity::accounts::Account,
    reminders::{self, stock_alerts},
};
use dibs_web::{AtCampaign, AtClaimable, Failure, RequestContext, campaign_path, claimable_path};

use crate::{browser::has_flag, claimable::Claimable};

#[derive(Clone, Copy)]
pub enum Wish {
    Opening(Campaign),
    Stock(ClaimableId),
}

/// Extracts the wish whose [`Wish::path`] was requested.
impl<S: Send + Sync> FromRequestParts<S> for Wish {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Ok(match parts.uri.path().ends_with("/stock-alert") {
            true => Self::Stock(AtClaimable::from_request_parts(parts, state).await?.0),
            false => Self::Opening(AtCampaign::from_request_parts(parts, state).await?.0),
        })
    }
}

impl Wish {
    /// Returns the wish that the page's [flag](Self::flag) names, if there is still reason for it.
    /// Once its code form `has_begun`, there always is.
    pub fn flagged(cx: &RequestContext, claimable: &Claimable, has_begun: bool) -> Option<Self> {
        let wishes = [
            (Self::Opening(claimable.campaign), claimable.is_upcoming),
            (Self::Stock(claimable.id), claimable.is_sold_out),
        ];
        let is_meant = |(wish, is_in_time): &(Self, bool)| {
            has_flag(&cx.uri, wish.flag()) && (*is_in_time || has_begun)
        };
        wishes.into_iter().find(is_meant).map(|(wish, _)| wish)
    }

    /// Returns the flag of a page whose visitor has asked for this, and has no address to be told at.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Opening(_) => "for=reminder",
            Self::Stock(_) => "for=stock",
        }
    }

    /// Returns the id of the drop, the sale or the offer that it is about.
    pub fn id(self) -> u64 {
        match self {
            Self::Opening(of) => of.id(),
            Self::Stock(id) => StockId::from(id).0,
        }
    }

    /// Returns the path of the page that it is about.
    pub fn page(self) -> String {
        match self {
            Self::Opening(of) => campaign_path(of),
            Self::Stock(id) => claimable_path(id),
        }
    }

    /// Returns the path that its form posts to.
    pub fn path(self) -> String {
        match self {
            Self::Opening(_) => format!("{}/reminder", self.page()),
            Self::Stock(_) => format!("{}/stock-alert", self.page()),
        }
    }

    pub fn text_kind(self) -> TextKind {
        match self {
            Self::Opening(_) => TextKind::Reminder,
            Self::Stock(_) => TextKind::Stock,
        }
    }

    /// Translates its button's label, or with a `suffix` such as `-cancel`, another of its messages.
    pub fn say(self, cx: &RequestContext, suffix: &str) -> String {
        let name = match self {
            Self::Opening(_) => "remind",
            Self::Stock(_) => "stock-alert",
        };
        cx.language.say(&format!("{name}{suffix}"))
    }

    /// Stores it. One that is too late is no error, since the page then shows that it has opened,
    /// closed or come back.
    pub async fn set(self, cx: &RequestContext, account: AccountId) -> Result<()> {
        let (engine, language) = (&cx.engine().reminders, cx.language.0);
        let outcome = match self {
            Self::Opening(of) => reminders::set_before_verifying(engine, account, of, language),
            Self::Stock(id) => stock_alerts::set_before_verifying(engine, account, id, language),
        };
        match outcome.await {
            Err(error) if matches!(error.code(), Some(Code::Conflict | Code::Closed)) => Ok(()),
            outcome => outcome,
        }
    }

    pub async fn cancel(self, cx: &RequestContext, account: AccountId) -> Result<()> {
        match self {
            Self::Opening(of) => reminders::cancel(&cx.engine().reminders, account, of).await,
            Self::Stock(id) => stock_alerts::cancel(&cx.engine().reminders, account, id).await,
        }
    }

    pub async fn is_set(self, cx: &RequestContext, account: AccountId) -> Result<bool> {
        match self {
            Self::Opening(of) => reminders::is_set(&cx.engine().reminders, account, of).await,
            Self::Stock(id) => stock_alerts::is_set(&cx.engine().reminders, account, id).await,
        }
    }

    pub fn is_texted(self, cx: &RequestContext, shop: &Shop, account: &Account) -> bool {
        match self {
            Self::Opening(_) => reminders::is_texted(&cx.engine().reminders, shop, account),
            Self::Stock(_) => stock_alerts::is_texted(&cx.engine().reminders, shop, account),
        }
    }
}
