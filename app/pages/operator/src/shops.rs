//! The page on which the operator finds a shop, and suspends or restores it.

use dibs_domain::{id::ShopId, shop::Shop};
use dibs_engine::ops::oversight;
use dibs_web::{FormBody, QueryParams, RequestContext, shop_path};
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    paths::SHOPS,
    switch::{self, OFF},
    tabs::{self, Tab},
};
use crate::{
    PageResult,
    kit::{
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery, SearchQuery},
        parts,
    },
};

const PAGE_LENGTH: i64 = 50;

#[derive(Deserialize)]
pub(super) struct Posted {
    shop: ShopId,
    switch: String,
}

pub(super) async fn run(
    cx: RequestContext,
    QueryParams(search): QueryParams<SearchQuery>,
    QueryParams(place): QueryParams<PageQuery>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let (after, is_suspended) = (cursor(&place)?, posted.switch == OFF);
    oversight::set_suspended(&cx.engine().ops, cx.account_id()?, posted.shop, is_suspended).await?;
    let done = if is_suspended { "shop-suspended" } else { "shop-restored" };
    links::go(&links::with_query(SHOPS, &[("q", &search.q), ("after", &after), ("done", done)]))
}

/// Returns the cursor of the list's page, so that a change comes back to that page.
fn cursor(place: &PageQuery) -> dibs_engine::Result<String> {
    Ok(place.page(PAGE_LENGTH)?.after.map(|after| after.to_string()).unwrap_or_default())
}

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(search): QueryParams<SearchQuery>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, search, page) = (cx.language, search.q.as_str(), place.page(PAGE_LENGTH)?);
    let shops = oversight::list_shops(&cx.engine().ops, cx.account_id()?, search, page).await?;
    let action = links::with_query(SHOPS, &[("q", search), ("after", &cursor(&place)?)]);
    let frame = Frame::new(&cx, language.say("ops-tab-shops")).await?;
    Ok(frame.wide().with_notice(place.done.as_deref()).render(|| {
        let row = |shop: Shop| {
            let (name, state) = match shop.is_suspended {
                true => (
                    language.shop_name(&shop).into_any(),
                    parts::badge("warning", language.say("shop-suspended")),
                ),
                false => (
                    view! { <a href=shop_path(&shop)>{language.shop_name(&shop)}</a> }.into_any(),
                    parts::badge("good", language.say("ops-active")),
                ),
            };
            let (id, labels) = (shop.id.to_string(), ("ops-suspend", "ops-restore"));
            let button = switch::view(language, labels, &action, ("shop", &id), shop.is_suspended);
            vec![name, shop_path(&shop).into_any(), state, button]
        };
        let heading = Heading::new(language.say("ops-tab-shops"));
        let heading =
            heading.main_action("/shops/new".into(), Icon::Plus, language.say("open-shop"));
        let headings = ["ops-name", "ops-shop-address", "ops-state", "column-what"];
        let list = parts::listing(&cx, "ops-shops", &headings, shops.map(row), &[("q", search)]);
        view! {
            {tabs::view(language, Tab::Shops)}
            {heading.view()}
            {parts::search(language, "ops-shops-search", search)}
            {list}
        }
        .into_any()
    }))
}
