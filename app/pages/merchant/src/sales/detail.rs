//! A sale's page for the merchant, with its offers, its link and its orders.

use dibs_domain::{
    claim::Stock,
    id::{MailingId, SaleId},
    refusal::Code,
    sale::{Offer, Sale, State},
};
use dibs_engine::{
    goods::{orders, sales},
    reports::mailings,
    shops::ManagerAuth,
};
use dibs_web::{FormBody, Item, Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        goods,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

#[derive(Deserialize)]
pub(super) struct Posted {
    command: String,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SaleId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, &place, None).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SaleId>,
    FormBody(Posted { command }): FormBody<Posted>,
) -> PageResult {
    let outcome = match &*command {
        "publish" => sales::publish(&cx.engine().goods, &auth, id, None).await,
        "cancel" => sales::cancel(&cx.engine().goods, &auth, id, None).await,
        _ => Err(Code::Invalid.into()),
    };
    match outcome {
        Ok(_) => links::go(&format!("{}?done=sale-{command}", cx.uri.path())),
        Err(error) => page(&cx, &auth, id, &PageQuery::default(), Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: SaleId,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, view) =
        (cx.language, auth.shop(), sales::get(&cx.engine().goods, auth, id).await?);
    let (sale, placed) =
        (&view.sale, orders::of_sale(&cx.engine().goods, auth, id, place.page(25)?).await?);
    let mailing = mailings::get(&cx.engine().reports, auth, MailingId(id.0)).await?;
    let frame = Frame::staff(cx, auth, Section::Offers, sale.name.clone())
        .with_islands()
        .with_notice(place.done.as_deref());
    Ok(frame.refused(problem).render(|| {
        let row = |(index, (offer, stock)): (usize, (&Offer, Stock))| {
            let error = problem.filter(|problem| problem.field == Some(format!("offers[{index}].stock")));
            vec![
                view! { <a href=paths::product(shop.id, offer.product.id)>{offer.product.name.clone()}</a> }.into_any(),
                goods::prices(language, shop, offer),
                view! {
                    {format!("{} / {}", language.count(stock.issued), language.count(stock.total))}
                    {error.map(|problem| view! { <p class="error">{problem.detail.clone()}</p> })}
                }
                .into_any(),
                match sale.is_draw() && sale.state != State::Draft {
                    true => view! { <a href=format!("/offers/{}/draw", offer.id)>{language.say("draw-see")}</a> }.into_any(),
                    false => language.count(offer.per_person).into_any(),
                },
            ]
        };
        let headings = ["column-product", "column-sale-price", "count-sold", if sale.is_draw() && sale.state != State::Draft { "allocation-draw" } else { "field-per_person" }];
        let facts = [
            ("field-allocation", Some(language.say(&format!("allocation-{}", <&str>::from(sale.allocation))))),
            ("field-opens_at", Some(language.time(sale.opens_at, shop))),
            ("field-closes_at", Some(language.end(sale.closes_at, shop))),
            ("time-to-pay", Some(language.span(sale.pay_within_seconds))),
            ("field-sale-limit", sale.per_person.map(|most| language.count(most))),
            ("paid-at", Some(sale.checkout_url.clone().unwrap_or_else(|| language.say("till")))),
        ];
        let link = format!("{}/flash-sales/{id}", cx.site.settings.public_url);
        let export = || view! { <a class="button" href=format!("{}/orders.xlsx", paths::sale(sale))>{language.say("export-orders")}</a> };
        view! {
            <div class="heading"><h1>{sale.name.clone()}" "{goods::sale_badge(cx, sale)}</h1>{buttons(language, sale)}</div>
            {Form { language, problem }.alert()}
            <div class="split">
                <div class="stack">
                    {parts::table(language, "offers", &headings, view.offers().enumerate().map(row).collect())}
                    {(sale.state == State::Published).then(|| parts::share(cx, "share-sale", link, links::poster(shop.id, "sale", id.0)))}
                    {crate::mailings::card(cx, auth, &mailing, ().into_any())}
                </div>
                <aside class="stack">
                    <div class="card">{parts::pairs(language, facts.into())}</div>
                    {matches!(sale.state, State::Draft | State::Published).then(|| cancel(language, sale))}
                </aside>
            </div>
            <div class="heading"><h2>{language.say("orders")}</h2>{(!placed.items.is_empty()).then(export)}</div>
            {match placed.items.is_empty() {
                true => parts::empty(language, "orders-empty", None),
                false => crate::kit::rows::rows(language.say("orders"), placed.items.iter().map(|it| crate::orders::row(cx, shop, it)).collect()),
            }}
            {parts::more(cx, placed.next, &[])}
        }
        .into_any()
    }))
}

fn buttons(language: Language, sale: &Sale) -> AnyView {
    let while_draft = || {
        view! {
            <button class="button primary" name="command" value="publish">{language.say("step-publish")}</button>
            <a class="button" href=format!("{}/edit", paths::sale(sale))>{language.say("edit")}</a>
        }
    };
    view! {
        <form class="actions" method="post">
            {(sale.state == State::Draft).then(while_draft)}
            <a class="button" href=format!("{}/flash-sales/new?like={}", links::shop(sale.shop), sale.id)>{language.say("sale-again")}</a>
        </form>
    }
    .into_any()
}

fn cancel(language: Language, sale: &Sale) -> AnyView {
    view! {
        <details class="card">
            <summary>{language.say("cancel-sale")}</summary>
            <form class="stack" method="post">
                <p>{language.say("cancel-sale-warning")}</p>
                {sale.is_draw().then(|| view! { <p>{language.say("end-draw-warning")}</p> })}
                <button class="button danger" name="command" value="cancel">{language.say("cancel-sale-confirm")}</button>
            </form>
        </details>
    }
    .into_any()
}
