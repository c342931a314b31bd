//! "Try a cart", beside a coupon's form. It is a part of that form, so the server prices the offer
//! as it is typed, saves nothing, and sends everything back.

use dibs_domain::{
    pricing::Price,
    refusal::Refusal,
    shop::Shop,
    template_form::TemplateForm,
    trial_cart::{self, TrialCart},
};
use dibs_engine::{Result, shops::ManagerAuth};
use dibs_islands::Preview;
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::kit::form::Form;

const COLUMNS: [&str; 3] = ["trial-product", "trial-price", "trial-quantity"];
const KEYPADS: [&str; 3] = ["text", "decimal", "numeric"];

/// What a cart came to.
pub struct Outcome {
    /// The offer as it was priced, since the form may be changed while this is still in sight.
    deal: String,
    /// The price, or why the offer does not fit.
    price: std::result::Result<Price, Refusal>,
}

pub async fn run(
    cx: &RequestContext,
    auth: &ManagerAuth,
    (typed, stored_skus): (&TemplateForm, &[String]),
    cart: &TrialCart,
) -> Result<Outcome> {
    let value = Preview::spec_of(cx, auth, typed, stored_skus).await?.value;
    let price = cart.price(&value, auth.shop().currency)?;
    Ok(Outcome { deal: cx.language.deal(&value, auth.shop()), price })
}

pub fn panel(form: Form, shop: &Shop, cart: &TrialCart, outcome: Option<Outcome>) -> AnyView {
    let language = form.language;
    let mut cells =
        Vec::from_iter(COLUMNS.map(|column| {
            view! { <span aria-hidden="true">{language.say(column)}</span> }.into_any()
        }));
    let mut errors = Vec::new();
    for (row, (names, typed)) in trial_cart::ROWS.into_iter().zip(&cart.rows).enumerate() {
        for (column, name) in names.into_iter().enumerate() {
            let what = language.say(COLUMNS[column]);
            let values = [("number", (row + 1).into()), ("what", what.into())];
            let label = language.fill("trial-cell", &values);
            cells.push(cell(form, (name, column), label, &typed[column]));
            errors.push(form.error_at(name));
        }
    }
    let shipping = form.field(trial_cart::SHIPPING, "trial-shipping", &cart.shipping).money(shop);
    view! {
        <section class="card stack trial not-own" aria-labelledby="trial-title">
            <h2 id="trial-title">{language.say("trial-title")}</h2>
            <div class="field trial-cells">{cells}</div>
            {errors}
            <div class="for-shipping">{shipping.input()}</div>
            <button class="button" name="try_cart" value="yes">{language.say("trial-run")}</button>
            {outcome.map(|outcome| result(language, shop, outcome))}
            <p class="hint">{language.say("trial-lead")}</p>
        </section>
    }
    .into_any()
}

fn cell(form: Form, (name, column): (&'static str, usize), label: String, typed: &str) -> AnyView {
    let is_refused = form.problem.is_some_and(|problem| problem.field.as_deref() == Some(name));
    let (keypad, placeholder) = (KEYPADS[column], (column == 2).then_some("1"));
    view! {
        <input
            name=name
            value=typed.to_owned()
            inputmode=keypad
            placeholder=placeholder
            autocomplete="off"
            aria-label=label
            aria-invalid=is_refused.then_some("true")
            autofocus=is_refused
        />
    }
    .into_any()
}

/// Renders the outcome. It takes the focus, which brings it into view when the page comes back.
fn result(language: Language, shop: &Shop, Outcome { deal, price }: Outcome) -> AnyView {
    let line = |(label, amount): (String, i64)| {
        view! { <div><dt>{label}</dt><dd>{shop.currency.exact(amount)}</dd></div> }
    };
    let body = match price {
        Ok(price) => {
            let lines = [
                (language.say("trial-subtotal"), price.subtotal()),
                (deal, -price.discount()),
                (language.say("trial-total"), price.total()),
            ];
            view! { <dl class="pairs">{lines.into_iter().map(line).collect_view()}</dl> }.into_any()
        }
        Err(why) => {
            let text = language.fill("trial-misfit", &[("why", language.explain(&why).into())]);
            view! { <p class="notice warning">{text}</p> }.into_any()
        }
    };
    view! { <div class="trial-result" role="status" tabindex="-1" autofocus=true>{body}</div> }
        .into_any()
}
