//! The token of a sign-in that has passed its first step, and waits for the second factor.

use dibs_domain::refusal::{Code, Reason, Refusal};
use dibs_infra::{Infra, seal::Seal};
use jiff::{SignedDuration, Timestamp};

use crate::identity::accounts::Grant;

const PURPOSE: &str = "second factor sign-in";
/// How long the second step may take.
pub const SIGN_IN_LIFETIME: SignedDuration = SignedDuration::from_mins(10);

/// Returns the refusal that asks for the second factor. It carries the token, so a caller that
/// knows nothing of second factors just fails to sign in.
pub fn refusal(infra: &Infra, grant: Grant) -> Refusal {
    let expires_at = infra.now() + SIGN_IN_LIFETIME;
    let token = Seal::new(&infra.secret, PURPOSE).seal_json(&(grant, expires_at));
    Code::Unauthenticated.because(Reason::SecondFactorNeeded { token })
}

/// Returns the grant in a token that has not expired.
pub fn open(infra: &Infra, token: &str) -> Result<Grant, Refusal> {
    let opened: Option<(Grant, Timestamp)> = Seal::new(&infra.secret, PURPOSE).open_json(token);
    let live = opened.filter(|(_, expires_at)| *expires_at > infra.now());
    live.map(|(grant, _)| grant).ok_or_else(ended)
}

/// Returns the refusal of a sign-in that must be begun again.
pub fn ended() -> Refusal {
    Code::Unauthenticated.because(Reason::SignInEnded)
}
