use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};

/// The cause of a refusal, where its code alone would not tell a person what to change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, EnumIter, IntoStaticStr)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    Required,
    UnknownField,
    /// What a parser said of a request that a program sent.
    Malformed {
        message: String,
    },
    TooShort {
        min: i64,
    },
    TooLong {
        max: i64,
    },
    TooMany {
        max: i64,
    },
    OutOfRange {
        min: i64,
        max: i64,
    },
    ControlCharacter,
    NotWholeNumber,
    NotNumber,
    AmbiguousNumber,
    TooPrecise {
        max: i64,
    },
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
    TooManyTries {
        minutes: i64,
    },
    SetupUsed,
    OperatorOnly,
    CrossSite,
    FixedOnceIssued,
    FixedOncePublished,
    BelowIssuedLimit {
        min: i64,
    },
    BelowIssuedStock {
        min: i64,
    },
    StockFull {
        max: i64,
    },
    NotPublished,
    AlreadyEnded,
    KeyReused,
    UnknownLanguage,
    BadLink,
    OtherAccount,
    EmailTaken,
    InAnotherWallet,
    NotYesOrNo,
    FileTooLarge {
        megabytes: i64,
    },
    ExpiredByThen,
    AlreadySent,
    NotSendable,
    NotFinished,
    StillBuilding,
    ListedTwice,
    UnknownLine,
    OnlySoManyOut {
        count: i64,
    },
    SpendMore {
        amount: String,
    },
    NotYetValid {
        time: String,
    },
    OutsideHours {
        hours: String,
    },
    WrongDay,
    NotTimeOfDay,
    NoHours,
    NeedsBranch,
    UnknownBranch,
    BranchTaken,
    BranchStaffed,
    NotPublicCode,
    OnlyForPublicCode,
    PublicCodeTaken,
    PublicCodeNotIssued,
    CodeNotOpen,
    CodePaused,
    CodeClosed,
    CodeUsedUp,
    CodeLimitReached,
    NeedsHolder,
    NotHolder,
    NotPhone,
    RefReused,
    AlreadyConfirmed,
    NotConfirmed,
    TotalDiffers {
        total: i64,
    },
    ShippingOnly,
    BillBelowItems,
    TooLateToUndo,
    NotEnoughStock {
        count: i64,
    },
    BadKey,
    RoleTooLow,
    LastOwner,
    AlreadyStaff,
    NotWebAddress,
    PrivateAddress,
}
