//! Takes a sign-in to its second step, and finishes it there.
//!
//! A browser keeps the sign-in's token in a cookie, so the step survives a reload, a change of
//! language, and a phone that closes the tab while its owner is in the authenticator app.

use axum::{
    http::{HeaderMap, HeaderValue, header::SET_COOKIE},
    response::{IntoResponse, Redirect, Response},
};
use cookie::Cookie;
use dibs_domain::{id::AccountId, refusal::Reason};
use dibs_engine::{
    Error, Result,
    identity::second_factor::{Recheck, SIGN_IN_LIFETIME},
    joining,
};
use jiff::SignedDuration;

use crate::{RequestContext, Site, sessions};

/// The path of the page that asks for the code.
pub const PATH: &str = "/sign-in/second-factor";
const COOKIE_NAME: &str = "dibs_second_factor";

impl RequestContext {
    /// Returns the redirect to the second step, if that is why a sign-in was refused. That step
    /// then leads on to the page `next`, which may be empty.
    pub fn second_factor_detour(&self, error: &Error, next: &str) -> Option<Response> {
        let Error::Refused(refusal) = error else { return None };
        let Some(Reason::SecondFactorNeeded { token }) = &refusal.reason else { return None };
        let address = match next {
            "" => PATH.to_owned(),
            _ => format!("{PATH}?{}", serde_urlencoded::to_string([("next", next)]).ok()?),
        };
        let cookie = token_cookie(&self.site, token, SIGN_IN_LIFETIME);
        Some(([(SET_COOKIE, cookie)], Redirect::to(&address)).into_response())
    }

    /// Pairs the caller's session with the code that they typed to change their second factor.
    pub fn recheck<'a>(&self, code: &'a str) -> Recheck<'a> {
        Recheck { session: self.session_id(), code }
    }

    /// Finishes a sign-in with an app's code or a recovery code, in place of the present session.
    /// Returns the account, and the `Set-Cookie` value that the response must carry.
    pub async fn sign_in_by_second_factor(
        &self,
        token: &str,
        code: &str,
    ) -> Result<(AccountId, HeaderValue)> {
        let (cx, present) = (&self.engine().joining, self.present_session()?);
        let signed_in =
            joining::sign_in_by_second_factor(cx, token, code, present, self.device()).await?;
        Ok((signed_in.account, sessions::set_cookie(&self.site, signed_in.session)))
    }
}

/// Reads the token of the sign-in that this browser has begun.
pub fn token_in(headers: &HeaderMap) -> Option<String> {
    let cookie = sessions::cookie_named(headers, COOKIE_NAME)?;
    Some(cookie.value().to_owned()).filter(|token| !token.is_empty())
}

/// Returns the `Set-Cookie` value that removes the token.
pub fn removal_cookie(site: &Site) -> HeaderValue {
    token_cookie(site, "", SignedDuration::ZERO)
}

fn token_cookie(site: &Site, token: &str, lifetime: SignedDuration) -> HeaderValue {
    sessions::private_cookie(site, Cookie::new(COOKIE_NAME, token.to_owned()), PATH, lifetime)
}
