//! The frame and the header of the till's pages.

use dibs_engine::shops::StaffAuth;
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::kit::layout::{Frame, Section};

pub fn frame(cx: &RequestContext, auth: &StaffAuth) -> Frame {
    Frame::staff(cx, auth, Section::Till, cx.language.say("till")).narrow().with_script("till.js")
}

pub fn header(cx: &RequestContext, auth: &StaffAuth) -> AnyView {
    let (language, shop) = (cx.language, auth.shop());
    let branch =
        auth.branch().and_then(|id| shop.branch(id)).map(|branch| format!(" · {}", branch.name));
    view! {
        <div class="heading">
            <div><h1>{language.say("till")}</h1><p class="hint">{shop.name.clone()}{branch}</p></div>
        </div>
    }
    .into_any()
}
