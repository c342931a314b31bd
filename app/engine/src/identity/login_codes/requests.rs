//! What callers ask of this module, and what they get back.

use std::net::IpAddr;

use dibs_domain::{
    account::Shopper,
    colour::Colour,
    contact::Contact,
    device::Device,
    id::{AccountId, PictureId, ShopId},
    locale::Locale,
    shop::Shop,
};
use serde::{Deserialize, Serialize};

use super::{code::Origin, id::CodeId};
use crate::identity::sessions::SessionId;

#[derive(Clone)]
pub struct CodeRequest {
    pub to: Contact,
    pub shop: Option<CodeSender>,
    pub language: Locale,
    /// This is `None` when limits by IP address are off, and then no bot check is asked for.
    pub from: Option<IpAddr>,
    /// The solved bot check, as `{challenge}:{number}`.
    pub solution: Option<String>,
    pub caller: Caller,
}

/// The kind of caller that asks for a code, which decides what asking twice means.
#[derive(Clone, Copy, Debug)]
pub enum Caller {
    /// Each of its requests gets a new code.
    Program,
    /// A person, with the account of their session. Asking again gives them the same code.
    Browser(Option<AccountId>),
}

/// The shop in whose name and look a code is sent. It is stored with the message's job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CodeSender {
    pub id: ShopId,
    pub name: String,
    pub country: String,
    /// Its colour, as `#c2330f`.
    colour: Option<String>,
    pub logo: Option<PictureId>,
}

impl CodeSender {
    pub fn colour(&self) -> Option<Colour> {
        Colour::parse(self.colour.as_deref()?).ok()
    }
}

impl From<&Shop> for CodeSender {
    fn from(shop: &Shop) -> Self {
        Self {
            id: shop.id,
            name: shop.name.clone(),
            country: shop.country.clone(),
            colour: shop.colour.map(|colour| colour.to_string()),
            logo: shop.logo,
        }
    }
}

/// The outcome of signing in with a code.
#[derive(Clone)]
pub struct SignedIn {
    pub account: AccountId,
    pub session: SessionId,
}

/// A request that waits for its batch.
pub struct Sending {
    pub request: CodeRequest,
    pub origin: Origin,
    /// True if it came with a solved bot check.
    pub is_solved: bool,
}

/// A try at signing in that waits for its batch.
pub struct SigningIn {
    pub id: CodeId,
    pub digits: String,
    /// The session that the caller has, which ends if the digits are right.
    pub present: Option<(SessionId, Shopper)>,
    pub device: Device,
}

/// A try that waits for its batch, and only proves an address or a number.
pub struct Spending {
    /// Without an id, every live code of `own` is tried.
    pub id: Option<CodeId>,
    pub digits: String,
    /// Where the code must have gone, or `None` for anywhere.
    pub own: Option<Vec<Contact>>,
}
