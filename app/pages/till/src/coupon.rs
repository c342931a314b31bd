//! The till's page for a scanned coupon, which asks for any amounts and then shows what to charge.

use axum::response::Response;
use dibs_domain::pricing::Price;
use dibs_engine::checkout::till::Scanned;
use dibs_islands::{CouponFace, Face};
use leptos::prelude::*;

use crate::{
    charge,
    form::{Entered, decide, post_fields, scan_another, verdict},
    kit::{
        form::{Form, hidden},
        parts,
    },
    questions::{self, money},
    receipt,
    station::Station,
};

pub fn page(
    station: &Station,
    scanned: &Scanned,
    entered: &Entered,
    price: dibs_engine::Result<Option<Price>>,
) -> Response {
    let (language, shop, spec) = (station.cx.language, station.auth.shop(), &scanned.template.spec);
    let problem = price.as_ref().err().map(|error| station.cx.problem(error));
    let form = Form { language, problem: problem.as_ref() };
    // The conditions go below the button, which a long list of them would push off the screen.
    let mut face = Face::bare(language, spec, shop);
    let mut conditions = std::mem::take(&mut face.lines);
    conditions.extend(scanned.coupon.as_ref().map(|it| language.valid_until(it.expires_at, shop)));
    station.render(form.problem, || {
        let step = match (&price, &scanned.needs) {
            (_, Err(_)) => scanned.receipt.as_ref().map(|used| receipt::used(station, used)),
            (Ok(Some(price)), _) => Some(redeem(form, station, scanned, entered, price)),
            (_, Ok(needs)) => Some(questions::view(form, station, scanned, entered, *needs)),
        };
        let has_field = |name: &str| scanned.needs.is_ok() && questions::has_field(name);
        let alert = form.problem.filter(|problem| !problem.field.as_deref().is_some_and(has_field));
        let was_refused = form.problem.is_none() && !entered.refused.is_empty();
        let class = if scanned.needs.is_ok() { "coupon" } else { "coupon spent" };
        view! {
            {alert.map(|problem| view! { <p class="notice till-verdict bad" role="alert">{problem.detail.clone()}</p> })}
            {was_refused.then(|| verdict(language, "bad", "till-not-done"))}
            <div class=class><CouponFace face />{step.map(|step| view! { <div class="stub stack">{step}</div> })}</div>
            {scan_another(station)}
            <ul class="facts">{conditions.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}</ul>
            {parts::terms(language, &spec.value.terms)}
        }
        .into_any()
    })
}

fn redeem(
    form: Form,
    station: &Station,
    scanned: &Scanned,
    entered: &Entered,
    price: &Price,
) -> AnyView {
    let (language, spec) = (form.language, &scanned.template.spec);
    let mut fields = entered.sale("redeem");
    // A free item's bill changes no price, so it is asked for beside the button, and needs no step.
    let (summary, bill) = if scanned.asks_nothing() {
        fields.retain(|(name, _)| *name != "bill");
        let bill = money(form, station, "bill", "till-optional-bill", &entered.amounts.bill);
        (charge::free_item(language, spec), Some(bill.input()))
    } else {
        (charge::of_coupon(language, station.auth.shop(), price, Some(spec)), None)
    };
    let change = bill.is_none().then(|| {
        view! { <a class="link aside" href=station.link("", &entered.sale("change"))>{language.say("till-change")}</a> }
    });
    view! {
        {summary}
        <form id="decide" class="stack" method="post" action=station.path()>
            {hidden(&fields)}
            {post_fields(station)}
            {form.once(None)}
            {bill}
            {decide(form, "till-redeem")}
        </form>
        {change}
    }
    .into_any()
}
