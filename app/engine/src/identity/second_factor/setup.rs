//! A key that its owner has been shown, and has yet to confirm with a code. Nothing is stored until
//! then, so a set-up that is left unfinished changes nothing.

use dibs_domain::id::AccountId;
use dibs_infra::{Result, seal::Seal, totp::TotpKey};

use crate::identity::{
    confirmation::{self, Confirmation},
    context::IdentityContext,
};

const PURPOSE: &str = "second factor set-up";

pub struct Setup {
    /// Holds the key and the proof, sealed, for as long as that proof is good.
    pub token: String,
    pub(super) key: TotpKey,
    pub(super) confirmation: Confirmation,
}

impl Setup {
    /// Makes a key. A form that is posted again brings the same `idempotency_key`, and gets the key
    /// that the app may already have.
    pub fn begin(
        cx: &IdentityContext,
        confirmation: Confirmation,
        idempotency_key: Option<&str>,
    ) -> Self {
        let secret = &cx.infra.secret;
        let seed = secret.token_for(confirmation.account().0, idempotency_key);
        let key = TotpKey(secret.key(&format!("authenticator key {seed}")));
        let token = Seal::new(secret, PURPOSE).seal_json(&(confirmation.seal(cx), &key));
        Self { token, key, confirmation }
    }

    /// Reads a token, unless its proof has expired or is another account's.
    pub fn open(cx: &IdentityContext, caller: AccountId, token: &str) -> Result<Self> {
        let opened: Option<(String, TotpKey)> =
            Seal::new(&cx.infra.secret, PURPOSE).open_json(token);
        let (proof, key) = opened.ok_or_else(confirmation::outdated)?;
        let confirmation = Confirmation::open(cx, caller, &proof)?;
        Ok(Self { token: token.to_owned(), key, confirmation })
    }

    /// Returns the key as it is typed into an app.
    pub fn typed_key(&self) -> String {
        self.key.to_base32()
    }

    /// Returns the address for the QR code. The app lists it under the site's host and `user`.
    pub fn uri(&self, public_url: &str, user: &str) -> String {
        let site = url::Url::parse(public_url).ok();
        self.key.uri(site.as_ref().and_then(url::Url::domain).unwrap_or("Dibs"), user)
    }
}
