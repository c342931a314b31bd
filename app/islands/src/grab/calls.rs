//! What a drop's or an offer's page asks of the server. Each call names one of the two.

use leptos::{prelude::*, server_fn::codec::GetUrl};
use serde::{Deserialize, Serialize};
#[cfg(feature = "ssr")]
use {
    crate::{id, serve},
    dibs_domain::id::ClaimableId,
    dibs_engine::flows::{claims, drops, orders},
};

use crate::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Window {
    OpensAtMs(i64),
    Open,
    Paused,
    Closed,
}

/// A drop or an offer as it is now. It is the same for every visitor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Live {
    pub window: Window,
    pub remaining: u32,
    pub total: u32,
    pub stock_text: String,
    /// A merchant may turn this on while the page is open.
    pub needs_proof: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Won {
    pub code: String,
    pub path: String,
    pub quantity: u32,
    /// When the page must look again: an unpaid order lapses, or an entry is drawn.
    pub lapses_ms: Option<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Claimable {
    Drop(String),
    Offer(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Puzzle {
    pub challenge: String,
    pub salt: String,
    pub digest: Vec<u8>,
    pub limit: u32,
}

impl Claimable {
    /// As the calls take it.
    pub(super) fn split(self) -> (Option<String>, Option<String>) {
        match self {
            Self::Drop(id) => (Some(id), None),
            Self::Offer(id) => (None, Some(id)),
        }
    }
}

/// With the server's clock, in Unix milliseconds. Given the language, its address alone says what
/// the answer is, so a shared cache may keep it.
#[server(prefix = "/fn", endpoint = "drop", input = GetUrl)]
pub async fn watch(
    drop: Option<String>,
    offer: Option<String>,
    language: Option<String>,
) -> Result<Answer<(Live, i64)>, ServerFnError> {
    let response = use_context::<leptos_axum::ResponseOptions>();
    Ok(serve(async |mut visit| {
        let language = language.as_deref().and_then(dibs_web::Language::from_tag);
        visit.language = language.unwrap_or(visit.language);
        let live = match offer {
            Some(offer) => Live::of_offer(&visit, id(&offer)?).await?,
            None => {
                Live::of(&visit, &drops::get(visit.engine(), id(&drop.unwrap_or_default())?).await?)
                    .await?
            }
        };
        if let Some(response) = response.filter(|_| language.is_some()) {
            response.insert_header(http::header::CACHE_CONTROL, dibs_web::SHARED);
        }
        Ok((live, visit.engine().now().as_millisecond()))
    })
    .await)
}

#[server(prefix = "/fn", endpoint = "challenge")]
pub async fn fetch_challenge(
    drop: Option<String>,
    offer: Option<String>,
) -> Result<Answer<Puzzle>, ServerFnError> {
    Ok(serve(async |visit| {
        let (engine, account) = (visit.engine(), visit.account_id()?);
        let claims::Challenge { challenge, salt, digest, limit } = match offer {
            Some(offer) => orders::challenge(engine, account, id(&offer)?).await?,
            None => claims::challenge(engine, account, id(&drop.unwrap_or_default())?).await?,
        };
        Ok(Puzzle {
            challenge,
            salt,
            digest: hex::decode(digest).map_err(dibs_engine::Error::failed)?,
            limit,
        })
    })
    .await)
}

#[server(prefix = "/fn", endpoint = "ticket")]
pub async fn fetch_ticket(
    drop: Option<String>,
    offer: Option<String>,
    challenge: Option<String>,
    number: Option<u32>,
) -> Result<Answer<String>, ServerFnError> {
    Ok(serve(async |visit| {
        let (engine, account) = (visit.engine(), visit.account_id()?);
        let solution = claims::Solution { challenge, number };
        match offer {
            Some(offer) => orders::ticket(engine, account, id(&offer)?, &solution).await,
            None => {
                claims::ticket(engine, account, id(&drop.unwrap_or_default())?, &solution).await
            }
        }
    })
    .await)
}

#[server(name = SubmitClaim, prefix = "/fn", endpoint = "grab")]
pub async fn claim(
    drop: Option<String>,
    offer: Option<String>,
    ticket: String,
    quantity: Option<String>,
) -> Result<Answer<Won>, ServerFnError> {
    Ok(serve(async |visit| {
        let claimable = match offer {
            Some(offer) => ClaimableId::Offer(id(&offer)?),
            None => ClaimableId::Drop(id(&drop.unwrap_or_default())?),
        };
        Won::by_pressing(&visit, claimable, &ticket, &quantity.unwrap_or_default()).await
    })
    .await)
}
