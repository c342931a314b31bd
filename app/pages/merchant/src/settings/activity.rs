//! The shop's activity log, which shows who changed what.

use dibs_domain::{id::ShopId, shop::Shop};
use dibs_engine::shops::activity::{self, Activity, Event};
use dibs_web::{PathParams, QueryParams, RequestContext};
use leptos::prelude::*;

use super::heading::heading;
use crate::{
    PageResult, Section,
    kit::{
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

pub(super) async fn show(
    cx: RequestContext,
    PathParams(shop): PathParams<ShopId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, auth) = (cx.language, cx.authorize_manager(shop).await?);
    let listed = activity::list(&cx.engine().shops, &auth, place.page(50)?).await?;
    Ok(Frame::staff(&cx, &auth, Section::Settings, language.say("activity")).render(|| {
        let rows = listed.map(|entry| row(&cx, auth.shop(), entry));
        let headings = ["column-when", "column-who", "column-what", "activity-column-offer"];
        view! {
            {heading(language, shop, "activity").lead(language.say("activity-kept")).view()}
            <div class="settings-log">{parts::listing(&cx, "activity", &headings, rows, &[])}</div>
        }
        .into_any()
    }))
}

fn row(cx: &RequestContext, shop: &Shop, entry: Activity) -> Vec<AnyView> {
    let language = cx.language;
    let key = format!("event-{}", <&str>::from(&entry.event));
    let what = match entry.event {
        Event::Restocked { quantity } => {
            language.fill(&key, &[("count", language.count(quantity).into())])
        }
        Event::Edited { fields } => {
            let labels: Vec<String> =
                fields.iter().map(|name| language.say(&format!("field-{name}"))).collect();
            language.fill(&key, &[("fields", language.list(&labels).into())])
        }
        Event::StaffInvited { role } | Event::StaffJoined { role } => {
            language.fill(&key, &[("role", language.say(&format!("role-{role}")).into())])
        }
        Event::SeriesStopped { obstacle } => {
            language.fill(&key, &[("why", language.say(&format!("reason-{obstacle}")).into())])
        }
        event => language.translate_variant("event", &event),
    };
    vec![
        language.brief_time(entry.happened_at, shop, cx.engine().now()).into_any(),
        entry.who.unwrap_or_else(|| "Dibs".into()).into_any(),
        what.into_any(),
        entry
            .template
            .map(|(id, name)| view! { <a href=links::template(shop.id, id)>{name}</a> })
            .into_any(),
    ]
}
