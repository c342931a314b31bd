//! What can be wrong with a row, and with a file as a whole. The variants are stored by name, so
//! they must not be renamed.

use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(tag = "cause", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    Blank,
    NotEmail,
    NotPhone,
    NotUsername,
    NotAccountId,
    NotCustomerId,
    /// The number was rounded by a spreadsheet, which keeps only 15 digits.
    LostDigits,
    Duplicate {
        first_row: u32,
    },
    /// The row is from a Failures workbook, which gave it as a duplicate.
    ReportedDuplicate,
    /// The row holds totals, or repeats the header.
    NotPerson,
}

impl Fault {
    pub fn code(self) -> &'static str {
        match self {
            Self::Duplicate { .. } | Self::ReportedDuplicate => "duplicate",
            _ => "invalid",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(tag = "cause", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Unreadable {
    Empty,
    NotAList,
    Password,
    Broken {
        detail: String,
    },
    UnclosedQuote {
        row: u32,
    },
    NoSuchSheet,
    AmbiguousSheets {
        first: String,
        second: String,
    },
    NoColumn,
    AmbiguousColumns {
        first: String,
        second: String,
    },
    FileTooLarge {
        megabytes: u64,
    },
    InflatesTooFar {
        megabytes: u64,
    },
    TooManyRows {
        max: u32,
    },
    RowTooLarge {
        row: u32,
    },
    /// The reader's process hit its limit on memory or time.
    TooHeavy,
    /// No row of a file of members is valid.
    NoMembers,
    /// The member list that was to be sent a coupon has nobody on it.
    EmptyMemberList,
    /// Most rows of a file that was to replace a member list are invalid.
    MostlyInvalid,
    /// The file's people and the list's could together pass the limit on members.
    TooManyMembers {
        max: u32,
    },
    /// The file's people and those of all the shop's member lists could together pass its quota.
    TooManyShopMembers {
        max: u32,
    },
    /// The file's rows and those of the shop's other lists pass its quota.
    TooManyListRows {
        max: u32,
    },
    /// The file's codes and all that the shop has uploaded before could together pass its quota.
    TooManyOwnCodes {
        max: u32,
    },
}

impl Unreadable {
    pub(crate) fn broken(error: impl ToString) -> Self {
        Self::Broken { detail: error.to_string().chars().take(200).collect() }
    }

    pub(crate) const INFLATES: Self =
        Self::InflatesTooFar { megabytes: crate::MAX_INFLATED_BYTES >> 20 };
}

impl From<std::io::Error> for Unreadable {
    fn from(error: std::io::Error) -> Self {
        Self::broken(error)
    }
}
