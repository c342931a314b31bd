//! The encrypted session cookie, over the engine's sessions.

mod middleware;

use std::fmt;

use async_trait::async_trait;
use axum::http::{HeaderMap, HeaderValue, header::COOKIE};
use cookie::{Cookie, CookieJar, Key, SameSite};
use dibs_domain::{account::Shopper, device::Device, refusal::Code};
use dibs_engine::{
    Engine, Error,
    identity::sessions::{self, SessionId},
};
use jiff::SignedDuration;
use time::OffsetDateTime;
use tower_sessions::{
    SessionStore,
    session::{self, Id, Record},
    session_store::{Error as StoreError, Result},
};

pub use self::middleware::with_writable_session;
use crate::{Site, session_cookie::COOKIE_NAME, site::cookie_key};

pub(crate) const ACCOUNT: &str = "account";
/// The session key of the engine's `Grant`. It is present only during the request that signs in.
pub(crate) const GRANT: &str = "grant";

/// Returns the session that a request's cookie names, unless it has expired or ended.
pub(crate) async fn present(
    site: &Site,
    headers: &HeaderMap,
) -> dibs_engine::Result<Option<(SessionId, Shopper)>> {
    let Some(id) = site.cookie_reader.id_in(headers).map(bytes) else { return Ok(None) };
    Ok(sessions::find(&site.engine.identity, id).await?.map(|session| (id, session.shopper())))
}

/// Returns a request's last cookie of this name.
pub(crate) fn cookie_named(headers: &HeaderMap, name: &str) -> Option<Cookie<'static>> {
    let lines = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
    let cookies = lines.flat_map(Cookie::split_parse_encoded).flatten();
    cookies.filter(|cookie| cookie.name() == name).last().map(Cookie::into_owned)
}

/// Returns the `Cookie` header values that a browser would send for these sessions.
pub fn cookie_headers(engine: &Engine, ids: &[SessionId]) -> Vec<String> {
    let key = cookie_key(engine);
    ids.iter().map(|id| sealed(&key, *id).to_string()).collect()
}

/// Returns the `Set-Cookie` value that gives a browser this session.
pub fn set_cookie(site: &Site, id: SessionId) -> HeaderValue {
    set_cookie_for(site, id, sessions::LIFETIME)
}

pub(crate) fn set_cookie_for(site: &Site, id: SessionId, lifetime: SignedDuration) -> HeaderValue {
    private_cookie(site, sealed(&site.cookie_key, id), "/", lifetime)
}

/// Returns the `Set-Cookie` value for a cookie that scripts cannot read and other sites cannot post.
pub(crate) fn private_cookie(
    site: &Site,
    cookie: Cookie<'static>,
    path: &'static str,
    lifetime: SignedDuration,
) -> HeaderValue {
    let cookie = Cookie::build(cookie)
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(site.is_https())
        .path(path)
        .max_age(time::Duration::seconds(lifetime.as_secs()))
        .build();
    HeaderValue::try_from(cookie.encoded().to_string()).expect("an encoded cookie is ASCII")
}

/// Encrypts a session's id as the session middleware does.
fn sealed(key: &Key, id: SessionId) -> Cookie<'static> {
    let mut jar = CookieJar::new();
    jar.private_mut(key).add(Cookie::new(COOKIE_NAME, Id(i128::from_le_bytes(id)).to_string()));
    jar.get(COOKIE_NAME).cloned().expect("the cookie was just added")
}

pub(crate) fn bytes(id: Id) -> SessionId {
    id.0.to_le_bytes()
}

/// The sessions of one request. A new one is recorded as opened with that request's device.
#[derive(Clone)]
struct Store(Engine, Device);

#[async_trait]
impl SessionStore for Store {
    async fn create(&self, record: &mut Record) -> Result<()> {
        let grant = serde_json::from_value(record.data.remove(GRANT).unwrap_or_default());
        let grant = grant.map_err(|error| StoreError::Decode(error.to_string()))?;
        sessions::open(&self.0.identity, bytes(record.id), grant, self.1)
            .await
            .map_err(to_store_error)
    }

    /// Does nothing. A session never changes once it is made, so no late write can revive one that
    /// has ended.
    async fn save(&self, _record: &Record) -> Result<()> {
        Ok(())
    }

    async fn load(&self, id: &Id) -> Result<Option<Record>> {
        let session = sessions::find(&self.0.identity, bytes(*id)).await.map_err(to_store_error)?;
        Ok(session.map(|session| Record {
            id: *id,
            data: [(ACCOUNT.to_owned(), session.account.to_string().into())].into(),
            expiry_date: OffsetDateTime::UNIX_EPOCH
                + time::Duration::seconds(session.expires_at.as_second()),
        }))
    }

    async fn delete(&self, id: &Id) -> Result<()> {
        sessions::end(&self.0.identity, bytes(*id)).await.map_err(to_store_error)
    }
}

/// Converts an engine error to a session store error, which can only hold text. A failure becomes
/// its message, and a refusal an empty string.
fn to_store_error(error: Error) -> StoreError {
    StoreError::Backend(if error.code().is_some() { String::new() } else { error.to_string() })
}

/// Converts a session store error to `busy` or a failure. An outage must never look like being
/// signed out.
pub(crate) fn to_engine_error(error: session::Error) -> Error {
    match error {
        session::Error::Store(StoreError::Backend(message)) if message.is_empty() => {
            Code::Busy.into()
        }
        error => Error::failed(error),
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Store")
    }
}
