//! The frame and the header of the till's pages.

use dibs_domain::staff::Permission;
use dibs_engine::shops::StaffAuth;
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::kit::{layout::Frame, links};

pub async fn frame(cx: &RequestContext) -> dibs_engine::Result<Frame> {
    Ok(Frame::new(cx, cx.language.say("till")).await?.with_script("till.js"))
}

pub fn header(cx: &RequestContext, auth: &StaffAuth) -> AnyView {
    let (language, shop) = (cx.language, auth.shop());
    let branch =
        auth.branch().and_then(|id| shop.branch(id)).map(|branch| format!(" · {}", branch.name));
    let back = || view! { <a href=links::shop(shop.id)>{language.say("back-to-shop")}</a> };
    view! {
        <div class="heading">
            <div><h1>{language.say("till")}</h1><p class="hint">{shop.name.clone()}{branch}</p></div>
            {auth.may(Permission::Manage).then(back)}
        </div>
    }
    .into_any()
}
