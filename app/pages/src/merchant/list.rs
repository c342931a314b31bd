//! The list of a shop's templates, with search.

use dibs_domain::shop::Shop;
use dibs_engine::flows::{
    dashboard,
    publishing::{self, Stocked},
};
use dibs_web::{Member, Params, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Outcome,
    kit::{
        layout::Frame,
        links::{self, Place},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Query {
    pub q: String,
}

pub(super) async fn show(
    visit: Visit,
    Member(auth): Member,
    Params(Query { q }): Params<Query>,
    Params(place): Params<Place>,
) -> Outcome {
    let (language, shop) = (visit.language, auth.shop().id);
    let Ok(auth) = auth.manage() else {
        return links::go(&format!("{}/till", links::shop(shop)));
    };
    let listed = publishing::list(visit.engine(), &auth, &q, place.page(50)?).await?;
    let checklist = dashboard::checklist(visit.engine(), &auth).await?;
    let new = format!("{}/templates/new", links::shop(shop));
    let frame = Frame::new(&visit, auth.shop().name.clone()).await?;
    Ok(frame.wide().saying(place.done.as_deref()).render(|| {
        let rows = listed.items.iter().map(|stocked| row(&visit, auth.shop(), stocked)).collect();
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
            {super::shop_header(language, &auth, "templates")}
            <div class="heading">
                <h1>{language.say("templates")}</h1>
                <a class="button primary" href=new>{language.say("new-template")}</a>
            </div>
            {super::checklist::view(language, auth.shop(), &checklist)}
            {parts::search(language, "search-label", &q)}
            {list}
            {parts::more(&visit, listed.next, &[("q", &q)])}
        }
        .into_any()
    }))
}

fn row(visit: &Visit, shop: &Shop, Stocked { template, stock }: &Stocked) -> Vec<AnyView> {
    let language = visit.language;
    vec![
        view! { <a href=links::template(shop.id, template.id)>{template.spec.name.clone()}</a> }
            .into_any(),
        language.worth(template.spec.value.discount, shop).into_any(),
        parts::phase_badge(visit, template, *stock),
        format!("{} / {}", language.count(stock.issued), language.count(stock.total)).into_any(),
        template.opens_at().map_or_else(|| "–".into(), |time| language.time(time, shop)).into_any(),
    ]
}
