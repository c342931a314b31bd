//! One request's caller.

use std::net::IpAddr;

use anyhow::Context;
use axum::{
    extract::FromRequestParts,
    http::{Uri, request::Parts},
};
use dibs_domain::{
    account::Registration,
    holder::Actor,
    id::{AccountId, ShopId},
    locale::Locale,
    refusal::Code,
};
use dibs_engine::{
    Access, Account, Engine, Error, Result,
    flows::{
        accounts::{self, Grant, PasswordChange},
        shops,
    },
};
use tower_sessions::Session;

use crate::{
    Failure, Language, Problem, RequestId, Site, address,
    sessions::{self, unavailable},
};

/// The other end of the connection, which may be a proxy.
#[derive(Clone, Copy, Debug)]
pub struct Peer(pub IpAddr);

#[derive(Clone)]
pub struct Visit {
    pub site: Site,
    pub language: Language,
    /// `None` if the request names no language that Dibs speaks.
    pub(crate) asked_language: Option<Language>,
    pub uri: Uri,
    /// `None` when limits by address are off.
    pub address: Option<IpAddr>,
    request: RequestId,
    session: Session,
}

impl FromRequestParts<Site> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Failure> {
        Self::of(parts, site)
    }
}

impl Visit {
    pub fn of(parts: &Parts, site: &Site) -> Result<Self, Failure> {
        let peer = parts.extensions.get::<Peer>().filter(|_| site.settings.address_limits);
        let trusted = &site.settings.trusted_proxies;
        let asked_language = Language::asked_for(&parts.headers);
        Ok(Self {
            site: site.clone(),
            language: asked_language.unwrap_or(Language(Locale::English)),
            asked_language,
            uri: parts.uri.clone(),
            address: peer.map(|peer| address::client(peer.0, &parts.headers, trusted)),
            request: parts.extensions.get().copied().unwrap_or_default(),
            session: parts.extensions.get().cloned().context("the route has no session layer")?,
        })
    }

    pub fn engine(&self) -> &Engine {
        &self.site.engine
    }

    pub async fn maybe_account_id(&self) -> Result<Option<AccountId>> {
        self.session.get(sessions::ACCOUNT).await.map_err(unavailable)
    }

    pub async fn account_id(&self) -> Result<AccountId> {
        Ok(self.maybe_account_id().await?.ok_or(Code::Unauthenticated)?)
    }

    pub async fn account(&self) -> Result<Account> {
        accounts::get(self.engine(), self.account_id().await?).await
    }

    pub async fn actor(&self) -> Result<Actor> {
        self.account_id().await.map(Actor::Account)
    }

    pub async fn enter(&self, shop: ShopId) -> Result<Access> {
        shops::enter(self.engine(), self.actor().await?, shop).await
    }

    pub async fn register(&self, typed: &Registration) -> Result<Grant> {
        accounts::register(self.engine(), typed, self.language.0, self.address).await
    }

    pub async fn sign_in(&self, login: &str, password: &str) -> Result<AccountId> {
        self.admit(accounts::sign_in(self.engine(), login, password, self.address).await?).await
    }

    /// Ends the session that the browser had, if any, and opens one under a new id.
    pub async fn admit(&self, grant: Grant) -> Result<AccountId> {
        if self.maybe_account_id().await?.is_some() {
            self.session.cycle_id().await.map_err(unavailable)?;
        }
        let opened = async {
            self.session.insert(sessions::ACCOUNT, grant.account).await?;
            self.session.insert(sessions::GRANT, grant).await?;
            self.session.save().await
        };
        opened.await.map(|()| grant.account).map_err(unavailable)
    }

    pub async fn sign_out(&self) -> Result<()> {
        self.session.flush().await.map_err(unavailable)
    }

    pub async fn change_password(&self, change: &PasswordChange) -> Result<()> {
        let account = self.account_id().await?;
        let this_session = sessions::bytes(self.session.id().ok_or(Code::Unauthenticated)?);
        accounts::change_password(self.engine(), account, this_session, change, self.address).await
    }

    pub fn problem(&self, error: &Error) -> Problem {
        Problem::new(error, self.language, self.request)
    }
}
