//! The three lists on a front page: running drops, flash sales and upcoming drops. Each is paged by
//! itself, so that many of one kind never push another off the page.

use std::sync::Arc;

use dibs_domain::id::{LinkTarget, ShopId};
use dibs_engine::{
    Page, Paged, Result,
    coupons::{
        drops,
        templates::{DropView, Listing},
    },
    goods::sales::{self, SaleView},
};
use dibs_web::RequestContext;
use leptos::prelude::*;
use serde::Deserialize;

use super::cards;
use crate::{
    kit::{links, parts},
    timeline,
};

const PAGE_LENGTH: u32 = 60;

/// A front page's query. With a cursor, the page shows only the list that the cursor is of.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Place {
    after: Option<u64>,
    /// The cursor of the flash sales.
    second_after: Option<u64>,
    upcoming_after: Option<u64>,
    pub(super) done: Option<String>,
}

pub(super) struct Listings {
    /// Each drop comes with the path that its card links to.
    running: Paged<(DropView, String)>,
    sales: Paged<Arc<SaleView>>,
    upcoming: Paged<(DropView, String)>,
}

impl Place {
    pub(super) async fn load(&self, cx: &RequestContext, shop: Option<ShopId>) -> Result<Listings> {
        let is_first = self.after.or(self.second_after).or(self.upcoming_after).is_none();
        let page = |after: Option<u64>| {
            (is_first || after.is_some()).then_some(Page { after, limit: PAGE_LENGTH })
        };
        let sales = match page(self.second_after) {
            Some(page) => sales::listed(&cx.engine().goods, shop, page).await?,
            None => Paged { items: Vec::new(), next: None },
        };
        Ok(Listings {
            running: with_paths(cx, shop, Listing::Running, page(self.after)).await?,
            sales,
            upcoming: with_paths(cx, shop, Listing::Upcoming, page(self.upcoming_after)).await?,
        })
    }
}

async fn with_paths(
    cx: &RequestContext,
    shop: Option<ShopId>,
    listing: Listing,
    page: Option<Page>,
) -> Result<Paged<(DropView, String)>> {
    let Some(page) = page else { return Ok(Paged { items: Vec::new(), next: None }) };
    let (listed, mut items) =
        (drops::list(&cx.engine().coupons, shop, listing, page).await?, Vec::new());
    for drop in listed.items {
        let path = cx.listed_path(&drop.shop, LinkTarget::Drop(drop.template.id)).await;
        items.push((drop, path));
    }
    Ok(Paged { items, next: listed.next })
}

impl Listings {
    /// Renders the lists that have anything in them, or else the message `empty`.
    pub(super) fn view(&self, cx: &RequestContext, empty: &str) -> AnyView {
        let Self { running, sales, upcoming } = self;
        if running.items.is_empty() && sales.items.is_empty() && upcoming.items.is_empty() {
            return parts::empty(cx.language, empty, None);
        }
        let drops = |heading, cursor, drops: &Paged<(DropView, String)>| {
            let cards = drops.items.iter().map(|(drop, path)| cards::drop(cx, drop, path.clone()));
            let list = view! { <ul class="cards">{cards.collect_view()}</ul> }.into_any();
            section(cx, heading, cursor, drops, list)
        };
        view! {
            {drops("drops-running", "after", running)}
            {section(cx, "flash-sales", "second_after", sales, timeline::stops(cx, &sales.items))}
            {drops("drops-upcoming", "upcoming_after", upcoming)}
        }
        .into_any()
    }
}

fn section<T>(
    cx: &RequestContext,
    heading: &str,
    cursor: &str,
    listed: &Paged<T>,
    list: AnyView,
) -> AnyView {
    let more = listed.next.map(|after| {
        let href = links::with_query(cx.uri.path(), &[(cursor, &after.to_string())]);
        view! { <p class="more"><a class="button" href=href rel="next">{cx.language.say("more")}</a></p> }
    });
    let section = || view! { <section><h2>{cx.language.say(heading)}</h2>{list}{more}</section> };
    (!listed.items.is_empty()).then(section).into_any()
}
