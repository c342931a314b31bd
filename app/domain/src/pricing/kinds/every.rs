//! An amount off for each whole spend, up to a cap.

/// Returns the amount off a cart that has `spent` so much.
pub fn amount(spent: i64, spend: i64, amount: i64, cap: Option<i64>) -> i64 {
    (spent / spend).saturating_mul(amount).min(cap.unwrap_or(i64::MAX))
}
