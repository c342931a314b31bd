//! What an offer's page says about who may take part.

use dibs_domain::{crowd::Crowd, guards::Guards};
use dibs_engine::{
    Result,
    shops::{ManagerAuth, members},
};
use dibs_web::RequestContext;
use leptos::prelude::*;

/// Says in a few words who may take part, and names the member list if there is one.
pub async fn describe(cx: &RequestContext, auth: &ManagerAuth, guards: Guards) -> Result<String> {
    let (language, guards) = (cx.language, guards.simplified());
    let mut who = language.say(&format!("who-{}", <&str>::from(guards.who)));
    if let Some(id) = guards.member_list {
        let lists = members::choices(&cx.engine().shops, auth).await?;
        who = match lists.into_iter().find(|list| list.id == id) {
            Some(list) => language.fill("who-members-of", &[("name", list.name.into())]),
            None => language.say("who-list-deleted"),
        };
    }
    Ok(match guards.verified_only {
        true => language.fill("who-with-email", &[("who", who.into())]),
        false => who,
    })
}

/// Renders a warning if the crowd could not get their sign-in codes, or not in time.
pub fn warning(cx: &RequestContext, crowd: Option<Crowd>) -> AnyView {
    let text = crowd.and_then(|crowd| cx.crowd_warning(crowd));
    text.map(|text| view! { <p class="notice warning">{text}</p> }).into_any()
}
