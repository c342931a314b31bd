//! URLs within the site, and redirects to them.

use axum::response::{IntoResponse, Redirect};
use dibs_domain::{
    id::{LinkTarget, ShopId, TemplateId},
    shop::Shop,
};
use dibs_engine::Page;
use dibs_web::{RequestContext, long_path};
use serde::Deserialize;

use crate::PageResult;

/// The query parameters that many pages share: a pagination cursor and a success notice.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PageQuery {
    after: Option<u64>,
    /// The cursor of the second list, on a page that has two.
    second_after: Option<u64>,
    /// Names the notice for the action that led here. The value itself is never displayed.
    pub done: Option<String>,
}

impl PageQuery {
    pub fn page(&self, length: i64) -> dibs_engine::Result<Page> {
        Ok(Page::new(self.after, Some(length))?)
    }

    /// Returns the page of the second list.
    pub fn second(&self, length: i64) -> dibs_engine::Result<Page> {
        Ok(Page::new(self.second_after, Some(length))?)
    }
}

/// The text in a page's search box.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SearchQuery {
    pub q: String,
}

pub fn go(path: &str) -> PageResult {
    Ok(Redirect::to(path).into_response())
}

pub fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    let pairs: Vec<_> = pairs.iter().filter(|(_, value)| !value.is_empty()).collect();
    match serde_urlencoded::to_string(pairs) {
        Ok(query) if !query.is_empty() => format!("{path}?{query}"),
        _ => path.to_owned(),
    }
}

/// Returns `next` if it is a path on this site, which prevents open redirects. Browsers read
/// `//host`, `/\host` and `/⇥/host` as another host.
pub fn local(next: &str) -> Option<&str> {
    let is_plain = next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    (is_plain && next.starts_with('/') && !next.starts_with("//")).then_some(next)
}

pub fn sign_in(next: &str) -> String {
    with_query("/sign-in", &[("next", next)])
}

/// Returns the page that a guest or a shop's customer has in place of an account's settings.
pub fn own_session(next: &str) -> String {
    with_query("/me", &[("next", next)])
}

pub fn shop(shop: ShopId) -> String {
    format!("/shops/{shop}")
}

pub fn test_messages(id: ShopId) -> String {
    format!("{}/test-messages", shop(id))
}

pub fn template(shop: ShopId, id: TemplateId) -> String {
    format!("/shops/{shop}/templates/{id}")
}

/// Returns the full link to share for a published offer. If the short one cannot be had just now,
/// that is the long one, which leads to the same page.
pub async fn public(cx: &RequestContext, shop: &Shop, target: LinkTarget, name: &str) -> String {
    let long = |_| format!("{}{}", cx.site.settings.public_url, long_path(target));
    cx.short_link(shop, target, name).await.unwrap_or_else(long)
}

pub fn poster(shop: ShopId, kind: &str, id: u64) -> String {
    format!("/shops/{shop}/poster?{kind}={id}")
}

/// Returns the path of the search that shows a code's or a customer's history.
pub fn look_up(shop: ShopId, text: &str) -> String {
    with_query(&format!("/shops/{shop}/coupons"), &[("q", text)])
}
