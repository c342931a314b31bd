//! Stripe's minor units, which differ from ISO 4217's for a few currencies, and its limits.

use dibs_domain::{money::Currency, refusal::Reason};

/// Stripe charges these in steps that are coarser than their minor unit, or not at all, or its
/// documents disagree on their unit.
const REFUSED: [&str; 12] =
    ["BHD", "CLF", "IQD", "JOD", "KWD", "LYD", "MGA", "OMR", "TND", "UGX", "UYI", "UYW"];
/// An amount has at most eight digits, in Stripe's units.
const MAX_AMOUNT: i64 = 99_999_999;

/// Returns how many of Stripe's units make one of ISO 4217's.
pub fn factor(currency: Currency) -> i64 {
    if currency.code() == "ISK" { 100 } else { 1 }
}

/// Returns the least that Stripe charges. For any other currency that depends on the day's rate.
fn minimum(currency: Currency) -> i64 {
    match currency.code() {
        "AUD" | "CAD" | "CHF" | "EUR" | "JPY" | "SGD" | "USD" => 50,
        "GBP" => 30,
        "HKD" => 400,
        _ => 1,
    }
}

pub fn check_currency(currency: Currency) -> Result<(), Reason> {
    if REFUSED.contains(&currency.code()) { Err(Reason::CurrencyNotAtStripe) } else { Ok(()) }
}

/// Checks that Stripe can charge this amount.
pub fn check_amount(currency: Currency, amount: i64) -> Result<(), Reason> {
    check_currency(currency)?;
    let (min, max) = (minimum(currency), MAX_AMOUNT / factor(currency));
    if amount < min {
        Err(Reason::BelowStripeMinimum { amount: currency.exact(min) })
    } else if amount > max {
        Err(Reason::AboveStripeMaximum { amount: currency.exact(max) })
    } else {
        Ok(())
    }
}
