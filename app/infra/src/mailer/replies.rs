//! Tells a server's complaint about one recipient from a complaint about the sender.
//!
//! The step at which it comes does not say. Postfix refuses a sender when it is given the
//! recipient, and Gmail reports a spent quota when it is given the text.

/// What came of one try to send a mail. Each failure holds the server's own words.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Sent,
    /// This mail will never be accepted.
    Refused(String),
    /// This mail was not accepted now, but may be later.
    Deferred(String),
    /// No mail would be accepted: the server is out of reach, or objects to the sender.
    Blocked(String),
}

/// Reply codes for a server that is closing, or wants TLS or another sign-in (RFC 5321, RFC 4954).
const SENDER_CODES: [u16; 6] = [421, 454, 530, 534, 535, 538];
/// Enhanced status codes (RFC 3463), without their class, for a bad address or a full mailbox.
const RECIPIENT_STATUSES: [&str; 7] = ["1.1", "1.2", "1.3", "1.6", "1.10", "2.1", "2.2"];
/// Enhanced status codes for a bad sender's address, a spent quota and bad credentials.
const SENDER_STATUSES: [&str; 5] = ["1.7", "1.8", "4.5", "7.8", "7.9"];
/// What large providers and common servers write when they object to the sender.
const SENDER_WORDS: [&str; 12] = [
    "sender",
    "sending",
    "sendas",
    "from address",
    "not verified",
    "relaying",
    "relay access",
    "relay not",
    "unable to relay",
    "authenticat",
    "daily",
    "credits",
];

/// Classifies a negative reply to a recipient or to a mail's text.
pub fn classify(code: u16, text: &str) -> Outcome {
    let status = text.split_whitespace().next().and_then(|word| word.get(2..)).unwrap_or_default();
    // A reply often repeats the address, which may itself have one of the words.
    let words = Vec::from_iter(text.split_whitespace().filter(|word| !word.contains('@')));
    let words = words.join(" ").to_lowercase();
    let is_permanent = code >= 500;
    // A temporary reply that names the sender is usually greylisting, which is for one recipient.
    let is_about_sender = SENDER_CODES.contains(&code)
        || SENDER_STATUSES.contains(&status)
        || (is_permanent && SENDER_WORDS.iter().any(|word| words.contains(word)));
    let reply = format!("{code} {text}");
    match (is_about_sender && !RECIPIENT_STATUSES.contains(&status), is_permanent) {
        (true, _) => Outcome::Blocked(reply),
        (false, true) => Outcome::Refused(reply),
        (false, false) => Outcome::Deferred(reply),
    }
}

#[cfg(test)]
mod tests {
    use super::{Outcome::*, *};

    #[test]
    fn a_reply_is_about_the_sender_or_about_one_mail() {
        let cases = [
            ("550 5.4.5 Daily user sending quota exceeded", Blocked as fn(String) -> Outcome),
            ("535 5.7.8 Username and Password not accepted", Blocked),
            ("554 5.7.1 <a@x.example>: Relay access denied", Blocked),
            ("553 5.7.1 <d@x.example>: Sender address rejected: not owned by user", Blocked),
            ("554 Message rejected: Email address is not verified", Blocked),
            ("454 Throttling failure: Maximum sending rate exceeded", Blocked),
            ("550 5.1.1 Unknown user. Check the address before sending again", Refused),
            ("550 <sender@x.example>: no such mailbox", Refused),
            ("552 5.2.2 Mailbox is over its quota", Refused),
            ("554 5.7.1 Message content rejected", Refused),
            ("550 é", Refused),
            ("451 4.7.1 This sender is greylisted", Deferred),
            ("452 4.2.2 Mailbox full", Deferred),
        ];
        for (reply, outcome) in cases {
            assert_eq!(classify(reply[..3].parse().unwrap(), &reply[4..]), outcome(reply.into()));
        }
    }
}
