//! What a payment provider must do, and what it answers. Amounts are in ISO 4217's minor units.

use dibs_domain::{locale::Locale, money::Currency, refusal::Code};
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use reqwest::header::HeaderMap;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use crate::Error;

pub type Answer<'a, T> = BoxFuture<'a, Result<T, Failure>>;

/// One merchant's account with a provider. A call with the same `key` as an earlier one repeats
/// nothing, and gets that one's answer.
pub trait Provider: Send + Sync {
    /// Returns the provider's id for the account.
    fn account(&self) -> Answer<'_, String>;
    /// Has the provider post its events to `url`.
    fn add_endpoint<'a>(&'a self, key: &'a str, url: &'a str) -> Answer<'a, Endpoint>;
    fn remove_endpoint<'a>(&'a self, id: &'a str) -> Answer<'a, ()>;

    fn open_page<'a>(&'a self, key: &'a str, page: &'a NewPage<'a>) -> Answer<'a, Page>;
    fn read_page<'a>(&'a self, id: &'a str, currency: Currency) -> Answer<'a, PageState>;
    /// Stops a page from taking a payment, unless it has taken one, and returns its state.
    fn close_page<'a>(&'a self, id: &'a str, currency: Currency) -> Answer<'a, PageState>;

    /// Refunds what is left of a payment. It can never return more than was paid, under any key.
    fn refund<'a>(
        &'a self,
        key: &'a str,
        reference: &'a str,
        currency: Currency,
    ) -> Answer<'a, Refund>;
    /// Lists a payment's refunds, whoever made them.
    fn refunds<'a>(&'a self, reference: &'a str, currency: Currency) -> Answer<'a, Vec<Refund>>;
    /// Lists the state of each of a payment's disputes.
    fn disputes<'a>(&'a self, reference: &'a str) -> Answer<'a, Vec<Dispute>>;

    /// Lists the refunds and disputes since a time, in case their events were never delivered.
    fn changes_since(&self, time: Timestamp) -> Answer<'_, Vec<Change>>;
    /// Checks a posted event's signature, and reads it. It is `None` if it is of no interest.
    fn read_event(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now: Timestamp,
    ) -> Result<Option<Event>, Code>;
}

/// The secrets of an account. They are stored sealed, as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub key: String,
    pub endpoint: Option<Endpoint>,
}

/// An address that the provider posts to, and the secret that it signs with.
#[derive(Clone, Serialize, Deserialize)]
pub struct Endpoint {
    pub id: String,
    pub secret: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// No answer came, or it said to come back later. Ask again under the same key.
    Unavailable(String),
    /// The provider answered with a server error, which it may replay for ever under the same key.
    Broken(String),
    /// The provider does not know the account's secret key.
    KeyRefused,
    /// The provider refused for this reason, in its own words, and did nothing.
    Refused(String),
}

/// A failure that the caller has no better answer to is `busy`, so that it is tried again.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        tracing::warn!("a call to the payment provider failed: {failure:?}");
        Code::Busy.into()
    }
}

pub struct NewPage<'a> {
    /// The caller's id for what is being paid for, which the provider shows to the merchant.
    pub reference: String,
    pub description: &'a str,
    pub amount: i64,
    pub currency: Currency,
    pub language: Locale,
    pub success_url: String,
    pub cancel_url: &'a str,
    pub expires_at: Timestamp,
}

pub struct Page {
    pub id: String,
    pub url: String,
}

pub enum PageState {
    /// It has taken no payment, and still may.
    Open,
    /// `reference` is the provider's id for the payment.
    Paid { reference: String, amount: i64, is_in_currency: bool },
    /// It took no payment, and never will.
    Closed,
}

pub struct Refund {
    pub id: String,
    pub amount: i64,
    pub state: RefundState,
}

#[derive(PartialEq, Eq)]
pub enum RefundState {
    Pending,
    Succeeded,
    /// It failed or was cancelled, for this reason in the provider's words.
    Failed(String),
}

pub enum Event {
    /// The page with this id has been completed, or has ended unpaid.
    Page {
        id: String,
        is_completed: bool,
    },
    Payment(Change),
}

/// Something that happened to a payment after it was made.
#[derive(Serialize, Deserialize)]
pub struct Change {
    pub reference: String,
    /// True if the change is to a dispute, and false if it is to a refund.
    pub is_dispute: bool,
    pub is_failed_refund: bool,
}

/// A dispute's state. A payment with several disputes shows the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Dispute {
    Won,
    Lost,
    Open,
}
