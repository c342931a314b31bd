//! The form that sends a test message, and the server's answer to it.

use dibs_domain::providers::Channel;
use dibs_engine::TestAnswer;
use leptos::prelude::*;

use crate::kit::form::{Form, hidden};

/// The value of `command` that this form posts.
pub const COMMAND: &str = "test";

pub fn view(form: Form, channel: Channel, to: &str, answer: Option<&TestAnswer>) -> AnyView {
    let language = form.language;
    let (label, kind) = match channel {
        Channel::Mail => ("field-test-address", "email"),
        Channel::Texts => ("field-test-number", "tel"),
    };
    let answer = answer.map(|answer| {
        let (class, key) = match answer.is_accepted {
            true => ("notice good", "sending-test-accepted"),
            false => ("notice bad", "sending-test-failed"),
        };
        view! {
            <p class=class role="status">{language.say(key)}</p>
            <p class="server-answer"><samp>{answer.words.clone()}</samp></p>
        }
        .into_any()
    });
    view! {
        <form class="card stack" method="post" novalidate>
            <h2>{language.say("sending-test")}</h2>
            {answer}
            {hidden(&[("command", COMMAND)])}
            {form.once(None)}
            {form.field("to", label, to).kind(kind).input()}
            <button class="button">{language.say("sending-test-submit")}</button>
        </form>
    }
    .into_any()
}
