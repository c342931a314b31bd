//! The fields of each provider's form.

use dibs_domain::providers::{Fields, Provider, SECRET_FIELD};
use leptos::prelude::*;

use crate::kit::form::Form;

/// Fields, each as its name and its label's message key.
type Labelled = &'static [(&'static str, &'static str)];

struct Layout {
    /// The fields that come before the secret, and those that come after it.
    before: Labelled,
    after: Labelled,
    secret_label: &'static str,
    /// The fields that most people can leave alone.
    folded: Labelled,
}

fn layout(provider: Provider) -> Layout {
    match provider {
        Provider::Smtp => Layout {
            before: &[
                ("host", "field-smtp-host"),
                ("port", "field-smtp-port"),
                ("user", "field-smtp-user"),
            ],
            secret_label: "field-smtp-secret",
            after: &[("sender", "field-smtp-sender")],
            folded: &[],
        },
        Provider::Twilio => Layout {
            before: &[("user", "field-twilio-user")],
            secret_label: "field-twilio-secret",
            after: &[("from", "field-twilio-from")],
            folded: &[("code_from", "field-twilio-code-from"), ("address", "field-api-address")],
        },
        Provider::Aliyun => Layout {
            before: &[("user", "field-aliyun-user")],
            secret_label: "field-aliyun-secret",
            after: &[("sign", "field-aliyun-sign"), ("code", "field-aliyun-code")],
            folded: &[
                ("coupon", "field-aliyun-coupon"),
                ("reminder", "field-aliyun-reminder"),
                ("stock", "field-aliyun-stock"),
                ("draw", "field-aliyun-draw"),
                ("shipped", "field-aliyun-shipped"),
                ("refund", "field-aliyun-refund"),
                ("address", "field-api-address"),
            ],
        },
        Provider::Gateway => Layout {
            before: &[("address", "field-gateway-address")],
            secret_label: "field-gateway-secret",
            after: &[],
            folded: &[],
        },
    }
}

/// Renders a provider's fields with these values. The secret's is always empty, and the message
/// `secret_hint` follows it.
pub fn view(form: Form, provider: Provider, values: &Fields, secret_hint: Option<&str>) -> AnyView {
    let Layout { before, after, secret_label, folded } = layout(provider);
    let value = |name: &str| values.get(name).map_or("", String::as_str);
    let inputs = |fields: Labelled| {
        Vec::from_iter(fields.iter().map(|&(name, label)| {
            let field = form.field(name, label, value(name));
            if name == "port" { field.keypad("numeric").input() } else { field.input() }
        }))
    };
    let mut more = inputs(folded);
    if provider == Provider::Smtp {
        let chosen = values.get("encryption").map_or("auto", String::as_str);
        more.push(form.radios("encryption", &["auto", "tls", "starttls", "none"], chosen, false));
    }
    let folded_names = Vec::from_iter(folded.iter().map(|(name, _)| *name));
    let more = (!more.is_empty()).then(|| form.fold("sending-more", &folded_names, more));
    let hint = secret_hint.map(|key| view! { <p class="hint">{form.language.say(key)}</p> });
    // As a new password, it is not filled in with the one for this site.
    let secret = form.password(SECRET_FIELD, secret_label, "new-password");
    view! { {inputs(before)} <div>{secret}{hint}</div> {inputs(after)} {more} }.into_any()
}
