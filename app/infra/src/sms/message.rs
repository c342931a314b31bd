//! A text message, and what can come of sending it.

use dibs_domain::text_kind::TextKind;

/// A sign-in code that a provider could not deliver in this time has expired.
const CODE_VALID_SECONDS: u32 = 10 * 60;

pub struct Sms {
    /// This stays the same each time that one text is tried.
    pub id: String,
    /// The number, in E.164 form.
    pub to: String,
    pub kind: TextKind,
    pub body: String,
    /// The values for a provider that fills in a template of its own, and takes no `body`.
    pub variables: Vec<(&'static str, String)>,
}

impl Sms {
    /// Returns how long a provider should try to deliver it, if that is less than usual.
    pub(super) fn valid_seconds(&self) -> Option<u32> {
        (self.kind == TextKind::Code).then_some(CODE_VALID_SECONDS)
    }

    /// Returns the variables as a JSON object of strings.
    pub(super) fn variables_json(&self) -> serde_json::Value {
        self.variables.iter().cloned().collect()
    }
}

/// What came of one try to send a text. Each failure holds the provider's code for it.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Sent,
    /// The recipient has told the provider to stop.
    Stopped,
    /// This text will never be accepted.
    Refused(String),
    /// This text was not accepted now, but may be later.
    Deferred(String),
    /// No text would be accepted: the provider is out of reach, or objects to the sender.
    Blocked(String),
    /// The request went out and no answer came, so the text may or may not have been sent.
    Unconfirmed(String),
}

/// A provider's failure that says neither that the text is at fault, nor that the sender is.
#[derive(Debug, PartialEq, Eq)]
pub struct Unclear(pub String);

impl Outcome {
    /// Judges a failure whose code is not known, by its HTTP status.
    pub(super) fn by_status(status: u16, words: String) -> Result<Self, Unclear> {
        match status {
            // A proxy gave up on a provider that may still have been working.
            504 => Ok(Self::Unconfirmed(words)),
            200..300 | 400 | 409 | 422 => Err(Unclear(words)),
            _ => Ok(Self::Blocked(words)),
        }
    }
}
