//! Says where a channel's messages go, and what decides that.

use dibs_domain::providers::Provider;
use dibs_engine::notify::providers::{ChannelView, Source};
use dibs_web::Language;
use leptos::prelude::*;

pub fn view(language: Language, it: &ChannelView) -> AnyView {
    let key = |state: &str| format!("sending-{}-{state}", it.channel.name());
    let (class, text) = match &it.source {
        Source::Nowhere => ("", language.say(&key("off"))),
        Source::Variable => ("notice info", language.say(&key("variable"))),
        Source::Lost => ("notice bad", language.say("sending-lost")),
        Source::Stored { provider, fields, .. } => {
            let name = match provider {
                Provider::Smtp => fields.get("host").cloned().unwrap_or_default(),
                _ => language.say(&format!("ops-texts-by-{}", provider.name())),
            };
            ("", language.fill(&key("on"), &[("name", name.into())]))
        }
    };
    let sender = it.fixed_sender.clone().map(|sender| {
        let text = language.fill("sending-sender-variable", &[("sender", sender.into())]);
        view! { <p class="notice info">{text}</p> }
    });
    view! { <p class=class>{text}</p> {sender} }.into_any()
}
