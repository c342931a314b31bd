//! Registers a request's caller, signs them in and out, and changes their password.

use axum::http::HeaderValue;
use dibs_domain::{
    account::{AccountKind, Registration, Shopper},
    id::AccountId,
    refusal::Code,
};
use dibs_engine::{
    Result,
    identity::{
        accounts::{self, Grant, PasswordChange},
        login_codes::CodeAttempt,
        second_factor,
    },
    joining,
};

use crate::{
    RequestContext,
    sessions::{self, to_engine_error},
};

impl RequestContext {
    pub async fn register(&self, typed: &Registration) -> Result<Grant> {
        accounts::register(&self.engine().identity, typed, self.language.0, self.address).await
    }

    pub async fn sign_in(&self, login: &str, password: &str) -> Result<AccountId> {
        self.open_session(
            accounts::sign_in(&self.engine().identity, login, password, self.address).await?,
        )
        .await
    }

    /// Signs in with a code, in place of the present session. Returns the account, and the
    /// `Set-Cookie` value that the response must carry.
    pub async fn sign_in_by_code(&self, attempt: &CodeAttempt) -> Result<(AccountId, HeaderValue)> {
        let present = self.present_session()?;
        let signed_in =
            joining::sign_in_by_code(&self.engine().joining, attempt, present, self.device())
                .await?;
        Ok((signed_in.account, sessions::set_cookie(&self.site, signed_in.session)))
    }

    /// Ends the session that the browser had, if any, and opens one under a new id. A guest joins
    /// the account first, so that no failure can leave its wins out of reach.
    ///
    /// An account with a second factor is refused, with nothing changed: see
    /// [`Self::second_factor_detour`].
    pub async fn open_session(&self, grant: Grant) -> Result<AccountId> {
        let session = self.session()?;
        second_factor::check_grant(&self.engine().identity, grant).await?;
        if let Some(Shopper { account: guest, kind: AccountKind::Guest }) = self.maybe_shopper()? {
            joining::join_guest(&self.engine().joining, guest, grant.account).await?;
        }
        let opened = async {
            if session.get_value(sessions::ACCOUNT).await?.is_some() {
                session.cycle_id().await?;
            }
            session.insert(sessions::ACCOUNT, grant.account).await?;
            session.insert(sessions::GRANT, grant).await?;
            session.save().await
        };
        opened.await.map(|()| grant.account).map_err(to_engine_error)
    }

    pub async fn sign_out(&self) -> Result<()> {
        self.session()?.flush().await.map_err(to_engine_error)
    }

    pub async fn change_password(&self, change: &PasswordChange) -> Result<()> {
        let account = self.account_id()?;
        let this_session = sessions::bytes(self.session()?.id().ok_or(Code::Unauthenticated)?);
        accounts::change_password(
            &self.engine().identity,
            account,
            this_session,
            change,
            self.address,
        )
        .await
    }
}
