//! The page that schedules a sale or edits a draft.

use dibs_domain::{
    id::{ProductId, SaleId},
    product::Product,
    sale::SaleInput,
    sale_form::SaleForm,
};
use dibs_engine::{
    Page, Result,
    goods::{
        products::{self, ProductWithStock},
        sales::{self, Naming},
    },
    shops::ManagerAuth,
};
use dibs_islands::Preview;
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::editor_fields;
use crate::{
    PageResult, Section,
    editor::{self, WhoChoices},
    kit::{
        form::{Form, hidden},
        goods::moved_to,
        heading::Heading,
        links, parts,
    },
    layout, paths,
};

/// The most products that a product's field suggests.
const MAX_SUGGESTED: u32 = 1_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    #[serde(flatten)]
    typed: SaleForm,
    /// The button that was pressed: `saved`, `sale-publish`, or `rows` to add an empty row.
    command: String,
    once: Option<String>,
    version: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Like {
    like: Option<SaleId>,
    /// The product that a new sale starts with.
    product: Option<ProductId>,
}

pub(super) async fn show_new(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Like { like, product }): QueryParams<Like>,
) -> PageResult {
    let (shop, now) = (auth.shop(), cx.engine().now());
    let mut typed = match like {
        Some(id) => SaleForm::of(&sales::another_like(&cx.engine().goods, &auth, id).await?, shop),
        None => SaleForm::blank(shop, now),
    };
    if let Some(id) = product {
        let mut offered = products::sizes(&cx.engine().goods, &auth, id).await?;
        if offered.is_empty() {
            offered.push(products::get(&cx.engine().goods, &auth, id).await?);
        }
        typed = typed.offering(&offered, shop);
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
    let without_stock = |row: Vec<ProductWithStock>| Vec::from_iter(row.into_iter().map(|it| it.0));
    let mut sizes: Vec<Vec<Product>> = Vec::new();
    let saved = async {
        let found = sizes_of_rows(cx, auth, &posted.typed).await?;
        sizes.extend(found.into_iter().map(without_stock));
        let (input, publish) =
            (posted.typed.input(auth.shop(), &sizes)?, posted.command == "sale-publish");
        match id {
            Some(id) => {
                let rewrite =
                    |old: SaleInput| Ok(posted.typed.input_for_edit(&old, auth.shop(), &sizes)?);
                let version = posted.version.as_deref();
                sales::edit(&cx.engine().goods, auth, id, version, &rewrite, Naming::Typed, publish)
                    .await
            }
            None => {
                sales::create_named(
                    &cx.engine().goods,
                    auth,
                    &input,
                    Naming::Typed,
                    publish,
                    posted.once.as_deref(),
                )
                .await
            }
        }
    };
    let saved = Box::pin(saved).await;
    match saved {
        Ok(view) => {
            links::go(&links::with_query(&paths::sale(&view.sale), &[("done", &posted.command)]))
        }
        Err(error) => {
            let mut problem = cx.problem(&error);
            // If the rows could be read, the refusal counts offers, of which one row may be several.
            let offers = posted.typed.offers(auth.shop(), &sizes).unwrap_or_default();
            let place = problem.field.as_deref().and_then(|field| offers.locate(field));
            if let Some((cell, size)) = place {
                problem = moved_to(cx.language, problem, cell, size);
            }
            page(cx, auth, id, posted, Some(&problem)).await
        }
    }
}

/// Returns, for each row, all sizes of the product that it names. A plain or a new one has none.
async fn sizes_of_rows(
    cx: &RequestContext,
    auth: &ManagerAuth,
    typed: &SaleForm,
) -> Result<Vec<Vec<ProductWithStock>>> {
    let (goods, mut rows) = (&cx.engine().goods, Vec::new());
    for [named, ..] in typed.rows() {
        rows.push(match products::called_by(goods, auth, named).await? {
            Some(it) if it.size.is_some() => products::sizes(goods, auth, it.id).await?,
            _ => Vec::new(),
        });
    }
    Ok(rows)
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: Option<SaleId>,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, typed) = (cx.language, auth.shop(), &posted.typed);
    let (form, goods) = (Form { language, problem }, &cx.engine().goods);
    let stored = match id {
        Some(id) => Some(sales::get(goods, auth, id).await?),
        None => None,
    };
    let newest = Page { after: None, limit: MAX_SUGGESTED };
    let known = products::list_with_sizes(goods, auth, "", newest).await?;
    let sizes = sizes_of_rows(cx, auth, typed).await?;
    let preview = Preview::of_sale(cx, auth, typed).await;
    let who = WhoChoices::load(cx, auth).await?;
    let title = if id.is_some() { "editor-edit-sale" } else { "editor-goal-sale" };
    let frame = layout::frame(cx, auth, Section::Offers, title);
    Ok(frame.with_islands().refused(problem).render(|| {
        let heading = match &stored {
            None => editor::heading_of_new(language, shop.id, "sale"),
            Some(it) => Heading::new(language.say(title)).back(paths::sale(&it.sale), it.sale.name.clone()),
        };
        let who = who.fold(form, "who-title-sale", typed.guards(), stored.as_ref().map(|it| it.sale.guards));
        let fields = view! {
            <form id="offer" class="stack" method="post" novalidate>
                // Enter presses the first button, which must not be the one that publishes.
                <button name="command" value="saved" hidden></button>
                {form.alert()}
                {form.once(posted.once.as_deref())}
                {stored.as_ref().map(|it| form.version(posted.version.as_deref(), &it.version()))}
                {hidden(&[Preview::SALE_FIELD])}
                <section class="card stack">
                    {editor_fields::offers(form, shop, typed, &known.items, &sizes, posted.command == "rows")}
                    {known.next.map(|_| parts::cut_off(language, "newest-products", MAX_SUGGESTED))}
                </section>
                {editor_fields::rest(form, shop, typed, who)}
                <div class="actions editor-actions">
                    <button class="button" name="command" value="saved">{language.say("save-draft")}</button>
                    <button class="button primary" name="command" value="sale-publish">{language.say("step-publish")}</button>
                </div>
                <p class="hint">{language.say("sale-publish-hint")}</p>
            </form>
        };
        view! {
            {heading.view()}
            {editor::beside_preview(language, shop.id, preview, fields.into_any())}
        }
        .into_any()
    }))
}
