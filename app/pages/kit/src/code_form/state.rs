//! What the form posts, and what it shows next.

use dibs_domain::{contact::Contact, refusal::Reason};
use dibs_engine::{
    Error, Result,
    identity::{
        contacts,
        login_codes::{CodeAttempt, CodeId},
    },
    puzzle::Challenge,
};
use dibs_web::{Problem, RequestContext};
use serde::Deserialize;

/// The value of `step` that asks for a code.
pub(super) const SEND: &str = "send";
/// The value of `step` that comes with the digits.
pub(super) const CHECK: &str = "check";
/// The value of `step` that goes back to the address.
pub(super) const CHANGE: &str = "change";

/// The ways of reaching a person that a form takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepts {
    Email,
    Phone,
    Either,
}

impl Accepts {
    /// Reads what was typed. A number with no country code is taken to be in `country`.
    pub(super) fn read(self, typed: &str, country: &str) -> Result<Contact, Reason> {
        match (self, contacts::read(typed, country)) {
            (Self::Email, Ok(Contact::Phone(_)) | Err(_)) => Err(Reason::NotEmail),
            (Self::Phone, Ok(Contact::Email(_)) | Err(_)) => Err(Reason::NotPhone),
            (_, read) => read,
        }
    }
}

/// The fields that the form posts. A page with fields of its own can `#[serde(flatten)]` this.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    /// This is empty if another form of the page was posted.
    pub step: String,
    pub to: String,
    pub code_id: String,
    pub code: String,
    pub solution: String,
}

impl Posted {
    /// True if it was this form that was posted, at either step.
    pub fn is_code_form(&self) -> bool {
        [SEND, CHECK, CHANGE].contains(&self.step.as_str())
    }

    /// Returns the digits with their code's id. An id that is not one is refused as an old code is.
    pub fn attempt(&self) -> Result<CodeAttempt> {
        Ok(CodeAttempt { id: self.code_id.parse()?, code: self.code.clone() })
    }
}

/// The form at one of its steps.
#[derive(Clone)]
pub struct CodeForm {
    pub(super) accepts: Accepts,
    /// The address as it was typed, or as it was read once a code has gone to it.
    pub(super) to: String,
    pub(super) step: Step,
    pub(super) problem: Option<Problem>,
    /// True if the code was just asked for again.
    pub(super) is_resent: bool,
}

#[derive(Clone)]
pub(super) enum Step {
    Address,
    /// The browser must solve this before a code is sent.
    BotCheck(Challenge),
    Code(CodeId),
}

impl CodeForm {
    /// Starts at the address. It holds nothing of the visitor's, so its page may be cached.
    pub fn new(accepts: Accepts) -> Self {
        Self { accepts, to: String::new(), step: Step::Address, problem: None, is_resent: false }
    }

    /// Fills in the address.
    pub fn with_address(self, to: &str) -> Self {
        Self { to: to.to_owned(), ..self }
    }

    /// Returns the form to show when the digits that were posted have been refused.
    pub fn refused(cx: &RequestContext, accepts: Accepts, posted: &Posted, error: &Error) -> Self {
        let step = posted.code_id.parse().map_or(Step::Address, Step::Code);
        Self {
            accepts,
            to: posted.to.clone(),
            step,
            problem: Some(cx.problem(error)),
            is_resent: false,
        }
    }

    /// Returns the refusal that it shows, for `Frame::refused`.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    /// True if it is past its first step. Its page must then neither be cached nor reload itself.
    pub fn is_under_way(&self) -> bool {
        !matches!(self.step, Step::Address)
    }
}
