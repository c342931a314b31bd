//! The steps by which an account's owner confirms a change: with the password beside the change's own
//! fields, or with a code before them.

use axum::response::Response;
use dibs_domain::{contact::Contact, refusal::Reason};
use dibs_engine::{
    Error,
    identity::{accounts::Account, confirmation::Confirmation, proof::Proof},
    notify::{mail, texts},
};
use dibs_web::{Failure, Problem, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::next::Next;
use crate::{
    PageResult,
    kit::{
        code_form::{self, Accepts, CodeForm, Outcome, Placement},
        form::{Form, hidden},
        heading::Heading,
    },
};

/// The value of the code form's `step` that asks for a code.
pub const SEND: &str = "send";

/// The fields that any step of any change posts.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    pub password: String,
    /// The sealed [`Confirmation`] from an earlier step.
    pub confirmation: String,
    pub email: String,
    pub phone: String,
    pub new_password: String,
    pub receipt: String,
    /// The token of an authenticator app's new key, and the app's first code.
    pub setup: String,
    pub app_code: String,
    /// A code of the second factor that is being replaced or removed.
    pub second_factor_code: String,
    pub once: String,
    #[serde(flatten)]
    pub code: code_form::Posted,
}

/// The page of one kind of change.
pub struct Change {
    /// The title's message. That of the button has `-submit` added.
    pub title: &'static str,
    /// False for setting a password, which is for those who cannot give one.
    pub takes_password: bool,
    pub is_dangerous: bool,
    pub lead: fn(&RequestContext, &Account) -> AnyView,
    pub fields: fn(&RequestContext, Form, &Posted) -> AnyView,
}

/// What a post has come to.
pub enum Progress {
    /// It brings the change's fields and a good proof.
    Confirmed(Confirmation),
    /// This page asks for what is still missing.
    Page(Response),
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// It asks for the password, and offers a code.
    Start,
    /// It asks for a code: the one that is the proof, or after that, one for a new number.
    Code(&'a CodeForm, Option<&'a Confirmation>),
    /// It asks only for the change's own fields.
    Fields(&'a Confirmation),
}

impl Change {
    pub async fn show(&self, cx: &RequestContext) -> PageResult {
        self.page(cx, &Posted::default(), Step::Start, None).await
    }

    /// Checks the proof that was posted, or takes the next step towards one.
    pub async fn confirm(&self, cx: &RequestContext, posted: &Posted) -> Result<Progress, Failure> {
        let account = cx.account_id()?;
        let confirmed = if !posted.confirmation.is_empty() {
            Confirmation::open(&cx.engine().identity, account, &posted.confirmation)
        } else if posted.code.is_code_form() {
            return Box::pin(self.by_code(cx, posted)).await.map(Progress::Page);
        } else {
            cx.confirm(&Proof::Password(posted.password.clone())).await
        };
        match confirmed {
            Ok(confirmation) => Ok(Progress::Confirmed(confirmation)),
            Err(error) => {
                let problem = cx.problem(&error);
                self.page(cx, posted, Step::Start, Some(&problem)).await.map(Progress::Page)
            }
        }
    }

    async fn by_code(&self, cx: &RequestContext, posted: &Posted) -> PageResult {
        let form = match code_form::submit(cx, Accepts::Either, None, &posted.code).await {
            Outcome::Show(form) => *form,
            Outcome::Attempt(attempt) => match cx.confirm(&Proof::Code(attempt)).await {
                Ok(confirmed) => {
                    return self.page(cx, posted, Step::Fields(&confirmed), None).await;
                }
                Err(error) => CodeForm::refused(cx, Accepts::Either, &posted.code, &error),
            },
        };
        let step = if form.is_under_way() { Step::Code(&form, None) } else { Step::Start };
        self.page(cx, posted, step, form.problem()).await
    }

    /// Shows why a confirmed change was refused. It asks for proof again only if that is why.
    pub async fn refused(
        &self,
        cx: &RequestContext,
        posted: &Posted,
        confirmation: &Confirmation,
        error: &Error,
    ) -> PageResult {
        let step = match error {
            Error::Refused(refusal) if refusal.reason == Some(Reason::ConfirmAgain) => Step::Start,
            _ => Step::Fields(confirmation),
        };
        self.page(cx, posted, step, Some(&cx.problem(error))).await
    }

    pub async fn page(
        &self,
        cx: &RequestContext,
        posted: &Posted,
        step: Step<'_>,
        problem: Option<&Problem>,
    ) -> PageResult {
        let (language, next, account) = (cx.language, Next::of(cx), cx.account().await?);
        let (title, form) = (language.say(self.title), Form { language, problem });
        let seal = |confirmation: &Confirmation| confirmation.seal(&cx.engine().identity);
        let frame = next.frame(cx, title.clone()).await?;
        Ok(frame.refused(problem).render(|| {
            let body = match step {
                Step::Start => self.start(cx, form, &account, posted),
                Step::Code(code, confirmation) => {
                    let sealed = confirmation.map(seal).unwrap_or_default();
                    let carried = [("confirmation", sealed.as_str())];
                    code.view(cx, Placement { carried: &carried, ..Placement::default() })
                }
                Step::Fields(confirmation) => {
                    let proof = hidden(&[("confirmation", seal(confirmation).as_str())]);
                    view! { {form.alert()} {self.form(cx, form, posted, proof)} }.into_any()
                }
            };
            view! {
                {Heading::new(title).back(next.carried_to("/account"), language.say("menu-account")).view()}
                <section class="card stack">{(self.lead)(cx, &account)} {body}</section>
            }
            .into_any()
        }))
    }

    fn start(
        &self,
        cx: &RequestContext,
        form: Form,
        account: &Account,
        posted: &Posted,
    ) -> AnyView {
        let by_password = self.takes_password && account.has_password;
        let password_form = by_password.then(|| self.password_form(cx, form, posted));
        let buttons = code_buttons(cx, account, by_password);
        let hint = match (by_password, buttons.is_empty()) {
            (true, true) => None,
            (true, false) => Some("confirm-or-by-code"),
            (false, true) => Some("confirm-no-contact"),
            (false, false) => Some("confirm-by-code"),
        };
        let hint = hint.map(|hint| view! { <p class="hint">{cx.language.say(hint)}</p> });
        view! { {form.alert()} {password_form} {hint} {buttons} }.into_any()
    }

    /// Renders the change's fields with the one for the password.
    fn password_form(&self, cx: &RequestContext, form: Form, posted: &Posted) -> AnyView {
        self.form(cx, form, posted, form.password("password", "field-password", "current-password"))
    }

    fn form(&self, cx: &RequestContext, form: Form, posted: &Posted, proof: AnyView) -> AnyView {
        let class = if self.is_dangerous { "button danger" } else { "button primary" };
        view! {
            <form class="stack" method="post" novalidate>
                {(self.fields)(cx, form, posted)}
                {proof}
                <button class=class>{cx.language.say(&format!("{}-submit", self.title))}</button>
            </form>
        }
        .into_any()
    }
}

/// Renders a button for each of the account's addresses and numbers, which sends a code there. One
/// that the installation cannot deliver to is left out if the password will do.
fn code_buttons(cx: &RequestContext, account: &Account, by_password: bool) -> Vec<AnyView> {
    let notify = &cx.engine().notify;
    let email =
        account.clone().verified_email().filter(|_| !by_password || mail::is_set_up(notify));
    let phone = account.phone.clone().filter(|_| !by_password || texts::is_set_up(notify));
    let button = |to: Contact| {
        let label = cx.language.fill("confirm-send-code", &[("to", to.as_str().into())]);
        let fields = hidden(&[("step", SEND), ("to", to.to_string().as_str())]);
        view! { <form class="stack" method="post">{fields}<button class="button">{label}</button></form> }
            .into_any()
    };
    email.map(Contact::Email).into_iter().chain(phone.map(Contact::Phone)).map(button).collect()
}

/// Renders a message as a paragraph, for a change's lead.
pub fn paragraph(cx: &RequestContext, key: &str) -> AnyView {
    view! { <p>{cx.language.say(key)}</p> }.into_any()
}
