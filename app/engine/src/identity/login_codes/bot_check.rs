//! The proof of work that a caller must bring once its network has left many codes unused.

use dibs_domain::contact::Contact;
use dibs_infra::seal::Seal;
use jiff::{SignedDuration, Timestamp};

use crate::{
    identity::context::IdentityContext,
    puzzle::{self, Challenge},
};

const PURPOSE: &str = "login code challenge";
const LIFETIME: SignedDuration = SignedDuration::from_mins(5);

/// What a challenge encrypts: the recipient, its expiry and the padded number.
type Sealed = (Contact, Timestamp, u32);

/// Makes a challenge. Its solution is good only for this recipient, whose own limits bound what
/// sending it twice can do.
pub fn challenge(cx: &IdentityContext, to: &Contact) -> Challenge {
    let (seal, expires_at) = (Seal::new(&cx.infra.secret, PURPOSE), cx.infra.now() + LIFETIME);
    Challenge::sealing::<Sealed>(&seal, |padded| (to.clone(), expires_at, padded))
}

/// Says whether `solution`, which is `{challenge}:{number}`, earns a code for this recipient.
pub fn is_solved(cx: &IdentityContext, to: &Contact, solution: &str) -> bool {
    let offered = solution.trim().rsplit_once(':');
    let offered = offered.and_then(|(challenge, number)| Some((challenge, number.parse().ok()?)));
    let seal = Seal::new(&cx.infra.secret, PURPOSE);
    offered
        .and_then(|offered| puzzle::solved(&seal, offered, |sealed: &Sealed| sealed.2))
        .is_some_and(|(recipient, expires_at, _)| recipient == *to && cx.infra.now() < expires_at)
}
