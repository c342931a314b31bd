//! The page that a detour such as signing in began on, and returns to.

use std::sync::Arc;

use dibs_domain::{id::AccountId, shop::Shop};
use dibs_engine::{identity::accounts, shops::storefront};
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

    /// Reads it from the request's own address.
    pub fn of(cx: &RequestContext) -> Self {
        Self::in_query(cx.uri.query())
    }

    /// True if the page to return to is that of a verification link.
    pub fn is_verification(&self) -> bool {
        self.next.starts_with("/verify/")
    }

    /// Returns where it all began. A verification link asks for a sign-in, and has a `next` of its own.
    pub fn origin(&self) -> Self {
        match self.is_verification() {
            true => Self::in_query(self.next.split_once('?').map(|(_, query)| query)),
            false => Self { next: self.next.clone() },
        }
    }

    /// Returns the shop that the detour began at, or else the installation's only one.
    pub async fn shop(&self, cx: &RequestContext) -> Option<Arc<Shop>> {
        match brand::shop_at(cx, &self.origin().next).await {
            None => storefront::only(&cx.engine().shops).await.ok().flatten(),
            shop => shop,
        }
    }

    /// Starts a page in the brand of the shop that the detour began at.
    pub async fn frame(&self, cx: &RequestContext, title: String) -> dibs_engine::Result<Frame> {
        let (frame, origin) = (Frame::new(cx, title).await?, self.origin());
        let shop = brand::shop_at(cx, &origin.next).await;
        Ok(match shop {
            Some(shop) => frame.branded(&shop),
            None => frame,
        })
    }

    /// Returns the page for a mail's link to carry. A coupon's private link is not one, since the
    /// mail may go to a mistyped address, so its shop's page stands in for it.
    pub async fn for_mail(&self, cx: &RequestContext) -> Option<String> {
        let origin = self.origin();
        let path = links::local(&origin.next).filter(|path| path.len() <= MAX_MAILED_BYTES)?;
        let shop = brand::shop_at(cx, path).await?;
        Some(if path.starts_with("/c/") { shop_path(&shop) } else { path.to_owned() })
    }

    /// Returns `path` with a query that passes this on.
    pub fn carried_to(&self, path: &str) -> String {
        links::with_query(path, &[("next", &self.next)])
    }

    /// Redirects to `path`, which shows the notice `done` and passes this on.
    pub fn done(&self, path: &str, done: &str) -> PageResult {
        links::go(&links::with_query(path, &[("done", done), ("next", &self.next)]))
    }

    pub async fn follow(&self, cx: &RequestContext, account: AccountId) -> PageResult {
        if let Some(path) = links::local(&self.next) {
            return links::go(path);
        }
        let account = accounts::get(&cx.engine().identity, account).await?;
        links::go(if account.has_shops || account.is_operator { "/shops" } else { "/" })
    }
}
