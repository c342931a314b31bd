//! The addresses and cookies of sign-in links.

use axum::http::{HeaderMap, HeaderValue};
use cookie::Cookie;
use dibs_domain::{id::AccountId, refusal::Reason, shop::Shop, text};
use dibs_engine::{
    Result,
    shops::ManagerAuth,
    sign_in_links::{self, BrowserId},
};

use crate::{RequestContext, Site, sessions, shop_path};

/// A link's page is this path, a slash and its token.
const PATH: &str = "/welcome";
const BROWSER_COOKIE: &str = "dibs_browser";
/// The pages that show a customer only what is theirs, and so only what is that shop's.
const OWN_PAGES: [&str; 3] = ["/wallet", "/wallet/entries", "/orders"];

impl Site {
    pub fn sign_in_link(&self, token: &str) -> String {
        format!("{}{PATH}/{token}", self.settings.public_url)
    }
}

impl RequestContext {
    /// Makes the token of a link that leads to `next`, or else to the shop's page.
    pub async fn make_sign_in_link(
        &self,
        auth: &ManagerAuth,
        customer: &str,
        next: Option<&str>,
    ) -> Result<String> {
        let next = match next.and_then(text::filled) {
            Some(typed) => self.path_in(auth.shop(), typed).await?,
            None => shop_path(auth.shop()),
        };
        sign_in_links::make(&self.engine().sign_in_links, auth, customer, &next)
    }

    /// Reads the path of one of a shop's pages, with or without this site's address before it.
    async fn path_in(&self, shop: &Shop, typed: &str) -> Result<String> {
        let next = typed.trim();
        let next = next.strip_prefix(self.site.settings.public_url.as_str()).unwrap_or(next);
        let path = next.split(['?', '#']).next().unwrap_or_default();
        // A browser reads a backslash as a slash, and goes up a level at `..` however it is spelt.
        let is_plain = next.bytes().all(|byte| byte.is_ascii_graphic() && !b"\\\"".contains(&byte))
            && path.starts_with('/')
            && !path.to_ascii_lowercase().replace("%2e", ".").contains("..");
        let is_in_shop = is_plain
            && (OWN_PAGES.contains(&path)
                || match Box::pin(self.shop_at(path)).await {
                    Ok(found) => found.id == shop.id,
                    Err(error) if error.is_transient() => return Err(error),
                    Err(_) => false,
                });
        if is_in_shop { Ok(next.to_owned()) } else { Err(Reason::NotPathInShop.at("next").into()) }
    }

    /// Uses a link, in place of the present session. Returns the customer's account, and the
    /// `Set-Cookie` value that the response must carry.
    pub async fn sign_in_by_link(
        &self,
        token: &str,
        browser: Option<BrowserId>,
    ) -> Result<(AccountId, HeaderValue)> {
        let replaces = self.present_session()?.map(|(id, _)| id);
        let (account, session) =
            sign_in_links::redeem(&self.engine().sign_in_links, token, browser, replaces).await?;
        Ok((account, sessions::set_cookie(&self.site, session)))
    }
}

/// Reads the id that a link's page gave this browser.
pub fn browser_id(headers: &HeaderMap) -> Option<BrowserId> {
    sessions::cookie_named(headers, BROWSER_COOKIE)?.value().parse().ok().map(u128::to_le_bytes)
}

/// Returns the `Set-Cookie` value that gives a browser its id, for as long as a link lasts. A second
/// tap may be sent before the first one's session has arrived, and is known by this id.
pub fn browser_cookie(site: &Site, id: BrowserId) -> HeaderValue {
    let cookie = Cookie::new(BROWSER_COOKIE, u128::from_le_bytes(id).to_string());
    sessions::private_cookie(site, cookie, PATH, sign_in_links::LIFETIME)
}
