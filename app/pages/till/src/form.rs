//! What the till's forms and addresses carry, and the parts that several steps render.

use axum::response::Response;
use dibs_domain::till::{Amounts, BOUGHT_ROWS, DISCOUNTED_ROWS};
use dibs_web::{Language, Problem};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    kit::{
        form::{Form, hidden},
        layout::Frame,
    },
    station::Station,
};

/// What the cashier has entered so far. Each step carries all that the earlier steps gathered.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entered {
    /// The step is empty to look up a code, and `offers` to list the automatic offers. For a coupon it is then `charge`, or `change` to go
    /// back, and then `redeem`. For an order it is `pay`, or `collect` if the order is paid already.
    pub step: String,
    pub code: String,
    /// The id of an automatic offer, in place of a code.
    pub offer: String,
    pub branch: String,
    #[serde(flatten)]
    pub amounts: Amounts,
    pub holder: String,
    pub once: Option<String>,
    /// True if a refused post is to redirect to its step, so that Back never meets a post. A post
    /// without it is answered in place, with the refusal's status.
    pub redirects: bool,
    /// The code of the refusal that redirected here.
    pub refused: String,
}

impl Entered {
    /// Returns the fields of a coupon's sale at `step`, without the branch.
    pub fn sale<'a>(&'a self, step: &'a str) -> Vec<(&'static str, &'a str)> {
        let mut fields = vec![
            ("step", step),
            ("code", self.code.as_str()),
            ("bill", self.amounts.bill.as_str()),
            ("eligible", self.amounts.eligible.as_str()),
            ("holder", self.holder.as_str()),
        ];
        let rows =
            BOUGHT_ROWS.iter().chain(DISCOUNTED_ROWS).filter(|row| self.amounts.is_filled(row));
        let items = rows
            .flat_map(|row| [row.price, row.quantity])
            .map(|name| (name, self.amounts.item(name)));
        let rare =
            [("offer", self.offer.as_str()), ("first_order", self.amounts.first_order.as_str())];
        fields.extend(rare.into_iter().chain(items).filter(|(_, typed)| !typed.is_empty()));
        fields
    }
}

/// Renders the hidden fields of every form that changes something.
pub fn post_fields(station: &Station) -> AnyView {
    hidden(&[("branch", station.branch_field().as_str()), ("redirects", "true")])
}

/// Renders a form that repeats a request whose outcome is unknown, with the same idempotency key.
/// It needs no MySQL to render. `step` is the address to which the language switch returns.
pub fn ask_again(station: &Station, problem: &Problem, entered: &Entered, step: &str) -> Response {
    let (cx, language) = (&station.cx, station.cx.language);
    let form = Form { language, problem: Some(problem) };
    let frame = Frame::bare(&cx.site, language, step, language.say("till"));
    frame.branded(station.auth.shop()).with_script("till.js").refused(form.problem).render(|| {
        view! {
            <h1>{language.say("till")}</h1>
            <form id="decide" class="stack" method="post">
                {form.alert()}
                {hidden(&entered.sale(&entered.step))}
                {post_fields(station)}
                {form.once(entered.once.as_deref())}
                {decide(form, "grab-again")}
            </form>
        }
        .into_any()
    })
}

/// Renders the button that commits. With the wasm, its form is retried until an answer comes.
pub fn decide(form: Form, label: &str) -> AnyView {
    view! {
        <p id="retrying" class="notice warning" role="alert" hidden>{form.language.say("till-retrying")}</p>
        <button id="decide-button" class="button primary big">{form.language.say(label)}</button>
    }
    .into_any()
}

/// Renders the message `key` as the outcome of a step.
pub fn verdict(language: Language, tone: &str, key: &str) -> AnyView {
    let role = if tone == "bad" { "alert" } else { "status" };
    view! { <p class=format!("notice till-verdict {tone}") role=role>{language.say(key)}</p> }
        .into_any()
}

/// Renders the link that leaves a sale for the next customer's.
pub fn scan_another(station: &Station) -> AnyView {
    view! { <a class="button" href=station.link("", &[])>{station.cx.language.say("till-another")}</a> }
        .into_any()
}
