//! Expected refusals. An internal failure is not a refusal: the engine has its own type for that.

mod reason;

use strum::{EnumIter, IntoStaticStr};

pub use self::reason::Reason;
use crate::{code::CouponCode, who::Who};

/// The stable name of a refusal, the same in JSON, translations and docs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    Unauthenticated,
    Forbidden,
    BadTicket,
    NotFound,
    UnknownCode,
    MethodNotAllowed,
    NotOpen,
    Closed,
    Paused,
    LimitReached,
    SoldOut,
    Conflict,
    CouponUsed,
    CouponHeld,
    CouponExpired,
    CouponRevoked,
    NotValidNow,
    WrongBranch,
    WrongHolder,
    BelowMinimum,
    NotApplicable,
    NotStackable,
    HoldExpired,
    ExceedsOriginal,
    TooLarge,
    Invalid,
    RateLimited,
    Busy,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: Code,
    pub reason: Option<Reason>,
    /// The input field at fault, by its name in the JSON API.
    pub field: Option<String>,
    /// The code in the cart that was refused.
    pub coupon_code: Option<CouponCode>,
    /// The amount that must still be spent to reach the coupon's minimum.
    pub shortfall: Option<i64>,
    /// What a shopper must prove to take part in a drop or a sale.
    pub needs: Option<Who>,
}

impl Code {
    pub fn because(self, reason: Reason) -> Refusal {
        Refusal { reason: Some(reason), ..self.into() }
    }
}

impl Reason {
    /// Refuses `field` as invalid for this reason.
    pub fn at(self, field: &str) -> Refusal {
        Code::Invalid.because(self).at(field)
    }
}

impl Refusal {
    pub fn about(self, code: &CouponCode) -> Self {
        Self { coupon_code: Some(code.clone()), ..self }
    }

    pub fn at(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }

    pub fn needing(self, who: Who) -> Self {
        Self { needs: Some(who), ..self }
    }
}

impl From<Code> for Refusal {
    fn from(code: Code) -> Self {
        Self { code, reason: None, field: None, coupon_code: None, shortfall: None, needs: None }
    }
}

/// Turns a parser's [`Reason`] into a [`Refusal`] that names the field at fault.
pub trait At<T> {
    fn at(self, field: &str) -> Result<T, Refusal>;
}

impl<T> At<T> for Result<T, Reason> {
    fn at(self, field: &str) -> Result<T, Refusal> {
        self.map_err(|reason| reason.at(field))
    }
}
