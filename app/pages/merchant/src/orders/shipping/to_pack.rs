//! "To pack": the paid orders that wait to be shipped, each with the form that marks it so.

use std::collections::BTreeMap;

use dibs_domain::{id::OrderId, refusal::Code, shop::Shop};
use dibs_engine::{
    goods::{
        orders::{self, OrderDetails},
        shipping::{self, Pick},
    },
    shops::ManagerAuth,
};
use dibs_web::{FormBody, Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    parcel,
    picks::{self, SaleQuery},
    ship_form::{self, Typed},
};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        icons::Icon,
        links::{self, PageQuery},
        parts,
    },
    layout,
    orders::filters::{self, PAGE_LENGTH},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Shown {
    #[serde(flatten)]
    only: SaleQuery,
    /// The carrier of the last parcel, with which the other forms start.
    carrier: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    id: Option<OrderId>,
    #[serde(flatten)]
    typed: Typed,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(shown): QueryParams<Shown>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &shown, &place, None).await
}

pub(super) async fn ship(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(shown): QueryParams<Shown>,
    QueryParams(place): QueryParams<PageQuery>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let (id, typed) = (posted.id.ok_or(Code::Invalid)?, &posted.typed);
    let (input, goods) = (typed.input(), &cx.engine().goods);
    let outcome = orders::fulfil(goods, &auth, id, &input, typed.once.as_deref()).await.map(drop);
    if let Err(error) = outcome {
        return page(&cx, &auth, &shown, &place, Some((&posted, &cx.problem(&error)))).await;
    }
    let after = place.page(PAGE_LENGTH)?.after.map(|id| id.to_string()).unwrap_or_default();
    let query = [
        ("sale", shown.only.sale.as_str()),
        ("carrier", typed.carrier.trim()),
        ("after", after.as_str()),
        ("done", "order-ship"),
    ];
    links::go(&links::with_query(cx.uri.path(), &query))
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    shown: &Shown,
    place: &PageQuery,
    refused: Option<(&Posted, &Problem)>,
) -> PageResult {
    let (language, shop, goods) = (cx.language, auth.shop(), &cx.engine().goods);
    let listed = shipping::to_pack(goods, auth, shown.only.id(), place.page(PAGE_LENGTH)?).await?;
    let all = shipping::picks(goods, auth).await?;
    let (problem, chosen) = (refused.map(|(_, problem)| problem), shown.only.narrow(&all));
    let done = place.done.as_deref().filter(|_| problem.is_none());
    let frame = layout::frame(cx, auth, Section::Orders, "packing").with_notice(done);
    Ok(frame.refused(problem).render(|| {
        let (path, sale) = (filters::path(shop, "packing"), [("sale", shown.only.sale.as_str())]);
        let link = |end: &str| links::with_query(&format!("{path}{end}"), &sale);
        let mut heading = Heading::new(Section::Orders.label(language));
        if !chosen.is_empty() {
            heading = heading
                .action(view! { <a class="button" href=link("/print")>{language.say("packing-print")}</a> })
                .action(view! { <a class="button" href=link(".xlsx")>{Icon::Download.view()}{language.say("orders-export")}</a> })
                .main_action(format!("{path}/tracking"), Icon::Send, language.say("packing-upload"));
        }
        let fresh = Typed { carrier: shown.carrier.clone(), ..Typed::default() };
        let row = |placed: &OrderDetails| match refused.filter(|(it, _)| it.id == Some(placed.order.id)) {
            Some((posted, _)) => item(Form { language, problem }, placed, &posted.typed),
            None => item(Form { language, problem: None }, placed, &fresh),
        };
        let list = match (chosen.is_empty(), listed.items.is_empty()) {
            (true, _) => parts::empty(language, "packing-empty", None),
            (false, true) => parts::empty(language, "packing-page-done", Some((link(""), "packing-first"))),
            (false, false) => {
                let items = Vec::from_iter(listed.items.iter().map(row));
                view! {
                    <details class="fold">
                        <summary>{picks::summary(language, &chosen)}<span class="hint">{language.say("packing-picks")}</span></summary>
                        <div class="stack">{picks::table(language, &chosen)}</div>
                    </details>
                    <ul class="parcels" aria-label=language.say("packing")>{items}</ul>
                }
                .into_any()
            }
        };
        view! {
            {heading.view()}
            {filters::tabs(language, auth, "packing")}
            {Form { language, problem }.alert()}
            {sales(language, shop, &all, &shown.only)}
            {list}
            {parts::more(cx, listed.next, &[sale[0], ("carrier", shown.carrier.as_str())])}
        }
        .into_any()
    }))
}

/// Renders the choice of a sale, if there is one to make.
fn sales(language: Language, shop: &Shop, all: &[Pick], only: &SaleQuery) -> AnyView {
    let names =
        BTreeMap::from_iter(all.iter().map(|it| (it.sale.to_string(), it.sale_name.clone())));
    if names.len() < 2 && only.id().is_none() {
        return ().into_any();
    }
    let chip = |(id, name): (String, String)| {
        let href = links::with_query(&filters::path(shop, "packing"), &[("sale", id.as_str())]);
        let current = (id == only.sale).then_some("true");
        view! { <a href=href aria-current=current>{name}</a> }
    };
    let everything = (String::new(), language.say("orders-any"));
    let chips = Vec::from_iter([everything].into_iter().chain(names).map(chip));
    view! { <nav class="chips packing-sales" aria-label=language.say("orders-offer")>{chips}</nav> }
        .into_any()
}

fn item(form: Form, placed: &OrderDetails, typed: &Typed) -> AnyView {
    let (OrderDetails { order, shop, .. }, product) = (placed, &placed.offer().product);
    let href = format!("{}/{}", filters::path(shop, "orders"), order.id);
    view! {
        <li class="card">
            <div>
                <h2>{format!("{} × {}", order.quantity, product.title())}</h2>
                <p class="hint">{product.sku.clone()}</p>
                <a href=href>{order.code.spaced()}</a>" "{parcel::payment_badges(form.language, placed)}
            </div>
            {parcel::destination(form.language, placed)}
            {ship_form::view(form, order.id, "order-ship", typed)}
        </li>
    }
    .into_any()
}
