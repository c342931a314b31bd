//! The rules of own codes, which a shop's web store or till made and Dibs only hands out.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use crate::{
    claim::Stock,
    code::CouponCode,
    refusal::{Code, Reason, Refusal},
    spec::{Audience, Spec},
};

pub const MAX_BYTES: usize = 255;
/// A key is cut here, so that it fits in [`MAX_BYTES`] in any script.
const MAX_KEY_CHARS: usize = MAX_BYTES / 4;

/// Why a row of an uploaded file was skipped. The names are stored, and shown in the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    /// The cell is empty or too long, or has a character that no code has.
    Invalid,
    /// A spreadsheet took the code for a number, and rounded it.
    LostDigits,
    /// The shop has uploaded the code before, or an earlier row has it.
    Duplicate,
    /// The file says that the code has been used.
    Used,
    /// The file says that the code has expired or is switched off.
    Inactive,
    /// The code that was to be marked is none of the template's.
    Unknown,
    /// The coupon that was to be marked has been revoked.
    Revoked,
}

/// Returns what an own code is found by, which is the same however it is typed. MySQL stores this,
/// so a change to it needs a migration.
pub fn key(code: &CouponCode) -> String {
    code.key().chars().take(MAX_KEY_CHARS).collect()
}

/// Returns the refusal of a coupon with an own code, at the checkout and at the till.
pub fn spent_elsewhere() -> Refusal {
    Code::NotApplicable.because(Reason::OwnCodeSpentElsewhere)
}

/// Refuses a new template with own codes unless it starts with no stock.
pub fn check_new(spec: &Spec, total: u32) -> Result<(), Refusal> {
    match spec.own_codes.is_some() && total > 0 {
        true => Err(Reason::OwnCodesAreStock.at("stock")),
        false => Ok(()),
    }
}

/// Refuses to give own codes to a template that has none, unless it is still empty.
pub fn check_first_upload(spec: &Spec, stock: Stock, ever_issued: u64) -> Result<(), Refusal> {
    let is_handed_out = matches!(spec.audience, Audience::Drop | Audience::Private);
    match is_handed_out && stock.total == 0 && ever_issued == 0 {
        true => Ok(()),
        false => Err(Code::Conflict.because(Reason::NotForOwnCodes)),
    }
}

/// Refuses an edit that would part a template's stock from its codes.
pub fn check_edit(
    (was, stock): (&Spec, Stock),
    ever_issued: u64,
    (new, new_total): (&Spec, u32),
) -> Result<(), Refusal> {
    let conflict = |reason, field| Err(Code::Conflict.because(reason).at(field));
    match (was.own_codes.is_some(), new.own_codes.is_some()) {
        (true, true) if new_total != stock.total => conflict(Reason::OwnCodesAreStock, "stock"),
        (true, false) if stock.total > 0 || ever_issued > 0 => {
            conflict(Reason::OwnCodesUploaded, "own_codes")
        }
        (false, true) if ever_issued > 0 => conflict(Reason::FixedOnceIssued, "own_codes"),
        (false, true) => check_new(new, new_total),
        _ => Ok(()),
    }
}
