//! The tab that shows how mail and texts are sent, and leads to the page of each.

use dibs_domain::providers::Channel;
use dibs_engine::{
    notify::providers::{ChannelView, Source},
    ops::sending,
};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use super::summary;
use crate::{
    PageResult,
    kit::{heading::Heading, layout::Frame},
    paths::{MAIL, TEXTS},
    tabs::{self, Tab},
};

pub async fn show(cx: RequestContext) -> PageResult {
    let (language, ops, caller) = (cx.language, &cx.engine().ops, cx.account_id()?);
    let mail = sending::get(ops, caller, Channel::Mail).await?;
    let texts = sending::get(ops, caller, Channel::Texts).await?;
    let frame = Frame::new(&cx, language.say("ops-tab-sending")).await?;
    Ok(frame.wide().render(|| {
        view! {
            {tabs::view(language, Tab::Sending)}
            {Heading::new(language.say("ops-tab-sending")).view()}
            <div class="stack settings-column">{card(language, &mail, MAIL)}{card(language, &texts, TEXTS)}</div>
        }
        .into_any()
    }))
}

fn card(language: Language, it: &ChannelView, path: &'static str) -> AnyView {
    let action = match it.source {
        Source::Nowhere | Source::Lost => Some("set-up"),
        Source::Stored { .. } => Some("change"),
        Source::Variable => it.can_test.then_some("test"),
    };
    let button = action.map(|action| {
        let label = language.say(&format!("sending-{}-{action}", it.channel.name()));
        view! { <div class="actions"><a class="button" href=path>{label}</a></div> }
    });
    view! {
        <section class="card stack">
            <h2>{language.say(&format!("sending-{}", it.channel.name()))}</h2>
            {summary::view(language, it)}
            {button}
        </section>
    }
    .into_any()
}
