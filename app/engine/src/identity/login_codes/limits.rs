//! The limits on sending codes. They count by what was typed, whether or not any account has it.

use dibs_domain::{
    contact::Contact,
    mailbox,
    refusal::{Code, Reason, Refusal},
};
use dibs_infra::secret::Secret;
use jiff::{SignedDuration, Timestamp};

use super::{
    code::{self, LoginCode, Origin},
    requests::{Caller, CodeRequest, Sending},
    store::NetworkUsage,
};

const HOUR: SignedDuration = SignedDuration::from_hours(1);
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// The period over which a network's codes are counted.
pub const NETWORK_WINDOW: SignedDuration = SignedDuration::from_mins(15);

/// Which of a mailbox's codes a limit counts.
#[derive(Clone, Copy)]
enum Counting {
    /// The [`Self::Unwanted`] codes that the caller's network asked for. These limits are the
    /// lowest, so that one sender cannot lock the owner out from elsewhere.
    SameNetwork,
    /// The mails that nobody used, and every text, since each is paid for.
    Unwanted,
    All,
}

/// The most codes that one mailbox or number is sent in a period.
const MAILBOX_LIMITS: [(Counting, SignedDuration, u32); 5] = [
    (Counting::All, DAY, 100),
    (Counting::Unwanted, DAY, 40),
    (Counting::SameNetwork, DAY, 20),
    (Counting::Unwanted, HOUR, 20),
    (Counting::SameNetwork, HOUR, 10),
];

/// The limits on one IP address, which a whole campus may share. People use their codes, so only
/// the unused ones bring on the bot check.
struct NetworkLimits {
    unused_before_check: u32,
    sent: u32,
}

const MAILS_PER_NETWORK: NetworkLimits = NetworkLimits { unused_before_check: 30, sent: 1_000 };
const TEXTS_PER_NETWORK: NetworkLimits = NetworkLimits { unused_before_check: 10, sent: 100 };

/// Hashes what the limits count a request by, so that no IP address is stored.
pub fn origin(secret: &Secret, request: &CodeRequest) -> Origin {
    let CodeRequest { to, from, caller, .. } = request;
    let is_text = matches!(to, Contact::Phone(_));
    let mut names = mailbox::names(to.as_str()).into_iter();
    // An international domain has two names, of which every spelling gives the one in Punycode.
    let name = names.find(|name| name.rsplit('@').next().is_some_and(str::is_ascii));
    let name = name.as_deref().unwrap_or(to.as_str());
    Origin {
        mailbox: secret.key(&format!("login code mailbox {name}")),
        network: from.map(|from| secret.key(&format!("login code network {from} {is_text}"))),
        browser: match caller {
            Caller::Program => None,
            Caller::Browser(account) => {
                Some(secret.key(&format!("login code browser {from:?} {account:?}")))
            }
        },
    }
}

/// Refuses with `rate_limited` if the mailbox has reached a limit. `earlier` holds its codes.
///
/// All spellings of a mailbox share its limits, so `+tags` do not multiply the mail. An address
/// without a tag does not count those with one, so they do not lock its owner out either.
pub fn check_mailbox(
    sending: &Sending,
    earlier: &[LoginCode],
    now: Timestamp,
) -> Result<(), Refusal> {
    let is_tagged = |to: &Contact| matches!(to, Contact::Email(address) if address.contains('+'));
    let is_counted = |code: &LoginCode, counting: Counting| {
        let is_unwanted = code.used_at.is_none() || matches!(code.to, Contact::Phone(_));
        (is_tagged(&sending.request.to) || !is_tagged(&code.to))
            && match counting {
                Counting::SameNetwork => {
                    is_unwanted && code.origin.network == sending.origin.network
                }
                Counting::Unwanted => is_unwanted,
                Counting::All => true,
            }
    };
    let mut waits = Vec::new();
    for (counting, window, max) in MAILBOX_LIMITS {
        let recent = earlier.iter().filter(|code| now < code.created_at + window);
        let counted = Vec::from_iter(recent.filter(|code| is_counted(code, counting)));
        if counted.iter().map(|code| code.sends).sum::<u32>() >= max {
            let ends = counted.iter().map(|code| code.created_at + window);
            waits.extend(ends.min().map(|end| end.duration_since(now)));
        }
    }
    waits.into_iter().max().map_or(Ok(()), |wait| Err(too_many(wait)))
}

/// Refuses if the caller's network has asked for too many codes, or must pass the bot check first.
pub fn check_network(
    sending: &Sending,
    usage: NetworkUsage,
    now: Timestamp,
) -> Result<(), Refusal> {
    let limits = match sending.request.to {
        Contact::Email(_) => MAILS_PER_NETWORK,
        Contact::Phone(_) => TEXTS_PER_NETWORK,
    };
    if usage.sent >= limits.sent {
        return Err(too_many((usage.first_at + NETWORK_WINDOW).duration_since(now)));
    }
    if usage.unused < limits.unused_before_check || sending.is_solved {
        return Ok(());
    }
    let has_tried = sending.request.solution.is_some();
    let reason = if has_tried { Reason::ProofWrong } else { Reason::ProofNeeded };
    Err(Code::Forbidden.because(reason).at("solution"))
}

fn too_many(wait: SignedDuration) -> Refusal {
    let reason = match wait > HOUR {
        true => Reason::TooManyLoginCodesToday { hours: code::in_hours(wait) },
        false => Reason::TooManyLoginCodes { minutes: code::in_minutes(wait) },
    };
    Code::RateLimited.because(reason).at("to")
}
