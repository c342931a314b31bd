//! The id by which a caller names a code, and the digits that come back with it.

use std::{fmt, str::FromStr};

use dibs_domain::{
    refusal::{Code, Reason, Refusal},
    text,
};
use serde::{Deserialize, Serialize};

pub const DIGITS: usize = 6;

pub type Key = [u8; 16];

/// Names a code to whoever asked for it. Nobody else can guess it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CodeId {
    pub(super) row: u64,
    pub(super) token: Key,
    /// Tells one rendering of the code's form from every other: see [`Self::for_form`].
    pub(super) form: Option<Key>,
}

impl CodeId {
    /// Returns the id to put in a form. It has a random part that only that browser knows, by which
    /// the second post of a double tap gets the answer of the first. The cookie cannot serve for
    /// that: a stranger has none, and a guest's has just ended.
    pub fn for_form(self) -> Self {
        Self { form: Some(rand::random()), ..self }
    }

    /// Returns the id without a form's part, so that a used code is refused whoever sends it.
    pub fn without_form(self) -> Self {
        Self { form: None, ..self }
    }
}

impl fmt::Display for CodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = self.form.map(hex::encode).unwrap_or_default();
        write!(formatter, "{:016x}{}{form}", self.row, hex::encode(self.token))
    }
}

/// A text that is no id is refused as the id of an old code is.
impl FromStr for CodeId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let read = |bytes: Vec<u8>| {
            let (row, rest) = bytes.split_first_chunk::<8>()?;
            let (token, rest) = rest.split_first_chunk::<16>()?;
            let form = if rest.is_empty() { None } else { Some(Key::try_from(rest).ok()?) };
            Some(Self { row: u64::from_be_bytes(*row), token: *token, form })
        };
        let ended = || Code::Unauthenticated.because(Reason::LoginCodeEnded).at("code");
        hex::decode(text).ok().and_then(read).ok_or_else(ended)
    }
}

impl TryFrom<String> for CodeId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map_err(|_| "not the id of a code")
    }
}

impl From<CodeId> for String {
    fn from(id: CodeId) -> Self {
        id.to_string()
    }
}

/// The digits that someone typed for a code.
#[derive(Clone)]
pub struct CodeAttempt {
    pub id: CodeId,
    pub code: String,
}

/// Returns a typed code without its spaces and dashes, and with its characters at normal width.
pub fn without_fillers(typed: &str) -> String {
    let is_filler =
        |c: char| c.is_whitespace() || text::is_invisible(c) || matches!(c, '#' | '-' | '‐'..='―');
    text::plain(typed).replace(is_filler, "")
}

/// Reads six digits, whatever spaces and dashes stand among them and however wide they are.
pub fn read_digits(typed: &str) -> Result<String, Reason> {
    let digits = without_fillers(typed);
    let is_code = digits.len() == DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_code { Ok(digits) } else { Err(Reason::NotLoginCode) }
}
