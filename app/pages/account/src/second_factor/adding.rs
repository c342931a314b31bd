//! The page that sets up an authenticator app: fresh proof, then the key, then the recovery codes.

use dibs_domain::{
    refusal::{Code, Reason},
    text,
};
use dibs_engine::{
    Error,
    identity::second_factor::{self, Setup},
};
use dibs_web::{FormBody, Problem, RequestContext};
use leptos::prelude::*;

use super::{present_code, recovery_codes};
use crate::{
    PageResult,
    confirming::{Change, Posted, Progress, Step, paragraph},
    kit::{
        form::{Form, hidden},
        heading::Heading,
        links, parts,
    },
    next::Next,
};

static PAGE: Change = Change {
    title: "factor-add",
    takes_password: true,
    is_dangerous: false,
    lead: |cx, _| paragraph(cx, "factor-add-lead"),
    fields: |_, form, _| form.once(None),
};

pub async fn show(cx: RequestContext) -> PageResult {
    PAGE.show(&cx).await
}

pub async fn submit(cx: RequestContext, FormBody(posted): FormBody<Posted>) -> PageResult {
    if !posted.setup.is_empty() {
        return Box::pin(finish(&cx, &posted)).await;
    }
    let confirmation = match PAGE.confirm(&cx, &posted).await? {
        Progress::Confirmed(confirmation) => confirmation,
        Progress::Page(page) => return Ok(page),
    };
    let setup = Setup::begin(&cx.engine().identity, confirmation, text::filled(&posted.once));
    key_page(&cx, &setup, None).await
}

/// Checks the app's first code.
async fn finish(cx: &RequestContext, posted: &Posted) -> PageResult {
    let identity = &cx.engine().identity;
    let setup = match Setup::open(identity, cx.account_id()?, &posted.setup) {
        Ok(setup) => setup,
        Err(error) => return start_again(cx, posted, &error).await,
    };
    let (code, given) = (&posted.app_code, cx.recheck(&posted.second_factor_code));
    match second_factor::add(identity, &setup, code, &given, cx.language.0).await {
        Ok(codes) => recovery_codes::page(cx, "factor-added", &codes).await,
        Err(Error::Refused(refusal)) if refusal.reason == Some(Reason::SecondFactorAlreadyOn) => {
            links::go(&Next::of(cx).carried_to("/account"))
        }
        Err(error) if error.code() == Some(Code::Conflict) => start_again(cx, posted, &error).await,
        Err(error) => key_page(cx, &setup, Some(&cx.problem(&error))).await,
    }
}

async fn start_again(cx: &RequestContext, posted: &Posted, error: &Error) -> PageResult {
    PAGE.page(cx, posted, Step::Start, Some(&cx.problem(error))).await
}

async fn key_page(cx: &RequestContext, setup: &Setup, problem: Option<&Problem>) -> PageResult {
    let (language, next, account) = (cx.language, Next::of(cx), cx.account().await?);
    let (title, form) = (language.say("factor-add"), Form { language, problem });
    let uri = setup.uri(&cx.site.settings.public_url, account.name().unwrap_or_default());
    let is_replacing = second_factor::status_of(&cx.engine().identity, account.id).await?.is_some();
    let key = setup.typed_key();
    let groups = Vec::from_iter(key.as_bytes().chunks(4).map(String::from_utf8_lossy)).join(" ");
    Ok(next.frame(cx, title.clone()).await?.refused(problem).render(|| {
        let qr = parts::qr_code(&uri, language.say("factor-qr"));
        let code = form.field("app_code", "factor-app-code", "").error_field("code");
        view! {
            {Heading::new(title).back(next.carried_to("/account"), language.say("menu-account")).view()}
            <section class="card stack factor-setup">
                <p>{language.say("factor-scan")}</p>
                {qr}
                <p>{language.say("factor-type-key")}</p>
                <p class="factor-key" translate="no">{groups}</p>
                <a class="button" href=uri>{language.say("factor-open-app")}</a>
            </section>
            <form class="card stack" method="post" novalidate>
                {form.alert()}
                <p>{language.say("factor-first-code")}</p>
                {hidden(&[("setup", setup.token.as_str())])}
                {code.keypad("numeric").autocomplete("one-time-code").input()}
                {is_replacing.then(|| present_code::field(form))}
                {form.submit("factor-confirm")}
            </form>
        }
        .into_any()
    }))
}
