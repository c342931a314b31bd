//! The card on an offer's page that leads to its own codes.

use dibs_domain::{
    claim::Stock,
    template::{State, Template},
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::paths;

/// Renders the card, or nothing for an offer that has no own codes. It reads nothing.
pub fn section(cx: &RequestContext, template: &Template, stock: Stock) -> AnyView {
    if template.spec.own_codes.is_none() {
        return ().into_any();
    }
    let (language, path) = (cx.language, paths::own_codes(template.shop, template.id));
    let is_live = template.state != State::Ended;
    let is_empty = is_live && stock.remaining() == 0;
    let class = if is_empty { "button primary" } else { "button" };
    let add = is_live.then(|| {
        view! { <a class=class href=path.clone()>{language.say("own-codes-add")}</a> }
    });
    let used = format!("{path}?used=true");
    view! {
        <section class="card stack">
            <h2>{language.say("own-codes")}</h2>
            <p>{language.say(if is_empty { "own-codes-none-left" } else { "own-codes-lead" })}</p>
            <div class="actions">
                {add}
                <a class="button" href=used>{language.say("own-codes-mark")}</a>
            </div>
        </section>
    }
    .into_any()
}
