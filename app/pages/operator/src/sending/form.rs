//! The form that saves or removes a channel's settings.

use dibs_domain::providers::{Channel, Fields, Provider, SECRET_FIELD};
use dibs_engine::{
    notify::providers::{ChannelView, Source},
    versions,
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::fields;
use crate::{
    kit::{
        form::{Form, hidden},
        fresh_proof::{self, Asks},
        links, parts,
    },
    paths::TEXTS,
};

/// Returns the provider that is named, or else the stored one, or else the channel's first.
pub fn provider(it: &ChannelView, named: Option<&String>) -> Provider {
    let named = it.channel.providers().find(|one| named.is_some_and(|name| name == one.name()));
    match (named, &it.source, it.channel) {
        (Some(provider), ..) => provider,
        (None, Source::Stored { provider, .. }, _) => *provider,
        (None, _, Channel::Mail) => Provider::Smtp,
        (None, _, Channel::Texts) => Provider::Twilio,
    }
}

/// Renders the form for `provider`, with what was `typed` if that was refused. Saving and removing
/// share one form, so that both can use the one password.
pub fn view(
    cx: &RequestContext,
    form: Form,
    it: &ChannelView,
    provider: Provider,
    typed: Option<&Fields>,
    asks: Asks,
) -> AnyView {
    let (language, channel) = (form.language, it.channel.name());
    let (stored, has_secret) = match &it.source {
        Source::Variable => return ().into_any(),
        _ if asks == Asks::SignIn => return fresh_proof::sign_in_again(cx, "sending-sign-in-lead"),
        Source::Stored { provider: stored, fields, has_secret } if *stored == provider => {
            (fields.clone(), *has_secret)
        }
        _ => (Fields::from_iter(it.fixed_sender.clone().map(|it| ("sender".into(), it))), false),
    };
    let posted = |name: &str| typed.and_then(|typed| typed.get(name)).map(String::as_str);
    let secret_hint = match posted(SECRET_FIELD).is_some_and(|secret| !secret.is_empty()) {
        true => Some("sending-secret-again"),
        false => has_secret.then_some("sending-secret-kept"),
    };
    let choices = (it.channel == Channel::Texts).then(|| {
        let tab = |one: Provider| {
            let href = links::with_query(TEXTS, &[("provider", one.name())]);
            (href, language.say(&format!("ops-texts-by-{}", one.name())), one == provider)
        };
        parts::tabs(language.say("sending-providers"), it.channel.providers().map(tab).collect())
    });
    let removal = (!matches!(it.source, Source::Nowhere)).then(|| {
        let fields = view! {
            <p>{language.say(&format!("sending-{channel}-remove-warning"))}</p>
            <button class="button danger" name="command" value="remove">{language.say("sending-remove-confirm")}</button>
        };
        form.fold("sending-remove", &[], fields)
    });
    let password = (asks == Asks::Password)
        .then(|| form.password("password", "field-own-password", "current-password"));
    view! {
        <form class="card stack" method="post" novalidate>
            <h2>{language.say(&format!("sending-{channel}-settings"))}</h2>
            {choices}
            {hidden(&[("provider", provider.name())])}
            {form.version(posted(versions::FIELD), &it.version)}
            {fields::view(form, provider, typed.unwrap_or(&stored), secret_hint)}
            {password}
            {form.submit("sending-save")}
            {removal}
        </form>
    }
    .into_any()
}
