//! What a provider tells Dibs of a recipient's reply.

use reqwest::header::HeaderMap;

/// The path to which providers post.
pub const CALLBACK_PATH: &str = "/api/sms/callback";

/// The words that carriers in North America and in China tell people to reply with.
const STOP_WORDS: [&str; 12] = [
    "STOP",
    "STOPALL",
    "UNSUBSCRIBE",
    "CANCEL",
    "END",
    "QUIT",
    "OPTOUT",
    "REVOKE",
    "R",
    "TD",
    "退订",
    "拒收",
];
const START_WORDS: [&str; 2] = ["START", "UNSTOP"];

/// A request that claims to come from the provider.
pub struct Callback<'a> {
    /// The whole public address that it was posted to.
    pub url: &'a str,
    pub headers: &'a HeaderMap,
    pub body: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Stop,
    Start,
}

impl Reply {
    /// Reads a reply that is one of the known words, whatever its case, spaces and punctuation.
    pub(super) fn read(text: &str) -> Option<Self> {
        let word = text.replace(|c: char| !c.is_alphanumeric(), "").to_uppercase();
        let stop = STOP_WORDS.contains(&word.as_str()).then_some(Self::Stop);
        stop.or(START_WORDS.contains(&word.as_str()).then_some(Self::Start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_counts_however_it_is_typed_but_not_inside_a_sentence() {
        for stop in [" stop. ", "Stop all", "Opt-out", "退订。", "td"] {
            assert_eq!(Reply::read(stop), Some(Reply::Stop), "{stop}");
        }
        assert_eq!(Reply::read("Start!"), Some(Reply::Start));
        assert_eq!([Reply::read("don't stop"), Reply::read("")], [None, None]);
    }
}
