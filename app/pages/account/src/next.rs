//! The page that a detour such as signing in began on, and returns to.

use dibs_domain::id::AccountId;
use dibs_engine::identity::accounts;
use dibs_web::{RequestContext, shop_path};
use serde::Deserialize;

use crate::{
    PageResult, brand,
    kit::{layout::Frame, links},
};

/// A longer address is left out of a mail's link.
const MAX_MAILED_BYTES: usize = 200;

/// Names the page to return to after signing in or registering.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Next {
    pub next: String,
}

impl Next {
    /// Reads it from the query of an address.
    pub fn in_query(query: Option<&str>) -> Self {
        serde_urlencoded::from_str(query.unwrap_or_default()).unwrap_or_default()
    }

    /// Starts a page in the brand of the shop that the detour began at.
    pub async fn frame(&self, cx: &RequestContext, title: String) -> dibs_engine::Result<Frame> {
        // A verification link asks for a sign-in, and has a `next` of its own.
        let inner = Self::in_query(self.next.split_once('?').map(|(_, query)| query));
        let path = if self.next.starts_with("/verify/") { &inner.next } else { &self.next };
        let (frame, shop) = (Frame::new(cx, title).await?, brand::shop_at(cx, path).await);
        Ok(match shop {
            Some(shop) => frame.branded(&shop),
            None => frame,
        })
    }

    /// Returns the page for a mail's link to carry. A coupon's private link is not one, since the
    /// mail may go to a mistyped address, so its shop's page stands in for it.
    pub async fn for_mail(&self, cx: &RequestContext) -> Option<String> {
        let path = links::local(&self.next).filter(|path| path.len() <= MAX_MAILED_BYTES)?;
        let shop = brand::shop_at(cx, path).await?;
        Some(if path.starts_with("/c/") { shop_path(&shop) } else { path.to_owned() })
    }

    /// Returns `path` with a query that passes this on.
    pub fn carried_to(&self, path: &str) -> String {
        links::with_query(path, &[("next", &self.next)])
    }

    pub async fn follow(&self, cx: &RequestContext, account: AccountId) -> PageResult {
        if let Some(path) = links::local(&self.next) {
            return links::go(path);
        }
        let account = accounts::get(&cx.engine().identity, account).await?;
        links::go(if account.has_shops || account.is_operator { "/shops" } else { "/" })
    }
}
