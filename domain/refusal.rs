//! Expected refusals. A failure of the machinery is not one: the engine has its own type for that.

use strum::{EnumIter, IntoStaticStr};

/// The stable name of a refusal, the same in JSON, translations and docs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    Unauthenticated,
    Forbidden,
    BadTicket,
    NotFound,
    NotOpen,
    Closed,
    Paused,
    LimitReached,
    SoldOut,
    Conflict,
    TooLarge,
    Invalid,
    RateLimited,
    Busy,
}

/// The cause of a refusal, where its code alone would not tell a person what to change.
#[derive(Clone, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Required,
    UnknownField,
    /// What a parser said of a request that a program sent.
    Malformed { message: String },
    TooShort { min: i64 },
    TooLong { max: i64 },
    TooMany { max: i64 },
    OutOfRange { min: i64, max: i64 },
    ControlCharacter,
    NotWholeNumber,
    NotNumber,
    AmbiguousNumber,
    TooPrecise { max: i64 },
    AmountOutOfRange,
    PercentOutOfRange,
    NotTime,
    SkippedTime,
    RepeatedTime,
    BeforeOpening,
    BeforeValidity,
    InThePast,
    UnknownCurrency,
    UnknownTimeZone,
    UnknownCountry,
    UnknownAccount,
    NotUsername,
    NotEmail,
    UsernameTaken,
    WrongCredentials,
    WrongPassword,
    TooManyTries { minutes: i64 },
    SetupUsed,
    OperatorOnly,
    CrossSite,
    FixedOnceIssued,
    FixedOncePublished,
    BelowIssuedLimit { min: i64 },
    BelowIssuedStock { min: i64 },
    NotPublished,
    AlreadyEnded,
    KeyReused,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: Code,
    pub reason: Option<Reason>,
    /// The input at fault, by its name in the JSON API.
    pub field: Option<String>,
}

impl Code {
    pub fn because(self, reason: Reason) -> Refusal {
        Refusal { code: self, reason: Some(reason), field: None }
    }
}

impl Reason {
    /// Refuses `field` as invalid for this reason.
    pub fn at(self, field: &str) -> Refusal {
        Code::Invalid.because(self).at(field)
    }
}

impl Refusal {
    pub fn at(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }
}

impl From<Code> for Refusal {
    fn from(code: Code) -> Self {
        Self { code, reason: None, field: None }
    }
}

/// Names the field that a parser's complaint is about.
pub trait At<T> {
    fn at(self, field: &str) -> Result<T, Refusal>;
}

impl<T> At<T> for Result<T, Reason> {
    fn at(self, field: &str) -> Result<T, Refusal> {
        self.map_err(|reason| reason.at(field))
    }
}
