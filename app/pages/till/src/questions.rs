//! The form in which the till asks for what an offer needs: the bill or the items, and the customer.

use dibs_domain::{
    discount::Discount,
    spec::Value,
    till::{Amounts, BOUGHT_ROWS, DISCOUNTED_ROWS, ItemRow, RequiredAmounts},
};
use dibs_engine::checkout::till::Scanned;
use leptos::prelude::*;

use crate::{
    form::Entered,
    kit::form::{Field, Form, checkbox, hidden},
    station::Station,
};

/// True if a refusal of the field `name` shows beside one of the form's fields.
pub fn has_field(name: &str) -> bool {
    let mut rows = BOUGHT_ROWS.iter().chain(DISCOUNTED_ROWS);
    ["bill", "eligible", "holder"].contains(&name)
        || rows.any(|row| [row.price, row.quantity].contains(&name))
}

pub fn money<'a>(
    form: Form<'a>,
    station: &Station,
    name: &'static str,
    label: &'static str,
    typed: &str,
) -> Field<'a> {
    form.field(name, label, typed).money(station.auth.shop())
}

pub fn view(
    form: Form,
    station: &Station,
    scanned: &Scanned,
    entered: &Entered,
    needs: RequiredAmounts,
) -> AnyView {
    let bill = |label| money(form, station, "bill", label, &entered.amounts.bill);
    let value = &scanned.template.spec.value;
    let is_free_item = value.discount == Discount::FreeItem;
    let amounts = match needs {
        RequiredAmounts::Nothing => vec![bill("till-optional-bill").input()],
        RequiredAmounts::Bill if is_free_item => vec![bill("till-other-bill").focused().input()],
        RequiredAmounts::Bill => vec![bill("field-bill").focused().input()],
        RequiredAmounts::Items => {
            let whole_bill = value.is_limited().then(|| bill("field-whole-bill").input());
            vec![items(form, station, value, &entered.amounts), whole_bill.into_any()]
        }
        RequiredAmounts::Eligible => vec![
            money(form, station, "eligible", "field-eligible", &entered.amounts.eligible)
                .focused()
                .input(),
            bill("field-whole-bill").input(),
        ],
    };
    let customer = scanned.asks_for().map(|kind| {
        let (label, keypad) = match kind {
            "phone" => ("field-customer-phone", "tel"),
            "email" => ("field-customer-email", "email"),
            "username" => ("field-customer-username", "email"),
            _ => ("field-customer-id", "text"),
        };
        form.field("holder", label, &entered.holder).keypad(keypad).input()
    });
    let first_order = value.conditions.first_order_only.then(|| {
        let (label, is_ticked) =
            (form.language.say("till-first-order"), entered.amounts.is_first_order());
        form.group("till-first-order-only", vec![checkbox("first_order", label, is_ticked, false)])
    });
    let (branch, id) = (station.branch_field(), scanned.template.id.to_string());
    let subject =
        scanned.code.as_ref().map_or(("offer", id.as_str()), |code| ("code", code.as_str()));
    view! {
        <form class="stack" action=station.path() novalidate>
            {hidden(&[("step", "charge"), subject, ("branch", branch.as_str())])}
            {amounts}
            {customer}
            {first_order}
            <button class="button primary big">{form.language.say("till-work-out")}</button>
        </form>
    }
    .into_any()
}

/// Renders the rows for the items' prices, in two groups if other products get the discount.
fn items(form: Form, station: &Station, value: &Value, amounts: &Amounts) -> AnyView {
    let group = |legend: &str, rows: &[ItemRow], shown: u32| {
        let row = |row: &ItemRow| {
            let price = money(form, station, row.price, "till-item-price", amounts.item(row.price));
            let price = if row.price == BOUGHT_ROWS[0].price { price.focused() } else { price };
            let typed = amounts.items.get(row.quantity).map_or("1", String::as_str);
            let quantity = form.field(row.quantity, "till-item-quantity", typed).keypad("numeric");
            view! { <div class="till-row">{price.input()}{quantity.input()}</div> }
        };
        let filled = rows.iter().rposition(|row| amounts.is_filled(row)).map_or(0, |last| last + 1);
        let (open, folded) = rows.split_at(filled.max(shown.min(3) as usize));
        let more = || form.fold("till-more-items", &[], folded.iter().map(row).collect_view());
        view! {
            <fieldset class="till-items stack">
                <legend>{form.language.say(legend)}</legend>
                {open.iter().map(row).collect_view()}
                {(!folded.is_empty()).then(more)}
            </fieldset>
        }
        .into_any()
    };
    let covered = if value.is_limited() { "till-items-covered" } else { "till-items-all" };
    match &value.discount {
        Discount::BuyGet(deal) if !deal.get_skus.is_empty() => view! {
            {group("till-items-bought", BOUGHT_ROWS, deal.buy)}
            {group("till-items-discounted", DISCOUNTED_ROWS, deal.get)}
        }
        .into_any(),
        Discount::BuyGet(deal) => group(covered, BOUGHT_ROWS, deal.buy + deal.get),
        _ => group(covered, BOUGHT_ROWS, value.conditions.min_quantity.unwrap_or(1)),
    }
}
