//! What a sign-in link's token holds, and an attempt to use one.

use dibs_domain::{
    id::{AccountId, ShopId},
    refusal::{Code, Reason, Refusal},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::identity::sessions::SessionId;

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(5);
/// With the longest customer id, a token still fits what a seal will open.
pub const MAX_NEXT_BYTES: usize = 500;

pub type LinkId = [u8; 16];
/// The random id that a link's page gives a browser, by which its second tap is known.
pub type BrowserId = [u8; 16];
/// The account that a link signed in to, and the session that it opened.
pub type Opened = (AccountId, SessionId);

/// A decrypted token.
#[derive(Serialize, Deserialize)]
pub struct Link {
    pub id: LinkId,
    pub shop: ShopId,
    /// The shop's own id for the person.
    pub customer: String,
    /// The path of the page to go on to.
    pub next: String,
    pub expires_at: Timestamp,
}

pub struct Attempt {
    pub link: Link,
    /// This is `None` for a call to the API.
    pub browser: Option<BrowserId>,
    /// The caller's present session, which ends if the link opens another.
    pub replaces: Option<SessionId>,
}

/// Returns the refusal for a token that is made up, has expired or was used.
pub fn spent() -> Refusal {
    Code::Unauthenticated.because(Reason::SignInLinkSpent)
}
