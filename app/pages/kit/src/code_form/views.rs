//! Renders each step of the form.

use dibs_engine::{
    notify::{mail, texts},
    puzzle::Challenge,
};
use dibs_islands::BotCheck;
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::state::{Accepts, CHANGE, CHECK, CodeForm, SEND, Step};
use crate::form::{Form, hidden};

/// How a page fits the form in.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    /// Where it posts, or `None` for the page's own address.
    pub action: Option<&'a str>,
    /// The page's own hidden fields, which every step carries.
    pub carried: &'a [(&'static str, &'a str)],
    /// The message on the button under the digits.
    pub submit: &'a str,
}

impl Default for Placement<'_> {
    fn default() -> Self {
        Self { action: None, carried: &[], submit: "code-form-continue" }
    }
}

impl CodeForm {
    /// Renders the present step, with its own `<form>` elements and no card around them.
    pub fn view(&self, cx: &RequestContext, placement: Placement) -> AnyView {
        let form = Form { language: cx.language, problem: self.problem.as_ref() };
        let post = |class: &'static str, fields: AnyView| {
            let (action, carried) =
                (placement.action.map(str::to_owned), hidden(placement.carried));
            view! { <form class=class method="post" action=action novalidate>{carried}{fields}</form> }
                .into_any()
        };
        let forms = match &self.step {
            Step::Address => vec![post("stack", self.address_fields(form))],
            Step::BotCheck(challenge) => vec![post("stack", self.bot_check(cx, challenge))],
            Step::Code(id) => {
                let id = id.to_string();
                vec![
                    post("stack", self.code_fields(cx, form, &id, placement.submit)),
                    post("code-form-ways-out", self.ways_out(form, &id)),
                ]
            }
        };
        view! { <div class="code-form stack">{forms}</div> }.into_any()
    }

    fn address_fields(&self, form: Form) -> AnyView {
        let field = |label| form.field("to", label, &self.to);
        let to = match self.accepts {
            Accepts::Email => field("code-form-email").kind("email").autocomplete("email"),
            Accepts::Phone => field("code-form-phone").kind("tel").autocomplete("tel"),
            Accepts::Either => field("code-form-either").autocomplete("username"),
        };
        view! {
            {alert(form, "to")}
            {hidden(&[("step", SEND)])}
            {to.input()}
            {form.submit("code-form-send")}
        }
        .into_any()
    }

    /// Renders the island that solves the challenge and posts the form again. It loads the wasm
    /// itself, since few visits come here, and a module that is named twice runs once.
    fn bot_check(&self, cx: &RequestContext, challenge: &Challenge) -> AnyView {
        let (language, Challenge { challenge, salt, digest, limit }) =
            (cx.language, challenge.clone());
        let script = format!("{}/islands.js", cx.site.settings.assets_path);
        let (idle, working) = (language.say("code-form-wait"), language.say("code-form-checking"));
        view! {
            {hidden(&[("step", SEND), ("to", self.to.as_str())])}
            <BotCheck challenge salt digest limit idle working />
            <button class="button">{language.say("code-form-try-again")}</button>
            <script type="module" src=script></script>
        }
        .into_any()
    }

    fn code_fields(&self, cx: &RequestContext, form: Form, id: &str, submit: &str) -> AnyView {
        let news = match self.is_by_mail() {
            true if mail::is_set_up(&cx.engine().notify) => "code-form-by-mail",
            true => "code-form-in-folder",
            false => "code-form-by-text",
        };
        let news = form.language.fill(news, &[("to", self.to.clone().into())]);
        let code = form.field("code", "code-form-code", "").keypad("numeric");
        let resent = self.is_resent.then(|| form.language.say("code-form-resent"));
        // Everyone gets this hint, so that it tells nothing about the number.
        let may_be_stopped = !self.is_by_mail() && texts::stop_blocks_codes(&cx.engine().notify);
        let stop_hint = may_be_stopped.then(|| form.language.say("code-form-stopped"));
        view! {
            {alert(form, "code")}
            {resent.map(|text| view! { <p class="notice small good" role="status">{text}</p> })}
            <p role="status">{news}</p>
            {hidden(&[("step", CHECK), ("to", self.to.as_str()), ("code_id", id)])}
            {code.autocomplete("one-time-code").focused().input()}
            {form.submit(submit)}
            {stop_hint.map(|text| view! { <p class="hint">{text}</p> })}
        }
        .into_any()
    }

    /// Renders the buttons for someone whose code has not come.
    fn ways_out(&self, form: Form, id: &str) -> AnyView {
        let change =
            if self.is_by_mail() { "code-form-other-email" } else { "code-form-other-phone" };
        view! {
            {hidden(&[("to", self.to.as_str()), ("code_id", id)])}
            <button class="link" name="step" value=SEND>{form.language.say("code-form-resend")}</button>
            <button class="link" name="step" value=CHANGE>{form.language.say(change)}</button>
        }
        .into_any()
    }

    fn is_by_mail(&self) -> bool {
        self.to.contains('@')
    }
}

/// Renders the refusal above the form, unless it is shown beside `field`, the only one there is.
fn alert(form: Form, field: &str) -> AnyView {
    let elsewhere = form.problem.filter(|problem| problem.field.as_deref() != Some(field));
    let notice = elsewhere.map(|problem| problem.detail.clone());
    notice.map(|text| view! { <p class="notice bad" role="alert">{text}</p> }).into_any()
}
