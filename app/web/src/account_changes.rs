//! The changes to the caller's account that pages and the API share.

use std::time::Instant;

use dibs_domain::{account::AccountKind, refusal::Code};
use dibs_engine::{
    Result,
    identity::{
        confirmation::{self, Confirmation},
        email::LinkRequest,
        login_codes::CodeAttempt,
        phone,
        proof::Proof,
        recovery,
    },
    joining, privacy,
};

use crate::RequestContext;

impl RequestContext {
    /// Checks the caller's password, or a code that went to their address or number.
    pub async fn confirm(&self, proof: &Proof) -> Result<Confirmation> {
        confirmation::confirm(&self.engine().identity, self.account_id()?, proof, self.address)
            .await
    }

    /// Describes the caller for a verification link that leads on to `next`.
    pub fn link_request(&self, next: Option<String>) -> LinkRequest {
        LinkRequest { language: self.language.0, from: self.address, next }
    }

    /// Gives the account the number that a code went to, and the coupons that were sent to it.
    pub async fn set_phone(
        &self,
        confirmation: &Confirmation,
        attempt: &CodeAttempt,
    ) -> Result<()> {
        let identity = &self.engine().identity;
        let began = Instant::now();
        phone::set(identity, confirmation, self.session_id(), attempt).await?;
        joining::fill_wallet(&self.engine().joining, confirmation.account(), began).await;
        Ok(())
    }

    /// Sets a password without the old one, and ends the account's other sessions.
    pub async fn set_password(&self, confirmation: &Confirmation, password: &str) -> Result<()> {
        let (identity, keep) = (&self.engine().identity, self.session_id());
        let keep = keep.ok_or(Code::Unauthenticated)?;
        recovery::set_password(identity, confirmation, keep, password, self.address).await
    }

    pub async fn delete_account(&self, confirmation: &Confirmation) -> Result<()> {
        privacy::delete_account(&self.engine().privacy, confirmation).await?;
        self.sign_out().await
    }

    /// Deletes the caller, who is a guest, and so has no proof to give but the session.
    pub async fn delete_guest(&self) -> Result<()> {
        privacy::delete_guest(&self.engine().privacy, self.shopper_id()?).await?;
        self.sign_out().await
    }

    pub fn is_guest(&self) -> bool {
        self.shopper().is_ok_and(|shopper| shopper.kind == AccountKind::Guest)
    }
}
