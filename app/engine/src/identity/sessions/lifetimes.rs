//! How long sessions last.

use dibs_domain::account::AccountKind;
use jiff::SignedDuration;

pub const LIFETIME: SignedDuration = SignedDuration::from_hours(90 * 24);
/// A guest cannot sign in again, so its session lasts as long as browsers keep a cookie.
pub const GUEST_LIFETIME: SignedDuration = SignedDuration::from_hours(400 * 24);

pub fn of(kind: AccountKind) -> SignedDuration {
    if kind == AccountKind::Guest { GUEST_LIFETIME } else { LIFETIME }
}
