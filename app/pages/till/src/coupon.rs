//! The till's page for a scanned coupon, which asks for any amounts and then shows what to charge.

use dibs_domain::{discount::Discount, pricing::Price, till::RequiredAmounts};
use dibs_engine::{checkout::till::Scanned, shops::StaffAuth};
use dibs_islands::{CouponFace, Face};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::{
    form::{Posted, decide},
    layout, paths, receipt,
};
use crate::{
    PageResult,
    kit::{
        form::{Form, hidden},
        parts,
    },
};

pub(super) async fn page(
    cx: &RequestContext,
    auth: &StaffAuth,
    scanned: &Scanned,
    posted: &Posted,
    price: dibs_engine::Result<Option<Price>>,
) -> PageResult {
    let (language, shop, spec) = (cx.language, auth.shop(), &scanned.template.spec);
    let problem = price.as_ref().err().map(|error| cx.problem(error));
    let form = Form { language, problem: problem.as_ref() };
    let mut face = Face::bare(language, spec, shop);
    face.lines.extend(
        scanned.coupon.as_ref().map(|coupon| language.valid_until(coupon.expires_at, shop)),
    );
    Ok(layout::frame(cx, auth).refused(form.problem).render(|| {
        let step = match (&price, &scanned.needs) {
            (_, Err(_)) => scanned.receipt.as_ref().map(|used| receipt::used(cx, auth, used)),
            (Ok(Some(price)), _) => Some(redeem(form, auth, scanned, posted, price)),
            (_, Ok(needs)) => Some(questions(form, auth, scanned, posted, *needs)),
        };
        let alert = form.problem.filter(|problem| problem.field.is_none() || scanned.needs.is_err());
        let class = if scanned.needs.is_ok() { "coupon" } else { "coupon spent" };
        view! {
            {layout::header(cx, auth)}
            {alert.map(|problem| view! { <p class="notice bad" role="alert">{problem.detail.clone()}</p> })}
            <div class=class><CouponFace face />{step.map(|step| view! { <div class="stub stack">{step}</div> })}</div>
            {parts::terms(language, &spec.value.terms)}
            <a class="button" href=paths::next_customer(auth, scanned.branch)>{language.say("till-another")}</a>
        }
        .into_any()
    }))
}

fn questions(
    form: Form,
    auth: &StaffAuth,
    scanned: &Scanned,
    posted: &Posted,
    needs: RequiredAmounts,
) -> AnyView {
    let money = |name, label, typed| {
        form.field(name, label, typed).keypad("decimal").unit(auth.shop().currency.code())
    };
    let (bill, eligible) = (&posted.amounts.bill, &posted.amounts.eligible);
    let amounts = match needs {
        RequiredAmounts::Nothing => Vec::new(),
        RequiredAmounts::Bill => vec![money("bill", "field-bill", bill).focused().input()],
        RequiredAmounts::Eligible => vec![
            money("eligible", "field-eligible", eligible).focused().input(),
            money("bill", "field-whole-bill", bill).input(),
        ],
    };
    let customer = scanned.asks_for().map(|kind| {
        let (label, keypad) = match kind {
            "phone" => ("field-customer-phone", "tel"),
            "email" => ("field-customer-email", "email"),
            "username" => ("field-customer-username", "email"),
            _ => ("field-customer-id", "text"),
        };
        form.field("holder", label, &posted.holder).keypad(keypad).input()
    });
    view! {
        <form class="stack" method="post" novalidate>
            {hidden(&[("step", "charge"), ("code", scanned.code.as_str()), ("branch", &posted.branch)])}
            {amounts}
            {customer}
            <button class="button primary big">{form.language.say("till-work-out")}</button>
        </form>
    }
    .into_any()
}

fn redeem(
    form: Form,
    auth: &StaffAuth,
    scanned: &Scanned,
    posted: &Posted,
    price: &Price,
) -> AnyView {
    let is_free_item = scanned.template.spec.value.discount == Discount::FreeItem;
    let change = || view! { <form class="aside" method="post">{posted.gathered("")}<button class="link">{form.language.say("till-change")}</button></form> };
    view! {
        {receipt::charge(form.language, auth.shop(), price, is_free_item)}
        <form id="decide" class="stack" method="post" action=paths::till(auth)>
            {posted.gathered("redeem")}
            {form.once(None)}
            {decide(form, "till-redeem")}
        </form>
        {(!scanned.asks_nothing()).then(change)}
    }
    .into_any()
}
