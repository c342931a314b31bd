//! The list of a shop's templates, with search.

use dibs_domain::shop::Shop;
use dibs_engine::{
    coupons::templates::{self, TemplateWithStock},
    reports::dashboard,
};
use dibs_web::{QueryParams, RequestContext, StaffSession};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Query {
    pub q: String,
}

pub(super) async fn show(
    cx: RequestContext,
    StaffSession(auth): StaffSession,
    QueryParams(Query { q }): QueryParams<Query>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop().id);
    let Ok(auth) = auth.manage() else {
        return links::go(&format!("{}/till", links::shop(shop)));
    };
    let listed = templates::list(&cx.engine().coupons, &auth, &q, place.page(50)?).await?;
    let checklist = dashboard::checklist(&cx.engine().reports, &auth).await?;
    let new = format!("{}/templates/new", links::shop(shop));
    let frame = Frame::staff(&cx, &auth, Section::Offers, auth.shop().name.clone());
    Ok(frame.with_notice(place.done.as_deref()).render(|| {
        let rows = listed.items.iter().map(|stocked| row(&cx, auth.shop(), stocked)).collect();
        let headings =
            ["field-name", "column-worth", "column-status", "count-issued", "field-opens_at"];
        let list = match (listed.items.is_empty(), q.is_empty()) {
            (true, true) => {
                parts::empty(language, "templates-empty", Some((new.clone(), "first-template")))
            }
            (true, false) => parts::empty(language, "search-empty", None),
            (false, _) => parts::table(language, "templates", &headings, rows),
        };
        view! {
            <div class="heading">
                <h1>{language.say("templates")}</h1>
                <a class="button primary" href=new>{language.say("new-template")}</a>
            </div>
            {super::checklist::view(language, auth.shop(), &checklist)}
            {parts::search(language, "search-label", &q)}
            {list}
            {parts::more(&cx, listed.next, &[("q", &q)])}
        }
        .into_any()
    }))
}

fn row(
    cx: &RequestContext,
    shop: &Shop,
    TemplateWithStock { template, stock }: &TemplateWithStock,
) -> Vec<AnyView> {
    let language = cx.language;
    vec![
        view! { <a href=links::template(shop.id, template.id)>{template.spec.name.clone()}</a> }
            .into_any(),
        language.worth(template.spec.value.discount, shop).into_any(),
        parts::phase_badge(cx, template, *stock),
        format!("{} / {}", language.count(stock.issued), language.count(stock.total)).into_any(),
        template.opens_at().map_or_else(|| "–".into(), |time| language.time(time, shop)).into_any(),
    ]
}
