//! Tells a server's complaint about one recipient from a complaint about the sender.
//!
//! The SMTP step that fails does not tell which it is. Postfix refuses a sender when it is given
//! the recipient, and Gmail reports a spent quota when it is given the text. Where the codes do not
//! say either, the sender is the cause once several different mails have failed in a row.

use std::collections::HashSet;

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
/// What providers and common servers write when they object to the sender.
const SENDER_WORDS: [&str; 15] = [
    "sender",
    "sending",
    "sendas",
    "from address",
    "not verified",
    "relay",
    "authenticat",
    "smtp auth",
    "client host",
    "helo",
    "daily",
    "quota",
    "exceeded",
    "credits",
    "suspended",
];
/// What servers write about a recipient.
const RECIPIENT_WORDS: [&str; 5] =
    ["mailbox", "recipient", "no such", "user unknown", "unknown user"];
/// This many different mails in a row must fail before the sender counts as the cause.
const MAILS_TO_BELIEVE_WORDS: usize = 3;
const MAILS_TO_BLAME_SENDER: usize = 10;

/// Drops each word of a server's reply that could be an email address.
pub fn without_addresses(reply: &str) -> String {
    Vec::from_iter(reply.split_whitespace().filter(|word| !word.contains('@'))).join(" ")
}

/// The mails that have failed for no certain cause since the server last accepted one.
#[derive(Default)]
pub struct Failures(HashSet<String>);

impl Failures {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Classifies a negative reply to the recipient or to the text of the mail that has this id.
    pub fn classify(&mut self, mail: &str, code: u16, text: &str) -> Outcome {
        let status =
            text.split_whitespace().next().and_then(|word| word.get(2..)).unwrap_or_default();
        // A reply often repeats the address, which may itself have one of the words.
        let words = without_addresses(text).to_lowercase();
        let has_any = |list: &[&str]| list.iter().any(|word| words.contains(word));
        let reply = format!("{code} {text}");
        let about_this_mail = if code >= 500 { Outcome::Refused } else { Outcome::Deferred };
        if RECIPIENT_STATUSES.contains(&status) {
            return about_this_mail(reply);
        }
        if SENDER_CODES.contains(&code) || SENDER_STATUSES.contains(&status) {
            return Outcome::Blocked(reply);
        }
        let names_sender = has_any(&SENDER_WORDS);
        if has_any(&RECIPIENT_WORDS) && !names_sender {
            return about_this_mail(reply);
        }
        if self.0.len() < MAILS_TO_BLAME_SENDER {
            self.0.insert(mail.to_owned());
        }
        match (names_sender, self.0.len()) {
            (true, MAILS_TO_BELIEVE_WORDS..) | (false, MAILS_TO_BLAME_SENDER..) => {
                Outcome::Blocked(reply)
            }
            (true, _) => Outcome::Deferred(reply),
            (false, _) => about_this_mail(reply),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives a reply to each of these mails, and returns the first letters of the outcomes.
    fn outcomes(reply: &str, mails: &str) -> String {
        let (mut failures, code) = (Failures::default(), reply[..3].parse().unwrap());
        let classify = |mail: char| failures.classify(&mail.to_string(), code, &reply[4..]);
        mails.chars().map(classify).filter_map(|it| format!("{it:?}").chars().next()).collect()
    }

    #[test]
    fn a_reply_is_about_the_sender_or_about_one_mail() {
        for (reply, expected) in [
            ("550 5.4.5 Daily user sending quota exceeded", "BBBBBBBBBBB"),
            ("535 5.7.8 Username and Password not accepted", "BBBBBBBBBBB"),
            ("554 5.7.1 <a@x.example>: Relay access denied", "DDBBBBBBBBB"),
            ("554 5.7.1 <host[192.0.2.1]>: Client host rejected: Access denied", "DDBBBBBBBBB"),
            ("554 Message rejected: Email address is not verified", "DDBBBBBBBBB"),
            ("451 4.7.0 Daily sending quota exceeded", "DDBBBBBBBBB"),
            ("554 5.7.1 Message content rejected", "RRRRRRRRRBB"),
            ("550 é", "RRRRRRRRRBB"),
            ("452 4.3.1 Insufficient system storage", "DDDDDDDDDBB"),
            ("550 5.1.1 Check the address before sending again", "RRRRRRRRRRR"),
            ("550 <sender@x.example>: no such mailbox", "RRRRRRRRRRR"),
            ("552 5.2.2 Over its quota", "RRRRRRRRRRR"),
            ("452 4.2.2 Mailbox full", "DDDDDDDDDDD"),
        ] {
            assert_eq!(outcomes(reply, "abcdefghijk"), expected, "{reply}");
        }
    }

    #[test]
    fn one_mail_that_keeps_failing_pauses_nothing() {
        assert_eq!(outcomes("550 dailymail.example was not found", "aaaaaaaaaaa"), "DDDDDDDDDDD");
    }
}
