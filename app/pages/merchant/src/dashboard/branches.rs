//! The page that lists every branch's figures.

use dibs_engine::reports::dashboard::{self, Scope};
use dibs_web::{BranchManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;

use super::{
    breakdown,
    filter::{self, Asked},
};
use crate::{
    PageResult, Section,
    kit::{heading::Heading, layout::Frame, links::PageQuery, parts},
};

pub async fn show(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    QueryParams(asked): QueryParams<Asked>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, shop, reports) = (cx.language, auth.shop(), &cx.engine().reports);
    let scope = Scope { branch: None, ..asked.scope(&cx, &auth)? };
    let listed = dashboard::by_branch(reports, &auth, scope, place.page(50)?).await?;
    let template = dashboard::template_name(reports, &auth, scope).await?;
    let title = language.say("home-all-branches");
    Ok(Frame::staff(&cx, &auth, Section::Home, title.clone()).render(|| {
        let heading = Heading::new(title)
            .back(filter::address(shop, "", scope), Section::Home.label(language))
            .lead(filter::in_words(language, shop, scope, template.as_deref()));
        let listed = listed.map(|(id, figures)| (Some(id), figures));
        let list = match listed.items.is_empty() {
            true => parts::empty(language, "home-branches-empty", None),
            false => breakdown::of_branches(language, shop, scope, &listed.items),
        };
        let query = filter::query(scope);
        let pairs = query.each_ref().map(|(name, value)| (*name, value.as_str()));
        view! {
            {heading.view()}
            <div class="breakdown">{list}{parts::more(&cx, listed.next, &pairs)}</div>
        }
        .into_any()
    }))
}
