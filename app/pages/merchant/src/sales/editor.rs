//! The page that schedules a sale or edits a draft.

use dibs_domain::{
    id::SaleId,
    sale::MAX_OFFERS,
    sale_form::{COLUMNS, SaleForm, cell_name},
};
use dibs_engine::{
    Page,
    goods::{
        products::{self, ProductWithStock},
        sales,
    },
    shops::ManagerAuth,
};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{form::Form, links, parts},
    layout, paths,
};

/// The form always has this many empty rows.
const SPARE_ROWS: usize = 5;
/// The most products that a SKU field suggests.
const MAX_SUGGESTED: u32 = 1_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    #[serde(flatten)]
    typed: SaleForm,
    /// The button that was pressed: `saved`, `sale-publish`, or `rows` to add empty rows.
    command: String,
    once: Option<String>,
    version: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Like {
    like: Option<SaleId>,
}

pub(super) async fn show_new(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Like { like }): QueryParams<Like>,
) -> PageResult {
    let mut typed = SaleForm::blank();
    if let Some(id) = like {
        typed =
            SaleForm::of(&sales::another_like(&cx.engine().goods, &auth, id).await?, auth.shop());
    }
    page(&cx, &auth, None, &Posted { typed, ..Posted::default() }, None).await
}

pub(super) async fn show_edit(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SaleId>,
) -> PageResult {
    let view = sales::get(&cx.engine().goods, &auth, id).await?;
    let (typed, version) = (SaleForm::of(&view.sale, auth.shop()), Some(view.version()));
    page(&cx, &auth, Some(id), &Posted { typed, version, ..Posted::default() }, None).await
}

pub(super) async fn create(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    submit(&cx, &auth, None, &posted).await
}

pub(super) async fn save(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SaleId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    sales::get(&cx.engine().goods, &auth, id).await?;
    submit(&cx, &auth, Some(id), &posted).await
}

async fn submit(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: Option<SaleId>,
    posted: &Posted,
) -> PageResult {
    if posted.command == "rows" {
        return page(cx, auth, id, posted, None).await;
    }
    let saved = async {
        let (input, publish) = (posted.typed.input(auth.shop())?, posted.command == "sale-publish");
        match id {
            Some(id) => {
                let (version, rewrite) = (posted.version.as_deref(), |_| Ok(input.clone()));
                sales::edit(&cx.engine().goods, auth, id, version, &rewrite, publish).await
            }
            None => {
                sales::create(&cx.engine().goods, auth, &input, publish, posted.once.as_deref())
                    .await
            }
        }
    };
    match saved.await {
        Ok(view) => {
            links::go(&links::with_query(&paths::sale(&view.sale), &[("done", &posted.command)]))
        }
        Err(error) => page(cx, auth, id, posted, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: Option<SaleId>,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, typed, form) =
        (cx.language, auth.shop(), &posted.typed, Form { language: cx.language, problem });
    let version = match id {
        Some(id) => Some(sales::get(&cx.engine().goods, auth, id).await?.version()),
        None => None,
    };
    let known =
        products::list(&cx.engine().goods, auth, "", Page { after: None, limit: MAX_SUGGESTED })
            .await?;
    Ok(layout::frame(cx, auth, Section::Offers, "new-sale").refused(problem).render(|| {
        let suggestion = |(product, stock): &ProductWithStock| {
            let facts = [("name", product.name.as_str().into()), ("price", shop.currency.exact(product.price).into()), ("count", language.count(stock.remaining()).into())];
            view! { <option value=product.sku.clone()>{language.fill("product-suggestion", &facts)}</option> }
        };
        let no_products = || parts::empty(language, "sale-needs-products", Some((format!("{}/products", links::shop(shop.id)), "new-product")));
        view! {
            <h1>{language.say("new-sale")}</h1>
            {known.items.is_empty().then(no_products)}
            <form class="stack" method="post" novalidate>
                // Enter presses the first button, which must not be the one that publishes.
                <button name="command" value="saved" hidden></button>
                {form.alert()}
                {form.once(posted.once.as_deref())}
                {version.map(|current| form.version(posted.version.as_deref(), &current))}
                <section class="card stack">
                    {form.field("name", "field-sale-name", &typed.name).input()}
                    <div class="pair">
                        {form.field("opens_at", "field-sale-opens", &typed.opens_at).kind("datetime-local").input()}
                        {form.field("closes_at", "field-sale-closes", &typed.closes_at).kind("datetime-local").input()}
                        {form.field("pay_minutes", "field-pay-minutes", &typed.pay_minutes).error_field("pay_within_seconds").keypad("numeric").input()}
                        {form.field("per_person", "field-sale-limit", &typed.per_person).keypad("numeric").input()}
                    </div>
                    {form.field("checkout_url", "field-checkout-url", &typed.checkout_url).kind("url").input()}
                    <p class="hint">{language.zone_note(shop)}</p>
                    {form.allocation(&typed.allocation, false)}
                    <p class="notice info small for-draw">{language.say("draw-pay-hint")}</p>
                    {form.guards(|name| typed.is_ticked(name))}
                </section>
                <section><h2>{language.say("offers")}</h2>{offer_rows(form, typed)}</section>
                <datalist id="skus">{known.items.iter().map(suggestion).collect_view()}</datalist>
                {known.next.map(|_| parts::cut_off(language, "newest-products", MAX_SUGGESTED))}
                <div class="actions">
                    <button class="button" name="command" value="rows">{language.say("more-rows")}</button>
                    <button class="button" name="command" value="saved">{language.say("save-draft")}</button>
                    <button class="button primary" name="command" value="sale-publish">{language.say("step-publish")}</button>
                    <span class="hint">{language.say("sale-publish-hint")}</span>
                </div>
            </form>
        }
        .into_any()
    }))
}

fn offer_rows(form: Form, typed: &SaleForm) -> AnyView {
    let headings = ["column-sku", "column-sale-price", "column-units", "field-per_person"];
    let mut rows = typed.rows();
    rows.resize((rows.len() + SPARE_ROWS).min(MAX_OFFERS), [""; 4]);
    let cell = |row: usize, column: usize| {
        let name = cell_name(row, COLUMNS[column]);
        let is_meant = |field: &str| field == name || (field == "offers" && row + column == 0);
        let error = form.problem.filter(|problem| problem.field.as_deref().is_some_and(is_meant));
        view! {
            <div class="field">
                <input
                    name=name.clone()
                    value=rows[row][column].to_owned()
                    aria-label=format!("{} {}", form.language.say(headings[column]), row + 1)
                    aria-invalid=error.map(|_| "true")
                    autofocus=error.is_some()
                    autocomplete="off"
                    list=(column == 0).then_some("skus")
                    inputmode=(column > 0).then_some("decimal")
                    placeholder=(column == 3).then_some("1")
                />
                {error.map(|problem| view! { <p class="error">{problem.detail.clone()}</p> })}
            </div>
        }
        .into_any()
    };
    let cells =
        (0..rows.len()).map(|row| (0..COLUMNS.len()).map(|column| cell(row, column)).collect());
    parts::table(form.language, "offers", &headings, cells.collect())
}
