//! The till's form: what it posts, and the parts that several steps render.

use axum::response::Response;
use dibs_domain::till::Amounts;
use dibs_engine::shops::StaffAuth;
use dibs_web::{Problem, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::paths;
use crate::kit::{
    form::{Form, hidden},
    layout::Frame,
};

/// The till's form. Each step posts again all that the earlier steps gathered.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    /// The step is empty to look up a code. For a coupon it is then `charge`, then `redeem`. For an
    /// order it is then `pay`, or `collect` if the order is paid already.
    pub step: String,
    pub code: String,
    pub branch: String,
    #[serde(flatten)]
    pub amounts: Amounts,
    pub holder: String,
    pub once: Option<String>,
}

impl Posted {
    pub fn gathered(&self, step: &str) -> AnyView {
        hidden(&[
            ("step", step),
            ("code", &self.code),
            ("branch", &self.branch),
            ("bill", &self.amounts.bill),
            ("eligible", &self.amounts.eligible),
            ("holder", &self.holder),
        ])
    }
}

/// Renders a form that repeats a request whose outcome is unknown, with the same idempotency key.
/// It needs no MySQL to render.
pub fn ask_again(cx: &RequestContext, problem: &Problem, posted: &Posted) -> Response {
    let (language, title) = (cx.language, cx.language.say("till"));
    let form = Form { language, problem: Some(problem) };
    Frame::bare(&cx.site, language, cx.uri.path(), title.clone())
        .with_script("till.js")
        .refused(form.problem)
        .render(|| {
            view! {
                <h1>{title}</h1>
                <form id="decide" class="stack" method="post">
                    {form.alert()}
                    {posted.gathered(&posted.step)}
                    {form.once(posted.once.as_deref())}
                    {decide(form, "grab-again")}
                </form>
            }
            .into_any()
        })
}

/// Renders the form that takes a code. Its field has the focus, since a USB scanner types into it
/// and presses Enter.
pub fn scan_form(form: Form, auth: &StaffAuth, posted: &Posted) -> AnyView {
    let language = form.language;
    let branches: Vec<_> =
        auth.shop().open_branches().map(|b| (b.id.to_string(), b.name.clone())).collect();
    let must_choose = auth.branch().is_none() && !branches.is_empty();
    // Show a wrong code outside the field, so that the next scan is not appended to it.
    let wrong = form.problem.filter(|_| !posted.code.trim().is_empty()).map(|_| {
        view! { <p class="hint">{language.fill("till-tried", &[("code", posted.code.trim().into())])}</p> }
    });
    view! {
        <form class="card stack" method="post" action=paths::till(auth) novalidate>
            {must_choose.then(|| form.field("branch", "field-till-branch", &posted.branch).select(branches))}
            <button id="scan" type="button" class="button primary big" hidden>{language.say("till-scan")}</button>
            <video id="camera" class="camera" playsinline hidden></video>
            <p id="camera-failed" class="notice warning" role="alert" hidden>{language.say("camera-failed")}</p>
            <p id="camera-needs-https" class="hint" hidden>{language.say("camera-needs-https")}</p>
            {form.field("code", "field-till-code", "").autocomplete("one-time-code").focused().input()}
            {wrong}
            <button class="button">{language.say("till-look")}</button>
        </form>
    }
    .into_any()
}

/// Renders the button that commits. With the wasm, its form is retried until an answer comes.
pub fn decide(form: Form, label: &str) -> AnyView {
    view! {
        <p id="retrying" class="notice warning" role="alert" hidden>{form.language.say("till-retrying")}</p>
        <button id="decide-button" class="button primary big">{form.language.say(label)}</button>
    }
    .into_any()
}
