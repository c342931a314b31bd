//! The server functions that a drop's or an offer's page calls, and the types that they exchange.

use crate::Answer;
use leptos::{prelude::*, server_fn::codec::GetUrl};
use serde::{Deserialize, Serialize};
#[cfg(feature = "ssr")]
use {
    super::guests::caller_or_guest, crate::serve, dibs_domain::id::ClaimableId, dibs_engine::claims,
};

/// The drop or the offer that a call is about, as the parameter `drop` or `offer`. The browser
/// only passes it back, and the server turns it into an id in one place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    #[serde(skip_serializing_if = "Option::is_none")]
    drop: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<String>,
}

#[cfg(feature = "ssr")]
impl Target {
    fn id(&self) -> dibs_engine::Result<ClaimableId> {
        match &self.offer {
            Some(offer) => crate::id(offer).map(ClaimableId::Offer),
            None => crate::id(self.drop.as_deref().unwrap_or_default()).map(ClaimableId::Drop),
        }
    }
}

#[cfg(feature = "ssr")]
impl From<ClaimableId> for Target {
    fn from(id: ClaimableId) -> Self {
        match id {
            ClaimableId::Drop(id) => Self { drop: Some(id.to_string()), offer: None },
            ClaimableId::Offer(id) => Self { drop: None, offer: Some(id.to_string()) },
        }
    }
}

/// Whether claims are being taken now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Window {
    /// Claims open at this time, in Unix milliseconds.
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
    /// The limit per person. A merchant may raise it while the page is open.
    pub per_person: u32,
    /// True if a ticket takes proof of work. A merchant may turn that on while the page is open.
    pub needs_proof: bool,
}

/// A coupon, an order or an entry in a draw, as the page shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Won {
    pub code: String,
    /// The path of the prize's own page.
    pub path: String,
    pub quantity: u32,
    /// The time, in Unix milliseconds, after which the page must reload, because an unpaid order
    /// expires or a draw closes.
    pub lapses_ms: Option<i64>,
}

/// A proof-of-work challenge: find the number below `limit` that, appended to `salt`, has the
/// SHA-256 `digest`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Puzzle {
    pub challenge: String,
    pub salt: String,
    pub digest: Vec<u8>,
    pub limit: u32,
}

/// Returns a claimable's current state, and the server's time in Unix milliseconds. If `language`
/// is given, the answer depends only on the URL, so a shared cache may keep it.
#[server(prefix = "/fn", endpoint = "drop", input = GetUrl)]
pub async fn fetch_live(
    #[server(flatten)] target: Target,
    language: Option<String>,
) -> Result<Answer<(Live, i64)>, ServerFnError> {
    let response = use_context::<leptos_axum::ResponseOptions>();
    Ok(serve(async |mut cx| {
        let language = language.as_deref().and_then(dibs_web::Language::from_tag);
        cx.language = language.unwrap_or(cx.language);
        let live = Live::of(&cx, target.id()?).await?;
        if let Some(response) = response.filter(|_| language.is_some()) {
            response.insert_header(http::header::CACHE_CONTROL, dibs_web::SHARED);
        }
        Ok((live, cx.engine().now().as_millisecond()))
    })
    .await)
}

/// Returns a proof-of-work challenge. It makes a guest of a stranger, as [`fetch_ticket`] does.
#[server(prefix = "/fn", endpoint = "challenge")]
pub async fn fetch_challenge(
    #[server(flatten)] target: Target,
) -> Result<Answer<Puzzle>, ServerFnError> {
    Ok(serve(async |cx| {
        let id = target.id()?;
        let shopper = caller_or_guest(&cx, id).await?;
        let claims::Challenge { challenge, salt, digest, limit } =
            claims::challenge(&cx.engine().claims, shopper, id).await?;
        Ok(Puzzle {
            challenge,
            salt,
            digest: hex::decode(digest).map_err(dibs_engine::Error::failed)?,
            limit,
        })
    })
    .await)
}

/// Returns an encrypted ticket. `challenge` and `number` are the proof of work, if any is required.
/// Where anyone may take part, a stranger gets a guest's cookie in the same answer.
#[server(prefix = "/fn", endpoint = "ticket")]
pub async fn fetch_ticket(
    #[server(flatten)] target: Target,
    challenge: Option<String>,
    number: Option<u32>,
) -> Result<Answer<String>, ServerFnError> {
    Ok(serve(async |cx| {
        let id = target.id()?;
        // A solution belongs to whoever fetched its challenge, so a new guest could not use it.
        let shopper = match challenge {
            Some(_) => cx.shopper()?,
            None => caller_or_guest(&cx, id).await?,
        };
        let solution = claims::Solution { challenge, number };
        claims::ticket(&cx.engine().claims, shopper, id, &solution).await
    })
    .await)
}

/// Sends a ticket to claim a coupon, place an order or enter a draw.
#[server(name = SubmitClaim, prefix = "/fn", endpoint = "grab")]
pub async fn claim(
    #[server(flatten)] target: Target,
    ticket: String,
    quantity: Option<String>,
) -> Result<Answer<Won>, ServerFnError> {
    Ok(serve(async |cx| {
        Won::claim(&cx, target.id()?, &ticket, &quantity.unwrap_or_default()).await
    })
    .await)
}
