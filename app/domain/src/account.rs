//! Validation of usernames, passwords and email addresses.

use std::fmt;

use email_address::{EmailAddress, Options};
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{
    id::{AccountId, ShopId},
    refusal::{Code, Reason, Refusal},
    text,
    who::Who,
};

pub const MAX_USERNAME_CHARS: usize = 64;
pub const MIN_PASSWORD_CHARS: usize = 8;
pub const MAX_PASSWORD_CHARS: usize = 256;
/// The name that lists of accounts give for every guest. Pages and workbooks translate it.
pub const GUEST_NAME: &str = "(guest)";

/// How an account came to be, which bounds what its sessions may reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AccountKind {
    /// It has a password, a verified address or a verified number.
    #[default]
    Full,
    /// A tap on Grab made it, and only that browser's session reaches it.
    Guest,
    /// This shop's sign-in link made it. It counts only inside that shop.
    Customer(ShopId),
}

impl AccountKind {
    /// Returns the name under which the kind is stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Guest => "guest",
            Self::Customer(_) => "customer",
        }
    }

    /// Returns a customer's shop.
    pub fn shop(self) -> Option<ShopId> {
        if let Self::Customer(shop) = self { Some(shop) } else { None }
    }
}

/// A shopper is whoever a session of any kind stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shopper {
    pub account: AccountId,
    pub kind: AccountKind,
}

impl Shopper {
    pub fn full(account: AccountId) -> Self {
        Self { account, kind: AccountKind::Full }
    }

    /// True unless the shopper is another shop's customer.
    pub fn may_reach(self, shop: ShopId) -> bool {
        self.kind.shop().is_none_or(|own| own == shop)
    }

    /// Refuses with `forbidden` unless [`Self::may_reach`].
    pub fn require_reach(self, shop: ShopId) -> Result<(), Refusal> {
        if self.may_reach(shop) { Ok(()) } else { Err(needs_account(Reason::CustomerElsewhere)) }
    }

    /// Returns the account if it is a full one, and refuses a guest or a customer with `forbidden`.
    pub fn require_full(self) -> Result<AccountId, Refusal> {
        match self.kind {
            AccountKind::Full => Ok(self.account),
            AccountKind::Guest | AccountKind::Customer(_) => {
                Err(needs_account(Reason::NeedsOwnAccount))
            }
        }
    }
}

/// Returns a refusal that signing in to a full account would lift.
fn needs_account(reason: Reason) -> Refusal {
    Code::Forbidden.because(reason).needing(Who::Account)
}

#[derive(Clone, Default, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Registration {
    pub username: String,
    pub password: String,
    pub email: Option<String>,
}

/// A username is kept in lower case, so that two spellings of one name are one account. It never
/// holds an `@`, so it cannot pass for someone's email address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Username(String);

impl Username {
    pub fn parse(typed: &str) -> Result<Self, Reason> {
        let name = text::line(&text::plain(typed).to_lowercase(), MAX_USERNAME_CHARS)?;
        let allowed =
            |c: char| c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '.' | '_' | '-');
        if name.chars().all(allowed) { Ok(Self(name)) } else { Err(Reason::NotUsername) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Email(String);

impl Email {
    pub fn parse(typed: &str) -> Result<Self, Reason> {
        let address = text::plain(typed).to_lowercase();
        let options =
            Options::default().with_required_tld().without_display_text().without_domain_literal();
        let sound = address.len() <= 254
            && !address.contains(|c: char| c.is_whitespace() || c.is_control() || c == '"')
            && EmailAddress::parse_with_options(&address, options).is_ok();
        if sound { Ok(Self(address)) } else { Err(Reason::NotEmail) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A password is kept in Unicode NFKC form, so that keyboards that compose accents differently type
/// the same password.
pub struct Password(String);

impl Password {
    /// Accepts a new password, if its length is allowed.
    pub fn choose(typed: &str) -> Result<Self, Reason> {
        match typed.chars().count() {
            ..MIN_PASSWORD_CHARS => Err(Reason::TooShort { min: MIN_PASSWORD_CHARS as i64 }),
            MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS => Ok(Self::offered(typed)),
            _ => Err(Reason::TooLong { max: MAX_PASSWORD_CHARS as i64 }),
        }
    }

    /// Accepts a password that was typed to prove identity. Its length is not checked, since it is
    /// only ever right or wrong.
    pub fn offered(typed: &str) -> Self {
        Self(typed.nfkc().collect())
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Password(..)")
    }
}
