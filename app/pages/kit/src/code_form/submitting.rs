//! Acts on a posted form: sends the code, or hands over the digits.

use dibs_domain::{
    refusal::{At, Reason},
    shop::Shop,
    text,
};
use dibs_engine::{
    Error,
    identity::login_codes::{self, CodeAttempt},
};
use dibs_web::RequestContext;

use super::state::{Accepts, CHECK, CodeForm, Posted, SEND, Step};

/// What a page must do after its form was posted.
pub enum Outcome {
    /// Show this form, which has the next step or a refusal.
    Show(Box<CodeForm>),
    /// Digits were typed, and have not been checked yet.
    Attempt(CodeAttempt),
}

/// Takes the form's step. The code is sent in the name of `shop`, whose country a number is in
/// unless it says otherwise.
pub async fn submit(
    cx: &RequestContext,
    accepts: Accepts,
    shop: Option<&Shop>,
    posted: &Posted,
) -> Outcome {
    let form = match posted.step.as_str() {
        CHECK => match posted.attempt() {
            Ok(attempt) => return Outcome::Attempt(attempt),
            Err(error) => CodeForm::refused(cx, accepts, posted, &error),
        },
        SEND => send(cx, accepts, shop, posted).await,
        _ => CodeForm::new(accepts).with_address(&posted.to),
    };
    Outcome::Show(Box::new(form))
}

/// Asks for a code. If another one is refused, the form goes on waiting for the earlier one.
async fn send(
    cx: &RequestContext,
    accepts: Accepts,
    shop: Option<&Shop>,
    posted: &Posted,
) -> CodeForm {
    let country = shop.map_or("", |shop| shop.country.as_str());
    let to = match accepts.read(&posted.to, country).at("to") {
        Ok(to) => to,
        Err(refusal) => return CodeForm::refused(cx, accepts, posted, &refusal.into()),
    };
    let solution = text::filled(&posted.solution).map(str::to_owned);
    let step = match cx.request_code(to.clone(), shop, solution).await {
        Ok(id) => Step::Code(id.for_form()),
        Err(error) if asks_for_bot_check(&error) => {
            Step::BotCheck(login_codes::challenge(&cx.engine().identity, &to))
        }
        Err(error) => return CodeForm::refused(cx, accepts, posted, &error),
    };
    let is_resent = !posted.code_id.is_empty();
    CodeForm { accepts, to: to.as_str().to_owned(), step, problem: None, is_resent }
}

fn asks_for_bot_check(error: &Error) -> bool {
    matches!(error, Error::Refused(refusal)
        if matches!(refusal.reason, Some(Reason::ProofNeeded | Reason::ProofWrong)))
}
