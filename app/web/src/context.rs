//! The context of one request: who is calling, from where, and in which language.

use std::net::IpAddr;

use anyhow::Context;
use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, HeaderValue, Method, Uri, header::USER_AGENT, request::Parts},
};
use dibs_domain::{
    account::{AccountKind, Shopper},
    device::Device,
    holder::Actor,
    id::{AccountId, ShopId},
    locale::Locale,
    refusal::Code,
};
use dibs_engine::{
    Engine, Error, Result,
    identity::{
        accounts::{self, Account},
        guests,
        sessions::{GUEST_LIFETIME, SessionId},
    },
    shops::{self, ManagerAuth},
};
use tower_sessions::Session;

use crate::{Failure, Language, Problem, RequestId, Site, address, sessions};

tokio::task_local! {
    /// Holds the request's context for server functions, which have no extractors.
    pub static CALLER: RequestContext;
}

/// The address at the other end of the connection, which may be a proxy's.
#[derive(Clone, Copy, Debug)]
pub struct Peer(pub IpAddr);

/// Holds what is known of a request before admission control: its id and its language.
#[derive(Clone, Copy, Default)]
pub struct RequestMeta {
    pub id: RequestId,
    asked_language: Option<Language>,
}

impl RequestMeta {
    pub fn new(id: RequestId, headers: &HeaderMap) -> Self {
        Self { id, asked_language: Language::asked_for(headers) }
    }

    pub fn language(self) -> Language {
        self.asked_language.unwrap_or(Language(Locale::English))
    }
}

/// The context of one request, which handlers take as an extractor.
#[derive(Clone)]
pub struct RequestContext {
    pub site: Site,
    pub language: Language,
    /// The language that the request asked for, or `None` if it named none that Dibs supports.
    pub(crate) asked_language: Option<Language>,
    pub uri: Uri,
    pub is_post: bool,
    /// The client's address, or `None` when limits by address are off.
    pub address: Option<IpAddr>,
    request: RequestId,
    /// It is parsed only by a request that signs in.
    user_agent: Option<HeaderValue>,
    /// Whoever was signed in when the request arrived. If the session lookup failed, the handler
    /// decides what that means.
    shopper: Result<Option<Shopper>>,
    session_id: Option<SessionId>,
    /// The writable session, which exists only inside [`sessions::with_writable_session`].
    session: Option<Session>,
}

impl<S: Send + Sync> FromRequestParts<S> for RequestContext {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let cx = parts.extensions.get::<Self>().context("the route has no admission")?;
        Ok(Self { session: parts.extensions.get().cloned(), ..cx.clone() })
    }
}

impl RequestContext {
    /// Builds the context, once for each request. Handlers find it in the request's extensions.
    pub async fn of(parts: &Parts, site: &Site, peer: Option<Peer>, meta: RequestMeta) -> Self {
        let peer = peer.filter(|_| site.settings.address_limits);
        let trusted = &site.settings.trusted_proxies;
        let present = sessions::present(site, &parts.headers).await;
        Self {
            session_id: present.as_ref().ok().and_then(|present| present.map(|(id, _)| id)),
            shopper: present.map(|present| present.map(|(_, shopper)| shopper)),
            site: site.clone(),
            language: meta.language(),
            asked_language: meta.asked_language,
            uri: parts.uri.clone(),
            is_post: parts.method == Method::POST,
            address: peer.map(|peer| address::client(peer.0, &parts.headers, trusted)),
            request: meta.id,
            user_agent: parts.headers.get(USER_AGENT).cloned(),
            session: None,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.site.engine
    }

    /// Returns whoever is signed in, with a session of any kind.
    pub fn maybe_shopper(&self) -> Result<Option<Shopper>> {
        self.shopper.clone()
    }

    /// Returns the caller, who may be a guest or one shop's customer. Whatever takes this must keep
    /// a customer to their shop.
    pub fn shopper(&self) -> Result<Shopper> {
        Ok(self.maybe_shopper()?.ok_or(Code::Unauthenticated)?)
    }

    pub fn shopper_id(&self) -> Result<AccountId> {
        Ok(self.shopper()?.account)
    }

    pub fn session_id(&self) -> Option<SessionId> {
        self.session_id
    }

    /// Returns the caller's session and whom it stands for, for a sign-in that replaces it.
    pub(crate) fn present_session(&self) -> Result<Option<(SessionId, Shopper)>> {
        Ok(self.session_id.zip(self.maybe_shopper()?))
    }

    /// Names the caller's browser, for the session that a sign-in opens.
    pub(crate) fn device(&self) -> Device {
        let header = self.user_agent.as_ref().map(HeaderValue::as_bytes).unwrap_or_default();
        Device::from_user_agent(&String::from_utf8_lossy(header))
    }

    /// Returns the account of a session of any kind. It grants nothing by itself.
    pub fn maybe_account_id(&self) -> Result<Option<AccountId>> {
        Ok(self.maybe_shopper()?.map(|shopper| shopper.account))
    }

    /// Returns the caller's full account. It refuses a guest or a shop's customer, so a route is
    /// closed to them unless it asks for [`Self::shopper`].
    pub fn account_id(&self) -> Result<AccountId> {
        Ok(self.shopper()?.require_full()?)
    }

    /// Returns this context as it is once the caller has signed in, for the rest of the request.
    pub fn with_session(&self, account: AccountId, kind: AccountKind) -> Self {
        Self { shopper: Ok(Some(Shopper { account, kind })), session_id: None, ..self.clone() }
    }

    /// Makes a guest. Returns this context signed in as that guest, and the `Set-Cookie` value that
    /// the response must carry.
    pub async fn with_new_guest(&self) -> Result<(Self, HeaderValue)> {
        let (account, id) = guests::create(&self.engine().identity, self.address).await?;
        let cx = Self { session_id: Some(id), ..self.with_session(account, AccountKind::Guest) };
        Ok((cx, sessions::set_cookie_for(&self.site, id, GUEST_LIFETIME)))
    }

    pub async fn account(&self) -> Result<Account> {
        accounts::get(&self.engine().identity, self.account_id()?).await
    }

    pub fn actor(&self) -> Result<Actor> {
        self.account_id().map(Actor::Account)
    }

    /// Checks that the signed-in caller may manage `shop`.
    pub async fn authorize_manager(&self, shop: ShopId) -> Result<ManagerAuth> {
        shops::authorize_manager(&self.engine().shops, self.actor()?, shop).await
    }

    /// Returns the writable session, or an error on a route that has none.
    pub(crate) fn session(&self) -> Result<&Session> {
        Ok(self.session.as_ref().context("the route cannot change sessions")?)
    }

    pub fn problem(&self, error: &Error) -> Problem {
        Problem::new(error, self.language, self.request)
    }
}
